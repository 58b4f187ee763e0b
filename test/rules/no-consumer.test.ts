import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'no-consumer';

test('a near name with a consumer and no producer is suggested', () => {
  assert.match(
    assertFindings(
      RULE,
      `
    import { Queue, Worker } from 'bullmq';
    new Queue('sendInvoice').add('run', {}); // !warning
    new Worker('send-invoices', async () => {});
  `,
    ).join(),
    /Did you mean `send-invoices`/,
  );
});

test('with no near name the worker may live elsewhere', () => {
  assertFindings(
    RULE,
    `
    import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    kafka.producer().send({ topic: 'user.created', messages: [] }); // !info
    const consumer = kafka.consumer({});
    consumer.subscribe({ topic: 'user.updated' });
    consumer.run({ eachMessage: async () => {} });
  `,
  );
});

test('a routing key with a typo is suggested', () => {
  assertFindings(
    RULE,
    `
    import amqp from 'amqplib';
    const channel = await (await amqp.connect('')).createChannel();
    await channel.assertExchange('shop', 'direct');
    await channel.bindQueue('billing', 'shop', 'order.placed');
    channel.consume('billing', () => {});
    channel.publish('shop', 'order.plaecd', Buffer.from('')); // !warning
  `,
  );
});

test('a queue that is declared as served elsewhere is silent', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('video').add('run', {});
    //- .jobtrail/config.json
    { "servedElsewhere": ["video"] }
  `,
  );
});

test('an unresolved consumer could be the one', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('video').add('run', {});
    new Worker(process.argv[2], async () => {});
  `,
  );
});

test('an Inngest event that cancels a function has a use', () => {
  assertFindings(
    RULE,
    `
    import { Inngest } from 'inngest';
    const inngest = new Inngest({});
    inngest.createFunction({ id: 'sync', cancelOn: [{ event: 'shop/closed' }] }, { event: 'shop/opened' }, async () => {});
    await inngest.send([{ name: 'shop/opened' }, { name: 'shop/closed' }]);
  `,
  );
});

test('an Inngest function that is not served', () => {
  assertFindings(
    RULE,
    `
    import { Inngest } from 'inngest';
    import { serve } from 'inngest/express';
    const client = new Inngest({ id: 'shop' });
    const greet = client.createFunction({ id: 'a' }, { event: 'user/joined' }, async () => {});
    const part = client.createFunction({ id: 'b' }, { event: 'user/left' }, async () => {});
    serve({ client, functions: [greet] });
    await client.send({ name: 'user/joined' });
    await client.send({ name: 'user/left' }); // !warning
  `,
  );
});

test("nothing imports the worker's file", () => {
  const fixture = (imports: string, mark: string): string => `
    import { Queue } from 'bullmq'; ${imports}
    await new Queue('tidy').add('run', {}); ${mark}
    //- jobs/tidy.ts
    import { Worker } from 'bullmq';
    new Worker('tidy', async () => {});
    //- package.json
    { "scripts": { "start": "tsx app.ts" } }`;
  assertFindings(RULE, fixture('', '// !info'));
  assertFindings(RULE, fixture(`import './jobs/tidy';`, ''));
});
