import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, scan } from './fixture';

// What a framework or a container wires up by a file's place or a string.

const LANE_HELPER = `
    //- api/helpers/lanes/open-lane.js
    const Bull = require('bull');
    const open = {};
    module.exports = { sync: true, inputs: { lane: { type: 'string' }, area: { defaultsTo: 'shop' } },
      fn: function (inputs, exits) {
        const name = inputs.area + ':' + inputs.lane;
        if (open[name]) return exits.success(open[name]);
        open[name] = new Bull(name);
        exits.success(open[name]);
      } };
    //- work.js
    const sails = require('sails');
    sails.helpers.lanes.openLane('mail').process(async (job) => { await fetch(job.data.url); }); /*handler:mail*/
    //- api/hooks/stock/index.js
    module.exports = function (app) { return { initialize() {
      app.helpers.lanes.openLane('stock').process(async (job) => { await fetch(job.data.url); }); /*handler:stock*/
    } }; };`;

test('a Sails helper gives a queue for its inputs, in order or by name', () => {
  assertLinks(
    `${LANE_HELPER}
    //- api/controllers/order.js
    module.exports = async function () {
      await sails.helpers.lanes.openLane('mail').add({ url: 'a' }); /*producer:mail*/
      const stock = await sails.helpers.lanes.openLane.with({ lane: 'stock' });
      await stock.add({ url: 'b' }); /*producer:stock*/
    };`,
    ['bull:shop:mail', 'bull:shop:stock'],
  );
});

test('a Sails helper that enqueues is read for each of its callers', () => {
  assertLinks(`${LANE_HELPER}
    //- api/helpers/put-off.js
    module.exports = { inputs: { lane: {}, url: {} },
      async fn({ lane, url }) { await sails.helpers.lanes.openLane(lane).add({ url }); } };
    //- api/controllers/order.js
    module.exports = async function () {
      await sails.helpers.putOff('mail', 'a'); /*producer:mail*/
      await sails.helpers.putOff.with({ url: 'b', lane: 'stock' }); /*producer:stock*/
    };`);
});

test('a field that is injected by a key holds the class that is registered under it, as a guess unless its type agrees', () => {
  const report = assertLinks(`
    //- box.ts
    export const wanted = new Set<string>();
    export function inject(key: string): any { wanted.add(key); return { waitingFor: key }; }
    //- outbox.ts
    import { makeWorkerUtils } from 'graphile-worker';
    export class Outbox { async post(task: string) { await (await makeWorkerUtils({})).addJob(task, {}); } }
    //- main.ts
    import { run } from 'graphile-worker';
    import { Outbox } from './outbox';
    class Diary { post(line: string) { console.log(line); } }
    export function fill(box) { box.register('out-box', Outbox); box.register('diary', Diary); }
    run({ taskList: {
      pack: async () => { await fetch('/pack'); }, /*handler:pack*/
      ship: async () => { await fetch('/ship'); }, /*handler:ship*/
    } });
    //- orders.ts
    import { inject } from './box';
    import type { Outbox } from './outbox';
    export class Orders {
      loose = inject('out-box');
      typed: Outbox = inject('out-box');
      diary = inject('diary');
      async place() {
        await this.loose.post('pack'); /*producer:pack*/
        await this.typed.post('ship'); /*producer:ship*/
        this.diary.post('pack');
      }
    }`);
  assert.deepEqual(
    ['pack', 'ship'].map((task) => chainOf(report, `graphile-worker:${task}`).producers[0].guess?.id),
    ['registered-key', undefined],
  );
});

test('each line of a joined crontab is a producer, also under a condition, and one that is not known is reported', () => {
  assertLinks(`
    //- main.ts
    import { run } from 'graphile-worker';
    import { isOn, extraLine } from 'switches';
    const lines = [
      '0 1 * * * sweep ?max=2', /*producer:sweep*/
      ...(isOn('count') ? ['0 2 * * * count'] : []), /*producer:count*/
      extraLine(),
    ];
    const crontab = lines.join('\\n');
    run({ crontab, taskList: { /*unresolved*/
      sweep: async () => { await fetch('/sweep'); }, /*handler:sweep*/
      count: async () => { await fetch('/count'); }, /*handler:count*/
    } });`);
});

test('the work of a task is that of the class which a container instantiates for it', () => {
  const report = scan(`
    //- tasks.ts
    export class Pack { async work() { await fetch(process.env.PACK_URL); } }
    export class Ship { async work() { await fetch(process.env.SHIP_URL); } }
    //- main.ts
    import { run } from 'graphile-worker';
    import { box } from 'boxes';
    import { Pack, Ship } from './tasks';
    const taskOf = (kind) => async (body) => (await box.instantiate(kind)).work(body);
    run({ taskList: { pack: taskOf(Pack), ship: taskOf(Ship) } });`);
  const variablesOf = (task: string): string[] => [
    ...new Set(JSON.stringify(chainOf(report, `graphile-worker:${task}`)).match(/[A-Z]+_URL/g)),
  ];
  assert.deepEqual(['pack', 'ship'].map(variablesOf), [['PACK_URL'], ['SHIP_URL']]);
  const [{ handler, guess }] = chainOf(report, 'graphile-worker:ship').consumers;
  assert.deepEqual([handler.file, handler.line, guess.id], ['tasks.ts', 2, 'registered-key']);
});

test('a feature whose name ends in tests is source, and a folder of tests is not', () => {
  const send = "import { Queue } from 'bullmq'; export const send = () => new Queue('samples').add('run', {});";
  assertLinks(`
    //- src/lab-tests/order.ts
    ${send} /*producer*/
    //- src/integration-tests/order.ts
    ${send}
    //- load-tests/order.ts
    ${send}
    //- src/worker.ts
    import { Worker } from 'bullmq';
    new Worker('samples', async () => { await fetch('a'); }); /*handler*/`);
});

for (const [specifier, file, library] of [
  ['~~/server/lane', 'server/lane.ts', 'bullmq'],
  ['/imports/lane', 'imports/lane.ts', 'bullmq'],
  ['$jobs/lane', 'src/lib/jobs/lane.ts', 'bullmq'],
  ['./lane.ts', 'lane.ts', 'npm:bullmq@5.1.0'],
])
  test(`a queue of ${library} is followed through ${specifier}`, () => {
    assertLinks(`
    //- package.json
    {}
    //- ${file}
    import { Queue, Worker } from '${library}';
    export const outbox = new Queue('mail');
    new Worker('mail', async () => { await fetch('a'); }); /*handler*/
    //- route.ts
    import { outbox } from '${specifier}';
    export const send = () => outbox.add('run', {}); /*producer*/`);
  });

test('NestJS’s name for a cron expression is the schedule of a Bull job too', () => {
  const { chains } = assertLinks(`
    //- jobs.ts
    import Bull from 'bull';
    import { CronExpression } from '@nestjs/schedule';
    const lane = new Bull('stock');
    lane.process(async () => { await fetch('a'); }); /*handler*/
    lane.add({}, { repeat: { cron: CronExpression.EVERY_DAY_AT_NOON } }); /*producer*/`);
  assert.equal(chains[0].producers[0].schedule.every, 'day at noon');
});

for (const [framework, plugin, registration] of [
  ['@hapi/hapi', '{ name: "mail", register: async (server, options) => { START } }', 'plugins(settings)'],
  ['fastify', 'fp(async (app, options) => { START })', 'plugin, { settings }'],
])
  test(`a plugin of ${framework} has the options that it is registered with`, () => {
    assertLinks(`
    //- plugin.js
    import fp from 'fastify-plugin';
    import { Worker } from 'bullmq';
    export const plugin = ${plugin.replace('START', "new Worker(options.settings.get('lane'), async () => { await fetch('a'); });")}; /*handler*/
    //- server.js
    import serve from '${framework}';
    import { Queue } from 'bullmq';
    import { plugin } from './plugin.js';
    import convict from 'convict';
    const settings = convict({ lane: { default: 'mail' } });
    const plugins = (given) => [{ plugin, options: { settings: given } }];
    await serve().register(${registration});
    export const send = () => new Queue('mail').add('run', {}); /*producer*/`);
  });

test('the jump lands at a loop that stands at the top of a file', () => {
  assertLinks(`
    //- worker.ts
    import { connect } from 'nats';
    const bus = await connect();
    const orders = bus.subscribe('orders');
    for await (const message of orders) { /*handler*/
      await fetch('a', { body: message.data });
    }
    export const send = () => bus.publish('orders'); /*producer*/`);
});
