import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, retryOf } from './fixture';

test("a Bull handler in another file adds to its own job's queue, with that queue's defaults", () => {
  const report = assertLinks(`
    //- app.js
    const Queue = require('bull');
    const { first, again } = require('./handlers');
    const post = new Queue('post', { defaultJobOptions: { attempts: 4 } });
    post.process('first', first);
    post.process('second', async (job) => { await fetch(job.data); }); /*handler:second*/
    new Queue('stock').process(again);
    //- handlers.js
    const follow = (job) => job.queue.add('second', {}); /*producer:second*/
    exports.first = async (job) => { await follow(job); };
    exports.again = async (job) => { await job.queue.add(job.data); }; /*producer:again*/ /*handler:again*/
    exports.unused = async (job) => { await job.queue.add('second', {}); }; /*unresolved*/
  `);
  assert.equal(retryOf(report, 'bull:post/second').attempts.value, 4);
});

test('so does a processor of NestJS', () => {
  assertLinks(`
    //- post.ts
    import { Job } from 'bull';
    import { Process, Processor } from '@nestjs/bull';
    @Processor('post')
    export class Post {
      @Process('first') async first(job: Job) { await job.queue.add('second', {}); } /*producer*/
      @Process('second') async second(job: Job) { await fetch(job.data); } /*handler*/
    }
  `);
});
