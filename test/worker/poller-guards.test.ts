import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

const fixture = `
//- app.ts
import { SQSClient, SendMessageCommand, ReceiveMessageCommand, DeleteMessageCommand } from '@aws-sdk/client-sqs';
const sqs = new SQSClient({});
const QueueUrl = process.env.WORK_URL;
export const ask = (id) => sqs.send(new SendMessageCommand({ QueueUrl, MessageBody: JSON.stringify({ type: 'ping', id }) }));
async function ping(job) { await fetch('https://example.test', { method: 'POST', body: job.id }); }
async function run(job) {
  if (job.stale) return;
  switch (job.type) {
    case 'ping': return await ping(job);
  }
}
export async function poll() {
  if (!QueueUrl) return;
  const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl }));
  for (const message of Messages) {
    if (!message.Body) continue;
    await run(JSON.parse(message.Body));
    await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle: message.ReceiptHandle }));
  }
}`;

test('a poller’s guard that deletes no message is no exit', () => {
  assert.deepEqual(
    scan(fixture).chains.flatMap(({ exits = [] }) => exits.map(({ condition }) => condition)),
    ['job.stale'],
  );
});

test('nor is one before the receive, where the poller does the work itself', () => {
  const inline = fixture.replace('await run(JSON.parse(message.Body));', "await fetch('https://example.test', { method: 'POST' });");
  const chains = scan(inline.replace('if (!message.Body) continue;', '')).chains.filter(({ effects }) => effects.length > 0);
  assert.deepEqual(
    chains.map(({ exits }) => exits),
    [undefined],
  );
});
