import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from './scan';

const chainOf = (wait: string) =>
  scan(`
//- app.ts
import { SQSClient, SendMessageCommand, ReceiveMessageCommand, DeleteMessageCommand, ChangeMessageVisibilityCommand } from '@aws-sdk/client-sqs';
import nodemailer from 'nodemailer';
const mailer = nodemailer.createTransport({}); const sqs = new SQSClient({}); const QueueUrl = 'https://sqs.example/1/work';
sqs.send(new SendMessageCommand({ QueueUrl, MessageBody: '{}' }));
export async function poll() {
  const answer = await sqs.send(new ReceiveMessageCommand({ QueueUrl }));
  for (const message of answer.Messages) {
    if (!message.Body) continue;
    try {
      await mailer.sendMail({});
      await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle: message.ReceiptHandle }));
    } catch {
      await sqs.send(new ChangeMessageVisibilityCommand({ QueueUrl, VisibilityTimeout: ${wait} }));
    }
  }
}`).chains[0];

test('the wait that an SQS consumer sets after a failure replaces the default', () => {
  assert.deepEqual(chainOf('5').producers[0].retry.backoff?.value, { type: 'fixed', delayMs: 5000 });
  const { backoff, waits } = chainOf('2 ** message.Attributes.ApproximateReceiveCount').producers[0].retry;
  assert.deepEqual([backoff?.value, backoff?.origin, waits], [{ type: 'custom' }, 'consumer', undefined]);
});

test("a poller's loop repeats no step of one job, and a message that it passes by is not completed", () => {
  const { effects, exits } = chainOf('5');
  assert.deepEqual([effects[0].inLoop, exits], [undefined, undefined]);
});
