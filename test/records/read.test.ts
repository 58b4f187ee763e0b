import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { translator } from '../../src/model/translate';
import { readRecordBytes, readRecords } from '../../src/records/read';
import { RecordError } from '../../src/records/record';
import { explainer } from './application';

const JOB = { id: '1', name: '缩放', data: { photoId: 7 }, opts: { attempts: 2 }, timestamp: 1_700_000_000_000 };
const LINE = JSON.stringify(JOB);
const BODY = '{"photoId":7}';

// These brokers do not run in the tests, so their messages are written out.
const MESSAGES = {
  'SQS ReceiveMessage': [
    {
      Messages: [
        {
          MessageId: 'm',
          Body: BODY,
          Attributes: { ApproximateReceiveCount: '4', DeadLetterQueueSourceArn: 'arn:aws:sqs:eu-west-1:1:photos' },
        },
      ],
    },
    { libraries: ['sqs'], queue: 'photos', triesMade: 4, state: 'failed' },
  ],
  'an SQS event of Lambda': [
    {
      Records: [
        { messageId: 'm', body: BODY, attributes: { SentTimestamp: '1700000000000' }, eventSourceARN: 'arn:aws:sqs:eu-west-1:1:photos' },
      ],
    },
    { queue: 'photos', enqueuedAt: 1_700_000_000_000 },
  ],
  'a dead letter from the RabbitMQ management API': [
    [
      {
        exchange: 'dead',
        routing_key: 'any',
        payload: Buffer.from(BODY).toString('base64'),
        payload_encoding: 'base64',
        properties: { headers: { 'x-death': [{ count: 3, exchange: '', 'routing-keys': ['photos'] }], 'x-exception-message': 'boom' } },
      },
    ],
    { queue: 'photos', job: undefined, triesMade: 3, state: 'failed', failures: [{ error: 'boom' }] },
  ],
  'NestJS over RabbitMQ': [
    { fields: { exchange: '', routingKey: 'photos' }, content: Buffer.from(`{"pattern":"resize","data":${BODY}}`) },
    { queue: 'photos', job: 'resize' },
  ],
  KafkaJS: [
    { topic: 'photos', partition: 2, message: { offset: '9', value: Buffer.from(BODY), headers: { error: Buffer.from('boom') } } },
    { libraries: ['kafka'], queue: 'photos', id: '2:9', failures: [{ error: 'boom' }] },
  ],
  'a KafkaJS batch': [{ batch: { topic: 'photos', messages: [{ offset: '9', value: BODY }] } }, { queue: 'photos' }],
  kcat: [
    { topic: 'photos', partition: 0, offset: 9, ts: 1_700_000_000_000, payload: BODY },
    { queue: 'photos', enqueuedAt: 1_700_000_000_000 },
  ],
};

for (const [title, [stored, expected]] of Object.entries(MESSAGES)) {
  test(`reads ${title}`, () => {
    const [record] = readRecords(JSON.stringify(stored)).records;
    assert.deepEqual(record, { ...record, ...expected, payload: { photoId: 7 } });
  });
}

// One message, captured from RabbitMQ 3.10 with amqplib 0.10: as delivered, as a dead letter, and that dead letter in the management API.
test('reads a real RabbitMQ message before and after it is refused', () => {
  const { records } = readRecords(readFileSync(join(__dirname, 'rabbitmq.jsonl'), 'utf8'));
  const sent = {
    libraries: ['amqp'],
    id: 'm1',
    queue: 'media',
    job: 'photo.added',
    payload: { photoId: 7 },
    enqueuedAt: 1_700_000_000_000,
  };
  const dead = { ...sent, state: 'failed', triesMade: 1, finishedAt: 1_798_196_753_000 };
  assert.deepEqual(
    records,
    [{ ...sent, state: 'unknown' }, dead, dead].map((expected, index) => ({ ...records[index], ...expected })),
  );
});

test('one record, an array and JSON Lines, in any encoding and line ending', () => {
  for (const [text, count] of [
    [JSON.stringify(JOB, null, 2), 1],
    [`[${LINE},\n${LINE}]`, 2],
    [`${LINE}\n\n${LINE}\n${LINE}\n`, 3],
  ]) {
    const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
    for (const bytes of [
      Buffer.from(text),
      Buffer.from(windows),
      Buffer.from(windows, 'utf16le'),
      Buffer.from(windows, 'utf16le').swap16(),
    ]) {
      assert.deepEqual(
        readRecordBytes(bytes).records.map(({ job }) => job),
        Array(count).fill('缩放'),
      );
    }
  }
});

test('a bad line is named, and the others are read', () => {
  const { records, unreadable } = readRecords(`${LINE}\n${LINE.slice(0, 30)}\n\n{"a":1}\n${LINE}`);
  assert.equal(records.length, 2);
  assert.deepEqual(
    unreadable.map(({ at, reason }) => [at, reason.key]),
    [
      [2, 'record.cutOff'],
      [4, 'record.unknownShape'],
    ],
  );
});

test('a record copied from a ticket may keep its code fence', () => {
  assert.deepEqual(readRecords(`\`\`\`json\r\n${LINE}\r\n\`\`\`\r\n`), readRecords(LINE));
});

test('unreadable input names the cause, and quotes no value', () => {
  const reasonFor = (read) => {
    try {
      read();
    } catch (error) {
      return translator('en')(error.reason);
    }
  };
  const causes = [
    [' \n', /empty/],
    ['[]', /empty/],
    ['42', /single value/],
    [LINE.slice(0, -9), /ends too early/],
    ['token hunter2', /not JSON/],
    ['{\n  "password": "hunter2",\n}', /line 3, column 1/],
    ["Job {\n  name: 'hunter2' }", /console\.log/],
    ['{"userId":1,"password":"hunter2"}', /userId and password is no record/],
  ];
  for (const [text, cause] of causes) {
    assert.match(
      reasonFor(() => readRecords(text)),
      cause,
    );
    assert.doesNotMatch(
      reasonFor(() => readRecords(text)),
      /hunter2/,
    );
  }
});

test('whatever is in a record, it is explained in printable text or refused with a reason', async () => {
  const explain = explainer({
    'app.ts': `import { Queue, Worker } from 'bullmq';
      new Queue('photos').add('缩放', { photoId: 7 });
      new Worker('photos', async (job) => { await fetch(job.data.link.href); });`,
  });
  const shapes = [
    { ...JOB, stacktrace: [], failedReason: '', finishedOn: 1, attemptsMade: 1 },
    { name: 'a', data: 1, retry_limit: 1, retry_delay: 1, retry_backoff: 1, state: 'retry', output: 1, created_on: 1, start_after: 1 },
    { task_identifier: 'a', max_attempts: 1, attempts: 1, payload: 1, last_error: 1, created_at: 1, run_at: 1 },
    ...Object.values(MESSAGES).map(([stored]) => JSON.parse(JSON.stringify(stored))),
  ];
  const anything = fc.oneof(
    fc.jsonValue(),
    fc.string({ unit: 'binary' }),
    fc.constantFrom(1e300, -1, '\u001b[2J', { toString: 1 }, '{"__proto__":1}'),
  );
  const damaged = (value) => {
    if (typeof value !== 'object') return fc.oneof({ weight: 2, arbitrary: fc.constant(value) }, anything);
    const parts = Object.entries(value).map(([key, part]) => [key, damaged(part)]);
    const kept = Array.isArray(value) ? fc.tuple(...parts.map(([, part]) => part)) : fc.record(Object.fromEntries(parts));
    return fc.oneof({ weight: 6, arbitrary: kept }, anything);
  };
  const texts = fc.oneof(...shapes.map(damaged)).map((value) => JSON.stringify(value));
  const cut = fc.tuple(texts, fc.nat(200)).map(([text, at]) => `${text}\n${text.slice(at)}`);
  let explained = 0;
  await fc.assert(
    fc.asyncProperty(fc.oneof(texts, cut), async (input) => {
      try {
        assert.doesNotMatch((await explain(input)).text.replaceAll('\n', ''), /\p{Cc}/u);
        explained += 1;
      } catch (error) {
        if (!(error instanceof RecordError)) throw error;
      }
    }),
    { seed: 7, numRuns: 1000 },
  );
  assert.ok(explained > 300);
});

test('a deeply nested payload does not overflow the stack', async () => {
  const { text } = await explainer({})(`{"name":"a","opts":{},"data":${'['.repeat(5000)}${']'.repeat(5000)}}`);
  assert.match(text, /No chain fits/);
});
