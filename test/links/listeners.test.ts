import { test } from 'node:test';
import { assertLinks } from './fixture';

// A job may have several handlers, and a handler may say itself which jobs it takes.

test('a list in a Map is pushed to, and each topic goes to its own', () => {
  assertLinks(`
    //- q.ts
    import { Kafka } from 'kafkajs';
    export class Bus { private kafka = new Kafka({}); private producer = this.kafka.producer(); private consumer = this.kafka.consumer({ groupId: 'g' });
      private handlers = new Map<string, Array<(e) => Promise<void>>>();
      on(topic, h) { if (!this.handlers.has(topic)) this.handlers.set(topic, []); this.handlers.get(topic)!.push(h); }
      send(topic, v) { return this.producer.send({ topic, messages: [{ value: JSON.stringify(v) }] }); }
      async start() { for (const topic of this.handlers.keys()) await this.consumer.subscribe({ topic });
        await this.consumer.run({ eachMessage: async ({ topic, message }) => { const hs = this.handlers.get(topic) ?? []; const e = JSON.parse(message.value.toString()); for (const h of hs) await h(e); } }); } }
    //- app.ts
    import { Bus } from './q';
    const bus = new Bus();
    bus.on('a', async (d) => { await fetch(d.x); }); /*handler:a*/
    bus.on('b', async (d) => { await fetch(d.y); }); /*handler:b*/
    bus.start();
    export const a = () => bus.send('a', {}); /*producer:a*/
    export const b = () => bus.send('b', {}); /*producer:b*/
  `);
});

test('a list is taken out of a Map, added to and put back', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export class Bus { private q = new Queue('events'); private handlers = new Map();
      on(name, h) { const list = this.handlers.get(name) || []; list.push(h); this.handlers.set(name, list); }
      emit(name, v) { return this.q.add(name, v); }
      start() { new Worker('events', async (job) => { const hs = this.handlers.get(job.name) || []; await Promise.all(hs.map((h) => h(job.data))); }); } }
    //- app.ts
    import { Bus } from './q';
    const bus = new Bus();
    bus.on('a', async (d) => { await fetch(d.x); }); /*handler:a*/
    bus.on('b', async (d) => { await fetch(d.y); }); /*handler:b*/
    bus.start();
    export const a = () => bus.emit('a', {}); /*producer:a*/
    export const b = () => bus.emit('b', {}); /*producer:b*/
  `);
});

test('a list is made in an object when it is first added to', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const q = new Queue('events'); const handlers = {};
    export function on(name, h) { (handlers[name] ??= []).push(h); }
    export const emit = (name, v) => q.add(name, v);
    new Worker('events', async (job) => { for (const h of handlers[job.name] ?? []) await h(job.data); });
    //- app.ts
    import { on, emit } from './q';
    on('a', async (d) => { await fetch(d.x); }); /*handler:a*/
    on('b', async (d) => { await fetch(d.y); }); /*handler:b*/
    export const a = () => emit('a', {}); /*producer:a*/
    export const b = () => emit('b', {}); /*producer:b*/
  `);
});

test('a list in a Map is replaced by a longer one', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const q = new Queue('events'); const handlers = new Map();
    export function on(name, h) { handlers.set(name, [...(handlers.get(name) ?? []), h]); }
    export const emit = (name, v) => q.add(name, v);
    new Worker('events', async (job) => { for (const h of handlers.get(job.name) ?? []) await h(job.data); });
    //- app.ts
    import { on, emit } from './q';
    on('a', async (d) => { await fetch(d.x); }); /*handler:a*/
    on('b', async (d) => { await fetch(d.y); }); /*handler:b*/
    export const a = () => emit('a', {}); /*producer:a*/
    export const b = () => emit('b', {}); /*producer:b*/
  `);
});

test('the handler is the one whose predicate takes the job', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const q = new Queue('all');
    class A { canHandle(n) { return n === 'a'; }
      async handle(d) { await fetch(d.x); } } /*handler:a*/
    class B { canHandle(n) { return n === 'b'; }
      async handle(d) { await fetch(d.y); } } /*handler:b*/
    const all = [new A(), new B()];
    new Worker('all', async (job) => { const h = all.find((one) => one.canHandle(job.name)); if (!h) throw new Error('x'); await h.handle(job.data); });
    export const a = () => q.add('a', {}); /*producer:a*/
    export const b = () => q.add('b', {}); /*producer:b*/
  `);
});

test('each subscriber that a filter keeps is a consumer', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const q = new Queue('all');
    const all = [{ events: ['a'],
     run: async (d) => { await fetch(d.x); } }, /*handler:a*/
     { events: ['a', 'b'],
     run: async (d) => { await fetch(d.y); } }, /*handler:a,b*/
     { events: ['c'], run: async (d) => { await fetch(d.z); } }];
    new Worker('all', async (job) => { for (const h of all.filter((s) => s.events.includes(job.name))) await h.run(job.data); });
    export const a = () => q.add('a', {}); /*producer:a*/
    export const b = () => q.add('b', {}); /*producer:b*/
  `);
});

test('handlers that a caller supplies come before the defaults', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const missing = (label) => async () => { throw new Error(label); };
    const defs = { a: { name: 'a', handle: missing('a') }, b: { name: 'b', handle: missing('b') } };
    const run = async (job, overrides?) => { const d = defs[job.name]; const handler = overrides?.[job.name] ?? d.handle; await handler(job.data); };
    export const start = async ({ overrides }: any = {}) => new Worker('all', async (job) => { await run(job, overrides); });
    const q = new Queue('all');
    export const a = () => q.add('a', {}); /*producer:a*/
    export const b = () => q.add('b', {}); /*producer:b*/
    //- app.ts
    import { start } from './q';
    const mine = {
      a: async (d) => { await fetch(d.x); }, /*handler:a*/
      b: async (d) => { await fetch(d.y); } }; /*handler:b*/
    export const boot = () => start({ overrides: mine });
  `);
});
