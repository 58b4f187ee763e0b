import { test } from 'node:test';
import { assertLinks } from './fixture';

const WORK = `
    //- work.ts
    export async function post(data) { await fetch(data.street); } /*handler:a*/
    export async function ship(data) { await fetch(data.port); } /*handler:b*/`;

const SENT = `
    const lane = new Queue('goods');
    lane.add('post', { kind: 'post' }); /*producer:a*/
    lane.add('ship', { kind: 'ship' }); /*producer:b*/`;

const worker = (code) => `${WORK}
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    import { post, ship } from './work';
    const table = { post, ship };
    ${code}${SENT}`;

const BOTH = ['bullmq:goods/post', 'bullmq:goods/ship'];

test('a name comes through a layer that has a default for it, which its caller leaves as it is', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const serve = (name) => new Worker(name, async (job) => { await fetch(job.data.to); }); /*handler:a*/
    export async function start(name = 'letters') { await serve(name); }
    await start();
    new Queue('letters').add('send', {}); /*producer:a*/`);
});

test('a default that is written as a statement counts only for the callers that give no name', () => {
  assertLinks(
    `
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    function push(name, body) {
      if (!name) name = 'spare';
      return new Queue(name).add('send', body);
    }
    push('letters', {}); /*producer:a*/
    new Worker('letters', async (job) => { await fetch(job.data.to); }); /*handler:a*/`,
    ['bullmq:letters/send'],
  );
});

test("a registry's own get leads to the look-up inside it", () => {
  assertLinks(
    worker(`class Registry {
      all = new Map();
      add(task) { this.all.set(task.id, task); }
      get(id) { return this.all.get(id); }
    }
    const tasks = new Registry();
    tasks.add({ id: 'post', run: post });
    tasks.add({ id: 'ship', run: ship });
    new Worker('goods', async (job) => { await tasks.get(job.name).run(job.data); });`),
    BOTH,
  );
});

const HANDED_ON = {
  'a wrapper with a rest parameter': `const timed = (work) => function (...given) { return work.apply(this, given); };
    const run = timed((job) => table[job.name](job.data));
    new Worker('goods', async (job) => { await run(job); });`,
  'a context that holds a copy of it': `const run = (job) => table[job.name](job.data);
    const within = (context) => run(context.job);
    const open = (job) => within({ job, log: console });
    new Worker('goods', (job) => open({ name: job.name, data: job.data }));`,
  'a race against a time limit': `const run = (data) => table[data.kind](data);
    new Worker('goods', (job) => Promise.race([run(job.data), new Promise((_, fail) => setTimeout(fail, 5))]));`,
};

for (const [how, code] of Object.entries(HANDED_ON))
  test(`a dispatch is found behind ${how}`, () => {
    assertLinks(worker(code), BOTH);
  });

const VALIDATED = {
  zod: ["import { z } from 'zod';", 'z.object({ kind: z.string() }).parse(job.data)'],
  "zod's safeParse": ["import { z } from 'zod';", 'z.object({ kind: z.string() }).safeParse(job.data).data'],
  Joi: ["import Joi from 'joi';", 'Joi.attempt(job.data, Joi.object())'],
  Valibot: ["import * as v from 'valibot';", 'v.parse(v.any(), job.data)'],
  TypeBox: ["import { Value } from '@sinclair/typebox/value';", 'Value.Parse({}, job.data)'],
  ArkType: ["import { type } from 'arktype';", 'type({}).assert(job.data)'],
};

for (const [how, [imported, checked]] of Object.entries(VALIDATED))
  test(`a payload that ${how} has validated is dispatched on in the function that gets it`, () => {
    assertLinks(
      worker(`${imported}
    async function run(data) { await table[data.kind](data); }
    new Worker('goods', async (job) => { await run(${checked}); });`),
      BOTH,
    );
  });

test('a dispatch is found in an object that is made for each job', () => {
  assertLinks(
    `
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    class Run {
      constructor(private job) {}
      async go() {
        switch (this.job.name) {
          case 'post': return fetch(this.job.data.street); /*handler:a*/
          case 'ship': return fetch(this.job.data.port); /*handler:b*/
        }
      }
    }
    new Worker('goods', (job) => new Run(job).go());${SENT}`,
    BOTH,
  );
});

test("a job that class-transformer makes an object again lands in that object's method", () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    import { plainToInstance } from 'class-transformer';
    class Task { readonly kind = this.constructor.name; }
    class Post extends Task { async go() { await fetch('street'); } } /*handler:a*/
    class Ship extends Task { async go() { await fetch('port'); } } /*handler:b*/
    const classes = new Map([[Post.name, Post], [Ship.name, Ship]]);
    new Worker('goods', async (job) => { await plainToInstance(classes.get(job.data.kind), job.data).go(); });
    new Queue('goods').add('task', new Post()); /*producer:a*/
    new Queue('goods').add('task', new Ship()); /*producer:b*/`);
});

test('a job whose entry in a table holds only texts lands in the handler', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const texts = {
      post: { subject: 'Posted' },
      ship: { subject: 'Shipped' },
    };
    async function tell(kind) { await fetch(texts[kind].subject); }
    new Worker('goods', async (job) => { await tell(job.data.kind); }); /*handler:a,b*/${SENT}`);
});

test('a worker for any queue that loads a record for its job hands that to the handler of the queue', () => {
  assertLinks(`
    //- serve.ts
    import { Worker } from 'bullmq';
    import { db } from 'store';
    export function serve(name, clerk) {
      new Worker(name, async (job) => {
        const record = await db.find(job.data.id);
        const outcome = await clerk.work(record);
        await db.close(job.data.id, outcome);
      });
    }
    //- app.ts
    import { Queue } from 'bullmq';
    import { serve } from './serve';
    class Post { async work(record) { await fetch(record.street); return { isDone: true }; } } /*handler:a*/
    class Ship { async work(record) { await fetch(record.port); return { isDone: true }; } } /*handler:b*/
    serve('letters', new Post());
    serve('crates', new Ship());
    new Queue('letters').add('send', { id: 1 }); /*producer:a*/
    new Queue('crates').add('send', { id: 1 }); /*producer:b*/`);
});

const KEPT = {
  'a setter keeps': [
    `let kept;\nconst put = (lane) => { kept = lane; };\nput(new Queue('letters'));\nexport const outbox = () => kept;`,
    'outbox()',
  ],
  'a Proxy opens on first use': [
    `const open = () => new Queue('letters');\nexport const outbox = new Proxy({}, { get: (_, key) => open()[key] });`,
    'outbox',
  ],
  'a static factory has put into its object': [
    `export class outbox { constructor(readonly lane) {} static make() { return new outbox(new Queue('letters')); } }`,
    'outbox.make().lane',
  ],
};

for (const [how, [code, taken]] of Object.entries(KEPT))
  test(`a queue that ${how} is found in a file that imports no library`, () => {
    assertLinks(`
    //- kept.js
    import { Queue, Worker } from 'bullmq';
    new Worker('letters', async (job) => { await fetch(job.data.to); }); /*handler:a*/
    //- outbox.ts
    import { Queue } from 'bullmq';
    ${code}
    //- between.js
    import { outbox } from './outbox';
    const line = ${taken};
    line.add('send', {}); /*producer:a*/`);
  });

test('a sender is found in a group of functions that an interface declares, whoever passes the object in', () => {
  assertLinks(`
    //- runtime.ts
    import { Queue, Worker } from 'bullmq';
    export interface Runtime { later: { push: (name: string) => Promise<unknown> } }
    const send = (name) => new Queue(name).add('send', {});
    export function makeRuntime(): Runtime { return { later: { push: send } }; }
    new Worker('letters', async (job) => { await fetch(job.data.to); }); /*handler:a*/
    //- tool.ts
    import type { Runtime } from './runtime';
    export const tool = ({ runtime }: { runtime: Runtime }) => runtime.later.push('letters'); /*producer:a*/`);
});

const CALLABLE = {
  'returns by its name': 'const push = (data) => new Queue(name).add("send", data); push.work = work; push.lane = name; return push;',
  'returns with members on it': 'return Object.assign((data) => new Queue(name).add("send", data), { work, lane: name });',
};

for (const [how, body] of Object.entries(CALLABLE))
  test(`the producers of a sender that a job's factory ${how} are the calls of that sender`, () => {
    assertLinks(`${WORK}
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    import { post, ship } from './work';
    function define(name, work) { ${body} }
    const letters = define('letters', post);
    const crates = define('crates', ship);
    for (const task of [letters, crates]) new Worker(task.lane, task.work);
    letters({}); /*producer:a*/
    crates({}); /*producer:b*/`);
  });

test('of two clients of one class, only the one that is polled has a consumer', () => {
  assertLinks(`
    //- post.js
    const AWS = require('aws-sdk');
    class Post {
      constructor(url) { this.url = url; this.sqs = new AWS.SQS(); }
      async take() { return (await this.sqs.receiveMessage({ QueueUrl: this.url }).promise()).Messages[0]; }
      put(body) { return this.sqs.sendMessage({ QueueUrl: this.url, MessageBody: JSON.stringify(body) }).promise(); }
    }
    const [letters, outgoing] = [new Post('https://q/1/letters'), new Post('https://q/1/outgoing')];
    async function deliver(message) { await fetch(JSON.parse(message.Body).to); } /*handler:a*/
    async function poll() { for (;;) await deliver(await letters.take()); }
    letters.put({ to: 1 }); /*producer:a*/
    outgoing.put({ to: 1 });`);
});

test('a function in a field that is only asked about a part of the payload is not the handler', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const finder = async () => (street) => ({ url: street });
    class Post {
      find;
      async run(data) { /*handler:a*/
        this.find ??= await finder();
        const route = this.find(data.street);
        await fetch(route.url);
      }
    }
    class Ship { async run(data) { await fetch(data.port); } } /*handler:b*/
    const table = { post: new Post(), ship: new Ship() };
    new Worker('goods', (job) => table[job.name].run(job.data));${SENT}`);
});

test('names come through a schema for a list of objects', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    import { z } from 'zod';
    const { timers } = z.object({ timers: z.object({ lane: z.string() }).array() }).parse({ timers: [{ lane: 'letters' }] });
    for (const { lane } of timers) new Queue(lane).add('send', {}); /*producer:a*/
    new Worker('letters', async (job) => { await fetch(job.data.to); }); /*handler:a*/`);
});

test('the entries of a YAML file pick their jobs from a table', () => {
  assertLinks(`
    //- timers.yml
    [{ lane: post, job: letter }]
    //- timers.ts
    import { readFileSync } from 'node:fs';
    import { load } from 'js-yaml';
    export default load(readFileSync('timers.yml', 'utf8'));
    //- lanes.ts
    import { Queue, Worker } from 'bullmq';
    export const jobs = { post: { letter: { lane: 'letters' }, parcel: { lane: 'parcels' } } };
    export const push = (job) => new Queue(job.lane).add('send', {});
    new Worker('letters', async (job) => { await fetch(job.data.to); }); /*handler:a*/
    new Worker('parcels', async (job) => { await fetch(job.data.to); });
    //- app.ts
    import timers from './timers';
    import { jobs, push } from './lanes';
    for (const timer of timers) push(jobs[timer.lane][timer.job]); /*producer:a*/`);
});
