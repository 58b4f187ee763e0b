import { test } from 'node:test';
import { assertFindings, manifest } from '../request/scan';

const BOSS = `import PgBoss from 'pg-boss';
  const boss = new PgBoss('postgres://db');`;
const CHANNEL = `import amqp from 'amqplib';
  const channel = await (await amqp.connect('amqp://broker')).createChannel();`;

test('a colon in a name stops only the versions of BullMQ that refuse it', () => {
  const code = (mark: string) => `import { Queue } from 'bullmq';
    const queue = new Queue('shop:mail'); ${mark}
    await queue.add('send', {});`;
  assertFindings('queue-cannot-start', code('// !error') + manifest('bullmq', '5.20.0'));
  assertFindings('queue-cannot-start', code('') + manifest('bullmq', '4.18.0'));
});

test('a client with a key prefix cannot start, and plain options can', () => {
  assertFindings(
    'queue-cannot-start',
    `import { Queue, Worker } from 'bullmq';
    import Redis from 'ioredis';
    const prefixed = new Queue('mail', { connection: new Redis({ keyPrefix: 'shop' }) }); // !error
    await prefixed.add('send', {});
    new Worker('post', async () => {}, { connection: { host: 'redis' } });` + manifest('bullmq', '5.20.0'),
  );
});

test("pg-boss's array is no fault where a wrapper unpacks it, or before it was an array", () => {
  assertFindings(
    'handler-signature-mismatch',
    `${BOSS}
    const each = (handle) => async (jobs) => { for (const job of jobs) await handle(job); };
    await boss.work('bills', each(async (job) => print(job.data.id)));
    await boss.work('slips', async (given) => print(Array.isArray(given) ? given[0].data : given.data));
    await boss.work('notes', async ({ data }) => print(data)); // !error` + manifest('pg-boss', '10.1.0'),
  );
  assertFindings(
    'handler-signature-mismatch',
    `${BOSS}\nawait boss.work('notes', async ({ data }) => print(data));` + manifest('pg-boss', '9.0.3'),
  );
});

test('sqs-consumer passes no callback', () => {
  assertFindings(
    'handler-signature-mismatch',
    `import { Consumer } from 'sqs-consumer';
    Consumer.create({ queueUrl: process.env.BILLS_URL, handleMessage: async (message, done) => {
      await print(message.Body);
      done(); // !error
    } }).start();` + manifest('sqs-consumer', '11.0.0'),
  );
});

test('the first of a batch of one is the whole batch', () => {
  assertFindings(
    'batch-partly-handled',
    `${BOSS}
    await boss.work('bills', async ([job]) => print(job.data));
    await boss.work('slips', { batchSize: 4 }, async (jobs) => { print(jobs[0].id); await printAll(jobs); });
    await boss.work('notes', { batchSize: 4 }, async (jobs) => print(jobs[0].data)); // !warning` + manifest('pg-boss', '10.1.0'),
  );
});

test('a message needs no acknowledgement where it is null, handed on or acknowledged by the broker', () => {
  assertFindings(
    'never-acknowledged',
    `${CHANNEL}
    const settle = (message) => channel.ack(message);
    await channel.consume('a', async (message) => { if (!message) return; await keep(message.content); channel.ack(message); });
    await channel.consume('b', async (message) => { await keep(message.content); settle(message); });
    await channel.consume('c', async (message) => { await keep(message.content); }, { noAck: true });
    await channel.consume('d', async (message) => { // !warning
      try { await keep(message.content); channel.ack(message); } catch (error) { console.error(error); }
    });`,
  );
});

test('sqs-consumer wants the message back from 14', () => {
  const code = (mark: string, options = '') => `import { Consumer } from 'sqs-consumer';
    Consumer.create({ queueUrl: process.env.BILLS_URL, ${options}
      handleMessage: async (message) => { await print(message.Body); }, ${mark}
    }).start();`;
  assertFindings('never-acknowledged', code('// !warning') + manifest('sqs-consumer', '14.0.0'));
  assertFindings('never-acknowledged', code('', 'alwaysAcknowledge: true,') + manifest('sqs-consumer', '14.0.0'));
  assertFindings('never-acknowledged', code('') + manifest('sqs-consumer', '11.0.0'));
});

test('a handler may remove another job, but not its own', () => {
  assertFindings(
    'job-moved-by-handler',
    `import { Queue, Worker } from 'bullmq';
    const polls = new Queue('polls');
    new Worker('polls', async (job) => {
      const earlier = await polls.getJob(job.data.replaces);
      await earlier.remove();
      await job.remove(); // !warning
    });`,
  );
});

test('a queue may have been created where a name cannot be followed, and needs no creating before 10', () => {
  const code = (setUp: string, mark = '') => `${BOSS}\n${setUp}\nawait boss.send('bills', {}); ${mark}`;
  assertFindings(
    'queue-not-created',
    code("for (const name of ['slips']) await boss.createQueue(name);", '// !warning') + manifest('pg-boss', '11.0.0'),
  );
  assertFindings(
    'queue-not-created',
    code('for (const name of await fetchNames()) await boss.createQueue(name);') + manifest('pg-boss', '11.0.0'),
  );
  assertFindings('queue-not-created', code('') + manifest('pg-boss', '9.0.3'));
});

test('a queue that a request makes is no leak if it is closed, kept or given a shared client', () => {
  assertFindings(
    'queue-per-call',
    `import { Queue } from 'bullmq';
    import express from 'express';
    import Redis from 'ioredis';
    const [app, connection] = [express(), new Redis()];
    let kept;
    app.post('/a', async () => { const queue = new Queue('a'); await queue.add('x', {}); await queue.close(); });
    app.post('/b', async () => { kept ??= new Queue('b'); await kept.add('x', {}); });
    app.post('/c', async () => { await new Queue('c', { connection }).add('x', {}); });
    const open = () => new Queue('d'); // !warning
    app.post('/d', async () => { await open().add('x', {}); });`,
  );
});

test('a missing error listener is only worth a look where uncaught errors are handled', () => {
  assertFindings(
    'no-error-listener',
    `${BOSS} // !info
    process.on('uncaughtException', console.error);
    await boss.start();
    await boss.send('bills', {});`,
  );
});

test('the refused entries of SNS and EventBridge must be read too', () => {
  assertFindings(
    'enqueue-result-ignored',
    `import { PublishBatchCommand, SNSClient } from '@aws-sdk/client-sns';
    import { EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
    export async function announce(ids) {
      const entries = ids.map((Id) => ({ Id, Message: Id }));
      await new SNSClient().send(new PublishBatchCommand({ TopicArn: process.env.SALES_ARN, PublishBatchRequestEntries: entries })); // !warning
      const Entries = ids.map((id) => ({ Source: 'shop', DetailType: 'sold', Detail: id }));
      const result = await new EventBridgeClient().send(new PutEventsCommand({ Entries }));
      if (result.FailedEntryCount) throw new Error('refused');
    }
    await announce(process.argv);`,
  );
});

test("Trigger.dev's waits cannot run side by side, and Inngest's steps can", () => {
  assertFindings(
    'step-misused',
    `import { task } from '@trigger.dev/sdk';
    import { Inngest } from 'inngest';
    export const page = task({ id: 'page', run: async () => {} });
    export const book = task({ id: 'book', run: async ({ pages }) => {
      await Promise.all(pages.map((number) => page.triggerAndWait({ number }))); // !warning
    } });
    new Inngest({ id: 'shop' }).createFunction({ id: 'bind' }, { event: 'book/set' }, async ({ step }) => {
      await Promise.all([step.run('cover', cover), step.run('spine', spine)]);
    });`,
  );
});

test('copies of one handler do not compete', () => {
  assertFindings(
    'competing-consumers',
    `import { Worker } from 'bullmq';
    const handle = async (job) => { if (job.name === 'resize') await resize(job.data); };
    new Worker('media', handle);
    new Worker('media', handle, { concurrency: 4 });`,
  );
});

test('one Kafka group with a consumer for each topic competes', () => {
  assertFindings(
    'competing-consumers',
    `import { Kafka } from 'kafkajs';
    const kafka = new Kafka({ brokers: ['kafka:9092'] });
    const [sales, returns] = [kafka.consumer({ groupId: 'shop' }), kafka.consumer({ groupId: 'shop' })];
    await sales.subscribe({ topic: 'sales' });
    await sales.run({ eachMessage: async ({ message }) => book(message) }); // !warning
    await returns.subscribe({ topic: 'returns' });
    await returns.run({ eachMessage: async ({ message }) => refund(message) }); // !warning`,
  );
});

test('the paths of a function that a consumer runs at once are the consumer’s own', () => {
  const code = (failure: string, mark: string) => `${CHANNEL}
    await channel.consume('mail', (message) => { ${mark}
      void (async () => {
        try { await fetch('https://mail.test', { body: message.content }); channel.ack(message); }
        catch (error) { ${failure} }
      })();
    });`;
  assertFindings('never-acknowledged', code('channel.nack(message);', ''));
  assertFindings('never-acknowledged', code('console.log(error);', '// !warning'));
});
