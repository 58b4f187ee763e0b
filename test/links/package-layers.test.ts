import { test } from 'node:test';
import { assertLinks } from './fixture';

test('a dispatch is found in a function that is passed by name to then or to a storage', () => {
  assertLinks(`
    //- app.js
    import { Queue, Worker } from 'bullmq';
    import { AsyncLocalStorage } from 'node:async_hooks';
    const storage = new AsyncLocalStorage();
    async function letter(job) { await fetch(job.data); } /*handler:letter*/
    async function parcel(job) { await fetch(job.data); } /*handler:parcel*/
    const table = { letter, parcel };
    async function route(job) { await table[job.name](job); }
    new Worker('post', (job) => Promise.resolve(job).then(route));
    new Worker('van', (job) => storage.run({ id: job.id }, route, job));
    new Queue('post').add('letter', {}); /*producer:letter*/
    function hand(lane) { return new Queue(lane).add('parcel', {}); }
    storage.run({}, hand, 'van'); /*producer:parcel*/
  `);
});

test('a later step of a promise chain is no handler', () => {
  assertLinks(`
    //- app.js
    import { Queue, Worker } from 'bullmq';
    const load = async (job) => await fetch(job.data);
    function save(row) { if (row.name === 'letter') return fetch('a'); }
    new Worker('post', (job) => load(job).then(save)); /*handler*/
    new Queue('post').add('letter', {}); /*producer*/
  `);
});

test('a line of koa-compose stands for the one function that does not pass the job on', () => {
  assertLinks(`
    //- app.js
    import { Queue, Worker } from 'bullmq';
    import compose from 'koa-compose';
    async function timed(context, next) { console.time('job'); await next(); }
    async function deliver(job) { await fetch(job.data); } /*handler:post*/
    async function count({ job }) { await fetch(job.data); } /*handler:stock*/
    const layered = (work) => { const line = compose([timed, work]); return (job) => line({ job }); };
    new Worker('post', compose([timed, deliver]));
    new Worker('stock', layered(count));
    new Worker('odd', compose([timed])); /*unresolved*/
    new Queue('post').add('letter', {}); /*producer:post*/
    new Queue('stock').add('count', {}); /*producer:stock*/
  `);
});

test('a job is followed through a waterfall and a queue of async', () => {
  assertLinks(`
    //- app.js
    const Queue = require('bull');
    const async = require('async');
    function deliver(data, done) { fetch(data).then(done); } /*handler:post*/
    function count(job, done) { fetch(job.data).then(done); } /*handler:stock*/
    function inSteps(name, work) {
      new Queue(name).process((job, done) => { async.waterfall([(next) => next(null, job.data), work], done); });
    }
    function inTurn(name, work) {
      const line = async.queue(work, 2);
      new Queue(name).process((job, done) => { line.push(job, done); });
    }
    inSteps('post', deliver);
    inTurn('stock', count);
    new Queue('own').process((job, done) => { async.waterfall([(next) => next(null, job.data), deliver], done); }); /*handler:own*/
    new Queue('post').add({}); /*producer:post*/
    new Queue('stock').add({}); /*producer:stock*/
    new Queue('own').add({}); /*producer:own*/
  `);
});

test("the subscribers of a worker's own rxjs subject are its handlers, unless an operator picks among the jobs", () => {
  assertLinks(`
    //- feed.ts
    import { Worker } from 'bullmq';
    import { Subject } from 'rxjs';
    export class Feed {
      private subject = new Subject();
      jobs = this.subject.asObservable();
      constructor(name) { new Worker(name, async (job) => { this.subject.next(job); }); } /*handler:picky*/
    }
    //- app.ts
    import { Queue } from 'bullmq';
    import { concatMap, filter } from 'rxjs';
    import { Feed } from './feed';
    const [post, stock, picky] = [new Feed('post'), new Feed('stock'), new Feed('picky')];
    post.jobs.subscribe({ next: async (job) => { await fetch(job.data); } }); /*handler:post*/
    post.jobs.subscribe((job) => console.log(job));
    stock.jobs.pipe(concatMap(async (job) => { await fetch(job.data); })).subscribe(); /*handler:stock*/
    picky.jobs.pipe(filter((job) => job.name === 'other')).subscribe(async (job) => { await fetch(job.data); });
    new Queue('post').add('letter', {}); /*producer:post*/
    new Queue('stock').add('count', {}); /*producer:stock*/
    new Queue('picky').add('count', {}); /*producer:picky*/
  `);
});
