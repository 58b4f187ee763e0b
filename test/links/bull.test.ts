import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, retryOf, scan, waitsOf } from './fixture';

test('BullMQ: bulk adds, flows, schedulers, a subclass and a sandboxed processor', () => {
  const report = assertLinks(
    `
    //- app.ts
    import { FlowProducer, Queue, Worker } from 'bullmq';
    import { join } from 'node:path';
    class Mail extends Queue { constructor() { super('mail', { defaultJobOptions: { attempts: 3 } }); } }
    const mail = new Mail();
    export const all = (users) => /*producer:a*/ mail.addBulk(users.map((user) => ({ name: 'digest', data: user })));
    /*producer:a,b*/ new FlowProducer().add({ name: 'parent', queueName: 'mail', children: [{ name: 'child', queueName: 'sms' }] });
    /*producer:a*/ mail.upsertJobScheduler('nightly', { pattern: '0 3 * * *', tz: 'Asia/Tokyo' });
    new Worker('mail', join(__dirname, 'sandbox.js'));
    new Worker('sms', /*handler:b*/ async () => {});
    //- sandbox.ts
    export default /*handler:a*/ async function () {}
  `,
    ['bullmq:mail/digest', 'bullmq:mail/nightly', 'bullmq:mail/parent', 'bullmq:sms/child'],
  );
  assert.deepEqual(
    ['digest', 'nightly', 'parent'].map((job) => retryOf(report, `bullmq:mail/${job}`).attempts.value),
    [3, 3, 1],
  );
  const [{ kind, schedule }] = chainOf(report, 'bullmq:mail/nightly').producers;
  assert.deepEqual([kind, schedule.cron, schedule.timeZone], ['schedule', '0 3 * * *', 'Asia/Tokyo']);
});

test('BullMQ: each option comes with the place that set it', () => {
  const report = scan(`
    //- app.ts
    import { Queue } from 'bullmq';
    const mail = new Queue('mail', { defaultJobOptions: {
      attempts: 4,
      backoff: { type: 'exponential', delay: 2 * 1000 }, removeOnFail: { age: 60 } } });
    mail.add('plain', {});
    mail.add('own', {}, { attempts: Number(process.env.TRIES ?? 2), delay: 50 });
    mail.add('wiped', {}, { attempts: undefined });
    export const keyed = (order) => mail.add('keyed', {}, { jobId: \`order-\${order.id}\` });
    const passed = (options) => mail.add('passed', {}, options);
    passed({ attempts: 7 });
    const mixed = (options) => mail.add('mixed', {}, options);
    mixed({ attempts: 7 }); mixed({});
  `);
  const attempts = (job) => {
    const { value, origin, line } = retryOf(report, `bullmq:mail/${job}`).attempts;
    return [value, origin, line];
  };
  assert.deepEqual(['plain', 'own', 'wiped', 'passed'].map(attempts), [
    [4, 'queue', 3],
    [2, 'call', 6],
    [1, 'library', undefined],
    [7, 'call', 10],
  ]);
  assert.equal(attempts('mixed')[0], null);
  assert.deepEqual(waitsOf(report, 'bullmq:mail/plain'), [2000, 4000, 8000]);
  assert.deepEqual(retryOf(report, 'bullmq:mail/own').attempts.env, ['TRIES']);
  assert.equal(retryOf(report, 'bullmq:mail/keyed').dedupeKey.value, 'order-{id}');
  assert.equal(retryOf(report, 'bullmq:mail/plain').keepFailed.value.ageMs, 60_000);
});

test('BullMQ: the lock file says whether `repeat` on `add` still repeats', () => {
  const kindIn = (version) =>
    scan(`
    //- package.json
    { "dependencies": { "bullmq": ">=5" } }
    //- package-lock.json
    { "lockfileVersion": 3, "packages": { "node_modules/bullmq": { "version": "${version}" } } }
    //- app.ts
    import { Queue } from 'bullmq';
    new Queue('mail').add('x', {}, { repeat: { every: 1000 } });
  `).chains[0].producers[0].kind;
  assert.deepEqual([kindIn('5.1.0'), kindIn('6.0.0')], ['schedule', 'enqueue']);
});

test('Bull: a job goes to the processor of its name, and * takes the rest', () => {
  const report = assertLinks(
    `
    //- app.js
    const Queue = require('bull');
    const mail = new Queue('mail', 'redis://localhost', { defaultJobOptions: { attempts: 4, backoff: { type: 'exponential', delay: 100 } } });
    const sms = Queue('sms');
    /*producer:a*/ mail.add('welcome', {});
    /*producer:b*/ mail.add({ to: 1 }, { delay: 5 });
    /*producer:c*/ mail.add('other', {});
    sms.add('named', {});
    mail.process('welcome', 2, /*handler:a*/ () => {});
    mail.process(5, /*handler:b*/ () => {});
    mail.process('*', /*handler:c*/ () => {});
    sms.process(() => {});
  `,
    ['bull:mail', 'bull:mail/other', 'bull:mail/welcome', 'bull:sms', 'bull:sms/named'],
  );
  assert.deepEqual(waitsOf(report, 'bull:mail'), [100, 300, 700]);
});

const nestModule = (library) => `
    //- app.module.ts
    import { BullModule } from '${library}';
    import { Module } from '@nestjs/common';
    import { Mailer } from './mailer';
    @Module({
      imports: [
        BullModule.forRootAsync({ useFactory: () => ({ defaultJobOptions: { attempts: 3 } }) }),
        BullModule.registerQueue({ name: 'mail' }, { name: 'sms', defaultJobOptions: { removeOnComplete: true } }),
      ],
      providers: [Mailer],
    })
    export class AppModule {}
    //- users.ts
    import { InjectQueue } from '${library}';
    const InjectSms = () => InjectQueue('sms');
    export class Users {
      @InjectSms() private sms;
      constructor(@InjectQueue('mail') private readonly mail) {}
      join() { /*producer:a*/ this.mail.add('welcome', {}); }
      text() { this.sms.add('code', {}); }
    }`;

test("@nestjs/bullmq: a queue's own defaults replace the root's, and a processor that no module lists is none", () => {
  const report = assertLinks(
    `${nestModule('@nestjs/bullmq')}
    //- mailer.ts
    import { OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
    @Processor('mail')
    export class Mailer extends WorkerHost {
      /*handler:a*/ async process() {}
      @OnWorkerEvent('failed') failed() {}
    }
    //- forgotten.ts
    import { Processor, WorkerHost } from '@nestjs/bullmq';
    @Processor('sms')
    export class Forgotten extends WorkerHost { async process() {} }
  `,
    ['bullmq:mail/welcome', 'bullmq:sms/code'],
  );
  const { value, origin, root } = retryOf(report, 'bullmq:mail/welcome').attempts;
  assert.deepEqual([value, origin, root, retryOf(report, 'bullmq:sms/code').attempts.value], [3, 'queue', true, 1]);
  assert.equal(chainOf(report, 'bullmq:mail/welcome').consumers[0].onFailure[0].line, 5);
});

test('@nestjs/bull: each @Process method takes one name, also in a base class', () => {
  assertLinks(
    `${nestModule('@nestjs/bull')}
    //- mailer.ts
    import { Process, Processor } from '@nestjs/bull';
    class Greeter {
      @Process({ name: 'welcome' }) /*handler:a*/ greet() {}
    }
    @Processor('mail')
    export class Mailer extends Greeter {
      @Process('reset') reset() {}
    }
  `,
    ['bull:mail/reset', 'bull:mail/welcome', 'bull:sms/code'],
  );
});

test('NestJS: a queue from a provider, by its token', () => {
  assertLinks(`
    //- lanes.module.ts
    import { Module } from '@nestjs/common';
    import { Queue, Worker } from 'bullmq';
    export const OUTBOX = Symbol('outbox');
    @Module({ providers: [{ provide: OUTBOX, useFactory: () => new Queue('mail') }, { provide: 'other', useValue: new Queue('sms') }] })
    export class Lanes {}
    new Worker('mail', /*handler:a*/ async () => {});
    //- users.ts
    import { Inject } from '@nestjs/common';
    import type { Queue } from 'bullmq';
    import { OUTBOX } from './lanes.module';
    export class Users {
      constructor(@Inject(OUTBOX) private out: Queue) {}
      join() { /*producer:a*/ this.out.add('welcome', {}); }
    }`);
});

test("a processor with Bull's own default name takes the jobs that have none", () => {
  const report = assertLinks(
    `
    //- q.js
    const mail = new (require('bull'))('mail');
    mail.process('__default__', async () => { await fetch('a'); }); /*handler*/
    exports.a = () => mail.add({}); /*producer*/`,
    ['bull:mail'],
  );
  assert.deepEqual(report.chains[0].formerIds, ['bull:mail/__default__']);
});

test("the config package reads the folder of the monorepo's application that asks", () => {
  assertLinks(`
    //- package.json
    {}
    //- apps/shop/config/default.json
    { "lane": "mail" }
    //- apps/shop/src/q.js
    const Bull = require('bull');
    new Bull('mail').process(async () => { await fetch('a'); }); /*handler*/
    exports.a = () => new Bull(require('config').get('lane')).add({}); /*producer*/`);
});

test("a job with Bull's own default name has none", () => {
  assertLinks(`
    //- q.js
    const mail = new (require('bull'))('mail');
    mail.process(async () => { await fetch('a'); }); /*handler:a*/
    exports.a = () => mail.add('__default__', {}); /*producer:a*/`);
});
