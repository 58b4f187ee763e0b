import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, retryOf, scan, waitsOf } from './fixture';

const using = (name, version) => `
    //- package.json
    { "dependencies": { "${name}": "${version}" } }`;

test('Bee-Queue: a job counts once it is saved', () => {
  const report = assertLinks(`
    //- app.js
    const Bee = require('bee-queue');
    const mail = new Bee('mail');
    /*producer:a*/ mail.createJob({}).retries(2).backoff('exponential', 100).save();
    mail.createJob({ never: 'saved' });
    mail.process(3, /*handler:a*/ async () => {});`);
  assert.deepEqual(waitsOf(report, 'bee-queue:mail'), [100, 200]);
});

test('pg-boss: send, insert, publish, schedule, work, fetch and a dead letter', () => {
  const report = assertLinks(`${using('pg-boss', '10.0.0')}
    //- app.ts
    import PgBoss from 'pg-boss';
    const boss = new PgBoss({});
    await boss.createQueue('mail', { retryLimit: 4, deadLetter: 'lost' });
    await boss.subscribe('joined', 'mail');
    /*producer:a*/ boss.send('mail', {});
    /*producer:a*/ boss.publish('joined', {});
    /*producer:b*/ boss.insert([{ name: 'sms', data: {} }]);
    /*producer:b*/ boss.schedule('sms', '0 * * * *');
    boss.work('mail', { batchSize: 1 }, /*handler:a*/ async () => {});
    boss.work('lost', async () => {});
    /*handler:b*/ async function poll() { await boss.fetch('sms'); }`);
  assert.equal(retryOf(report, 'pg-boss:mail').attempts.value, 5);
  assert.deepEqual(
    chainOf(report, 'pg-boss:mail').edges.map(({ kind, chain }) => [kind, chain]),
    [['dead-letter', 'pg-boss:lost']],
  );
});

test('pg-boss: the tries depend on the major version', () => {
  const triesIn = (version, options) =>
    retryOf(
      scan(`${using('pg-boss', version)}
    //- app.ts
    import PgBoss from 'pg-boss';
    new PgBoss(${options}).send('mail', {});`),
      'pg-boss:mail',
    ).attempts.value;
  assert.deepEqual(
    [
      triesIn('9.0.0', '{}'),
      triesIn('9.0.0', '{ retryDelay: 5 }'),
      triesIn('10.0.0', '{ retryLimit: 6 }'),
      triesIn('11.0.0', '{ retryLimit: 6 }'),
    ],
    [1, 2, 7, 3],
  );
});

test('Graphile Worker: a task folder, a crontab, helpers and SQL in files and strings', () => {
  const report = assertLinks(`${using('graphile-worker', '0.16.0')}
    //- tasks/mail.js
    module.exports = /*handler:a*/ async (payload, helpers) => {
      /*producer:b*/ await helpers.addJob('sms', {}, { maxAttempts: 2 });
    };
    //- tasks/sms.js
    module.exports = /*handler:b*/ async () => {};
    //- migrate.sql
    /*producer:a*/ select graphile_worker.add_job('mail', json_build_object('id', 1));
    //- api.js
    const { makeWorkerUtils } = require('graphile-worker');
    const put = (db, task) => db.query('select graphile_worker.add_job($1, $2)', [task, {}]);
    exports.go = (db) => /*producer:a*/ put(db, 'mail');
    exports.tagged = (sql) => /*producer:b*/ sql\`select graphile_worker.add_job(\${'sms'})\`;`);
  assert.deepEqual(
    chainOf(report, 'graphile-worker:sms').producers.map(({ retry }) => retry.attempts.value),
    [25, 2],
  );
  const listed = assertLinks(`
    //- app.ts
    import { quickAddJob, run } from 'graphile-worker';
    /*producer:a*/ run({ crontab: '0 4 * * * mail', taskList: {
      /*handler:a*/ mail: async () => {} } });
    /*producer:a*/ quickAddJob({}, 'mail', {});`);
  assert.equal(listed.chains[0].producers[0].schedule.cron, '0 4 * * *');
});

test('Agenda: now, every and a saved builder; version 6 takes the options last and retries', () => {
  const report = assertLinks(`${using('agenda', '6.0.0')}
    //- app.ts
    import { Agenda, exponential } from 'agenda';
    const agenda = new Agenda();
    agenda.define('mail', /*handler:a*/ async () => {}, { backoff: exponential({ maxRetries: 2 }) });
    agenda.define('sms', { concurrency: 1 }, /*handler:b*/ async () => {});
    /*producer:a*/ agenda.now('mail', {});
    /*producer:a,b*/ agenda.every('5 minutes', ['mail', 'sms']);
    const job = /*producer:b*/ agenda.create('sms', {});
    await job.save();
    agenda.create('mail', {});`);
  assert.deepEqual([waitsOf(report, 'agenda:mail'), retryOf(report, 'agenda:sms').attempts.value], [[1000, 2000], 1]);
});

test('AMQP: direct, topic and fanout exchanges, a queue with no name, and a dead-letter exchange', () => {
  const report = assertLinks(
    `
    //- send.js
    const retry = require('p-retry');
    const amqp = require('amqplib');
    const open = () => retry(async () => (await amqp.connect()).createChannel());
    exports.go = async () => {
      const out = await open();
      /*producer:a*/ out.publish('shop', 'order.paid.eu', Buffer.from(''));
      out.publish('shop', 'user.joined', Buffer.from(''));
      /*producer:b*/ out.publish('news', 'ignored', Buffer.from(''));
      /*producer:c*/ out.sendToQueue('mail', Buffer.from(''));
    };
    //- take.js
    require('amqplib/callback_api').connect('', (error, connection) => connection.createChannel((failure, ch) => {
      ch.assertExchange('shop', 'topic');
      ch.assertExchange('news', 'fanout');
      ch.bindQueue('orders', 'shop', 'order.#');
      ch.consume('orders', /*handler:a*/ () => {});
      ch.assertQueue('mail', { deadLetterExchange: '', deadLetterRoutingKey: 'lost' });
      ch.consume('mail', /*handler:c*/ () => {}, { noAck: true });
    }));
    //- listen.ts
    import type { Channel } from 'amqplib';
    export async function listen(channel: Channel) {
      const { queue } = await channel.assertQueue('');
      await channel.bindQueue(queue, 'news', '');
      channel.consume(queue, /*handler:b*/ () => {});
    }
  `,
    ['amqp:mail', 'amqp:news', 'amqp:shop/order.paid.eu', 'amqp:shop/user.joined'],
  );
  assert.deepEqual([retryOf(report, 'amqp:mail').attempts.value, retryOf(report, 'amqp:news').attempts.unlimited], [1, true]);
  assert.equal(chainOf(report, 'amqp:mail').edges[0].chain, 'amqp:lost');
});

test("AMQP: a generic subscriber keeps each caller's exchange, key and handler together", () => {
  assertLinks(`
    //- bus.js
    const amqp = require('amqplib');
    exports.subscribe = async (channel, key, service) => {
      const q = await channel.assertQueue('', { exclusive: true });
      channel.bindQueue(q.queue, 'shop', key);
      channel.consume(q.queue, (message) => service(message));
    };
    exports.publish = (channel, key) => channel.publish('shop', key, Buffer.from(''));
    //- app.js
    const { publish, subscribe } = require('./bus');
    module.exports = (channel) => {
      subscribe(channel, 'orders', /*handler:a*/ () => {});
      subscribe(channel, 'users', /*handler:b*/ () => {});
      /*producer:a*/ publish(channel, 'orders');
      /*producer:b*/ publish(channel, 'users');
    };`);
});

test('@golevelup/nestjs-rabbitmq', () => {
  assertLinks(
    `
    //- app.ts
    import { AmqpConnection, RabbitSubscribe } from '@golevelup/nestjs-rabbitmq';
    class Orders {
      constructor(private bus: AmqpConnection) {}
      pay() { /*producer:a*/ this.bus.publish('shop', 'order.paid', {}); }
      @RabbitSubscribe({ exchange: 'shop', routingKey: ['order.*'], queue: 'billing' }) /*handler:a*/ bill() {}
    }
    export const providers = [Orders];`,
    ['amqp:shop/order.paid'],
  );
});

test('Kafka: topics, patterns, groups, and a branch for each topic', () => {
  const report = assertLinks(`
    //- app.ts
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    const producer = kafka.producer();
    /*producer:a,c*/ producer.send({ topic: 'shop.orders', messages: [] });
    /*producer:b*/ producer.sendBatch({ topicMessages: [{ topic: 'users', messages: [] }] });
    const both = kafka.consumer({ groupId: 'billing' });
    await both.subscribe({ topics: ['shop.orders', 'users'] });
    await both.run({ eachMessage: async ({ topic }) => { switch (topic) {
      /*handler:a*/ case 'shop.orders': return bill();
      /*handler:b*/ case 'users': return greet(); } } });
    class Audit {
      consumer = kafka.consumer({ groupId: 'audit' });
      join() { return this.consumer.subscribe({ topic: /^shop\\..*/ }); }
      start() { return this.consumer.run({ eachBatch: /*handler:c*/ async () => {} }); }
    }`);
  assert.deepEqual(
    chainOf(report, 'kafka:shop.orders').consumers.map(({ group }) => group),
    ['billing', 'audit'],
  );
});

test('NestJS microservices report the library under their transport, and TCP holds no jobs', () => {
  const over = (transport) => `
    //- app.ts
    import { Inject } from '@nestjs/common';
    import { NestFactory } from '@nestjs/core';
    import { ClientProxy, ClientsModule, EventPattern, MessagePattern, Transport } from '@nestjs/microservices';
    ClientsModule.register([{ name: 'BILLING', transport: Transport.${transport}, options: { queue: 'billing' } }]);
    NestFactory.createMicroservice({}, { transport: Transport.${transport}, options: { queue: 'billing' } });
    class Orders {
      constructor(@Inject('BILLING') private client: ClientProxy) {}
      pay() { /*producer:a*/ this.client.emit('paid', {}); }
      sum() { /*producer:b*/ this.client.send({ cmd: 'sum' }, {}); }
      @EventPattern('paid') /*handler:a*/ paid() {}
      @MessagePattern({ cmd: 'sum' }) /*handler:b*/ summed() {}
    }
    export const controllers = [Orders];`;
  assertLinks(over('KAFKA'), ['kafka:paid', 'kafka:sum']);
  assertLinks(over('RMQ'), ['amqp:billing/paid', 'amqp:billing/sum']);
  assert.deepEqual(scan(over('TCP')).chains, []);
});

test('SQS: both SDKs, sqs-consumer, and a Lambda with a redrive policy', () => {
  const report = assertLinks(`
    //- template.yaml
    Transform: AWS::Serverless-2016-10-31
    Resources:
      Mail:
        Type: AWS::SQS::Queue
        Properties:
          RedrivePolicy: { maxReceiveCount: 4, deadLetterTargetArn: !GetAtt Lost.Arn }
      Lost:
        Type: AWS::SQS::Queue
      Api:
        Type: AWS::Serverless::Function
        Properties:
          Handler: api.handler
          Environment: { Variables: { OUT: !Ref Mail } }
      Mailer:
        Type: AWS::Serverless::Function
        Properties:
          Handler: mailer.handler
          Events: { In: { Type: SQS, Properties: { Queue: !GetAtt Mail.Arn } } }
    //- api.ts
    import { SQSClient, SendMessageCommand } from '@aws-sdk/client-sqs';
    import AWS from 'aws-sdk';
    const command = new SendMessageCommand({ QueueUrl: process.env.OUT, MessageBody: '' });
    export const handler = () => /*producer:a*/ new SQSClient().send(command);
    /*producer:b*/ new AWS.SQS().sendMessage({ QueueUrl: 'https://sqs.example/1/sms' });
    //- mailer.ts
    import { Consumer } from 'sqs-consumer';
    export const /*handler:a*/ handler = async () => {};
    Consumer.create({ queueUrl: \`https://\${host()}/1/sms\`, handleMessage: /*handler:b*/ async () => {} });`);
  assert.deepEqual([retryOf(report, 'sqs:Mail').attempts.value, chainOf(report, 'sqs:Mail').edges[0].chain], [4, 'sqs:Lost']);
});

test('Inngest: events, wildcards, steps, invocations and cron, in versions 3 and 4', () => {
  const report = assertLinks(`
    //- app.ts
    import { Inngest, eventType } from 'inngest';
    const client = new Inngest({ id: 'shop' });
    const paid = eventType('order/paid');
    const bill = client.createFunction({ id: 'bill', retries: 1, triggers: [paid] }, /*handler:a*/ async () => {});
    client.createFunction({ id: 'audit' }, { event: 'user/*' }, /*handler:b*/ async ({ step }) => {
      /*producer:a*/ await step.sendEvent('next', paid.create({}));
      /*producer:a*/ await step.invoke('now', { function: bill });
    });
    /*producer:c*/ client.createFunction({ id: 'nightly' }, { cron: 'TZ=Europe/Paris 0 3 * * *' }, /*handler:c*/ async () => {});
    /*producer:b*/ client.send([{ name: 'user/joined', data: {} }]);`);
  assert.deepEqual([retryOf(report, 'inngest:order/paid').attempts.value, retryOf(report, 'inngest:user/joined').attempts.value], [2, 5]);
  assert.deepEqual(chainOf(report, 'inngest:nightly').producers[0].schedule, { cron: '0 3 * * *', timeZone: 'Europe/Paris' });
});

test("Trigger.dev: a task's retry replaces the config's", () => {
  const report = assertLinks(`
    //- trigger.config.ts
    import { defineConfig } from '@trigger.dev/sdk/v3';
    export default defineConfig({ retries: { default: { maxAttempts: 6 } } });
    //- tasks.ts
    import { task } from '@trigger.dev/sdk/v3';
    export const mail = task({ id: 'mail', run: /*handler:a*/ async () => {} });
    export const sms = task({ id: 'sms', retry: { factor: 3 }, run: /*handler:b*/ async () => {} });
    //- api.ts
    import { tasks } from '@trigger.dev/sdk/v3';
    import { mail } from './tasks';
    /*producer:a*/ mail.batchTrigger([{ payload: {} }]);
    /*producer:b*/ tasks.trigger('sms', {});`);
  assert.deepEqual(
    ['mail', 'sms'].map((id) => retryOf(report, `trigger:${id}`).attempts.value),
    [6, 3],
  );
});

test('Temporal: workflows and activities, with a path or a bundle', () => {
  for (const workflows of ["workflowsPath: require.resolve('./flows')", 'workflowBundle: { codePath: built() }']) {
    const report = assertLinks(`
    //- steps.ts
    export async function /*handler:b*/ charge() {}
    //- flows.ts
    import { proxyActivities } from '@temporalio/workflow';
    const { charge } = proxyActivities({ retry: { maximumAttempts: 3, initialInterval: '2 minutes' } });
    export async function /*handler:a*/ checkout() {
      /*producer:b*/ await charge();
    }
    //- main.ts
    import { Client } from '@temporalio/client';
    import { Worker } from '@temporalio/worker';
    import { checkout } from './flows';
    import * as activities from './steps';
    Worker.create({ taskQueue: 'shop', activities, ${workflows} });
    /*producer:a*/ new Client().workflow.start(checkout, { taskQueue: 'shop' });
    new Client().workflow.start('checkout', { taskQueue: 'elsewhere' });`);
    assert.deepEqual(
      report.chains.find(({ job }) => job === 'charge').producers[0].retry.waits.map(({ minMs }) => minMs),
      [120_000, 240_000],
    );
  }
});

test('timers are chains with their schedule and time zone', () => {
  const { chains } = scan(`
    //- app.ts
    import { Cron, CronExpression } from '@nestjs/schedule';
    import { CronJob } from 'cron';
    import cron from 'node-cron';
    function sweep() {}
    cron.schedule('0 3 * * *', sweep, { timezone: 'UTC' });
    const digest = new CronJob('0 8 * * 1', () => {});
    class Reports { @Cron(CronExpression.EVERY_HOUR) build() {} }
    export const providers = [Reports];`);
  assert.deepEqual(
    chains.map(({ id, producers: [{ schedule }], consumers }) => [
      id,
      schedule.cron ?? schedule.every,
      schedule.timeZone,
      consumers.length,
    ]),
    [
      ['cron:Reports.build', 'hour', undefined, 1],
      ['cron:digest', '0 8 * * 1', undefined, 1],
      ['cron:sweep', '0 3 * * *', 'UTC', 1],
    ],
  );
});

test('before version 7, pg-boss publishes to the handler that subscribes', () => {
  assertLinks(`
    //- q.js
    const boss = new (require('pg-boss'))('db');
    boss.subscribe('mail', { teamSize: 2 }, async () => { await fetch('a'); }); /*handler:a*/
    exports.a = () => boss.publish('mail', {}); /*producer:a*/`);
});
