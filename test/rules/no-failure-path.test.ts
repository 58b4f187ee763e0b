import { test } from 'node:test';
import { assertFindings } from '../request/scan';

const RULE = 'no-failure-path';

test('failed jobs are thrown away, or kept and not watched', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('gone').add('a', {}, { removeOnFail: true });
    new Worker('gone', async () => { await work(); }); // !warning
    new Queue('kept').add('a', {});
    new Worker('kept', async () => { await work(); }); // !info
  `,
  );
});

test('a listener or a log is a failure path', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    new Queue('heard').add('a', {}, { removeOnFail: true });
    new Worker('heard', async () => { await work(); }).on('failed', () => {});
    new Queue('logged').add('a', {}, { removeOnFail: true });
    new Worker('logged', async () => { try { await work(); } catch (error) { console.error(error); throw error; } });
  `,
  );
});

test('a message that is refused for good needs a dead letter', () => {
  assertFindings(
    RULE,
    `
    import amqp from 'amqplib';
    const channel = await (await amqp.connect('')).createChannel();
    channel.sendToQueue('stock', Buffer.from(''));
    channel.consume('stock', async (message) => { // !warning
      try { await work(message); channel.ack(message); } catch { channel.nack(message, false, false); }
    });
  `,
  );
});

test('a message is refused for good, with the producer elsewhere', () => {
  assertFindings(
    RULE,
    `
    import amqp from 'amqplib';
    const channel = await (await amqp.connect('')).createChannel();
    channel.consume('work', (message) => fetch('/a').catch(() => channel.nack(message, false, false))); // !warning
  `,
  );
});

test('the handler runs, in a callback, a function that logs its failure', () => {
  assertFindings(
    RULE,
    `
    import { Queue, Worker } from 'bullmq';
    await new Queue('sums').add('run', {}, { removeOnFail: true });
    async function sum() { try { await fetch('/a'); } catch (error) { console.error(error); throw error; } }
    new Worker('sums', (job) => scope.run(job.id, async () => { await sum(); }));
  `,
  );
});
