import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findLinks } from '../../src/chains/join';
import { Flow } from '../../src/flow';
import { ModuleCache } from '../../src/scan/modules';
import { memorySource } from '../../src/workspace/memory-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { assertLinks, linksOf, scan } from './fixture';

test('the callers of a wrapper that only hands its arguments on are the producers, and one that nothing calls is none', () => {
  assertLinks(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('index');
    export class Index {
      static put = (...given) => queue.add(...given);
      static putAll = (...given) => queue.addBulk(...given); /*unresolved*/
    }
    export const save = (row) => Index.put(crypto.randomUUID(), row); /*producer*/
    new Worker('index', async (job) => fetch(job.data.url)); /*handler*/`);
});

test('the calls of what a task’s factory hands out are the producers, through the factory’s own helper', () => {
  assertLinks(`
    //- tasks.js
    const Queue = require('bull');
    const queue = new Queue('tasks');
    function define(name, work) {
      async function apply(args) { return queue.add(name, { args }); }
      async function later(...args) { return apply(args); }
      queue.process(name, work);
      return { later };
    }
    exports.load = function load() {
      return {
        sweep: define('sweep', async () => fetch('a')), /*handler:sweep*/
        mop: define('mop', async () => fetch('b')), /*handler:mop*/
      };
    };
    //- use.js
    const { load } = require('./tasks');
    exports.sweep = () => load().sweep.later(1); /*producer:sweep*/
    exports.mop = () => load().mop.later(2); /*producer:mop*/`);
});

test('a Trigger.dev task that a wrapper takes as any task is the caller’s', () => {
  assertLinks(`
    //- app.ts
    import { task, tasks, type AnyTask } from '@trigger.dev/sdk';
    const resize = task({ id: 'resize', run: async () => 1 }); /*handler*/
    const start = (wanted: AnyTask, payload) => tasks.trigger(wanted.id, payload);
    export const upload = () => start(resize, {}); /*producer*/`);
});

test('the events that an Inngest step returns are those that are then sent', () => {
  assertLinks(`
    //- app.ts
    import { Inngest } from 'inngest';
    const client = new Inngest({ id: 'shop' });
    client.createFunction({ id: 'fan' }, { event: 'week/ended' }, async ({ step }) => {
      const events = await step.run('list', async () => [1, 2].map((shop) => ({ name: 'shop/billed', data: { shop } })));
      await step.sendEvent('send', events); /*producer*/
    });
    client.createFunction({ id: 'bill' }, { event: 'shop/billed' }, async () => 1); /*handler*/`);
});

test('an event that is posted to a path under Inngest’s host is sent', () => {
  assertLinks(`
    //- send.ts
    const address = () => new URL(\`e/\${process.env.INNGEST_EVENT_KEY}\`, 'https://inn.gs/').href;
    export const send = () => fetch(address(), { method: 'POST', body: JSON.stringify({ name: 'due', data: {} }) }); /*producer*/
    //- work.ts
    import { Inngest } from 'inngest';
    new Inngest({ id: 'shop' }).createFunction({ id: 'bill' }, { event: 'due' }, async () => 1); /*handler*/`);
});

const explorer = (read: string, marks: readonly string[]) => `
    //- app.ts
    import { DiscoveryService, Reflector } from '@nestjs/core';
    import { Queue, Worker } from 'bullmq';
    const LANES = { in: { name: 'inbox' }, out: { name: 'outbox' } };
    type Mark = { lane: 'in' | 'out' };
    const Serves = (lane) => (target, key, descriptor) => { Reflect.defineMetadata('serves', { lane }, descriptor.value); };
    export class Post {
      @Serves('in') async take(job) { await fetch('a'); } ${marks[0]}
      @Serves('out') async give(job) { await fetch('b'); } ${marks[1]}
    }
    export class Explorer {
      constructor(private discovery: DiscoveryService, private reflector: Reflector) {}
      onModuleInit() {
        for (const { instance } of this.discovery.getProviders())
          for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(instance))) {
            const method = instance[name];
            const mark = ${read};
            const lane = LANES[mark.lane];
            if (this.reflector.get('serves', method)) new Worker(lane.name, (job) => method.call(instance, job)); ${marks[2]}
          }
      }
    }
    export const post = () => new Queue('outbox').add('letter', {}); /*producer*/`;

test('metadata that is read with a type argument is what the decorator stored', () => {
  assertLinks(explorer(`this.reflector.get<Mark>('serves', method)`, ['', '/*handler*/', '']));
});

test('where every queue would be paired with every handler, the registration is unresolved', () => {
  assertLinks(explorer(`JSON.parse(process.argv[2]) as Mark`, ['', '', '/*unresolved*/']));
});

test('a task that a wrapper takes out of a registry by name is the one that its caller names', () => {
  assertLinks(`
    //- app.ts
    import PgBoss from 'pg-boss';
    const boss = new PgBoss('');
    const registry = new Map();
    function define(id, run) {
      const task = { start: (payload) => boss.send(id, payload) };
      registry.set(id, task);
      boss.work(id, run);
    }
    define('sweep', async () => fetch('a')); /*handler:sweep*/
    define('mop', async () => fetch('b')); /*handler:mop*/
    function startByName(id, payload) { return registry.get(id).start(payload); }
    export const evening = () => startByName('mop', {}); /*producer:mop*/`);
});

test('the schedules of a table that start-up hands over stand in the loop over it', () => {
  assertLinks(`
    //- timers.ts
    import { Queue } from 'bullmq';
    export async function startAll({ timers }) {
      for (const { lane, pattern } of timers)
        await new Queue(lane).upsertJobScheduler(lane, { pattern }); /*producer:a,b*/
    }
    //- main.ts
    import { Worker } from 'bullmq';
    import { startAll } from './timers';
    const timers = [{ lane: 'sweep', pattern: '0 * * * *' }, { lane: 'mop', pattern: '5 * * * *' }];
    startAll({ timers });
    new Worker('sweep', async () => 1); /*handler:a*/
    new Worker('mop', async () => 2); /*handler:b*/`);
});

test('a run-time key picks no queue of a table that also gets queues with run-time names', () => {
  assertLinks(`
    //- app.js
    import Queue from 'bull';
    const queues = {};
    function open(name) { queues[name] = new Queue(name); return queues[name]; }
    open('runners').process(async (job) => { open(job.data.lane); });
    export async function again() { return queues[await fetch('x')].add({}); } /*unresolved*/`);
});

test('an `if` and its `else` that hold all the work are a dispatch, and with work before them they are none', () => {
  const code = (before: string, marks: readonly string[]) => `
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const queue = new Queue('post');
    export const check = () => queue.add('mail', { kind: 'check' }); /*producer:a*/
    export const invite = () => queue.add('mail', { kind: 'invite' }); /*producer:b*/
    new Worker('post', async (job) => { ${before} ${marks[0]}
      if (job.data.kind === 'check') { await fetch('https://mail.test/check'); } ${marks[1]}
      else { await fetch('https://mail.test/invite'); } ${marks[2]}
    });`;
  assertLinks(code('', ['', '/*handler:a*/', '/*handler:b*/']));
  assertLinks(code(`await fetch('https://audit.test');`, ['/*handler:a,b*/', '', '']));
});

test('a worker is found in a Node.js script with no file ending, and not in a shell script', () => {
  const report = scan({
    'app.js': `const { Queue } = require('bullmq');\nexports.ask = () => new Queue('mail').add('send', {});`,
    'bin/worker': `#!/usr/bin/env node\nconst { Worker } = require('bullmq');\nnew Worker('mail', async () => 1);`,
    'bin/other': `#!/bin/sh\nnode -e "const { Worker } = require('bullmq'); new Worker('mail', async () => 2);"`,
  });
  assert.deepEqual(linksOf(report), ['app.js:2 -> bin/worker:3']);
});

test('a call of another class’s method is ruled out without a search for what made its object', () => {
  const workspace = new OpenWorkspace(
    memorySource({
      'app.ts': `import { Queue } from 'bullmq';
        class Lane { add(name: string) { return new Queue(name).add('x', {}); } }
        new Lane().add('mail');`,
      'cart.ts': `class Money { add(other: Money) { return other; } }
        export class Cart {
          private total: Money;
          reprice(offer: { total: Money }) { this.total = offer.total; }
          raise(by: Money) { return this.total.add(by); }
        }`,
      'till.ts': `export const open = (cart, offer) => cart.reprice(offer);`,
    }),
  );
  const modules = new ModuleCache(workspace);
  const { chains } = findLinks(new Flow(workspace, modules));
  assert.deepEqual([chains.map(({ chain }) => chain.id), modules.count], [['bullmq:mail/x'], 2]);
});

test('a constant that is kept on a package’s object names a queue where both ends read it', () => {
  assertLinks(`
    //- models.js
    const { Sequelize } = require('sequelize');
    module.exports = new Sequelize('').models;
    //- app.js
    const { Queue, Worker } = require('bullmq');
    const { Chore } = require('./models');
    exports.ask = () => new Queue(Chore.KINDS.SWEEP).add('x', {}); /*producer:sweep*/
    exports.other = () => new Queue(Chore.KINDS.MOP).add('x', {}); /*producer:mop*/
    new Worker(Chore.KINDS.SWEEP, async () => 1); /*handler:sweep*/
    new Worker(Chore.KINDS.MOP, async () => 2); /*handler:mop*/`);
});
