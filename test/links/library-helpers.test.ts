import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, scan } from './fixture';

const BULLMQ = `
    //- package.json
    {}
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    import _ from 'lodash';`;

for (const [spelling, name] of [
  ["'shopMail'.replace(/[A-Z]/g, (letter) => '-' + letter.toLowerCase())", 'shop-mail'],
  ["'MailJob'.match(/^(\\w+)Job$/)[1]", 'Mail'],
  ["'7'.padStart(3, '0')", '007'],
  ["[process.env.PREFIX, 'mail'].filter((part) => !!part).join(':')", 'mail'],
  ["_.compact([process.env.PREFIX, 'mail']).join('-')", 'mail'],
  ["_.toLower('MAIL')", 'mail'],
]) {
  test(`${spelling} names the queue ${name}`, () => {
    assert.deepEqual(
      scan(`${BULLMQ}\n    new Queue(${spelling}).add('receipt', {});`).chains.map(({ queue }) => queue),
      [name],
    );
  });
}

for (const spelling of ["'mail'.padEnd(1e9)", "'mail'.match('(a+)+$')[0]", "'mail'.replace(/a/, () => prompt())"]) {
  test(`${spelling} is not worked out`, () => {
    assertLinks(`${BULLMQ}\n    new Queue(${spelling}).add('receipt', {}); /*unresolved*/`);
  });
}

for (const handle of [
  "_.zipObject(['mail'], [new Queue('mail')]).mail",
  "_.fromPairs(_.map(['mail'], (name) => [name, new Queue(name)])).mail",
  "_.reduce(['mail'], (all, name) => ({ ...all, [name]: new Queue(name) }), {}).mail",
  "_.flatten([[new Queue('mail')]])[0]",
  "Object.groupBy([new Queue('mail'), new Queue('stock')], (lane) => lane.name).mail[0]",
]) {
  test(`${handle} is that queue`, () => {
    assertLinks(`${BULLMQ}
    ${handle}.add('receipt', {}); /*producer:a*/
    new Worker('mail', async (job) => { await fetch(job.data.url); }); /*handler:a*/
    new Worker('stock', async (job) => { await fetch(job.data.shelf); });`);
  });
}

test('jobs that a wrapper groups by their queue stay with the callers that give them', () => {
  assertLinks(`${BULLMQ}
    const lanes = { mail: new Queue('mail'), stock: new Queue('stock') };
    const addAll = (jobs) => Object.entries(_.groupBy(jobs, 'lane')).map(([lane, own]) => lanes[lane].addBulk(own));
    addAll([{ lane: 'mail', name: 'receipt' }]); /*producer:a*/
    addAll([{ lane: 'stock', name: 'count' }]); /*producer:b*/
    new Worker('mail', async (job) => { await fetch(job.data.url); }); /*handler:a*/
    new Worker('stock', async (job) => { await fetch(job.data.shelf); }); /*handler:b*/`);
});

test("a queue's subclass that overrides add enqueues through super", () => {
  assertLinks(`${BULLMQ}
    class Traced extends Queue { add(name, data) { return super.add(name, { ...data, trace: 1 }); } }
    new Traced('mail').add('receipt', {}); /*producer:a*/
    new Worker('mail', async (job) => { await fetch(job.data.url); }); /*handler:a*/`);
});

test("a processor's file is found from app-root-path and with path.sep, and in a module that is set up later", () => {
  assertLinks(`${BULLMQ}
    import { BullModule } from '@nestjs/bullmq';
    import root from 'app-root-path';
    import path from 'node:path';
    new Worker('mail', root.resolve('lanes/mail.js'));
    BullModule.registerQueueAsync({ name: 'stock', useFactory: () => ({ processors: [[__dirname, 'lanes', 'stock.js'].join(path.sep)] }) });
    new Queue('mail').add('receipt', {}); /*producer:a*/
    new Queue('stock').add('count', {}); /*producer:b*/
    //- lanes/mail.ts
    export default async (job) => { await fetch(job.data.url); }; /*handler:a*/
    //- lanes/stock.ts
    export default async (job) => { await fetch(job.data.shelf); }; /*handler:b*/`);
});

test('a client from generic-pool is what its factory creates', () => {
  assertLinks(`
    //- feed.ts
    import { createPool } from 'generic-pool';
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    const pool = createPool({ create: async () => kafka.producer() });
    export const post = async () => (await pool.acquire()).send({ topic: 'orders', messages: [] }); /*producer:a*/
    const consumer = kafka.consumer({ groupId: 'shop' });
    consumer.subscribe({ topic: 'orders' });
    consumer.run({ eachMessage: async ({ message }) => { await fetch(message.value); } }); /*handler:a*/`);
});

test("Trigger.dev's SDK is named where it is imported and no task is found", () => {
  const { notFollowed } = scan(`
    //- jobs.ts
    import { TriggerClient } from '@trigger.dev/sdk';
    export const client = new TriggerClient({ id: 'shop' });`);
  assert.deepEqual(
    notFollowed.map((library) => library.package),
    ['@trigger.dev/sdk'],
  );
});

for (const [how, exporting] of [
  ['through this', 'exports.open = (name) => new Queue(name); exports.later = function (name) { return this.open(name).add({}); };'],
  ['by another name for the exports', 'const Lanes = module.exports; Lanes.later = (name) => new Queue(name).add({});'],
  ['by Object.assign', 'const later = (name) => new Queue(name).add({}); Object.assign(module.exports, { later });'],
]) {
  test(`a CommonJS wrapper is followed ${how}`, () => {
    assertLinks(`
    //- lanes.js
    const Queue = require('bull');
    ${exporting}
    new Queue('mail').process(async (job) => { await fetch(job.data.url); }); /*handler:a*/
    //- app.js
    require('./lanes').later('mail'); /*producer:a*/`);
  });
}

test('a filter by a list in the environment removes no worker', () => {
  assertLinks(`${BULLMQ}
    const wanted = (process.env.LANES ?? '').split(',');
    const lanes = [{ name: 'mail', work: async (job) => { await fetch(job.data.url); } }, { name: 'stock', work() {} }]; /*handler:a*/
    lanes.filter(({ name }) => wanted.includes(name)).forEach(({ name, work }) => new Worker(name, work));
    new Queue('mail').add('receipt', {}); /*producer:a*/`);
});

test('an activity is enqueued by the call that is handed it', () => {
  assertLinks(`
    //- work.ts
    import { Worker } from '@temporalio/worker';
    Worker.create({ taskQueue: 'shop', activities: { async charge(order) { await fetch(order); } } }); /*handler:a*/
    //- flow.ts
    import { proxyActivities } from '@temporalio/workflow';
    const { charge } = proxyActivities({});
    const twice = async (step, order) => { await step(order); await step(order); };
    export const sell = (order) => twice(charge, order); /*producer:a*/
    export const sellAll = (orders) => Promise.all(orders.map(charge)); /*producer:a*/
    console.log(charge);`);
});
