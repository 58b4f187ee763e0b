import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks } from './fixture';

// Queues, jobs and schedules that are gathered in one place and set up from there.

test('queues that a loop exports under their own names', () => {
  assertLinks(`
    //- lanes.js
    const Lane = process.env.REDIS_URL ? require('bull') : require('./memory');
    const all = [new Lane('mail'), new Lane('sms')];
    module.exports = {};
    for (const lane of all) module.exports[\`\${lane.name}Lane\`] = lane;
    //- memory.js
    module.exports = class { constructor(name) { this.name = name; } add() {} process() {} };
    //- mail.js
    const lanes = require('./lanes');
    const attach = () => { const own = lanes['mailLane']; own.process(async () => { await fetch('a'); }); }; /*handler:a*/
    module.exports = { attach };
    //- shop.js
    const { mailLane } = require('./lanes');
    exports.pay = () => mailLane.add({}); /*producer:a*/
  `);
});

test('a factory that a barrel passes on as a property of its exports', () => {
  assertLinks(`
    //- kit/lane.js
    const Bull = require('bull');
    const open = (name, work) => {
      const lane = new Bull(name);
      lane.process(name, 1, work);
      return { add: (data) => lane.add(name, data) };
    };
    module.exports = open;
    //- kit/index.js
    module.exports = { Lane: require('./lane') };
    //- shop.js
    const { Lane } = require('./kit');
    const mail = Lane('mail', async () => { await fetch('a'); }); /*handler:a*/
    exports.pay = () => mail.add({}); /*producer:a*/
  `);
});

test('a folder of jobs that is named by a URL', () => {
  assertLinks(`
    //- load.ts
    import { readdir } from 'node:fs/promises';
    const USUAL = new URL('./jobs/', import.meta.url);
    export async function load(options: { folder?: URL } = {}) {
      const folder = options.folder ?? USUAL;
      const jobs = [];
      for (const file of (await readdir(folder)).sort()) {
        const { job } = await import(new URL(file, folder).href);
        jobs.push({ name: job.name, run: await job.make() });
      }
      return jobs;
    }
    //- run.ts
    import PgBoss from 'pg-boss';
    import { load } from './load';
    const boss = new PgBoss('');
    for (const job of await load()) await boss.work(job.name, async (all) => { await job.run(all[0]); });
    export const pay = () => boss.send('mail', {}); /*producer:a*/
    //- jobs/mail.ts
    export const job = { name: 'mail', make: () => async () => { await fetch('a'); } }; /*handler:a*/
    //- jobs/sms.ts
    export const job = { name: 'sms', make: () => async () => { await fetch('b'); } };
  `);
});

test('a schedule that a loop sets up stands at the call that put it into the list', () => {
  const { chains } = assertLinks(`
    //- timers.ts
    import { Queue, Worker } from 'bullmq';
    const all = [];
    export function every(name: string, interval: number, work: () => Promise<void>) {
      const lane = new Queue(\`timer-\${name}\`);
      new Worker(\`timer-\${name}\`, async () => { await work(); });
      all.push({ lane, name, interval });
    }
    export async function start() {
      for (const one of all) await one.lane.upsertJobScheduler(one.name, { every: one.interval }, { name: one.name });
    }
    //- shop.ts
    import { every } from './timers';
    async function sweep() { await fetch('a'); } /*handler:a*/
    async function count() { await fetch('b'); } /*handler:b*/
    every('sweep', 1000, sweep); /*producer:a*/
    every('count', 2000, count); /*producer:b*/
  `);
  assert.deepEqual(
    chains[0].producers[0].via.map(({ file, line }) => `${file}:${line}`),
    ['timers.ts:9'],
  );
});

test('a list in an object holds only what was added to that object', () => {
  assertLinks(
    `
    //- job.ts
    import type PgBoss from 'pg-boss';
    export class Job {
      private times = [];
      constructor(private name: string, private work: () => Promise<void>) {}
      at(time: { name: string; cron: string }) { this.times.push(time); return this; }
      async register(boss: PgBoss) {
        for (const time of this.times) {
          await boss.schedule(\`\${this.name}:\${time.name}\`, time.cron);
          await boss.work(\`\${this.name}:\${time.name}\`, () => this.work());
        }
      }
    }
    //- jobs.ts
    import { Job } from './job';
    async function sweep() { await fetch('a'); } /*handler:a*/
    async function count() { await fetch('b'); } /*handler:b*/
    async function idle() { await fetch('c'); }
    export const jobs = [
      new Job('sweep', sweep).at({ name: 'daily', cron: '0 0 * * *' }), /*producer:a*/
      new Job('count', count).at({ name: 'hourly', cron: '0 * * * *' }), /*producer:b*/
      new Job('idle', idle),
    ];
    //- main.ts
    import PgBoss from 'pg-boss';
    import { jobs } from './jobs';
    const boss = new PgBoss('');
    for (const job of jobs) await job.register(boss);
  `,
    ['pg-boss:count:hourly', 'pg-boss:sweep:daily'],
  );
});

test('what is registered only under test is no site', () => {
  assertLinks(`
    //- lane.js
    const Bull = require('bull');
    const lane = new Bull('mail');
    const underTest = process.env.NODE_ENV === 'test';
    if (underTest) Promise.resolve().then(() => { lane.process(async () => { await fetch('b'); }); });
    else lane.process(async () => { await fetch('a'); }); /*handler:a*/
    exports.pay = () => { if (process.env.NODE_ENV !== 'test') lane.add({}); }; /*producer:a*/
  `);
});

test('a sender that is the default of a parameter', () => {
  assertLinks(`
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    export const later = (name: string) => new Queue(name).add('x', {});
    new Worker('mail', async () => { await fetch('a'); }); /*handler:a*/
    //- shop.ts
    import { later } from './lane';
    export function pay(order: string, send: (name: string) => unknown = later) { return send('mail'); } /*producer:a*/
  `);
});

test('a factory that is called as an entry of a table, and by its name too', () => {
  assertLinks(
    `
    //- mail.ts
    import { Queue, Worker } from 'bullmq';
    export function openMail(prefix = '') {
      new Worker(prefix + 'mail', async () => { await fetch('a'); }); /*handler:a,b*/
      return new Queue(prefix + 'mail');
    }
    //- lanes.ts
    import { openMail } from './mail';
    const openers = { mail: openMail } as const;
    export const lanes = new Map();
    for (const [name, open] of Object.entries(openers)) lanes.set(name, open());
    export const pay = () => lanes.get('mail').add('x', {}); /*producer:a*/
    export const bulk = () => openMail('bulk-').add('x', {}); /*producer:b*/
  `,
    ['bullmq:bulk-mail/x', 'bullmq:mail/x'],
  );
});

test('a handle that each function of a list is given', () => {
  assertLinks(`
    //- jobs.ts
    import { Agenda } from 'agenda';
    export const clock = new Agenda({});
    const parts = [async (own) => { own.define('mail', async () => { await fetch('a'); }); }]; /*handler:a*/
    for (const part of parts) part(clock);
    export const pay = () => clock.now('mail', {}); /*producer:a*/
  `);
});

test('each topic that a handler tells apart has a chain, though nothing sends to it', () => {
  assertLinks(
    `
    //- listen.ts
    import { Kafka } from 'kafkajs';
    const reader = new Kafka({ brokers: [] }).consumer({ groupId: 'shop' });
    await reader.subscribe({ topics: ['paid', 'shipped'] });
    await reader.run({ eachMessage: async ({ topic }) => {
      switch (topic) {
        case 'paid': await fetch('a'); break;
        case 'shipped': await fetch('b'); break;
      }
    } });
  `,
    ['kafka:paid', 'kafka:shipped'],
  );
});
