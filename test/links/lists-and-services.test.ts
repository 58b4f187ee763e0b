import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf } from './fixture';

test('jobs that are pushed onto a list in groups each keep their own queue and handler', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const chores = [
      { key: 'sweep', async handle() { await fetch('a'); } }, /*handler:sweep*/
      { key: 'mop', async handle() { await fetch('b'); } }, /*handler:mop*/
    ];
    const jobs = [];
    if (process.env.CHORES === 'true') jobs.push(...chores);
    const lanes = jobs.map((job) => ({ queue: new Queue(job.key), name: job.key, handle: job.handle }));
    lanes.forEach((lane) => new Worker(lane.name, async (job) => lane.handle(job.data)));
    const ask = (name) => lanes.find((lane) => lane.name === name).queue.add(name, {});
    export const evening = () => ask('mop'); /*producer:mop*/
    export const morning = () => ask('sweep'); /*producer:sweep*/`);
});

test('a service with several implementations that gets what is made of the job is no handler', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    class Plain { async remove(body) { await fetch('a', { method: 'POST', body }); } }
    class Cached { async remove(body) { await fetch('b', { method: 'PUT', body }); } }
    const toRequest = (job) => ({ query: job.data.id });
    const handlerWith = (shop) => async (job) => { await shop.search.remove('items', toRequest(job)); }; /*handler*/
    new Worker('work', handlerWith({ search: Math.random() ? new Plain() : new Cached() }));
    new Queue('work').add('run', { id: 1 }); /*producer*/`);
});

test('a topic that has no branch in its handler has none of the other topics’ steps', () => {
  const report = assertLinks(`
    //- app.ts
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    export const tell = () => kafka.producer().send({ topic: 'joined', messages: [] }); /*producer*/
    const consumer = kafka.consumer({ groupId: 'mail' });
    await consumer.subscribe({ topics: ['paid', 'left', 'joined'] });
    await consumer.run({ eachMessage: async ({ topic }) => { /*handler*/
      if (topic === 'paid') await fetch('https://mail.test/paid');
      else if (topic === 'left') await fetch('https://mail.test/left');
    } });`);
  assert.deepEqual(
    ['kafka:joined', 'kafka:paid'].map((id) => chainOf(report, id).effects.length),
    [0, 1],
  );
});
