import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf } from './fixture';

test('a polling class lands in the handler that it was given, behind its own methods', () => {
  assertLinks(`
    //- poller.ts
    import { SQS } from 'aws-sdk';
    export class Poller {
      private sqs = new SQS();
      constructor(private url: string, private messageHandler, private errorHandler) {}
      async put(body) { await this.sqs.sendMessage({ QueueUrl: this.url, MessageBody: body }).promise(); }
      async listen() {
        const result = await this.sqs.receiveMessage({ QueueUrl: this.url }).promise();
        await this.handleAnswer(result);
      }
      async handleAnswer(result) { await Promise.all(result.Messages.map((message) => this.executeOne(message))); }
      async executeOne(message) {
        try { await this.messageHandler({ body: message.Body }); } catch (error) { await this.errorHandler(error); }
      }
    }
    //- lanes.ts
    import { Poller } from './poller';
    export const mail = new Poller(process.env.MAIL_URL, /*handler:a*/ async () => {},
      async () => {});
    export const sms = new Poller(process.env.SMS_URL, /*handler:b*/ async () => {},
      async () => {});
    /*producer:a*/ mail.put('x');
    /*producer:b*/ sms.put('x');
  `);
});

test('a handler is found inside a timeout, and where a loop does not wait for it', () => {
  assertLinks(`
    //- lanes.ts
    import { Queue, Worker } from 'bullmq';
    import { deadline } from 'timing';
    class Lane {
      constructor(private name: string, private processor) {}
      start() { new Worker(this.name, async (job) => { await deadline(this.processor(job), 1000); }); }
    }
    async function poll(name, processOne) {
      const worker = new Worker(name, null);
      for (;;) processOne('token', await worker.getNextJob('token')).finally(() => {});
    }
    new Lane('mail', /*handler:a*/ async (job) => {}).start();
    poll('sms', /*handler:b*/ async (token, job) => {});
    /*producer:a*/ new Queue('mail').add('x', {});
    /*producer:b*/ new Queue('sms').add('x', {});
  `);
});

test('a worker class that a factory or a loop constructs is one consumer for each caller and element', () => {
  const report = assertLinks(`
    //- lanes.ts
    import { Queue, Worker } from 'bullmq';
    class Lane {
      constructor(private name: string, private handler) {}
      start() { new Worker(this.name, (job) => this.handler(job)); }
    }
    function open(name, handler) { return new Lane(name, handler); }
    open('mail', /*handler:a*/ async () => {});
    open('sms', /*handler:b*/ async () => {});
    const MORE = [{ name: 'fax', run: /*handler:c*/ async () => {} },
      { name: 'post', run: /*handler:d*/ async () => {} }];
    for (const { name, run } of MORE) new Lane(name, run);
    /*producer:a*/ new Queue('mail').add('x', {});
    /*producer:b*/ new Queue('sms').add('x', {});
    /*producer:c*/ new Queue('fax').add('x', {});
    /*producer:d*/ new Queue('post').add('x', {});
  `);
  assert.equal(chainOf(report, 'bullmq:sms/x').consumers[0].line, 8);
});

test('a builder keeps each job with its own wrapped handler', () => {
  assertLinks(`
    //- builder.ts
    import PgBoss from 'pg-boss';
    export const boss = new PgBoss('db');
    class Builder {
      handler;
      constructor(public name: string) {}
      does(handler) { this.handler = async (jobs) => { return await handler(jobs); }; return this; }
      emit(data) { return boss.send(this.name, data); }
    }
    export const job = (name: string) => new Builder(name);
    //- jobs.ts
    import { boss, job } from './builder';
    const mail = job('mail').does(/*handler:a*/ async () => {});
    const sms = job('sms').does(/*handler:b*/ async () => {});
    for (const one of [mail, sms]) boss.work(one.name, one.handler);
    /*producer:a*/ mail.emit({});
    /*producer:b*/ sms.emit({});
  `);
});

test('a table that one branch uses for something else is no part of the dispatch', () => {
  assertLinks(`
    //- worker.ts
    import { Queue, Worker } from 'bullmq';
    const STEPS = { tag: async (rule) => {}, drop: async (rule) => {} };
    async function applyRule(rule) { await STEPS[rule.step](rule); }
    async function route(job) {
      switch (job.name) {
        /*handler:a*/ case 'rule': return applyRule(job.data);
        /*handler:b*/ case 'mail': return send(job.data);
      }
    }
    new Worker('all', async (job) => { await route(job); });
    /*producer:a*/ new Queue('all').add('rule', {});
    /*producer:b*/ new Queue('all').add('mail', {});
  `);
});

test('a template that the payload picks does not split the job', () => {
  assertLinks(
    `
    //- mail.ts
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('db');
    const TEMPLATES = { invite: (data) => 'a', reset: (data) => 'b' };
    const isMuted = (type) => TEMPLATES[type].muted;
    const renderMail = (mail) => TEMPLATES[mail.type](mail);
    boss.work('mail', /*handler:a*/ async ([job]) => {
      const muted = isMuted(job.data.type);
      const body = await renderMail(job.data);
      if (!muted) await deliver(body);
    });
    /*producer:a*/ boss.send('mail', { type: 'invite' });`,
    ['pg-boss:mail'],
  );
});

test('a type tells which object of a generic class is meant, and which factory implements an interface', () => {
  assertLinks(`
    //- task.ts
    import Queue from 'bull';
    export class Task<T> {
      private queue;
      constructor(name: string, handler) { this.queue = new Queue(name); this.queue.process(handler); }
      put(data: T) { return this.queue.add({ data }); }
    }
    //- mail.ts
    import { Task } from './task';
    export type MailLane = Task<{ to: string }>;
    export const makeMail = () => new Task('mail', /*handler:a*/ async () => {});
    //- sms.ts
    import { Task } from './task';
    export interface Sms { to: string }
    export const makeSms = () => new Task<Sms>('sms', /*handler:b*/ async () => {});
    //- outbox.ts
    import Queue from 'bull';
    export interface Outbox { post(lane: string): void }
    export function open(): Outbox { return { post: (lane) => new Queue(lane).add({}) }; }
    //- api.ts
    import type { MailLane } from './mail';
    import type { Outbox } from './outbox';
    import type { Sms } from './sms';
    import type { Task } from './task';
    export function signUp(first: MailLane, second: Task<Sms>, third: Outbox) {
      /*producer:a*/ first.put({ to: 'a' });
      /*producer:b*/ second.put({ to: 'b' });
      /*producer:a*/ third.post('mail');
    }
  `);
});

test('two ends meet on a constant of a package that is not there, and on a setting that a package reads', () => {
  assertLinks(`
    //- ends.ts
    import { Queue, Worker } from 'bullmq';
    import { Topics } from '@shop/shared';
    import nconf from 'nconf';
    new Worker(Topics.Paid, /*handler:a*/ async () => {});
    new Worker(nconf.get('queues:mail'), /*handler:b*/ async () => {});
    /*producer:a*/ new Queue(Topics.Paid).add('x', {});
    /*producer:b*/ new Queue(nconf.get('queues:mail')).add('x', {});
    /*unresolved*/ new Queue(Topics.Sent).add('x', {});
  `);
});

test('activities that a shared worker loads at run time are those that the workflows declare', () => {
  assertLinks(`
    //- host.ts
    import { Worker } from '@temporalio/worker';
    Worker.create({ taskQueue: process.env.LANE, activities: require(process.argv[2]) });
    //- activities.ts
    export /*handler:a*/ async function charge() {}
    //- flows.ts
    import { proxyActivities } from '@temporalio/workflow';
    import type * as activities from './activities';
    const steps = proxyActivities<typeof activities>({});
    export async function order() { /*producer:a*/ await steps.charge(); }
  `);
});

test('a message that is rebuilt on its way to a table of handlers is still dispatched', () => {
  assertLinks(`
    //- worker.ts
    import { Queue, Worker } from 'bullmq';
    const HANDLERS = { mail: /*handler:a*/ async () => {},
      sms: /*handler:b*/ async () => {} };
    async function deliver(task) { await HANDLERS[task.name](task.input); }
    new Worker('all', async (job) => { await deliver({ ...job.data, id: job.id }); });
    /*producer:a*/ new Queue('all').add('mail', { name: 'mail' });
    /*producer:b*/ new Queue('all').add('sms', { name: 'sms' });
  `);
});

test('a shared service that may hold any of many queues is lifted to the owners of each', () => {
  const lanes = ['a', 'b', 'c', 'd', 'e'];
  const lane = (name) => `
    export class Lane_${name} extends Base {
      constructor() { super('${name}', new Holder()); this.open(); }
      putAll(jobs) { /*producer:${name}*/ return super.putAll(jobs); }
    }
    new Worker('${name}', /*handler:${name}*/ async () => {});`;
  assertLinks(`
    //- lanes.ts
    import { Queue, Worker } from 'bullmq';
    class Holder {
      private queue: Queue;
      open(name) { this.queue = new Queue(name); }
      putAll(jobs) { return this.queue.addBulk(jobs.map((job) => ({ name: job.id, data: job }))); }
    }
    class Base {
      constructor(public name: string, private holder: Holder) {}
      open() { this.holder.open(this.name); }
      putAll(jobs) { return this.holder.putAll(jobs); }
    }
    ${lanes.map(lane).join('')}
  `);
});

test('a wrapper that validates the payload before it calls the handler is passed', () => {
  assertLinks(`
    //- w.ts
    import { run, quickAddJob } from 'graphile-worker';
    import { z } from 'zod';
    const make = ({ input, fn }) => async (payload, helpers) => { const parsed = input.parse(payload); await fn(parsed, helpers); };
    const all = { a: { input: z.object({}), fn: /*handler:a*/ async () => {} },
      b: { input: z.object({}), fn: async () => {} } };
    run({ taskList: Object.entries(all).reduce((acc, [n, t]) => ({ ...acc, [n]: make(t) }), {}) });
    /*producer:a*/ quickAddJob({}, 'a');
  `);
});

test('a wrapper that hands the payload on inside an object is passed', () => {
  assertLinks(`
    //- t.ts
    import { task, tasks } from '@trigger.dev/sdk/v3';
    const withCtx = (fn) => async (payload, meta) => { const db = await open(); return fn({ payload, db }); };
    export const a = task({ id: 'a', run: withCtx(/*handler:a*/ async () => {}) });
    export const define = (o) => task({ ...o, run: async (p) => o.run(p) });
    export const b = define({ id: 'b', run: /*handler:b*/ async () => {} });
    /*producer:a*/ tasks.trigger<typeof a>('a', {});
    /*producer:b*/ b.trigger({});
  `);
});

test("a base class's process lands in the subclass's method, whatever else it waits for", () => {
  assertLinks(`
    //- p.ts
    import { Processor, WorkerHost, InjectQueue } from '@nestjs/bullmq';
    abstract class Base extends WorkerHost { async process(job) { await this.tracer.start(); await db.ping(); return this.handle(job); } abstract handle(job); }
    @Processor('a') export class A extends Base { /*handler:a*/ async handle(job) {} }
    @Processor('b') export class B extends Base { /*handler:b*/ async handle(job) {} }
    export class S { constructor(@InjectQueue('a') private q) {} go() { /*producer:a*/ this.q.add('x', {}); } }
    export const all = [A, B];
  `);
});

test("a batch's topic picks the handler", () => {
  assertLinks(`
    //- k.js
    const { Kafka } = require('kafkajs');
    const kafka = new Kafka({});
    let producer, consumer;
    exports.publish = async (topic, m) => { producer = producer || kafka.producer(); await producer.send({ topic, messages: [m] }); };
    exports.subscribe = async (topics, handlers) => { consumer = kafka.consumer({ groupId: 'g' });
      await Promise.all(topics.map((topic) => consumer.subscribe({ topic })));
      await consumer.run({ eachBatch: async ({ batch }) => { for (const message of batch.messages) await handlers[batch.topic](message); } }); };
    //- a.js
    const k = require('./k');
    const H = { a: /*handler:a*/ async () => {},
      b: /*handler:b*/ async () => {} };
    k.subscribe(Object.keys(H), H);
    /*producer:a*/ k.publish('a', 1);
    /*producer:b*/ k.publish('b', 1);
  `);
});

test('an unnamed job that is split below its handler still has that handler', () => {
  assertLinks(`
    //- jobs.ts
    import Queue from 'bull';
    const queue = new Queue('notes');
    function deliver(note) { switch (note.type) { /*handler:a*/ case 'paid': return pay(); case 'sent': return send(); } }
    queue.process(/*handler:b*/ async (job) => { await deliver(job.data); });
    /*producer:a*/ queue.add({ type: 'paid' });
    /*producer:b*/ queue.add({ type: 'other' });
  `);
});

test("each entry of a Map's forEach keeps its key with its value", () => {
  assertLinks(`
    //- k.ts
    import { Queue, Worker } from 'bullmq';
    const H = new Map([['a', /*handler:a*/ async () => {}],
      ['b', /*handler:b*/ async () => {}]]);
    H.forEach((handler, name) => new Worker(name, handler));
    /*producer:a*/ new Queue('a').add('x', {});
    /*producer:b*/ new Queue('b').add('x', {});
  `);
});

test('a job whose payload does not say which branch it is for goes to the whole handler', () => {
  assertLinks(`
    //- jobs.ts
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('db');
    boss.work('audit', /*handler:b*/ async ([job]) => {
      switch (job.data.type) { /*handler:a*/ case 'paid': return pay(); }
    });
    /*producer:a*/ boss.send('audit', { type: 'paid' });
    /*producer:b*/ boss.send('audit', { type: await lastEvent() });
  `);
});

test('a shared Temporal worker that loads activities from the working folder serves those of each service', () => {
  assertLinks(`
    //- base/package.json
    {}
    //- base/src/start.ts
    import { Worker } from '@temporalio/worker';
    import path from 'path';
    export async function start() {
      await Worker.create({ taskQueue: process.env.LANE, activities: { ...require(path.resolve('./src/activities')) } });
    }
    //- base/src/activities.ts
    export async function measure() {}
    //- labels/src/activities.ts
    export async function print() { await fetch('a'); } /*handler*/
    //- labels/src/flow.ts
    import { proxyActivities } from '@temporalio/workflow';
    import type * as own from './activities';
    const activities = proxyActivities<typeof own>({});
    export const ship = () => activities.print(); /*producer*/`);
});
