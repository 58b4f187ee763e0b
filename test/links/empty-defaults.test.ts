import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../request/scan';

test('queues whose URLs all default to an empty string stay apart', () => {
  const { chains } = scan(`import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
    const sqs = new SQSClient();
    const lanes = { print: { url: process.env.PRINT_URL ?? '' }, post: { url: process.env.POST_URL ?? '' } };
    async function publish({ lane }) { await sqs.send(new SendMessageCommand({ QueueUrl: lanes[lane].url, MessageBody: '{}' })); }
    await publish({ lane: 'print' });
    await publish({ lane: 'post' });`);
  assert.deepEqual(chains.map(({ id, producers }) => [id, producers.map(({ line }) => line)]).sort(), [
    ['sqs:$POST_URL', [6]],
    ['sqs:$PRINT_URL', [5]],
  ]);
});
