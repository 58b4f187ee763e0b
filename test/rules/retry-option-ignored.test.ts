import { test } from 'node:test';
import { assertFindings, manifest } from '../request/scan';

const RULE = 'retry-option-ignored';

test('BullMQ', () => {
  assertFindings(
    RULE,
    `
    import { FlowProducer, Queue, Worker } from 'bullmq';
    const queue = new Queue('a', { attempts: 3 }); // !warning
    queue.add('one', {}, { backoff: 1000 }); // !warning
    queue.add('two', {}, { timeout: 1000 }); // !warning
    queue.add('three', {}, { retries: 3 }); // !warning
    queue.upsertJobScheduler('four', { every: 1000 }, { name: 'four', userId: 1 }); // !warning
    queue.add('five', {}, { repeat: { every: 1000 } }); // !warning
    new Worker('a', async () => {}, { attempts: 3 }); // !warning
    new Queue('b', { defaultJobOptions: { jobId: 'b' } }).add('one', {}); // !warning
    new Worker('b', async () => {}, { defaultJobOptions: { attempts: 3 } }); // !warning
    new FlowProducer({ defaultJobOptions: { attempts: 3 } }).add({ name: 'one', queueName: 'c' }); // !warning
  ` + manifest('bullmq', '6.1.0'),
  );
});

test('options that are read are silent', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    const shared = { defaultJobOptions: { attempts: 3, backoff: 1000 } };
    const queue = new Queue('a', shared);
    queue.add('one', {});
    queue.add('two', {}, { attempts: 1 });
    new Worker('a', async () => {}, shared);
    const other = new Queue('b', { defaultJobOptions: { backoff: 1000 } });
    other.add('one', {});
    other.add('two', {}, { attempts: 4 });
    export const add = (options) => new Queue('c').add('one', {}, { backoff: 1000, ...options });
  `,
  );
});

test('Bull', () => {
  assertFindings(
    RULE,
    `
    import Queue from 'bull';
    new Queue('a', { settings: { attempts: 3 } }).add({}); // !warning
    new Queue('a', { defaultJobOptions: { attempts: 3 } }).process(async () => {}); // !warning
  `,
  );
});

test('a NestJS queue replaces the defaults of the root', () => {
  assertFindings(
    RULE,
    `
    import { BullModule, InjectQueue } from '@nestjs/bullmq';
    BullModule.forRoot({ defaultJobOptions: { attempts: 3 } }); // !warning
    BullModule.registerQueue({ name: 'a', defaultJobOptions: { removeOnComplete: true } });
    class Mail {
      constructor(@InjectQueue('a') private queue) {}
      send() { return this.queue.add('one', {}); }
    }
  `,
  );
});

test('Bee-Queue', () => {
  assertFindings(
    RULE,
    `
    import Bee from 'bee-queue';
    new Bee('a').createJob({}).retries(2).backoff('fixed', 1000).save(); // !warning
    new Bee('b').createJob({}).retries(2).backoff('fixed', 1000).save();
    new Bee('b', { activateDelayedJobs: true }).process(async () => {});
  `,
  );
});

test('pg-boss', () => {
  assertFindings(
    RULE,
    `
    import { PgBoss } from 'pg-boss';
    const boss = new PgBoss({ retryLimit: 5 }); // !warning
    await boss.createQueue('a');
    await boss.send('a', {}, { singletonKey: 'x' }); // !warning
    await boss.work('a', { retryLimit: 5 }, async () => {}); // !warning
    await boss.createQueue('b');
    await boss.createQueue('b', { retryLimit: 5 }); // !warning
    await boss.send('b', {});
    await boss.send('b', {}, { expireIn: '1 hour' }); // !warning
  ` + manifest('pg-boss', '12.1.0'),
  );
});

test('Agenda 5, Graphile Worker, Trigger.dev, Temporal, Inngest and AMQP', () => {
  assertFindings(
    RULE,
    `
    import { task } from '@trigger.dev/sdk';
    import { proxyActivities } from '@temporalio/workflow';
    import Agenda from 'agenda';
    import amqp from 'amqplib';
    import { quickAddJob } from 'graphile-worker';
    import { Inngest } from 'inngest';
    new Agenda().define('a', { attempts: 3 }, async () => {}); // !warning
    quickAddJob({}, 'b', {}, { attempts: 3 }); // !warning
    const resize = task({ id: 'c', run: async () => {} });
    resize.trigger({}, { maxAttempts: 3 }); // !warning
    const { charge } = proxyActivities({ retry: { maxAttempts: 3 } }); // !warning
    export const pay = () => charge();
    new Inngest({}).createFunction({ id: 'd', attempts: 3 }, { event: 'd' }, async () => {}); // !warning
    const channel = await (await amqp.connect('')).createChannel();
    channel.consume('e', () => {}, { deadLetterExchange: 'dead' }); // !warning
  ` + manifest('agenda', '5.0.0'),
  );
});

test('a Lambda that reports failures to an event source that does not ask', () => {
  assertFindings(
    RULE,
    `
    export async function handler(event) {
      const batchItemFailures = await work(event.Records);
      return { batchItemFailures }; // !warning
    }
    //- serverless.yml
    service: shop
    provider: { name: aws }
    functions:
      mail:
        handler: app.handler
        events:
          - sqs: { arn: 'arn:aws:sqs:eu-west-1:1:mail' }
  `,
  );
});

test('options under the wrong key', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    await new Queue('a', { jobOptions: { attempts: 3 } }).add('run', {}); // !warning
    await new Queue('b').addBulk([{ name: 'run', data: {}, options: { attempts: 3 } }]); // !warning
    await new Queue('c').add('run', {}, { repeat: { every: 1000, attempts: 3 } }); // !warning
  `,
  );
});

test("retries on Inngest's client", () => {
  assertFindings(
    RULE,
    `
    import { Inngest } from 'inngest';
    const client = new Inngest({ id: 'shop', retries: 9 }); // !warning
    client.createFunction({ id: 'greet' }, { event: 'user/joined' }, async () => {});
  `,
  );
});

test('a wrapper sets a backoff only for the callers that ask for one', () => {
  assertFindings(
    RULE,
    `
    import { Queue } from 'bullmq';
    const put = (lane, wishes) => traced(async () => {
      const options = {};
      if (wishes?.pause) options.backoff = { type: 'fixed', delay: wishes.pause };
      return new Queue(lane).add('run', {}, options);
    });
    put('mail', { label: 'a' });
    put('reports');
  `,
  );
});
