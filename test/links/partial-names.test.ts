import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks } from './fixture';

// Ends that meet though a part of their address is known only at run time.

test('a producer with a run-time part goes to each queue that fits', () => {
  const { chains } = assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const push = (n, d) => new Queue(n).add('x', d);
    for (const e of ['one', 'two']) new Worker(\`scrape-\${e}\`, async (j) => { await fetch(j.data.x); }); /*handler:a*/
    export const a = (req) => push(\`scrape-\${req.body.engine}\`, {}); /*producer:a*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['queue-pattern']);
});

test('a worker with a run-time part serves the queues that fit', () => {
  const { chains } = assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    new Worker(\`sync-\${process.env.LEVEL}\`, async (j) => { await fetch(j.data.x); }); /*handler:a*/
    export const a = () => new Queue('sync-high').add('x', {}); /*producer:a*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['queue-pattern']);
});

test('a pattern that has both ends fits nothing else', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    new Worker(\`sync-\${process.env.LEVEL}\`, async (j) => { await fetch(j.data.x); }); /*handler:a*/
    new Worker('sync-report', async (j) => { await fetch(j.data.y); }); /*handler:b*/
    export const a = () => new Queue(\`sync-\${process.env.LEVEL}\`).add('x', {}); /*producer:a*/
    export const b = () => new Queue('sync-report').add('x', {}); /*producer:b*/
  `);
});

test('where the exchange cannot be told, the routing key links', () => {
  assertLinks(`
    //- q.ts
    import amqp from 'amqplib';
    export class Bus { ch: amqp.Channel; constructor(private o: { exchange: string; service: string }) {}
      send(key, d) { this.ch.publish(this.o.exchange, key, Buffer.from(JSON.stringify(d))); }
      async on(key, h) { const { queue } = await this.ch.assertQueue(\`\${this.o.service}.\${key}\`); await this.ch.bindQueue(queue, this.o.exchange, key); await this.ch.consume(queue, async (m) => { await h(JSON.parse(m.content.toString())); }); } }
    export function boot(bus: Bus) {
    bus.on('a', async (d) => { await fetch(d.x); }); /*handler:a*/
    bus.on('b', async (d) => { await fetch(d.y); }); } /*handler:b*/
    export const a = (bus: Bus) => bus.send('a', {}); /*producer:a*/
    export const b = (bus: Bus) => bus.send('b', {}); /*producer:b*/
  `);
});

test('a table says whose a subscription is', () => {
  const { chains } = assertLinks(`
    //- infra/table.ts
    export const wanted = [{ topic: 'paid', subscription: 'mail-paid' }, { topic: 'sent', subscription: 'mail-sent' }];
    //- q.ts
    import { PubSub } from '@google-cloud/pubsub';
    const client = new PubSub();
    client.subscription('mail-paid').on('message', async (m) => { await fetch(m.data); }); /*handler:a*/
    client.subscription('mail-sent').on('message', async (m) => { await fetch(m.data); }); /*handler:b*/
    export const a = () => client.topic('paid').publishMessage({ json: {} }); /*producer:a*/
    export const b = () => client.topic('sent').publishMessage({ json: {} }); /*producer:b*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['subscription-table']);
});

test('the dispatch of a worker whose queue has a run-time part counts for the queue that fits', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    new Worker(\`orders-\${process.argv[2]}\`, async (job) => { switch (job.data.kind) {
      case 'paid': return await fetch('a'); /*handler:a*/
      case 'sent': return await fetch('b'); } }); /*handler:b*/
    const later = (kind) => new Queue('orders-test').add('any', { kind });
    export const a = () => later('paid'); /*producer:a*/
    export const b = () => later('sent'); /*producer:b*/`);
});
