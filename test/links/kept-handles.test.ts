import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks } from './fixture';

// Queues and senders that code gets from a container, a context or a package, and not by an import.

test('a container gives what was set under a string', () => {
  assertLinks(`
    //- q.ts
    import { Container } from 'typedi';
    import Agenda from 'agenda';
    const agenda = new Agenda({});
    Container.set('scheduler', agenda);
    agenda.define('mail', async (job) => { await fetch(job.attrs.data.u); }); /*handler:a*/
    //- use.ts
    import { Container, Service, Inject } from 'typedi';
    export function a() { const s: any = Container.get('scheduler'); return s.now('mail', {}); } /*producer:a*/
    @Service()
    export class U { constructor(@Inject('scheduler') private s: any) {}
     b() { return this.s.now('mail', {}); } /*producer:a*/
    }`);
});

test("so does a container of the application's own", () => {
  assertLinks(`
    //- loc.js
    const services = {};
    exports.register = (n, s) => { services[n] = s; };
    exports.get = (n) => services[n];
    //- boot.js
    const Bull = require('bull'); const loc = require('./loc');
    const q = new Bull('mail');
    q.process(async (j) => { await fetch('a'); }); /*handler:a*/
    loc.register('later', q);
    loc.register('db', new Set());
    //- use.js
    const loc = require('./loc');
    exports.a = () => loc.get('later').add({}); /*producer:a*/
    exports.b = () => loc.get('db').add({});`);
});

test('a global variable is what was put on the global object', () => {
  assertLinks(`
    //- boot.js
    const Bull = require('bull');
    global.later = { mail: new Bull('mail') };
    later.mail.process(async (j) => { await fetch('a'); }); /*handler:a*/
    //- use.js
    exports.a = () => later.mail.add({}); /*producer:a*/`);
});

test("a queue in a procedure's context is found by its fields", () => {
  assertLinks(`
    //- ctx.ts
    import { Queue, Worker } from 'bullmq';
    import { initTRPC } from '@trpc/server';
    const queues = { mail: new Queue('mail'), sms: new Queue('sms') };
    new Worker('mail', async (job) => { await fetch(job.data.u); }); /*handler:a*/
    export const createContext = async () => ({ lanes: queues });
    export const t = initTRPC.context<typeof createContext>().create();
    //- r.ts
    import { t } from './ctx';
    export const r = t.router({ a: t.procedure.mutation(async ({ ctx }) => { await ctx.lanes.mail.add('x', {}); }) }); /*producer:a*/`);
});

test("so is one in a resolver's context", () => {
  assertLinks(`
    //- ctx.js
    const { ApolloServer } = require('apollo-server'); const Bull = require('bull');
    const mail = new Bull('mail');
    mail.process(async (j) => { await fetch('a'); }); /*handler:a*/
    new ApolloServer({ resolvers: require('./use'), context: ({ req }) => ({ req, lanes: { mail } }) });
    //- use.js
    module.exports = { Mutation: { a: (_p, _a, { lanes }) => lanes.mail.add({}) } }; /*producer:a*/`);
});

test('so is one in a table that is set on the application', () => {
  assertLinks(`
    //- boot.js
    const Bull = require('bull');
    module.exports = function (app) { const qs = { mail: new Bull('mail'), sms: new Bull('sms') }; app.set('lanes', qs);
     qs.mail.process(async (j) => { await fetch('a'); }); }; /*handler:a*/
    //- hook.js
    module.exports = () => async (context) => { const { mail } = context.app.get('lanes');
     await mail.add({}); }; /*producer:a*/`);
});

test('so is one in the store of a request', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import { AsyncLocalStorage } from 'async_hooks';
    const als = new AsyncLocalStorage();
    export const withCtx = (f) => als.run({ later: new Queue('mail') }, f);
    export const ctx = () => als.getStore();
    new Worker('mail', async (job) => { await fetch(job.data.u); }); /*handler:a*/
    //- use.ts
    import { ctx } from './q';
    export async function a() { await ctx().later.add('x', {}); } /*producer:a*/`);
});

test('a function that decorates a request enqueues where it is called', () => {
  assertLinks(`
    //- plug.ts
    import PgBoss from 'pg-boss';
    export const plugin = { name: 'later', async register(server) { const boss = new PgBoss('x');
     server.decorate('request', 'later', (n, d) => boss.send(n, d));
     server.app.background = boss;
     await boss.work('mail', async (j) => { await fetch('a'); }); } }; /*handler:a*/
    //- use.ts
    export const a = (request) => request.later('mail', {}); /*producer:a*/
    export const b = (request) => request.server.app.background.send('mail', {}); /*producer:a*/`);
});

test('what a package makes of a sender enqueues where it is called', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    exports.later = ({ n }, done) => new Bull(n).add({}).then(done);
    new Bull('mail').process(async (j) => { await fetch('a'); }); /*handler:a*/
    //- use.js
    const { later } = require('./q'); const { promisify } = require('bluebird'); const _ = require('lodash');
    exports.a = () => promisify(later)({ n: 'mail' }); /*producer:a*/
    const slow = _.throttle(later, 3);
    exports.b = () => slow({ n: 'mail' }); /*producer:a*/`);
});

test('so does a sender with its first argument fixed', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull'); const _ = require('lodash');
    const send = (name, d) => new Bull(name).add(d);
    const mail = _.partial(send, 'mail');
    new Bull('mail').process(async (job) => { await fetch('a'); }); /*handler:a*/
    exports.a = () => mail({}); /*producer:a*/`);
});

test("a package's types may come through the application's own exports", () => {
  assertLinks(`
    //- r.ts
    export * as broker from 'amqplib';
    export function post(t: any, d) { if ('queue' in t) t.channel.sendToQueue(t.queue.name, d); if ('exchange' in t) t.channel.publish(t.exchange.name, '', d); }
    //- l.ts
    import { broker } from './r';
    export default broker;
    //- w.ts
    import type broker from './l'; import { post } from './r';
    export async function listen(ch: broker.Channel) { await ch.consume('mail', async (m) => { await fetch('a'); }); } /*handler:a*/
    export const a = (ch: broker.Channel) => post({ channel: ch, queue: { name: 'mail' } }, {}); /*producer:a*/`);
});

test('an import of no declared package may name a folder', () => {
  assertLinks(`
    //- package.json
    { "dependencies": { "bull": "4" } }
    //- worker/src/mail.js
    export default async (job) => { await fetch(job.data.u); }; /*handler:a*/
    //- src/lanes/names.js
    export const MAIL = 'mail';
    //- q.js
    import Bull from 'bull'; import mail from 'worker/mail'; import { MAIL } from '@lanes/names';
    new Bull(MAIL).process(mail);
    export const a = () => new Bull('mail').add({}); /*producer:a*/`);
});

test('two ends that read one setting meet, however it is loaded', () => {
  assertLinks(`
    //- settings.ts
    import { SSM } from '@aws-sdk/client-ssm';
    const pick = (all, key: string) => all.find((one) => one.Name === key).Value;
    export async function settings() { const { Parameters } = await new SSM({}).getParametersByPath({ Path: '/shop' });
      return { lanes: { mail: pick(Parameters, 'mail'), sms: pick(Parameters, 'sms') } }; }
    //- q.ts
    import { SQS } from '@aws-sdk/client-sqs';
    import { Consumer } from 'sqs-consumer';
    import { settings } from './settings';
    const send = (QueueUrl: string) => new SQS({}).sendMessage({ QueueUrl, MessageBody: '{}' });
    export async function serve() { const { lanes } = await settings();
      Consumer.create({ queueUrl: lanes.mail, handleMessage: async () => { await fetch('a'); } }); /*handler:a*/
      Consumer.create({ queueUrl: lanes.sms, handleMessage: async () => { await fetch('b'); } }); } /*handler:b*/
    export const a = async () => send((await settings()).lanes.mail); /*producer:a*/
    export const b = async () => send((await settings()).lanes.sms); /*producer:b*/`);
});

test("a factory's table of handlers may be filled through the table that keeps it", () => {
  assertLinks(`
    //- q.js
    import { Queue, Worker } from 'bullmq';
    const tables = new Map();
    export async function open(name) {
      const queue = new Queue(name);
      if (!tables.has(name)) { const fresh = new Map(); tables.set(name, fresh);
        new Worker(name, async (job) => { const run = fresh.get(job.name); return run(job); }); }
      const table = tables.get(name);
      return { serve: (job, run) => table.set(job, run), put: (job) => queue.add(job, {}) };
    }
    //- use.js
    import { open } from './q';
    open('people').then((lane) => {
      lane.serve('mail', async () => { await fetch('a'); }); /*handler:a*/
      lane.put('mail'); }); /*producer:a*/
    open('stock').then((lane) => {
      lane.serve('count', async () => { await fetch('b'); }); /*handler:b*/
      lane.put('count'); }); /*producer:b*/`);
});

test("a browser's script does not get hold of a queue by a field's name", () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    class Lane { constructor() { this.queue = new Bull('mail'); } }
    exports.lane = new Lane();
    exports.lane.queue.process(async () => { await fetch('a'); }); /*handler:a*/
    exports.a = () => exports.lane.queue.add({}); /*producer:a*/
    //- public/effects.js
    define(['dom'], function (dom) { return function (element) { element.queue.add('fade', {}); }; });`);
});

test('two scripts that read their command lines do not meet', () => {
  assertLinks(`
    //- fill.js
    const Bull = require('bull');
    const options = require('minimist')(process.argv);
    new Bull(options.lane).add({}); /*unresolved*/
    //- drain.js
    const Bull = require('bull');
    const options = require('minimist')(process.argv);
    new Bull(options.lane).process(async () => { await fetch('a'); }); /*unresolved*/`);
});

test('a table of queues may note when it opened each', () => {
  assertLinks(`
    //- q.js
    const Bull = require('bull');
    const open = new Map();
    function start(name) { open.set(name, { queue: new Bull(name), since: Date.now() }); }
    start('mail'); start('sms');
    open.get('mail').queue.process(async () => { await fetch('a'); }); /*handler:a*/
    exports.a = () => open.get('mail').queue.add({}); /*producer:a*/`);
});

test('a call that names its job is the producer, where every caller hands it the same queue', () => {
  assertLinks(`
    //- q.ts
    import Bull, { type Queue } from 'bull';
    const greet = (lane: Queue) => ({ onSignUp: () => lane.add('greet', {}) }); /*producer*/
    const lane = new Bull('people');
    lane.process('greet', async () => { await fetch('a'); }); /*handler*/
    export const a = () => greet(lane);
    export const b = () => greet(lane);`);
});

test('so it is where a dependency opens the queue, and the name holds an id', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    async function refresh(id: string, deps) {
      const lane = deps.open();
      await lane.add('refresh-' + id, {}); /*producer*/
      await lane.close();
    }
    new Worker('shelves', async () => { await fetch('a'); }); /*handler*/
    export const a = (id: string) => refresh(id, { open: () => new Queue('shelves') });`);
});

test('what an Express application keeps under a name is a fact', () => {
  const { chains } = assertLinks(`
    //- app.js
    const Bull = require('bull');
    const app = require('express')();
    const lane = new Bull('mail');
    lane.process(async () => { await fetch('a'); }); /*handler*/
    app.set('outbox', lane);
    module.exports = app;
    //- route.js
    exports.a = () => require('./app').get('outbox').add({}); /*producer*/`);
  assert.equal(chains[0].producers[0].guess, undefined);
});

test('what a zod schema encodes keeps its fields', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    import { z } from 'zod';
    const Event = z.object({ kind: z.string() });
    new Worker('events', async (job) => {
      if (job.name === 'opened') await fetch('a'); /*handler*/
      if (job.name === 'closed') await fetch('b');
    });
    export async function a() {
      const event = await Event.encodeAsync({ kind: 'opened' });
      await new Queue('events').add(event.kind, event); /*producer*/
    }`);
});
