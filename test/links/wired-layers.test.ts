import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks } from './fixture';

// Queue layers whose parts are put together by a constructor, a container or a framework.

test('a registry is filled by the constructor of the object that holds it', () => {
  assertLinks(`
    //- base.ts
    export abstract class Carrier { async fire(_o: any): Promise<void> { throw new Error('no'); } define(_d: any): void { throw new Error('no'); } }
    //- redis.ts
    import { Queue, Worker } from 'bullmq';
    import { Carrier } from './base';
    export class RedisCarrier extends Carrier {
      private queue: Queue; private known: Record<string, any> = {};
      private constructor() { super(); this.queue = new Queue('all'); new Worker('all', async (job) => { await this.known[job.name].run(job.data); }); }
      static one() { if (globalThis.carrier) return globalThis.carrier; const made = new RedisCarrier(); globalThis.carrier = made; return made; }
      define(d) { this.known[d.id] = { ...d, on: d.on ?? true }; }
      async fire(o) {
        const fitting = Object.values(this.known).filter((d) => d.trigger.name === o.name);
        await Promise.all(fitting.map(async (d) => { await this.queue.add(d.id, { body: o.body }); }));
      }
    }
    //- local.ts
    import { Carrier } from './base';
    export class LocalCarrier extends Carrier { static one() { return new LocalCarrier(); } define(d) {} async fire(o) { await fetch('/x'); } }
    //- client.ts
    import { match } from 'ts-pattern';
    import { Carrier } from './base';
    import { RedisCarrier } from './redis';
    import { LocalCarrier } from './local';
    class Client { private carrier: Carrier;
      constructor(all) { this.carrier = match(process.env.KIND).with('redis', () => RedisCarrier.one()).otherwise(() => LocalCarrier.one()); all.forEach((d) => { this.carrier.define(d); }); }
      async fire(o) { return this.carrier.fire(o); } }
    const a = { id: 'a', trigger: { name: 'a.on' },
      run: async (p) => { await fetch(p.url); } }; /*handler:a*/
    const b = { id: 'b', trigger: { name: 'b.on' },
      run: async (p) => { await fetch(p.uri); } }; /*handler:b*/
    export const client = new Client([a, b]);
    //- app.ts
    import { client } from './client';
    export const x = () => client.fire({ name: 'a.on', body: {} }); /*producer:a*/
    export const y = () => client.fire({ name: 'b.on', body: {} }); /*producer:b*/
  `);
});

test('an implementation that no caller is seen to get is a marked guess', () => {
  const { chains } = assertLinks(`
    //- types.ts
    export interface Strategy { add(t: any): Promise<any>; start(name: string, run: (t: any) => Promise<any>): Promise<void>; }
    export interface Options { strategy?: Strategy; prefix?: string }
    export class Ticket { readonly lane: string; private readonly _data: any; get data() { return this._data; } constructor(c: any) { this.lane = c.lane; this._data = c.data; } }
    //- config.ts
    import { Injectable } from '@nestjs/common';
    import { Options } from './types';
    import { load } from 'somewhere';
    @Injectable() export class Config { private all: any = load(); get jobs(): Required<Options> { return this.all.jobs; } }
    //- redis.ts
    import { Queue, Worker, Processor } from 'bullmq';
    import { Strategy, Ticket } from './types';
    export class RedisStrategy implements Strategy {
      private queue: Queue; private work: Processor; private readonly runs = new Map<string, (t: any) => Promise<any>>();
      async init() { this.queue = new Queue('all').on('error', () => {});
        this.work = async (job) => { const run = this.runs.get(job.name); if (run) { const t = await this.wrap(job); return await run(t); } throw new Error('x'); }; }
      async wrap(job) { return new Ticket({ lane: job.name, data: job.data }); }
      async add(t: Ticket) { await this.queue.add(t.lane, t.data); }
      async start(name: string, run) { this.runs.set(name, run); new Worker('all', this.work); }
    }
    export class MemoryStrategy implements Strategy { async add(t) {} async start(n, r) {} }
    //- lane.ts
    import { Injectable } from '@nestjs/common';
    import { Strategy, Ticket } from './types';
    import { Config } from './config';
    export class Lane { constructor(private options: any, private strategy: Strategy) {}
      async start() { await this.strategy.start(this.options.name, this.options.run); }
      async add(data) { const t = new Ticket({ data, lane: this.options.name }); await this.strategy.add(t); } }
    @Injectable() export class Lanes { private lanes: Array<Lane> = []; private started = false;
      private get strategy(): Strategy { return this.config.jobs.strategy; }
      constructor(private config: Config) {}
      async create(options: any): Promise<Lane> {
        if (this.config.jobs.prefix) { options = { ...options, name: \`\${this.config.jobs.prefix}\${options.name}\` }; }
        const run = this.guard(options.run);
        options = { ...options, run };
        const lane = new Lane(options, this.strategy);
        if (this.started) await lane.start();
        this.lanes.push(lane); return lane; }
      async start() { for (const lane of this.lanes) await lane.start(); }
      private guard(run) { return async (t) => { try { return await run(t); } catch (e) { console.log(e); throw e; } }; } }
    //- app.ts
    import { Injectable } from '@nestjs/common';
    import { Lane, Lanes } from './lane';
    @Injectable() export class A { private lane: Lane; constructor(private lanes: Lanes) {}
      async onModuleInit() { this.lane = await this.lanes.create({ name: 'a',
        run: async (t) => { await fetch(t.data.url); } }); } /*handler:a*/
      go() { return this.lane.add({ url: 1 }); } } /*producer:a*/
    @Injectable() export class B { private lane: Lane; constructor(private lanes: Lanes) {}
      async onModuleInit() { this.lane = await this.lanes.create({ name: 'b',
        run: async (t) => { await fetch(t.data.url); } }); } /*handler:b*/
      go() { return this.lane.add({ url: 1 }); } } /*producer:b*/
  `);
  const guesses = chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]).flatMap(({ guess }) => guess?.id ?? []);
  assert.deepEqual([...new Set(guesses)], ['swapped-in']);
});

test('providers that a loop makes are told apart by the token that a function builds', () => {
  assertLinks(`
    //- d.ts
    import { Queue, Worker } from 'bullmq';
    import { SetMetadata, Inject, Injectable, Module } from '@nestjs/common';
    import { DiscoveryService, MetadataScanner, ModuleRef, Reflector } from '@nestjs/core';
    export enum Lane { mail = 'mail', stock = 'stock' }
    export const tokenOf = (n: string) => \`LANE_\${n}\`;
    export const InjectLane = (n: Lane) => Inject(tokenOf(n));
    export const Serves = (n: Lane): ClassDecorator => (t) => { SetMetadata('serves', { lane: n })(t); };
    export const Does = (job: string) => SetMetadata('does', { job });
    export interface Driver { add(l: Lane, j: string, d: any): Promise<void>; work(l: Lane, h: any): void; register?(l: Lane): void }
    export class RedisDriver implements Driver { private queues = {} as Record<Lane, Queue>;
      register(l: Lane) { this.queues[l] = new Queue(l); }
      work(l: Lane, h) { new Worker(l, async (job) => { await h({ data: job.data, id: job.id, name: job.name }); }); }
      async add(l: Lane, j: string, d) { await this.queues[l].add(j, d); } }
    @Injectable() export class LaneService { constructor(@Inject('DRIVER') protected driver: Driver, protected lane: Lane) { if (typeof this.driver.register === 'function') this.driver.register(lane); }
      add(j: string, d) { return this.driver.add(this.lane, j, d); } work(h) { return this.driver.work(this.lane, h); } }
    @Injectable() export class Explorer { constructor(private ref: ModuleRef, private discovery: DiscoveryService, private reflector: Reflector, private scanner: MetadataScanner) {}
      onModuleInit() { const all = this.discovery.getProviders().filter((w) => !!this.reflector.get('serves', w.metatype));
        const groups = all.reduce((acc, w) => { const { lane } = this.reflector.get('serves', w.metatype); const names = this.scanner.getAllMethodNames(w.instance).filter((n) => this.reflector.get('does', w.instance[n])); if (!acc[lane]) acc[lane] = []; acc[lane].push({ instance: w.instance, names }); return acc; }, {});
        for (const [lane, group] of Object.entries(groups)) { const s = this.ref.get<LaneService>(tokenOf(lane), { strict: false });
          s.work(async (job) => { for (const p of group) await this.run(p, job); }); } }
      private async run({ instance, names }, job) { const fit = names.filter((n) => this.reflector.get('does', instance[n])?.job === job.name); for (const n of fit) await instance[n].call(instance, job.data); } }
    @Module({}) export class LanesModule { static register() { return { module: LanesModule, providers: [Explorer, { provide: 'DRIVER', useFactory: () => new RedisDriver() }, ...Object.values(Lane).map((l) => ({ provide: tokenOf(l), useFactory: (d: Driver) => new LaneService(d, l), inject: ['DRIVER'] }))] }; } }
    //- app.ts
    import { Injectable, Module } from '@nestjs/common';
    import { Lane, Serves, Does, InjectLane, LaneService, LanesModule } from './d';
    @Serves(Lane.mail) export class SendJob {
      @Does(SendJob.name) async handle(d) { await fetch(d.x); } } /*handler:a*/
    @Serves(Lane.stock) export class CountJob {
      @Does(CountJob.name) async handle(d) { await fetch(d.y); } } /*handler:b*/
    @Injectable() export class S { constructor(@InjectLane(Lane.mail) private m: LaneService, @InjectLane(Lane.stock) private s: LaneService) {}
      a() { return this.m.add(SendJob.name, {}); } /*producer:a*/
      b() { return this.s.add(CountJob.name, {}); } } /*producer:b*/
    @Module({ imports: [LanesModule.register()], providers: [S, SendJob, CountJob] }) export class App {}
  `);
});

test('a list of events is published where its elements are made', () => {
  assertLinks(`
    //- q.ts
    import amqp from 'amqplib';
    export abstract class Ev { constructor(readonly eventName: string) {} toJSON() { return { type: this.eventName }; } }
    export class Paid extends Ev { static readonly NAME = 'order.paid'; constructor(readonly id) { super(Paid.NAME); } }
    export class Sent extends Ev { static readonly NAME = 'order.sent'; constructor(readonly id) { super(Sent.NAME); } }
    export class Conn { private ch?: amqp.ConfirmChannel;
      async connect() { const c = await amqp.connect('x'); this.ch = await c.createConfirmChannel(); }
      publish(p: { key: string; body: Buffer }) { return new Promise((ok) => this.ch!.publish('events', p.key, p.body, {}, ok)); }
      async queue(p: { name: string; keys: string[] }) { await this.ch?.assertQueue(p.name); for (const k of p.keys) await this.ch!.bindQueue(p.name, 'events', k); }
      async consume(q: string, on) { await this.ch!.consume(q, (m) => { if (!m) return; on(m); }); } }
    class Taker { constructor(private s, private conn) {} async onMessage(m) { const e = JSON.parse(m.content.toString()); try { await this.s.on(e); } finally { this.conn.ack(m); } } }
    export class Bus { constructor(private conn: Conn) {}
      async publish(events: Ev[]) { for (const e of events) await this.conn.publish({ key: e.eventName, body: Buffer.from(JSON.stringify(e)) }); }
      async add(subs) { for (const s of subs) { const name = \`shop.\${s.constructor.name}\`; await this.conn.queue({ name, keys: s.to().map((c) => c.NAME) }); const t = new Taker(s, this.conn); await this.conn.consume(name, t.onMessage.bind(t)); } } }
    //- app.ts
    import { Bus, Conn, Paid, Sent } from './q';
    class OnPaid { to() { return [Paid]; }
      async on(e) { await fetch(e.id); } } /*handler:a*/
    class OnSent { to() { return [Sent]; }
      async on(e) { await fetch(e.id); } } /*handler:b*/
    const bus = new Bus(new Conn()); bus.add([new OnPaid(), new OnSent()]);
    export const a = () => bus.publish([new Paid(1)]); /*producer:a*/
    export const b = () => bus.publish([new Sent(1)]); /*producer:b*/
  `);
});

test('a layer is a decoration of Fastify', () => {
  assertLinks(`
    //- plugin.ts
    import fp from 'fastify-plugin';
    import PgBoss from 'pg-boss';
    export default fp(async (app) => { const boss = new PgBoss('x');
      app.decorate('jobs', { push: (name, d) => boss.send(name, d), serve: (name, h) => boss.work(name, async ([j]) => h(j.data)) }); });
    //- app.ts
    export default async function (app) {
      app.jobs.serve('a', async (d) => { await fetch(d.x); }); /*handler:a*/
      app.jobs.serve('b', async (d) => { await fetch(d.y); }); /*handler:b*/
      app.post('/a', async (req) => { await req.server.jobs.push('a', {}); }); /*producer:a*/
      app.post('/b', async () => { await app.jobs.push('b', {}); }); } /*producer:b*/
  `);
});

test('a factory of Awilix gets the layer from its cradle', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import { createContainer, asFunction } from 'awilix';
    const make = () => ({ push: (n, d) => new Queue(n).add('x', d) });
    const mail = ({ lanes }) => ({ go: () => lanes.push('a', {}) }); /*producer:a*/
    const c = createContainer(); c.register({ lanes: asFunction(make), mail: asFunction(mail) });
    new Worker('a', async (j) => { await fetch(j.data.x); }); /*handler:a*/
  `);
});

test('a request is given its queue after it is made', () => {
  assertLinks(`
    //- q.ts
    import { SQS } from 'aws-sdk';
    import { Consumer } from 'sqs-consumer';
    const sqs = new SQS();
    async function urlOf(name) { const { QueueUrl } = await sqs.getQueueUrl({ QueueName: name }).promise(); return QueueUrl; }
    async function send(name, d) { const params: any = { MessageBody: JSON.stringify(d) }; params.QueueUrl = await urlOf(name); await sqs.sendMessage(params).promise(); }
    async function on(name, h) { Consumer.create({ queueUrl: await urlOf(name), handleMessage: h }).start(); }
    on('a', async (m) => { await fetch(m.Body); }); /*handler:a*/
    export const a = () => send('a', {}); /*producer:a*/
  `);
});

test('Inversify injects a list of jobs', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import { Container, multiInject, injectable } from 'inversify';
    class A { name = 'a';
     async run(j) { await fetch(j.data.x); } } /*handler:a*/
    class B { name = 'b';
     async run(j) { await fetch(j.data.y); } } /*handler:b*/
    export const a = () => new Queue('a').add('x', {}); /*producer:a*/
    export const b = () => new Queue('b').add('x', {}); /*producer:b*/
    @injectable() class Host { constructor(@multiInject('Task') private tasks: any[]) {} start() { for (const t of this.tasks) new Worker(t.name, (j) => t.run(j)); } }
    const c = new Container(); c.bind('Task').to(A); c.bind('Task').to(B); c.get(Host).start();
  `);
});

test('tsyringe resolves a list of jobs', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import { container, injectAll, injectable } from 'tsyringe';
    class A { name = 'a';
     async run(j) { await fetch(j.data.x); } } /*handler:a*/
    class B { name = 'b';
     async run(j) { await fetch(j.data.y); } } /*handler:b*/
    export const a = () => new Queue('a').add('x', {}); /*producer:a*/
    export const b = () => new Queue('b').add('x', {}); /*producer:b*/
    container.register('Task', { useClass: A }); container.register('Task', { useClass: B });
    for (const t of container.resolveAll('Task')) new Worker(t.name, (j) => t.run(j));
  `);
});

test('a generator cuts a batch into parts', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    new Worker('a', async (job) => { await fetch(job.data.x); }); /*handler:a*/
    new Worker('b', async (job) => { await fetch(job.data.y); }); /*handler:b*/
    function* chunks(all, n) { for (let i = 0; i < all.length; i += n) yield all.slice(i, i + n); }
    const q = new Queue('a');
    async function push(jobs) { for (const part of chunks(jobs, 9)) await q.addBulk(part); }
    export const a = (ids) => push(ids.map((id) => ({ name: 'x', data: { id } }))); /*producer:a*/
  `);
});

test('a generator yields the jobs', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    class A { name = 'a';
     async run(j) { await fetch(j.data.x); } } /*handler:a*/
    class B { name = 'b';
     async run(j) { await fetch(j.data.y); } } /*handler:b*/
    export const a = () => new Queue('a').add('x', {}); /*producer:a*/
    export const b = () => new Queue('b').add('x', {}); /*producer:b*/
    function* tasks() { yield new A(); yield new B(); }
    for (const t of tasks()) new Worker(t.name, (j) => t.run(j));
  `);
});

test('a worker makes a class of its own, and its consumer is not that of another method', () => {
  assertLinks(`
    //- k.ts
    import { Kafka } from 'kafkajs';
    export interface Line { start(run, conf): Promise<void>; send(c, m): Promise<void> }
    export class KafkaLine implements Line { private client = new Kafka({}); private all = new Map();
      private async reader(g) { if (!this.all.get(g)) { const c = this.client.consumer({ groupId: g }); this.all.set(g, c); } return this.all.get(g); }
      async send(c, m) { await this.client.producer().send({ topic: c.name, messages: [{ value: JSON.stringify(m) }] }); }
      async one(channel) { const c = await this.reader(channel.name); await c.subscribe({ topic: channel.name }); return new Promise((ok) => { c.run({ eachMessage: async ({ message }) => { ok([message]); } }); }); } /*unresolved*/
      async start(run, conf) { const c = await this.reader(conf.name); await c.subscribe({ topic: conf.name });
        await c.run({ eachMessage: async ({ message }) => { const d = JSON.parse(message.value.toString()); run(d).then(() => {}); } }); } }
    //- r.ts
    import { Line } from './k';
    abstract class Reader { constructor(public line: Line, public conf) {} async start(conf) { await this.line.start(this.take, { ...conf, name: this.conf.name }); } abstract take(d); }
    export abstract class Ranked { private inner: Reader;
      constructor(level, line: Line, conf) { const take = this.take.bind(this); const mine = { ...conf, name: \`\${conf.name}-\${level}\` };
        this.inner = new (class extends Reader { constructor() { super(line, mine); } async take(d) { return take(d); } })(); }
      async start() { await this.inner.start(this.inner.conf); } abstract take(d); }
    //- app.ts
    import { Ranked } from './r';
    import { KafkaLine } from './k';
    const line = new KafkaLine();
    class A extends Ranked { constructor(l, line) { super(l, line, { name: 'index' }); }
      async take(d) { await fetch(d.x); } } /*handler:a*/
    class B extends Ranked { constructor(l, line) { super(l, line, { name: 'count' }); }
      async take(d) { await fetch(d.y); } } /*handler:b*/
    new A('high', line).start(); new B('high', line).start();
    export const a = () => line.send({ name: 'index-high' }, {}); /*producer:a*/
    export const b = () => line.send({ name: 'count-high' }, {}); /*producer:b*/
  `);
});

test('a query inserts a job of pg-boss', () => {
  assertLinks(`
    //- q.js
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('x');
    boss.work('a', async (j) => { await fetch(j.data.x); }); /*handler:a*/
    boss.work('b', async (j) => { await fetch(j.data.x); }); /*handler:b*/
    //- app.js
    export const a = (tx, id) => tx.$executeRaw\`INSERT INTO pgboss.job (name, data, retrylimit) VALUES ('a', jsonb_build_object('x', \${id}::INTEGER), 4)\`; /*producer:a*/
    const later = (db, name) => db.query('insert into pgboss.job (name) values ($1)', [name]);
    export const b = (db) => later(db, 'b'); /*producer:b*/
  `);
});

test('a sandbox has its path normalised', () => {
  assertLinks(`
    //- src/lanes/q.ts
    import path from 'node:path';
    import { Queue, Worker } from 'bullmq';
    new Worker('a', path.normalize(path.join(__dirname, '../jobs', 'count.js')));
    export const a = () => new Queue('a').add('x', {}); /*producer:a*/
    //- src/jobs/count.ts
    export default async function (job) { await fetch(job.data.x); } /*handler:a*/
  `);
});
