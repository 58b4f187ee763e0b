import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf } from './fixture';

const WORKER = `
    //- worker.ts
    import { Worker } from 'bullmq';
    new Worker('mail', /*handler:a*/ async () => {});
    new Worker('sms', /*handler:b*/ async () => {});
`;

test('a generic wrapper is lifted to its callers, whose arguments stay together', () => {
  const report = assertLinks(
    `
    //- jobs.ts
    import { Queue } from 'bullmq';
    export const put = (lane: string, job: string) => new Queue(lane).add(job, {});
    export default function later(lane, job) { return put(lane, job); }
    //- api.ts
    import defer, { put as enqueue } from './jobs';
    /*producer:a*/ enqueue('mail', 'welcome');
    /*producer:b*/ defer('sms', 'code');
    ${WORKER}`,
    ['bullmq:mail/welcome', 'bullmq:sms/code'],
  );
  assert.deepEqual(
    chainOf(report, 'bullmq:sms/code').producers[0].via.map(({ line }) => line),
    [3, 2],
  );
});

test('a function that names its own job is the producer, and so is one whose job is a record id or picked by a flag', () => {
  assertLinks(
    `
    //- api.ts
    import { Queue } from 'bullmq';
    const [mail, sms] = [new Queue('mail'), new Queue('sms')];
    const welcome = (user) => /*producer:a*/ mail.add('welcome', user);
    const byId = (id) => /*producer:a*/ mail.add(id, {});
    const either = (short) => /*producer:a,b*/ (short ? sms : mail).add('note', {});
    export function go(user) { welcome(user); byId(user.id); either(true); }
    ${WORKER}`,
    ['bullmq:mail/*', 'bullmq:mail/note', 'bullmq:mail/welcome', 'bullmq:sms/note'],
  );
});

test('a flag or switch that picks queue and job together does not cross them', () => {
  assertLinks(
    `
    //- api.ts
    import { Queue } from 'bullmq';
    export function go(user) {
      const lane = user.short ? 'sms' : 'mail';
      const job = user.short ? 'text' : 'letter';
      /*producer:a,b*/ new Queue(lane).add(job, {});
    }
    ${WORKER}`,
    ['bullmq:mail/letter', 'bullmq:sms/text'],
  );
});

test('the key of a switch or table is lifted', () => {
  assertLinks(`
    //- api.ts
    import { Queue } from 'bullmq';
    const table = { m: new Queue('mail'), s: new Queue('sms') };
    function pick(kind) { switch (kind) { case 'm': return table.m; default: return table.s; } }
    const one = (kind) => pick(kind).add('x', {});
    const two = (kind) => table[kind].add('x', {});
    /*producer:a*/ one('m');
    /*producer:b*/ one('other');
    /*producer:b*/ two('s');
    ${WORKER}`);
});

test('a run-time key over many queues is unresolved', () => {
  assertLinks(`
    //- api.ts
    import { Queue } from 'bullmq';
    const all = Object.fromEntries(['mail', 'sms', 'c', 'd', 'e'].map((name) => [name, new Queue(name)]));
    export const retry = (row) => /*unresolved*/ all[row.lane].add('x', {});
    /*producer:b*/ all.sms.add('x', {});
    ${WORKER}`);
});

test('a branch that the arguments rule out has no producer, but an environment default removes none', () => {
  assertLinks(`
    //- api.ts
    import { Queue } from 'bullmq';
    function make(name, options) { const queue = new Queue(name); if (options?.daily) queue.add(name, {}); }
    make('mail');
    /*producer:b*/ make('sms', { daily: true });
    function maybe(name) { if (process.env.JOBS !== 'on') return; new Queue(name).add('x', {}); }
    /*producer:a*/ maybe('mail');
    ${WORKER}`);
});

test('registries filled in a loop, by reduce, on first use and from another file', () => {
  assertLinks(`
    //- lanes.ts
    import { Queue } from 'bullmq';
    export const looped = {};
    for (const name of ['mail', 'sms']) looped[name] = new Queue(name);
    export const reduced = ['mail', 'sms'].reduce((all, name) => { all[name] = new Queue(name); return all; }, {});
    const lazy = new Map();
    export function laneOf(name) { if (!lazy.has(name)) lazy.set(name, new Queue(name)); return lazy.get(name); }
    export const filled = new Map<string, Queue>();
    //- boot.ts
    import { Queue } from 'bullmq';
    import { filled } from './lanes';
    filled.set('texts', new Queue('sms'));
    //- api.ts
    import { looped, reduced, laneOf, filled } from './lanes';
    /*producer:a*/ looped.mail.add('x', {});
    /*producer:b*/ reduced['sms'].add('x', {});
    /*producer:a*/ laneOf('mail').add('x', {});
    /*producer:b*/ filled.get('texts').add('x', {});
    ${WORKER}`);
});

test('the fields of one element stay together, destructured or not', () => {
  assertLinks(
    `
    //- jobs.js
    export const Letter = { key: 'mail', /*handler:a*/ async handle() {} };
    export const Text = { key: 'sms', /*handler:b*/ async handle() {} };
    //- lanes.js
    import Queue from 'bull';
    import * as jobs from './jobs';
    class Lanes {
      constructor() {
        this.lanes = {};
        Object.values(jobs).forEach(({ key, handle }) => { this.lanes[key] = { bull: new Queue(key), handle }; });
      }
      add(key, data) { return this.lanes[key].bull.add(data); }
      start() { for (const { bull, handle } of Object.values(this.lanes)) bull.process(handle); }
    }
    export default new Lanes();
    //- api.js
    import lanes from './lanes';
    /*producer:a*/ lanes.add('mail', { to: 1 });
    /*producer:b*/ lanes.add('sms', { to: 1 });
  `,
    ['bull:mail', 'bull:sms'],
  );
});

test('a base class gets its name from each subclass, also under an import alias', () => {
  assertLinks(
    `
    //- base.ts
    import { Queue, Worker } from 'bullmq';
    export abstract class Lane {
      protected queue: Queue;
      constructor(private name: string) { this.queue = new Queue(name); }
      protected put(job: string) { return this.queue.add(job, {}); }
      start() { new Worker(this.name, (job) => this.run(job)); }
      abstract run(job): Promise<void>;
    }
    //- lanes.ts
    import { Lane, Lane as Base } from './base';
    export class Mail extends Lane {
      constructor() { super('mail'); }
      welcome() { return /*producer:a*/ this.put('welcome'); }
      /*handler:a*/ async run() {}
    }
    //- sms.ts
    import { Lane as Base } from './base';
    export class Sms extends Base {
      constructor() { super('sms'); }
      code() { return /*producer:b*/ this.put('code'); }
      /*handler:b*/ async run() {}
    }
  `,
    ['bullmq:mail/welcome', 'bullmq:sms/code'],
  );
});

test('static members and `new this` follow the subclass, and a batch from a generator is not lost', () => {
  assertLinks(`
    //- api.ts
    import { Queue } from 'bullmq';
    class Errand {
      static lane = '';
      static send() { return new this().send(); }
      static sendAll(all) { return new Queue(this.lane).addBulk(all.map((data) => ({ name: 'x', data }))); }
      send() { return new Queue((this.constructor as typeof Errand).lane).add('x', {}); }
    }
    class Letter extends Errand { static lane = 'mail'; }
    class Text extends Errand { static lane = 'sms'; }
    async function* pages() { yield []; }
    /*producer:a*/ Letter.send();
    for await (const page of pages()) /*producer:b*/ Text.sendAll(page);
    ${WORKER}`);
});

test('a service that is handed its queue behind an interface, in two processes', () => {
  assertLinks(`
    //- lanes.ts
    import { Queue } from 'bullmq';
    export interface Lane { put(job: string): Promise<unknown> }
    export class RedisLane implements Lane {
      private queue: Queue;
      constructor(name: string) { this.queue = new Queue(name); }
      put(job: string) { return this.queue.add(job, {}); }
    }
    //- users.ts
    import type { Lane } from './lanes';
    export class Users {
      constructor(private lane: Lane) {}
      join() { return /*producer:a*/ this.lane.put('welcome'); }
    }
    //- main.ts
    import { RedisLane } from './lanes';
    import { Users } from './users';
    new Users(new RedisLane('mail'));
    new Users(new RedisLane('mail'));
    new RedisLane('sms');
    ${WORKER}`);
});

test('closures from a factory, and a wrapper made by a higher-order function', () => {
  assertLinks(`
    //- api.ts
    import { Queue } from 'bullmq';
    import memoize from 'memoizing';
    const sender = (lane) => (job) => new Queue(lane).add(job, {});
    const logged = (fn) => (...args) => fn(...args);
    const toMail = sender('mail');
    const put = logged((lane) => new Queue(lane).add('x', {}));
    const smsLane = memoize(() => new Queue('sms'));
    /*producer:a*/ toMail('welcome');
    /*producer:b*/ put('sms');
    /*producer:b*/ smsLane().add('x', {});
    ${WORKER}`);
});

test('a job that is defined once is produced where its enqueue is called', () => {
  assertLinks(`
    //- define.ts
    import { Queue, Worker } from 'bullmq';
    export function defineJob({ name, run }) {
      const queue = new Queue(name);
      return { enqueue: (data) => queue.add(name, data), start() { new Worker(name, (job) => run(job.data)); } };
    }
    //- jobs.ts
    import { defineJob } from './define';
    export const letter = defineJob({ name: 'mail', /*handler:a*/ run: async () => {} });
    export const text = defineJob({ name: 'sms', /*handler:b*/ run: async () => {} });
    //- api.ts
    import { letter, text } from './jobs';
    /*producer:a*/ letter.enqueue({});
    /*producer:b*/ text.enqueue({});
  `);
});

test('a folder of jobs that is listed and required', () => {
  assertLinks(`
    //- jobs/mail.js
    module.exports = { name: 'mail', /*handler:a*/ run: async () => {} };
    //- jobs/sms.js
    module.exports = { name: 'sms', /*handler:b*/ run: async () => {} };
    //- main.js
    const fs = require('fs');
    const path = require('path');
    const { Queue, Worker } = require('bullmq');
    for (const file of fs.readdirSync(path.join(__dirname, 'jobs'))) {
      const job = require(path.join(__dirname, 'jobs', file));
      new Worker(job.name, job.run);
    }
    /*producer:a*/ new Queue('mail').add('x', {});
    /*producer:b*/ new Queue('sms').add('x', {});
  `);
});

test('cycles, recursive wrappers and self-filling stores end', () => {
  assertLinks(`
    //- a.ts
    import { Queue } from 'bullmq';
    export * from './b';
    import { name } from './b';
    export const other = name;
    const seen = new Map();
    function walk(node) { seen.set(node.id, seen.get(node.parent)); return node.next ? walk(node.next) : seen.get(node.id); }
    export function put(lane, n) { return n > 0 ? put(lane, n - 1) : new Queue(lane).add('x', {}); }
    /*producer:a*/ put('mail', Math.random());
    /*unresolved*/ new Queue(other).add('x', {});
    export const go = (node) => /*unresolved*/ new Queue(walk(node)).add('x', {});
    //- b.ts
    export * from './a';
    import { other } from './a';
    export const name = other;
    ${WORKER}`);
});

test('an option that is off rules a site out, though the test also asks for what a conditional call made', () => {
  assertLinks(`
    //- q.ts
    import { Queue, Worker } from 'bullmq';
    const spare = (name) => ({ name });
    function open(name, options) {
      const kept = options.keeps ? spare(name) : undefined;
      if (kept && options.greets) new Queue(name).add('greet', {});
    }
    open('mail', { keeps: true, greets: true }); /*producer:a*/
    open('sms', { keeps: true, greets: false });
    new Worker('mail', async () => { await fetch('a'); }); /*handler:a*/
    new Worker('sms', async () => { await fetch('b'); });`);
});
