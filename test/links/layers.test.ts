import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf } from './fixture';

const SENDS = `
    //- api.ts
    import { Queue } from 'bullmq';
    /*producer:a*/ new Queue('parcels').add('weigh', {});
    /*producer:b*/ new Queue('letters').add('stamp', {});
`;

/** The links hold, and none is a guess. */
function assertSure(fixture, ids?) {
  const report = assertLinks(fixture, ids);
  assert.deepEqual(
    report.chains.flatMap(({ producers, consumers }) => [...producers, ...consumers].flatMap(({ guess }) => guess ?? [])),
    [],
  );
  return report;
}

test('a hook, a filter and a parser that get the job too are not its handler', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    function serve(lane, { a, b, c, d, e }) {
      new Worker(lane, async (job) => {
        if (!(await a(job))) return;
        await b?.(job);
        const input = c(job.data);
        try { await d(input); } catch (error) { await e(job, error); }
      });
    }
    serve('parcels', { a: async () => true, b: async () => {}, c: (x) => x, e: async () => {},
      d: /*handler:a*/ async () => {} });
    serve('letters', { a: async () => true, c: (x) => x, e: async () => {},
      d: /*handler:b*/ async () => {} });
  `);
});

test('of two functions that get the job, the one that differs from queue to queue is the handler', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    async function audit(job) { await fetch('/audit'); }
    const serve = (lane, first, second) => new Worker(lane, async (job) => { await first(job); await second(job); });
    serve('parcels', audit, /*handler:a*/ async () => {});
    serve('letters', audit, /*handler:b*/ async () => {});
  `);
});

test('where no fact sets one apart, a name picks the handler, and the link says so', () => {
  const report = assertLinks(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    const serve = (lane, steps) => new Worker(lane, async (job) => { await steps.before(job); await steps.run(job); });
    serve('parcels', { before: async () => {},
      run: /*handler:a*/ async () => {} });
    serve('letters', { before: async () => {},
      run: /*handler:b*/ async () => {} });
  `);
  assert.equal(chainOf(report, 'bullmq:parcels/weigh').consumers[0].guess.id, 'handler-name');
});

test('a handler that is made with its dependencies is not taken for a wrapper of them', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    const weigher = ({ load, save }) => /*handler:a*/ async (job) => { const parcel = await load(job.data.id); await save(parcel, job.data.grams); };
    new Worker('parcels', weigher({ load: async () => {}, save: async () => {} }));
    const stamper = (check, print) => /*handler:b*/ async (job) => { await check(job.data); await print(job.data); };
    new Worker('letters', stamper(async () => {}, async () => {}));
  `);
});

test('middleware is passed, whether it is folded, looped over or run from a stack', () => {
  const MIDDLEWARE = `
    //- middleware.ts
    export const timed = async (job, next) => { console.time(); await next(job); };
    export const locked = async (job, next) => { await fetch('/lock'); return next(job); };
    //- worker.ts
    import { Worker } from 'bullmq';
    import { locked, timed } from './middleware';`;
  const USES = `
    serve('parcels', /*handler:a*/ async (job) => {});
    serve('letters', /*handler:b*/ async (job) => {});`;
  for (const serve of [
    'const serve = (lane, last) => new Worker(lane, [timed, locked].reduceRight((next, layer) => (job) => layer(job, next), last));',
    'function serve(lane, last) { let all = last; for (const layer of [timed, locked]) { const next = all; all = (job) => layer(job, next); } new Worker(lane, all); }',
    'const serve = (lane, last) => new Worker(lane, (job) => timed(job, (same) => locked(same, last)));',
    `function serve(lane, last) {
      const stack = [timed, locked];
      new Worker(lane, (job) => { const step = async (at) => (at === stack.length ? last(job) : stack[at](job, () => step(at + 1))); return step(0); });
    }`,
  ])
    assertSure(`${SENDS}${MIDDLEWARE}\n${serve}${USES}`);
});

test("a layer may leave the call to another file's function", () => {
  assertSure(`${SENDS}
    //- trace.ts
    export async function inSpan(name, job, inner) { try { return await inner(job.data); } finally { console.log(name); } }
    //- worker.ts
    import { Worker } from 'bullmq';
    import { inSpan } from './trace';
    const traced = (inner) => (job) => inSpan('job', job, inner);
    new Worker('parcels', traced(
      /*handler:a*/ async () => {}));
    new Worker('letters', traced(
      /*handler:b*/ async () => {}));
  `);
});

test('a default handler counts only where nothing overrides it', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    const DEFAULTS = { concurrency: 1, each: /*handler:a*/ async () => {} };
    class Lane {
      constructor(name, options = {}) { this.name = name; this.options = { ...DEFAULTS, ...options }; }
      open() { new Worker(this.name, (job) => this.options.each(job)); }
    }
    new Lane('parcels').open();
    new Lane('letters', { each: /*handler:b*/ async () => {} }).open();
  `);
});

test('a base class lands in the method that a subclass must have, and not in one that it may have', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    abstract class Desk {
      abstract lane: string;
      open() { new Worker(this.lane, (job) => this.first(job)); }
      private async first(job) { await this.second(job); await this.third(job.data); }
      protected async second(job) {}
      protected abstract third(data);
    }
    class Parcels extends Desk { lane = 'parcels'; async second(job) { await fetch('/'); }
      /*handler:a*/ async third(data) {} }
    class Letters extends Desk { lane = 'letters';
      /*handler:b*/ async third(data) {} }
    for (const desk of [new Parcels(), new Letters()]) desk.open();
  `);
});

test('a schedule is followed through a wrapper that passes nothing on', () => {
  assertSure(`
    //- clock.ts
    import cron from 'node-cron';
    const alone = (inner) => async () => { await inner(); };
    /*producer:a*/ cron.schedule('0 * * * *', alone(
      /*handler:a*/ async () => {}));
  `);
});

const SQS = `
    //- api.ts
    import { SQSClient, SendMessageCommand } from '@aws-sdk/client-sqs';
    /*producer:a*/ new SQSClient({}).send(new SendMessageCommand({ QueueUrl: process.env.PARCELS, MessageBody: '' }));
    //- poller.ts
    import { DeleteMessageCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
    const client = new SQSClient({});
    const remove = (message) => client.send(new DeleteMessageCommand({ ReceiptHandle: message.ReceiptHandle }));
    const receive = async () => (await client.send(new ReceiveMessageCommand({ QueueUrl: process.env.PARCELS }))).Messages ?? [];`;

test("a poller's handler is the function that reads the body, and not the one that deletes the message", () => {
  assertSure(`${SQS}
    /*handler:a*/ async function one(message) { await fetch(JSON.parse(message.Body).url); }
    async function many(messages) { for (const message of messages) { await one(message); await remove(message); } }
    export async function loop() { await many(await receive()); }
  `);
});

test('a poller may pass its handler to the method of a list', () => {
  assertSure(`${SQS}
    /*handler:a*/ async function one({ Body }) { await fetch(Body); }
    export async function loop() { const batch = await receive(); await Promise.all(batch.map(one)); }
  `);
});

test('a poller that does the work itself is the handler', () => {
  assertSure(`${SQS}
    async function note(body) { await fetch('/note', { body }); }
    export /*handler:a*/ async function loop() {
      for (const message of await receive()) { const body = JSON.parse(message.Body); await fetch(body.url); await note(body); }
    }
  `);
});

test('a table that decorators fill is a dispatch', () => {
  assertSure(`
    //- registry.ts
    import { Queue, Worker } from 'bullmq';
    const methods = new Map();
    const classes = {};
    export function On(name) { return (target, key, descriptor) => { methods.set(name, descriptor.value); }; }
    export const Errand = (name) => (target) => { classes[name] = target; };
    new Worker('desk', (job) => methods.get(job.name)(job.data));
    new Worker('yard', (job) => new classes[job.name]().go(job.data));
    /*producer:a*/ new Queue('desk').add('weigh', {});
    /*producer:b*/ new Queue('desk').add('stamp', {});
    /*producer:c*/ new Queue('yard').add('sweep', {});
    /*producer:d*/ new Queue('yard').add('rake', {});
    //- jobs.ts
    import { Errand, On } from './registry';
    export class Desk {
      @On('weigh') async first() {} /*handler:a*/
      @On('stamp') async second() {} /*handler:b*/
    }
    @Errand('sweep') export class Sweep { async go() {} } /*handler:c*/
    @Errand('rake') export class Rake { async go() {} } /*handler:d*/
  `);
});

test("a table that NestJS's discovery fills from metadata is a dispatch", () => {
  assertSure(`
    //- explorer.ts
    import { Injectable, SetMetadata } from '@nestjs/common';
    import { DiscoveryService, MetadataScanner, Reflector } from '@nestjs/core';
    import { Queue, Worker } from 'bullmq';
    export const OnErrand = (name: string) => SetMetadata('errand', { name });
    @Injectable()
    export class Explorer {
      private table = new Map();
      constructor(private discovery: DiscoveryService, private scanner: MetadataScanner, private reflector: Reflector) {}
      onModuleInit() {
        for (const { instance } of this.discovery.getProviders().filter((wrapper) => wrapper.isDependencyTreeStatic())) {
          for (const method of this.scanner.getAllMethodNames(Object.getPrototypeOf(instance))) {
            const mark = this.reflector.get('errand', instance[method]);
            if (mark) this.table.set(mark.name, instance[method].bind(instance));
          }
        }
        new Worker('desk', (job) => this.table.get(job.name)(job.data));
      }
    }
    /*producer:a*/ new Queue('desk').add('weigh', {});
    /*producer:b*/ new Queue('desk').add('stamp', {});
    /*producer:c*/ new Queue('desk').add('sweep', {});
    //- jobs.ts
    import { OnErrand } from './explorer';
    export class Desk {
      async other() {}
      @OnErrand('weigh') async first() {} /*handler:a*/
      @OnErrand('stamp') async second() {} /*handler:b*/
    }
    export class Yard { @OnErrand('sweep') async third() {} } /*handler:c*/
  `);
});

test('metadata that a class collects from its methods gives each its queue', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    const Serves = (lane) => (target, member) => {
      const all = Reflect.getMetadata('lanes', target.constructor) ?? [];
      all.push({ lane, member });
      Reflect.defineMetadata('lanes', all, target.constructor);
    };
    class Desk {
      @Serves('parcels') async first() {} /*handler:a*/
      @Serves('letters') async second() {} /*handler:b*/
    }
    const desk = new Desk();
    for (const { lane, member } of Reflect.getMetadata('lanes', Desk)) new Worker(lane, (job) => desk[member](job));
  `);
});

const FEATURE = (name, marker, imports = '') => `
    //- ${name}.ts
    import { BullModule, getQueueToken } from '@nestjs/bullmq';
    import { Inject, Injectable, Module } from '@nestjs/common';
    import { Worker } from 'bullmq';
    import { TRAY, Tray } from './tray';
    @Injectable() export class Clerk {
      constructor(@Inject(TRAY) private tray: Tray) {}
      ask() { return this.tray.put('${name}'); } /*producer:${marker}*/
    }
    new Worker('${name}', /*handler:${marker}*/ async () => {});
    const provider = { provide: TRAY, useFactory: (queue) => new Tray(queue), inject: [getQueueToken('${name}')] };
    ${imports ? '@Module({ providers: [provider], exports: [TRAY] }) class Inner {}' : ''}
    @Module({ imports: [${imports}], providers: [Clerk, ${imports ? '' : 'provider'}] }) export class Feature {}`;

test('a NestJS class gets the provider of its own module, or of one that it imports', () => {
  assertSure(`
    //- tray.ts
    import { Queue } from 'bullmq';
    export const TRAY = Symbol('tray');
    export class Tray { constructor(private queue: Queue) {} put(name) { return this.queue.add(name, {}); } }
    ${FEATURE('parcels', 'a')}${FEATURE('letters', 'b')}${FEATURE('cards', 'c', 'Inner')}
  `);
});

test("NestJS's settings are found where their factory is handed to the module", () => {
  assertSure(`${SENDS}
    //- settings.ts
    import { ConfigModule, ConfigService } from '@nestjs/config';
    import { Worker } from 'bullmq';
    const settingsFrom = (factory) => ConfigModule.forRoot({ load: [factory] });
    settingsFrom(() => ({ lanes: { first: 'parcels', second: 'letters' } }));
    export function start(config: ConfigService) {
      new Worker(config.get('lanes.first'), /*handler:a*/ async () => {});
      new Worker(config.get('lanes.second'), /*handler:b*/ async () => {});
    }
  `);
});

test('whoever names the last queue of a job that is passed on is its producer', () => {
  const report = assertSure(`
    //- later.ts
    import Queue from 'bull';
    export const later = (lane, body) => new Queue('waiting').add({ lane, body }, { delay: 9 }); /*producer:c*/
    const forward = ({ lane, body }) => new Queue(lane).add(body, { attempts: 4 });
    new Queue('waiting').process(/*handler:c*/ async (job) => { await forward(job.data); });
    new Queue('parcels').process(/*handler:a*/ async () => {});
    new Queue('letters').process(/*handler:b*/ async () => {});
    //- api.ts
    import { later } from './later';
    /*producer:a*/ later('parcels', { id: 1 });
    /*producer:b*/ later('letters', { id: 2 });
  `);
  const [{ retry, payload }] = chainOf(report, 'bull:parcels').producers;
  assert.deepEqual([retry.attempts.value, payload.fields.map(({ name }) => name)], [4, ['id']]);
  assert.deepEqual(
    chainOf(report, 'bull:waiting').edges.map(({ chain }) => chain),
    ['bull:letters', 'bull:parcels'],
  );
});

test('a call that names its job is the producer where its queue is injected', () => {
  assertSure(`
    //- task.js
    module.exports = (options) => { const { lane } = options; return lane.add('weigh', {}); }; /*producer:a*/
    //- main.js
    const { Queue, Worker } = require('bullmq');
    const task = require('./task');
    task({ lane: new Queue('parcels') });
    new Worker('parcels', /*handler:a*/ async () => {});
  `);
});

test('a caller picks among the definitions that a filter keeps', () => {
  assertSure(`
    //- desk.ts
    import { Queue, Worker } from 'bullmq';
    export class Desk {
      private all = {};
      constructor() { new Worker('desk', (job) => this.all[job.name].work(job.data)); }
      learn(errand) { this.all[errand.id] = errand; }
      announce(event) { return Object.values(this.all).filter(({ on }) => on === event).map(({ id }) => new Queue('desk').add(id, {})); }
    }
    //- main.ts
    import { Desk } from './desk';
    const desk = new Desk();
    desk.learn({ id: 'weigh', on: 'arrived', work: /*handler:a*/ async () => {} });
    desk.learn({ id: 'stamp', on: 'paid', work: /*handler:b*/ async () => {} });
    /*producer:a*/ desk.announce('arrived');
    /*producer:b*/ desk.announce('paid');
  `);
});

test('options that are replaced by a copy with a wrapped handler still lead to the handler', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    const timed = (inner) => async (job) => { console.time(); return inner(job); };
    function serve(options) {
      const wrapped = timed(options.each);
      options = { ...options, each: wrapped };
      new Worker(options.lane, options.each);
    }
    serve({ lane: 'parcels', each: /*handler:a*/ async () => {} });
    serve({ lane: 'letters', each: /*handler:b*/ async () => {} });
  `);
});

test('a layer that loads the record that a job stands for is passed', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    const lane = (name, steps) => ({
      async each(id) { await steps.main(id); await steps.after?.(id); },
      open() { new Worker(name, (job) => this.each(job.data.ids[0])); },
    });
    const forRows = (name, use) => lane(name, { main: async (id) => { const row = await fetch('/rows/' + id); await use(row); }, after: async () => {} });
    forRows('parcels', /*handler:a*/ async () => {}).open();
    forRows('letters', /*handler:b*/ async () => {}).open();
  `);
});

test('a service with two implementations, and a fallback for a dependency, are not handlers', () => {
  assertSure(`${SENDS}
    //- worker.ts
    import { Worker } from 'bullmq';
    const [loud, quiet] = [{ async tell(data) { await fetch('/'); } }, { async tell(data) {} }];
    async function print(data) {}
    export function start({ teller, printer }) {
      const [chosen, output] = [teller ?? (Math.random() ? loud : quiet), printer ?? print];
      new Worker('parcels', /*handler:a*/ async ({ data }) => { if (data.heavy) await chosen.tell(data); });
      new Worker('letters', /*handler:b*/ async ({ data }) => { await output(data); });
    }
    start({});
  `);
});

test('a worker that sends its own job again does so where it says, and not where it is started', () => {
  assertSure(`
    //- lane.ts
    import { Queue, Worker } from 'bullmq';
    export class Lane {
      constructor(private name, private inner) {}
      put(data) { return new Queue(this.name).add('x', data); }
      private async one(job) { if (await isBusy()) return this.put(job.data); await this.inner(job); } /*producer:a,b*/
      open() { new Worker(this.name, (job) => this.one(job)); }
    }
    new Lane('parcels', /*handler:a*/ async () => {}).open();
    new Lane('letters', /*handler:b*/ async () => {}).open();
  `);
});

test('a dynamic NestJS module provides the token that it is told', () => {
  assertSure(`
    //- app.ts
    import { Inject, Injectable, Module } from '@nestjs/common';
    import { Queue, Worker } from 'bullmq';
    class Settings { static of(token, value) { return { module: Settings, providers: [{ provide: token, useValue: value }], exports: [token] }; } }
    @Injectable() class Clerk {
      constructor(@Inject('desk') private settings) {}
      ask() { return new Queue(this.settings.lane).add('x', {}); } /*producer:a*/
    }
    @Module({ imports: [Settings.of('desk', { lane: 'parcels' }), Settings.of('yard', { lane: 'letters' })], providers: [Clerk] }) class Feature {}
    new Worker('parcels', /*handler:a*/ async () => {});
  `);
});

test('a driver that only a variable picks is followed, though the default picks none', () => {
  assertSure(`
    //- app.ts
    import { Queue, Worker } from 'bullmq';
    const DRIVERS = { redis: () => ({ lane: 'parcels' }) };
    const settings = DRIVERS[process.env.DRIVER ?? 'none']();
    /*producer:a*/ new Queue(settings.lane).add('x', {});
    new Worker('parcels', /*handler:a*/ async () => {});
  `);
});

test('a name that each class behind an interface gives otherwise is a guess', () => {
  const { chains } = assertLinks(`
    //- app.ts
    import { Queue } from 'bullmq';
    interface Settings { lane: string }
    class First implements Settings { lane = 'parcels'; }
    class Second implements Settings { lane = 'letters'; }
    export const ask = (settings: Settings) => new Queue(settings.lane).add('x', {});
  `);
  assert.deepEqual(
    chains.map(({ producers }) => producers[0].guess.id),
    ['implementer', 'implementer'],
  );
});
