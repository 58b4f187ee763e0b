import { test } from 'node:test';
import { amqpApplication, assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('ack-before-work', fixture);
const DELETE = 'await client.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle: message.ReceiptHandle }));';
const WORK = `await fetch('/a', { method: 'POST', body: message.Body });`;
const sqs = (body: string) => `
  //- app.ts
  import { DeleteMessageCommand, ReceiveMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
  const client = new SQSClient({});
  const QueueUrl = 'https://sqs.example.com/1/work';
  export async function poll() {
    const { Messages } = await client.send(new ReceiveMessageCommand({ QueueUrl }));
    for (const message of Messages) { ${body}
    }
  }`;

test('acknowledged first', () => {
  check(
    amqpApplication(`
    channel.ack(message); /*warning*/
    await pool.query('insert into a values (1)');`),
  );
});

test('acknowledged while nothing waits for the work', () => {
  check(
    amqpApplication(`
    pool.query('insert into a values (1)');
    channel.ack(message); /*warning*/`),
  );
});

test('an early exit has its own acknowledgement', () => {
  check(
    amqpApplication(`
    if (message.fields.redelivered) return channel.ack(message);
    await pool.query('insert into a values (1)');
    channel.ack(message);`),
  );
});

test('a side step follows the work', () => {
  check(
    amqpApplication(`
    await pool.query('insert into a values (1)');
    channel.ack(message);
    await fetch('/stats', { method: 'POST' });`),
  );
});

test('an SQS message is deleted first', () => {
  check(sqs(`${DELETE} /*warning*/\n${WORK}`));
});

test('an SQS message is deleted last', () => {
  check(sqs(`${WORK}\n${DELETE}`));
});

test('a helper runs the work that it is given, and then acknowledges', () => {
  check(
    amqpApplication(`
    async function settle(work) { await work(); channel.ack(message); }
    await settle(async () => { await pool.query('insert into a values (1)'); });`),
  );
});

test("a helper's own done", () => {
  check(`
    //- app.ts
    import Queue from 'bull';
    function lookUp(job, done) { done(); }
    new Queue('work').process((job, done) => { lookUp(job, () => {}); fetch('/a', { method: 'POST' }).then(() => done(), done); });`);
});

test('the caller waits for a reply', () => {
  check(`
    //- app.ts
    import { NestFactory } from '@nestjs/core';
    import { MessagePattern, Transport } from '@nestjs/microservices';
    class Pages {
      @MessagePattern('save') save(page, context) {
        context.getChannelRef().ack(context.getMessage()); /*info*/
        return fetch('/pages', { method: 'PUT' });
      }
    }
    NestFactory.createMicroservice({ controllers: [Pages] }, { transport: Transport.RMQ, options: { queue: 'pages', noAck: false } });`);
});

test('noAck, with the producer elsewhere', () => {
  check(`
    //- app.ts
    import amqp from 'amqplib';
    const channel = await (await amqp.connect('')).createChannel();
    channel.consume('work', () => fetch('/a', { method: 'POST' }), { noAck: true }); /*info*/`);
});

test('a helper sorts old messages out', () => {
  check(
    amqpApplication(`
    function dropIfOld() { if (isOld(message)) { channel.ack(message); return true; } }
    if (dropIfOld()) return;
    await pool.query('insert into a values (1)');
    channel.ack(message);`),
  );
});

test('only a side step is left running', () => {
  check(amqpApplication(`await require('some-crm').store(message); mailer.sendMail({}); channel.ack(message);`));
});
