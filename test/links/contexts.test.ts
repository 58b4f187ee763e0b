import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks } from './fixture';

// A layer that reaches its callers through a context, a port or what a package made.

test('a layer is a variable of a request', () => {
  const { chains } = assertLinks(`
    //- q.ts
    import { Hono } from 'hono';
    import { Queue, Worker } from 'bullmq';
    class Lanes { push(n, d) { return new Queue(n).add('x', d); } }
    export const app = new Hono();
    app.use(async (c, next) => { c.set('jobs', new Lanes()); await next(); });
    app.post('/a', async (c) => { await c.get('jobs').push('a', {}); }); /*producer:a*/
    app.post('/b', async (c) => { const { jobs } = c.var; await jobs.push('b', {}); }); /*producer:b*/
    new Worker('a', async (job) => { await fetch(job.data.x); }); /*handler:a*/
    new Worker('b', async (job) => { await fetch(job.data.x); }); /*handler:b*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['field-name']);
});

test('a layer is a setting of the application', () => {
  const { chains } = assertLinks(`
    //- q.js
    const server = require('some-server');
    const Queue = require('bull');
    const app = server();
    const make = () => ({ push: (n, d) => new Queue(n).add(d) });
    app.set('jobs', make());
    app.post('/a', async (req) => { await req.app.get('jobs').push('a', {}); }); /*producer:a*/
    new Queue('a').process(async (job) => { await fetch(job.data.x); }); /*handler:a*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['field-name']);
});

test('a layer is a field of what makes the context', () => {
  const { chains } = assertLinks(`
    //- t.ts
    import { initTRPC } from '@trpc/server';
    import { Queue, Worker } from 'bullmq';
    const make = () => ({ push: (n, d) => new Queue(n).add('x', d) });
    export const createContext = () => ({ jobs: make(), db: null });
    export const t = initTRPC.context<ReturnType<typeof createContext>>().create();
    new Worker('a', async (job) => { await fetch(job.data.x); }); /*handler:a*/
    //- app.ts
    import { t } from './t';
    export const r = t.router({ go: t.procedure.mutation(async ({ ctx }) => { await ctx.jobs.push('a', {}); }) }); /*producer:a*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['field-name']);
});

test('a layer lies deeper in an untyped context', () => {
  const { chains } = assertLinks(`
    //- t.ts
    import { ApolloServer } from '@apollo/server';
    import { Queue, Worker } from 'bullmq';
    class Background { private q = new Queue('all'); run(n, d) { return this.q.add(n, d); } }
    const tasks = new Background();
    new ApolloServer({ context: () => ({ services: { tasks } }) });
    new Worker('all', async (job) => { await fetch(job.data.x); }); /*handler:a*/
    //- app.ts
    export const Mutation = { go: async (_, args, ctx) => { await ctx.services.tasks.run('a', {}); } }; /*producer:a*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['field-name']);
});

test('an abstract class is the interface of the layer', () => {
  assertLinks(`
    //- t.ts
    import { Injectable, Module } from '@nestjs/common';
    import { InjectQueue, Processor, WorkerHost } from '@nestjs/bullmq';
    import { Queue } from 'bullmq';
    export abstract class Port { abstract push(n: string, d: any): Promise<void>; }
    @Injectable() export class Impl implements Port { constructor(@InjectQueue('all') private q: Queue) {} async push(n, d) { await this.q.add(n, d); } }
    @Processor('all') export class P extends WorkerHost { async process(job) { await fetch(job.data.x); } } /*handler:a*/
    export class UseCase { constructor(private port: Port) {}
      go() { return this.port.push('a', {}); } } /*producer:a*/
    @Module({ providers: [P, { provide: Port, useClass: Impl }, { provide: UseCase, useFactory: (p) => new UseCase(p), inject: [Port] }] }) export class M {}
  `);
});

test('a sender is assigned to what a package made', () => {
  assertLinks(`
    //- t.ts
    import { Inngest } from 'inngest';
    const inngest = new Inngest({ id: 'x' });
    const define = (name, run) => { const fn = inngest.createFunction({ id: name }, { event: \`job/\${name}\` }, ({ event }) => run(event.data)); return Object.assign(fn, { fire: (data) => inngest.send({ name: \`job/\${name}\`, data }) }); };
    const A = define('a', async (d) => { await fetch(d.x); }); /*handler:a*/
    const B = define('b', async (d) => { await fetch(d.x); }); /*handler:b*/
    export const a = () => A.fire({}); /*producer:a*/
    export const b = () => B.fire({}); /*producer:b*/
  `);
});

test('a method whose job only has a record in its name is the producer itself', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    abstract class Base { protected queue: Queue; constructor(name: string) { this.queue = new Queue(name); } }
    export class Timers extends Base {
      async plan(row) { await this.queue.add(\`timer:\${row.id}\`, {}); } /*producer:a*/
      async push(name) { await this.queue.add(name, {}); } }
    export const timers = new Timers('timers');
    new Worker('timers', async (job) => { await fetch(job.data.x); }); /*handler:a*/
    //- app.ts
    import { timers } from './q';
    export const save = (req) => timers.plan(req.body);
    export const sweep = () => timers.push('sweep'); /*producer:a*/
  `);
});

// Any file may run an exported store with something else, so what it holds is a guess.
for (const [keyword, expected] of [
  ['const', []],
  ['export const', ['field-name']],
])
  test(`a layer is kept for the request, in a store declared with ${keyword}`, () => {
    const { chains } = assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    new Worker('a', async (job) => { await fetch(job.data.x); }); /*handler:a*/
    new Worker('b', async (job) => { await fetch(job.data.y); }); /*handler:b*/
    import { AsyncLocalStorage } from 'node:async_hooks';
    ${keyword} store = new AsyncLocalStorage();
    const make = () => ({ push: (n, d) => new Queue(n).add('x', d) });
    export const within = (f) => store.run({ jobs: make() }, f);
    const context = () => store.getStore();
    export const a = () => context().jobs.push('a', {}); /*producer:a*/
    export const b = () => context().jobs.push('b', {}); /*producer:b*/
  `);
    const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
    assert.deepEqual([...new Set(guesses)], expected);
  });

test('a proxy traces the methods of the layer', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    new Worker('a', async (job) => { await fetch(job.data.x); }); /*handler:a*/
    new Worker('b', async (job) => { await fetch(job.data.y); }); /*handler:b*/
    class L { push(n, d) { return new Queue(n).add('x', d); } }
    const wrap = (o) => new Proxy(o, { get(t, k, r) { const v = Reflect.get(t, k, r); return typeof v === 'function' ? (...a) => v.apply(t, a) : v; } });
    const lanes = wrap(new L());
    export const a = () => lanes.push('a', {}); /*producer:a*/
    export const b = () => lanes.push('b', {}); /*producer:b*/
  `);
});

test('a name with a run-time part has its characters replaced', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const nameOf = (tenant) => \`Shop:\${tenant}:mail\`.replace(/:/g, '-').toLowerCase();
    export const serve = (req) => new Worker(nameOf(req.id), async (job) => { await fetch(job.data.x); }); /*handler:a*/
    export const send = (req) => new Queue(\`shop-\${req.id}-mail\`).add('x', {}); /*producer:a*/
  `);
});
