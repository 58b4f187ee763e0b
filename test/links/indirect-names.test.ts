import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks } from './fixture';

const TABLE = `
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    const lane = new Queue('shop');
    const table = {
      receipt: async (data) => { await fetch(data.url); }, /*handler:a*/
      refund: async (data) => { await fetch(data.bank); }, /*handler:b*/
    };`;

test('a function that is called straight on its require has that caller', () => {
  assertLinks(`
    //- lane.js
    const Queue = require('bull');
    const { basename } = require('path');
    module.exports = (owner, work) => { const lane = new Queue(basename(owner.filename, '.js')); lane.process((job) => work(job.data)); };
    //- mail.js
    require('./lane')(module, async (data) => { await fetch(data.url); }); /*handler:a*/
    //- app.js
    new (require('bull'))('mail').add({}); /*producer:a*/`);
});

test('names are read from a JSON or YAML file that the code parses', () => {
  assertLinks(`
    //- package.json
    {}
    //- lanes.json
    { "mail": "shop-mail" }
    //- config/lanes.yml
    counted:
      - shop-stock
    //- app.js
    const [Queue, fs, path, yaml] = [require('bull'), require('fs'), require('path'), require('js-yaml')];
    const { mail } = JSON.parse(fs.readFileSync(path.join(__dirname, 'lanes.json'), 'utf8'));
    const { counted } = yaml.load(fs.readFileSync('./config/lanes.yml', 'utf8'));
    new Queue(mail).process(async (job) => { await fetch(job.data.url); }); /*handler:a*/
    new Queue(counted[0]).process(async (job) => { await fetch(job.data.shelf); }); /*handler:b*/
    new Queue('shop-mail').add({}); /*producer:a*/
    new Queue('shop-stock').add({}); /*producer:b*/`);
});

test('a payload is what its toJSON gives, and stays itself through class-transformer', () => {
  assertLinks(`${TABLE}
    import { instanceToPlain, plainToInstance } from 'class-transformer';
    class Receipt { toJSON() { return { errand: 'receipt' }; } }
    class Refund { errand = 'refund'; }
    new Worker('shop', async (job) => { const data = plainToInstance(Object, job.data); await table[data.errand](data); });
    const later = (errand) => lane.add('errand', instanceToPlain(errand));
    later(new Receipt()); /*producer:a*/
    later(new Refund()); /*producer:b*/`);
});

test('a job that is gathered in a batch is enqueued where the batch is given its name', () => {
  assertLinks(`${TABLE}
    new Worker('shop', (job) => table[job.name](job.data));
    class Batch { jobs = []; put(name, data) { this.jobs.push({ name, data }); } flush() { return lane.addBulk(this.jobs); } }
    export async function close() {
      const batch = new Batch();
      batch.put('receipt', {}); /*producer:a*/
      batch.put('refund', {}); /*producer:b*/
      await batch.flush();
    }`);
});

test('a wrapper that a package has memoised or debounced gets its names from its callers', () => {
  assertLinks(`${TABLE}
    import debounce from 'lodash/debounce';
    new Worker('shop', (job) => table[job.name](job.data));
    const later = debounce((name) => lane.add(name, {}), 100);
    later('receipt'); /*producer:a*/
    later('refund'); /*producer:b*/`);
});

test("the calls of a stub that a package makes for a class are the callers of that class's method", () => {
  assertLinks(`${TABLE}
    import { wrap } from 'comlink';
    new Worker('shop', (job) => table[job.name](job.data));
    class Dispatcher { handOver(name) { return lane.add(name, {}); } }
    const remote = wrap<Dispatcher>(port);
    remote.handOver('receipt'); /*producer:a*/
    remote.handOver('refund'); /*producer:b*/`);
});

test('a name is taken from the values of a zod literal', () => {
  assertLinks(`${TABLE}
    import { z } from 'zod';
    new Worker('shop', (job) => table[job.name](job.data));
    const shapeOf = (name) => z.object({ name: z.literal(name) });
    lane.add(shapeOf('receipt').shape.name.def.values[0], {}); /*producer:a*/
    lane.add(shapeOf('refund').shape.name._def.value, {}); /*producer:b*/`);
});

test('a client that a promise is resolved with later is known by the type of that promise', () => {
  assertLinks(`
    //- boss.ts
    import PgBoss from 'pg-boss';
    let settle;
    const ready = new Promise<PgBoss>((resolve) => { settle = resolve; });
    export const open = async () => settle(await new PgBoss('').start());
    export const later = async () => (await ready).send('mail', {}); /*producer:a*/
    export const serve = async () => (await ready).work('mail', async ([job]) => { await fetch(job.data.url); }); /*handler:a*/`);
});

test('classes that register themselves with their base class are each an entry', () => {
  assertLinks(`
    //- jobs.ts
    import { Queue, Worker } from 'bullmq';
    class Errand {
      static known = new Map();
      static enlist() { Errand.known.set(this.code, this); }
      static later() { return new Queue('shop').add(this.code, {}); }
    }
    class Receipt extends Errand { static code = 'receipt';
      async run(data) { await fetch(data.url); } } /*handler:a*/
    class Refund extends Errand { static code = 'refund';
      async run(data) { await fetch(data.bank); } } /*handler:b*/
    Receipt.enlist();
    Refund.enlist();
    new Worker('shop', async (job) => { const Known = Errand.known.get(job.name); await new Known().run(job.data); });
    Receipt.later(); /*producer:a*/
    Refund.later(); /*producer:b*/`);
});

test('subscribing again after a reconnection does not mix the queues and handlers of the first callers', () => {
  assertLinks(`
    //- broker.js
    const amqp = require('amqplib');
    class Broker {
      subscriptions = [];
      async connect() { this.channel = await (await amqp.connect('')).createChannel(); }
      async reconnect() { await this.connect(); this.subscriptions.forEach(({ queue, work }) => this.follow(queue, work)); }
      follow(queue, work) { this.subscriptions.push({ queue, work }); this.channel.consume(queue, work); }
      post(queue) { this.channel.sendToQueue(queue, Buffer.from('')); }
    }
    const broker = new Broker();
    broker.follow('orders', async (message) => { await fetch(message.content); }); /*handler:a*/
    broker.follow('refunds', async (message) => { await fetch(message.content); }); /*handler:b*/
    broker.post('orders'); /*producer:a*/
    broker.post('refunds'); /*producer:b*/`);
});

test("a poller's check of a message is not its handler", () => {
  assertLinks(`
    //- poll.ts
    import { SQS } from '@aws-sdk/client-sqs';
    const isOrder = (body) => typeof body.basket === 'string';
    export async function poll() { /*handler:a*/
      const { Messages } = await new SQS({}).receiveMessage({ QueueUrl: process.env.ORDERS });
      const body = JSON.parse(Messages[0].Body);
      if (!isOrder(body)) return;
      await fetch(body.basket);
    }
    new SQS({}).sendMessage({ QueueUrl: process.env.ORDERS, MessageBody: '{}' }); /*producer:a*/`);
});

test("a package's decorator counts where one of the application's own applies it", () => {
  assertLinks(`
    //- app.ts
    import { InjectQueue, Process, Processor } from '@nestjs/bull';
    import { Module } from '@nestjs/common';
    import { Queue } from 'bull';
    const Serves = (lane) => (target) => { Processor(lane)(target); };
    const Does = (name) => (target, key, descriptor) => { Process({ name, concurrency: 2 })(target, key, descriptor); };
    @Serves('shop') class Clerk {
      constructor(@InjectQueue('shop') private lane: Queue) {}
      @Does('receipt') async print(job) { await fetch(job.data.url); } /*handler:a*/
      sell() { return this.lane.add('receipt', {}); } /*producer:a*/
    }
    @Module({ providers: [Clerk] }) export class App {}`);
});

test('the events that an object has gathered are not those of other classes with the same base', () => {
  assertLinks(`${TABLE}
    new Worker('shop', (job) => table[job.name](job.data));
    class Aggregate { events = []; record(event) { this.events.push(event); } }
    class Sale extends Aggregate { close() { this.record('receipt'); } }
    class Return extends Aggregate { accept() { this.record('refund'); } }
    const publish = (names) => { for (const name of names) lane.add(name, {}); };
    export function sell() { const sale = new Sale(); sale.close(); publish(sale.events); } /*producer:a*/
    export function takeBack() { const back = new Return(); back.accept(); publish(back.events); } /*producer:b*/`);
});

test('a sandboxed processor is found through import.meta.resolve', () => {
  assertLinks(`
    //- work.ts
    import { Queue, Worker } from 'bullmq';
    const serve = (lane, file) => new Worker(lane, new URL(import.meta.resolve(file)));
    serve('mail', './lanes/mail.ts');
    new Queue('mail').add('receipt', {}); /*producer:a*/
    //- lanes/mail.ts
    export default async (job) => { await fetch(job.data.url); }; /*handler:a*/`);
});

test("BullMQ's JobScheduler sets schedules as a queue does", () => {
  assertLinks(`${TABLE}
    import { JobScheduler } from 'bullmq';
    new Worker('shop', (job) => table[job.name](job.data));
    new JobScheduler('shop').upsertJobScheduler('nightly', { every: 60000 }, 'refund', {}, {}, { override: true }); /*producer:b*/`);
});

test('a function that is called for every key of its table enqueues each job of that table', () => {
  assertLinks(`
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    const feeds = { a: { job: 'one' }, b: { job: 'two' }, c: { job: 'three' }, d: { job: 'four' }, e: { job: 'five' } };
    const pull = (id) => new Queue('feeds').add(feeds[id].job, {}); /*producer:a*/
    for (const id of Object.keys(feeds)) pull(id);
    new Worker('feeds', async (job) => { await fetch(job.data.url); }); /*handler:a*/`);
});

test('a loop over a table of schedules lands in the function of each entry, whose result it only logs', () => {
  assertLinks(`
    //- boss.ts
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    const rounds = [
      { name: 'remind', run: async () => fetch('https://mail.example') }, /*handler:a*/
      { name: 'sweep', run: async () => fetch('https://stock.example') }, /*handler:b*/
    ];
    for (const round of rounds) boss.work(round.name, async () => { const result = await round.run(); console.log(result.status); });
    boss.schedule('remind', '0 8 * * *'); /*producer:a*/
    boss.schedule('sweep', '0 9 * * *'); /*producer:b*/`);
});

test("an activity that only calls a service is the handler, and is not taken for another service's worker too", () => {
  const { chains } = assertLinks(`
    //- start.ts
    import { Worker } from '@temporalio/worker';
    export const start = (activities) => Worker.create({ taskQueue: process.env.LANE, activities });
    //- till.ts
    import { start } from './start';
    export const tillActivities = (ledger) => ({
      async book(entry) { return ledger.write(entry); }, /*handler:a*/
    });
    start(tillActivities({ write: async (entry) => fetch(entry) }));
    //- stock.ts
    import { start } from './start';
    start({ async count() {} });
    //- flow.ts
    import { proxyActivities } from '@temporalio/workflow';
    import type { tillActivities } from './till';
    export const sell = () => proxyActivities<ReturnType<typeof tillActivities>>({}).book(1); /*producer:a*/`);
  assert.deepEqual(
    chains.filter(({ job }) => job === 'book').flatMap(({ consumers }) => consumers.map(({ file }) => file)),
    ['till.ts'],
  );
});

test('a function that is exported with its dependencies bound to it is run with those', () => {
  assertLinks(`${TABLE}
    new Worker('shop', (job) => table[job.name](job.data));
    const services = { sender: () => (name) => lane.add(name, {}) };
    async function onSale(given, event) { const send = given.sender(); await send('receipt'); } /*producer:a*/
    export const main = onSale.bind(null, services);`);
});

test('a processor that no module lists is not listed by a namesake, nor by a barrel whose users leave it out', () => {
  const processor = (lane) => `
    import { Process, Processor } from '@nestjs/bull';
    @Processor('${lane}') export class Clerk { @Process() async run(job) { await fetch(job.data.url); } }`;
  assertLinks(`
    //- old.ts${processor('shop')}
    //- new.ts${processor('shop')} /*handler:a*/
    //- spare/clerk.ts${processor('shop').replace('Clerk', 'Spare')}
    //- spare/index.ts
    export * from './clerk';
    export const LANE = 'shop';
    //- app.ts
    import { Module } from '@nestjs/common';
    import Queue from 'bull';
    import { Clerk } from './new';
    import { LANE } from './spare';
    @Module({ providers: [Clerk] }) export class App {}
    new Queue(LANE).add({}); /*producer:a*/`);
});
