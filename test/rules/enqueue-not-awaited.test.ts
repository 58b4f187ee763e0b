import { test } from 'node:test';
import { MAIL, assertFindings } from '../request/scan';

const RULE = 'enqueue-not-awaited';

test('dropped at the enqueue, in a caller or by forEach', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    async function notify() { await mail.add('a', {}); }
    app.post('/x', async (req) => {
      mail.add('b', {}); // !warning
      notify(); // !warning
      mail.add('c', {}).then(() => {}); // !warning
      req.body.ids.forEach(async (id) => { // !warning
        await mail.add('d', { id });
      });
    });
  ` + MAIL,
  );
});

test('awaited, caught, void and start-up are silent', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    async function tryNotify() { try { await mail.add('a', {}); } catch (error) { console.error(error); } }
    app.post('/x', async (req) => {
      tryNotify();
      void mail.add('b', {});
      mail.add('c', {}).catch(console.error);
      await Promise.all(req.body.ids.map((id) => mail.add('d', { id })));
    });
    mail.add('e', {});
  ` + MAIL,
  );
});

test('the promise is that of the call that sends', () => {
  assertFindings(
    RULE,
    `
    import { SQSClient, SendMessageCommand } from '@aws-sdk/client-sqs';
    import amqp from 'amqplib';
    import Bee from 'bee-queue';
    const channel = await (await amqp.connect('')).createChannel();
    app.post('/x', async () => {
      channel.sendToQueue('plain', Buffer.from(''));
      new SQSClient({}).send(new SendMessageCommand({ QueueUrl: 'https://sqs.example/1/mail' })); // !warning
      const job = new Bee('thumbs').createJob({});
      job.save(); // !warning
    });
  `,
  );
});

test('awaiting a list of promises waits for none', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    app.post('/x', async (req) => { await req.body.ids.map((id) => mail.add('a', { id })); }); // !warning
  ` + MAIL,
  );
});

test('the promise gets a name that nothing reads', () => {
  assertFindings(
    RULE,
    `
    import { mail } from './queue';
    app.post('/a', async () => { const job = mail.add('run', {}); }); // !warning
    app.post('/b', async () => { const job = mail.add('run', {}); await job; });` + MAIL,
  );
});
