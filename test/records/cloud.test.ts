import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { jobtrail, runnableFolder, runTypeScript } from './application';

const PAYLOAD = { photoId: 7 };
const BODY = JSON.stringify(PAYLOAD);
const BASE64 = Buffer.from(BODY).toString('base64');
const SEEN = "console.log('seen', payload.photoId.toFixed(1))";

const lambda = (event, read) => ({
  'serverless.yml': `provider: { name: aws }\nfunctions:\n  work: { handler: work.handle, events: [${event}] }`,
  'work.ts': `export async function handle(event) { const payload = ${read}; ${SEEN}; }`,
});
const notification = { Type: 'Notification', MessageId: 'm', TopicArn: 'arn:aws:sns:eu-west-1:1:photos', Message: BODY };

// These services do not run in the tests, so their messages are written out.
const CASES = {
  'an SNS notification': [
    'sns:photos',
    lambda('{ sns: photos }', 'JSON.parse(event.Records[0].Sns.Message)'),
    { Records: [{ Sns: notification }] },
  ],
  'an SNS notification in a queue': [
    'sns:photos',
    {
      ...lambda("{ sqs: 'arn:aws:sqs:eu-west-1:1:inbox' }", 'JSON.parse(JSON.parse(event.Records[0].body).Message)'),
      '.jobtrail/config.json': '{ "bindings": [{ "from": "sns:photos", "to": "sqs:inbox" }] }',
    },
    { Messages: [{ MessageId: 'q', Body: JSON.stringify(notification) }] },
  ],
  'an EventBridge event': [
    'eventbridge:default/added',
    lambda('{ eventBridge: { pattern: { detail-type: [added] } } }', 'event.detail'),
    { id: 'e', 'detail-type': 'added', source: 'shop', detail: PAYLOAD },
  ],
  'a Pub/Sub message': [
    'pubsub:photos',
    {
      'main.ts': `import { PubSub } from '@google-cloud/pubsub'; import { handle } from './work';
        new PubSub().topic('photos').subscription('thumbs').on('message', handle);`,
      'work.ts': `export function handle(message) { const payload = JSON.parse(message.data.toString()); ${SEEN}; message.ack(); }`,
    },
    [{ ackId: 'a', message: { data: BASE64, messageId: '1', publishTime: '2025-01-01T00:00:00Z' } }],
  ],
  'a Service Bus dead letter': [
    'service-bus:photos',
    {
      'main.ts': `import { app } from '@azure/functions'; import { handle } from './work';
        app.serviceBusQueue('work', { queueName: 'photos', handler: handle });`,
      'work.ts': `export async function handle(payload, context) { context.log(context.invocationId); ${SEEN}; }`,
    },
    { messageId: 'm', body: PAYLOAD, deliveryCount: 10, deadLetterReason: 'MaxDeliveryCountExceeded', deadLetterSource: 'photos' },
  ],
  'a QStash dead letter': [
    'qstash:/api/photos',
    {
      'send.ts': `import { Client } from '@upstash/qstash'; new Client().publishJSON({ url: 'https://shop.example/api/photos', body: { photoId: 1 }, retries: 0 });`,
      'app/api/photos/route.ts': `export async function POST(request) { const payload = await request.json(); ${SEEN}; return new Response('', { status: Number(process.env.STATUS ?? 200) }); }`,
    },
    {
      messages: [
        { dlqId: 'd', messageId: 'm', url: 'https://shop.example/api/photos?x=1', body: BODY, maxRetries: 0, responseStatus: 500 },
      ],
    },
  ],
};

for (const [name, [id, files, record]] of Object.entries(CASES)) {
  test(`${name} finds its chain, and the reproduction hands its payload to the handler`, async () => {
    const folder = runnableFolder({ 'package.json': '{}', ...files });
    const [input, out] = [join(folder, 'record.txt'), join(folder, 'repro.ts')];
    writeFileSync(input, JSON.stringify(record));
    const explained = await jobtrail(folder, ['explain', input, folder, '--format', 'json']);
    assert.ok(explained.stdout.includes(JSON.stringify(id)), explained.stdout + explained.stderr);
    const made = await jobtrail(folder, ['repro', id, folder, '--record', input, '--out', out]);
    assert.equal(made.status, 0, made.stderr);
    const { stdout, stderr, status } = await runTypeScript(folder, ['repro.ts']);
    assert.match(stdout, /^seen 7\.0$/m, stdout + stderr);
    assert.equal(status, 0);
    if (id.startsWith('qstash')) assert.match((await runTypeScript(folder, ['repro.ts'], { STATUS: '500' })).stdout, /HTTP 500/);
  });
}
