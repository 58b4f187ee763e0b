import { test } from 'node:test';
import { assertLinks } from './fixture';

// Objects that get their queue after they are made: from a setter, a decorator or the function that makes their class.

test('a chain of setters gives each object its own queue', () => {
  assertLinks(`
    //- q.ts
    import amqp from 'amqplib';
    export class Msg { private queue; private body;
     to(q) { this.queue = q; return this; } with(b) { this.body = b; return this; }
     async send() { const ch = await (await amqp.connect('')).createChannel(); ch.sendToQueue(this.queue, Buffer.from(JSON.stringify(this.body))); } }
    const ch = await (await amqp.connect('')).createChannel();
    ch.consume('mail', async (m) => { await fetch('a'); }); /*handler:a*/
    ch.consume('sms', async (m) => { await fetch('a'); }); /*handler:b*/
    export const a = () => new Msg().to('mail').with({}).send(); /*producer:a*/
    export const b = () => new Msg().to('sms').with({}).send(); /*producer:b*/`);
});

test('objects that a method sets up keep their own queues', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export class Lane { private q!: Queue; private name!: string;
     init(name: string) { this.name = name; this.q = new Queue(name); }
     listen(f) { new Worker(this.name, (j) => f(j.data)); }
     push(d) { return this.q.add('x', d); } }
    export const mail = new Lane(); export const sms = new Lane();
    export function boot() { mail.init('mail'); sms.init('sms');
     mail.listen(async (d) => { await fetch('a'); }); /*handler:a*/
     sms.listen(async (d) => { await fetch('a'); }); } /*handler:b*/
    export const a = () => mail.push({}); /*producer:a*/
    export const b = () => sms.push({}); /*producer:b*/`);
});

test('a decorator may write a name to its class or prototype', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const reg = new Map<string, any>();
    export function Job(o: { name: string }) { return (t: any) => { t.jobName = o.name; t.prototype.kind = o.name; reg.set(o.name, t); }; }
    const q = new Queue('main');
    export const later = (c: any, d) => q.add(c.jobName, d);
    export const laterObj = (j: any) => q.add(j.kind, j);
    new Worker('main', (job) => new (reg.get(job.name))().run(job.data));
    //- use.ts
    import { Job, later, laterObj } from './q';
    @Job({ name: 'mail' })
    class Mail { async run(d) { await fetch('a'); } } /*handler:a*/
    @Job({ name: 'sms' })
    class Sms { async run(d) { await fetch('b'); } } /*handler:b*/
    export const a = () => later(Mail, {}); /*producer:a*/
    export const b = () => laterObj(new Sms()); /*producer:b*/`);
});

test('a decorator may define the field that it stands on', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export function Lane(name: string) { return (t: any, key: string) => { Object.defineProperty(t, key, { get: () => new Queue(name) }); }; }
    new Worker('mail', async (d) => { await fetch('a'); }); /*handler:a*/
    //- use.ts
    import { Lane } from './q'; import { Queue } from 'bullmq';
    export class S { @Lane('mail') private q: Queue;
     a() { return this.q.add('x', {}); } } /*producer:a*/`);
});

test('a decorator may put a subclass in the place of its class', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export function Lane(name: string) { return (C: any) => class extends C { name = name; }; }
    export class Base { name: string; push(d) { return new Queue(this.name).add('x', d); } start() { new Worker(this.name, (j) => this.run(j)); } async run(j) {} }
    @Lane('mail')
    export class Mail extends Base { async run(j) { await fetch('a'); } } /*handler:a*/
    new Mail().start();
    export const a = () => new Mail().push({}); /*producer:a*/`);
});

test("NestJS's decorators count inside applyDecorators", () => {
  assertLinks(`
    //- s.ts
    import { Injectable, applyDecorators } from '@nestjs/common';
    import { Processor, Process, InjectQueue } from '@nestjs/bull';
    const MailProcessor = () => applyDecorators(Processor('mail'), Injectable());
    const Step = (n: string) => applyDecorators(Process({ name: n }));
    const InjectMail = () => InjectQueue('mail');
    @MailProcessor()
    export class P {
      @Step('hi') async h(job) { await fetch(job.data.u); } /*handler:a*/
    }
    @Injectable()
    export class S { constructor(@InjectMail() private q) {}
     a() { return this.q.add('hi', {}); } /*producer:a*/
    }`);
});

test('static methods of a class that a function makes know its arguments', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export function Queued(name: string) { return class { static q = new Queue(name);
      static later(d) { return this.q.add('x', d); }
      static listen() { new Worker(name, (j) => (new this() as any).run(j.data)); } }; }
    //- use.ts
    import { Queued } from './q';
    class Mail extends Queued('mail') { async run(d) { await fetch('a'); } } /*handler:a*/
    class Sms extends Queued('sms') { async run(d) { await fetch('b'); } } /*handler:b*/
    Mail.listen(); Sms.listen();
    export async function a() { await Mail.later({}); } /*producer:a*/
    export async function b() { await Sms.later({}); } /*producer:b*/`);
});

test('each heir of a class that a function makes serves its own queue', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export function Queued(name: string) { abstract class B { q = new Queue(name);
      later(d) { return this.q.add('x', d); }
      abstract run(d): Promise<void>;
      onModuleInit() { new Worker(name, (j) => this.run(j.data)); } } return B; }
    //- use.ts
    import { Queued } from './q';
    export class Mail extends Queued('mail') { async run(d) { await fetch('a'); } } /*handler:a*/
    export class Sms extends Queued('sms') { async run(d) { await fetch('b'); } } /*handler:b*/
    export async function a(m: Mail) { await m.later({}); } /*producer:a*/
    export async function b(m: Sms) { await m.later({}); } /*producer:b*/`);
});

test('methods that are written as fields are methods', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    export abstract class B { #n!: string; #q!: Queue;
     abstract apply(j): Promise<void>;
     get n() { return (this.#n ||= this.constructor.name); }
     get q() { return (this.#q ||= new Queue(this.n)); }
     put = async (d) => this.q.add(this.n, d);
     start = () => { new Worker(this.n, this.apply); }; }
    export class Mail extends B { apply = async (j) => { const id = j.data.id; await this.go(id); }; /*handler:a*/
     private go = async (id) => { await fetch(id); }; }
    export class Sms extends B { apply = async (j) => { await fetch('a'); }; } /*handler:b*/
    //- use.ts
    import { Mail, Sms, B } from './q';
    const m = new Mail(); const s = new Sms(); m.start(); s.start();
    const later = (w: B) => w.put({});
    export const a = () => later(m); /*producer:a*/
    export const b = () => s.put({}); /*producer:b*/`);
});

test("a dynamic module's class and tokens are those of the call that its user imports", () => {
  assertLinks(`
    //- lanes.ts
    import { Inject, Injectable, Module } from '@nestjs/common';
    import { Queue, Worker } from 'bullmq';
    export const NAME = Symbol(); export const LANE = Symbol('lane');
    @Injectable()
    export class Lane { queue: Queue; constructor(@Inject(NAME) name: string) { this.queue = new Queue(name); } }
    @Module({})
    export class Lanes { static register(options: { name: string }) {
      return { module: Lanes, exports: [Lane, LANE],
        providers: [{ provide: NAME, useValue: options.name }, { provide: LANE, useFactory: (name) => new Queue(name), inject: [NAME] }, Lane] }; } }
    new Worker('mail', async () => { await fetch('a'); }); /*handler:a*/
    new Worker('sms', async () => { await fetch('b'); }); /*handler:b*/
    //- use.ts
    import { Inject, Injectable, Module } from '@nestjs/common';
    import { Queue } from 'bullmq';
    import { Lane, Lanes, LANE } from './lanes';
    @Injectable()
    export class Mailer { constructor(private lane: Lane) {}
      send() { return this.lane.queue.add('x', {}); } } /*producer:a*/
    @Injectable()
    export class Texter { constructor(private lane: Lane, @Inject('own') private own: Queue) {}
      send() { return this.lane.queue.add('x', {}); } /*producer:b*/
      again() { return this.own.add('x', {}); } } /*producer:b*/
    @Module({ imports: [Lanes.register({ name: 'mail' })], providers: [Mailer] })
    export class Mail {}
    @Module({ imports: [Lanes.register({ name: 'sms' })], providers: [Texter, { provide: 'own', useExisting: LANE }] })
    export class Sms {}`);
});

test('a dynamic module makes a worker for each of its calls', () => {
  assertLinks(`
    //- l.ts
    import { Inject, Injectable, Module, OnModuleInit } from '@nestjs/common';
    import { Queue, Worker } from 'bullmq';
    @Injectable()
    export class Runner implements OnModuleInit { constructor(@Inject('OPTS') private o: any, @Inject('RUN') private r: any) {}
     onModuleInit() { new Worker(this.o.name, (j) => this.r.handle(j.data)); } }
    @Module({})
    export class Lanes { static forFeature(o: { name: string; run: any }) { return { module: Lanes, providers: [{ provide: 'OPTS', useValue: o }, { provide: 'RUN', useClass: o.run }, Runner] }; } }
    //- u.ts
    import { Injectable, Module } from '@nestjs/common';
    import { Queue } from 'bullmq';
    import { Lanes } from './l';
    @Injectable() class Mail { async handle(d) { await fetch('a'); } } /*handler:a*/
    @Injectable() class Sms { async handle(d) { await fetch('a'); } } /*handler:b*/
    @Module({ imports: [Lanes.forFeature({ name: 'mail', run: Mail }), Lanes.forFeature({ name: 'sms', run: Sms })] })
    export class App {}
    export const a = () => new Queue('mail').add('x', {}); /*producer:a*/
    export const b = () => new Queue('sms').add('x', {}); /*producer:b*/`);
});

test("a queue that only the broker's definitions bind", () => {
  assertLinks(`
    //- broker/definitions.json
    { "exchanges": [{ "name": "news", "type": "fanout" }],
      "bindings": [{ "source": "news", "destination": "digest", "destination_type": "queue", "routing_key": "" }] }
    //- app.ts
    import { connect } from 'amqplib';
    const line = await (await connect('')).createChannel();
    await line.consume('digest', async () => { await fetch('a'); }); /*handler:a*/
    await line.consume('other', async () => { await fetch('b'); });
    export const tell = () => line.publish('news', 'paid', Buffer.from('')); /*producer:a*/
  `);
});
