import { test } from 'node:test';
import { assertLinks } from './fixture';

const OPENED = {
  'a retry of its own':
    'async function again(work) { for (;;) { try { return await work(); } catch {} } }\nconst link = await again(() => open("a"));',
  'a time limit of its own':
    'const within = (work, ms) => Promise.race([work, new Promise((_, fail) => setTimeout(fail, ms))]);\nconst link = await within(open("a"), 5);',
  'the first of several attempts': 'const link = await Promise.any(["a", "b"].map((url) => open(url)));',
  'p-retry': 'import again from "p-retry";\nconst link = await again(() => open("a"), { retries: 3 });',
  "radash's retry": 'import { retry } from "radash";\nconst link = await retry({ times: 3 }, () => open("a"));',
  'p-timeout': 'import within from "p-timeout";\nconst link = await within(open("a"), { milliseconds: 5 });',
  'await-to-js': 'import to from "await-to-js";\nconst [failure, link] = await to(open("a"));',
  'a mutex': 'import { Mutex } from "async-mutex";\nconst link = await new Mutex().runExclusive(() => open("a"));',
  'a policy': 'import { retry, handleAll } from "cockatiel";\nconst link = await retry(handleAll, {}).execute(() => open("a"));',
  'a span':
    'import { trace } from "@opentelemetry/api";\nconst link = await trace.getTracer("shop").startActiveSpan("open", () => open("a"));',
  Bluebird: 'import Bluebird from "bluebird";\nconst link = await Bluebird.try(() => open("a"));',
};

for (const [how, code] of Object.entries(OPENED))
  test(`a connection that is opened inside ${how} is followed`, () => {
    assertLinks(`
    //- post.ts
    import { connect as open } from 'amqplib';
    ${code}
    const line = await link.createChannel();
    line.sendToQueue('letters', Buffer.from('')); /*producer:a*/
    line.consume('letters', async (letter) => { await fetch(letter.content); }); /*handler:a*/`);
  });

test('names come through defu and the helpers of ts-extras', () => {
  assertLinks(`
    //- post.ts
    import { Queue, Worker } from 'bullmq';
    import { defu } from 'defu';
    import { objectEntries } from 'ts-extras';
    const settings = defu({ lane: 'letters' }, { lane: 'parcels' });
    async function deliver(job) { await fetch(job.data.to); } /*handler:a*/
    new Queue(settings.lane).add('send', {}); /*producer:a*/
    for (const [lane, work] of objectEntries({ letters: deliver })) new Worker(lane, work);`);
});

test("a Bull processor adds to its job's own queue, and a job that is known by its type alone leaves the site unresolved", () => {
  assertLinks(`
    //- post.ts
    import Bull from 'bull';
    new Bull('letters').process(async (job) => { /*handler:a*/
      await fetch(job.data.to);
      await job.queue.add({ page: 2 }); /*producer:a*/
    });
    export const repeat = (job: Bull.Job) => job.queue.add(job.data); /*unresolved*/`);
});
