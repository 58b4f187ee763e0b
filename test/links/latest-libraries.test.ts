import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertFindings, manifest, scan } from '../request/scan';

const MAIL = "import nodemailer from 'nodemailer';\nconst mailer = nodemailer.createTransport({});\n";
const INNGEST =
  "import { Inngest, eventType, invoke, referenceFunction, step } from 'inngest';\nconst inngest = new Inngest({ id: 'press' });\n";
const BOSS = "import { PgBoss } from 'pg-boss';\nconst boss = new PgBoss('postgres://db');\n";
const TEMPORAL = `
  //- worker.ts
  import { Worker } from '@temporalio/worker';
  import * as activities from './activities';
  await Worker.create({ taskQueue: 'press', workflowsPath: require.resolve('./app'), activities });
  //- activities.ts
  export async function fold() {}
  export async function bind() {}
  export async function trim() {}`;

/** The ids of the chains that have both ends. */
const linked = (code: string) =>
  scan(code)
    .chains.filter(({ producers, consumers }) => producers.length > 0 && consumers.length > 0)
    .map(({ id }) => id)
    .sort();
const producersOf = (code: string) =>
  scan(code)
    .chains.flatMap(({ producers }) => producers)
    .sort((a, b) => a.line - b.line);
const policies = (code: string) => producersOf(code).map(({ retry }) => retry);

test('Inngest: an invocation is held against its own function, and not a sibling on the same event', () => {
  assertFindings(
    'payload-field-missing',
    `${INNGEST}
    const notify = inngest.createFunction({ id: 'notify', triggers: [{ event: 'set' }] }, ({ event }) => event.data.author.trim());
    const count = inngest.createFunction({ id: 'count', triggers: [{ event: 'set' }] }, ({ event }) => event.data.pages);
    inngest.createFunction({ id: 'run', triggers: [{ event: 'go' }] }, async () => {
      await step.invoke('count', { function: count, data: { pages: 2 } });
      await step.invoke('notify', { function: notify, data: { pages: 2 } }); // !error
    });`,
  );
});

test('Inngest: each function has its own retries', () => {
  const sends = "async () => { await mailer.sendMail({}); await fetch('https://press.example', { method: 'POST' }); }";
  assertFindings(
    'retry-without-idempotency',
    `${MAIL}${INNGEST}
    inngest.createFunction({ id: 'once', retries: 0, triggers: [{ event: 'set' }] }, ${sends});
    inngest.createFunction({ id: 'often', triggers: [{ event: 'set' }] }, ${sends}); // !warning
    await inngest.send({ name: 'set' });`,
  );
});

test('Inngest: invoke triggers, references and the id of a typed event', () => {
  const code = `${INNGEST}
    const fold = inngest.createFunction({ id: 'fold', triggers: [invoke(schema)] }, async () => {});
    inngest.createFunction({ id: 'bind', triggers: [{ event: 'book/folded' }] }, async () => {});
    await step.invoke('fold', { function: fold });
    await step.invoke('bind', { function: referenceFunction({ functionId: 'bind' }) });
    await inngest.send(eventType('book/folded').create({}, { id: 'first' }));`;
  assert.deepEqual(linked(code), ['inngest:book/folded', 'inngest:fold']);
  assert.deepEqual(scan(code).chains.length, 2);
  assert.equal(policies(code)[2]?.dedupeKey?.value, 'first');
});

test('pg-boss 12: an update wins, the back-off stops growing, and minutes of expiry are ignored', () => {
  const code = `${BOSS}
    await boss.createQueue('proofs', { retryLimit: 1, retryBackoff: true, retryDelay: 1 });
    await boss.updateQueue('proofs', { retryLimit: 19 });
    await boss.send('proofs', {}, { expireInMinutes: 90, startAfter: '5 minutes' }); // !warning
    await boss.upsert('proofs', {}, { singletonKey: 'one' });${manifest('pg-boss', '12.40.0')}`;
  const [policy] = policies(code);
  assert.deepEqual([policy?.attempts.value, policy?.timeoutMs?.value, policy?.delayMs?.value], [20, 900_000, 300_000]);
  assert.deepEqual(
    policy?.waits?.slice(14).map(({ maxMs }) => maxMs / 1000),
    [32_768, 65_536, 65_536, 65_536, 65_536],
  );
  assertFindings('retry-option-ignored', code);
});

test('pg-boss 12: a failure that is returned for its job is not swallowed', () => {
  const code = (options: string, mark: string) => `${MAIL}${BOSS}
    await boss.send('proofs', {});
    await boss.work('proofs', ${options}, async ([{ id }]) => {
      try { await mailer.sendMail({}); } catch { return [{ id, status: 'failed' }]; } ${mark}
    });${manifest('pg-boss', '12.40.0')}`;
  assertFindings('error-swallowed', code('{ perJobResults: true }', ''));
  assertFindings('error-swallowed', code('{}', '// !warning'));
});

test('sqs-consumer: its options set the wait, and a catch that returns nothing keeps the message', () => {
  const code = (option: string) => `${MAIL}
    import { Consumer } from 'sqs-consumer';
    import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
    await new SQSClient().send(new SendMessageCommand({ QueueUrl: process.env.PROOFS, MessageBody: '{}' }));
    Consumer.create({ queueUrl: process.env.PROOFS, ${option}, handleMessage: async (message) => {
      try { await mailer.sendMail({}); return message; } catch { return undefined; }
    } });${manifest('sqs-consumer', '15.0.0')}`;
  assert.equal(policies(code('visibilityTimeout: 120'))[0]?.waits?.[0]?.minMs, 120_000);
  assert.equal(policies(code('terminateVisibilityTimeout: true'))[0]?.waits?.[0]?.minMs, 0);
  assertFindings('error-swallowed', code('batchSize: 1'));
});

test("KafkaJS: the consumer's retry counts, and its tries end where it does not restart", () => {
  const [policy] = policies(`import { Kafka } from 'kafkajs';
    const kafka = new Kafka({});
    const reader = kafka.consumer({ groupId: 'press', retry: { retries: 2, initialRetryTime: 1000, restartOnFailure: async () => false } });
    await reader.subscribe({ topic: 'proofs' });
    await reader.run({ eachMessage: async () => {} });
    await kafka.producer().send({ topic: 'proofs', messages: [] });`);
  assert.equal(policy?.attempts.value, 3);
  assert.deepEqual(policy.waits, [
    { minMs: 800, maxMs: 1200 },
    { minMs: 1600, maxMs: 2400 },
  ]);
});

test('Agenda 6: namespaces, removal, jitter, debouncing and intervals in words', () => {
  const code = `import { Agenda, Define, JobsController, constant } from 'agenda';
    @JobsController({ namespace: 'press' })
    export class Press { @Define({ backoff: constant({ delay: 1000, jitter: 0.5 }) }) async fold() {} }
    const agenda = new Agenda({ removeOnComplete: true });
    await agenda.nowDebounced('press.fold', {}, { 'data.book': 'atlas' }, 500);
    await agenda.schedule('in 1 hour and 30 minutes', 'press.fold');
    await agenda.every('one minute', 'press.fold');
    await agenda.every('1 month', 'press.fold');${manifest('agenda', '6.2.0')}`;
  assert.deepEqual(linked(code), ['agenda:press.fold']);
  const [debounced, later, ...repeated] = producersOf(code);
  assert.equal(debounced?.retry.dedupeKey?.value, 'atlas');
  assert.deepEqual(debounced.retry.waits?.[0], { minMs: 500, maxMs: 1500 });
  assert.equal(debounced.retry.keepCompleted?.value?.keep, 'never');
  assert.equal(later?.retry.delayMs?.value, 5_400_000);
  assert.deepEqual(
    repeated.map(({ schedule }) => schedule?.everyMs),
    [60_000, 30 * 86_400_000],
  );
});

test('BullMQ: another backend, Job.create, and a debounce that 6 refuses', () => {
  const code = (version: string, mark: string) => `import { Job, withBackend } from 'bullmq';
    const { Queue, Worker } = withBackend(postgres);
    const proofs = new Queue('proofs');
    await Job.create(proofs, 'read', {});
    await proofs.add('mark', {}, { debounce: { id: 'page' } }); ${mark}
    new Worker('proofs', async () => {});${manifest('bullmq', version)}`;
  assert.deepEqual(linked(code('6.9.0', '')), ['bullmq:proofs/mark', 'bullmq:proofs/read']);
  assert.equal(policies(code('5.81.0', ''))[1]?.dedupeKey?.value, 'page');
  assertFindings('invalid-job-id', code('5.81.0', ''));
  assertFindings('invalid-job-id', code('6.9.0', '// !error'));
});

test('RabbitMQ: the limits of a quorum queue', () => {
  const code = (limit: string, refusal: string) => `${MAIL}import amqp from 'amqplib';
    const channel = await (await amqp.connect('amqp://broker')).createChannel();
    await channel.assertQueue('proofs', { arguments: { 'x-queue-type': 'quorum', ${limit} } });
    channel.sendToQueue('proofs', Buffer.from('{}'));
    await channel.consume('proofs', async (message) => {
      try { await mailer.sendMail({}); channel.ack(message); } catch { channel.${refusal}
    } });`;
  assert.equal(policies(code('', 'reject(message);'))[0]?.attempts.value, 21);
  assert.equal(policies(code("'x-delivery-limit': -1", 'reject(message);'))[0]?.attempts.unlimited, true);
  assertFindings('poison-message-loop', code('', 'reject(message);'));
  assertFindings('poison-message-loop', code('', 'nack(message); // !info'));
  assertFindings('poison-message-loop', code("'x-delivery-limit': -1", 'reject(message); // !warning'));
});

test('Temporal: the other ways to start an activity or a workflow', () => {
  const code = `import { makeContinueAsNewFunc, proxyActivities, scheduleActivity } from '@temporalio/workflow';
    import { Client } from '@temporalio/client';
    const { fold } = proxyActivities({ scheduleToCloseTimeout: '2m' });
    export async function book() {
      await fold.executeWithOptions({ retry: { maximumAttempts: 2 } }, []);
      await fold();
      await scheduleActivity('bind', [], {});
      await makeContinueAsNewFunc({ workflowType: 'reprint' })();
    }
    export async function reprint() {}
    await new Client().activity.start('trim', { taskQueue: 'press' });
    await new Client().workflow.start(book, { taskQueue: 'press', startDelay: '10 minutes' });${TEMPORAL}`;
  assert.deepEqual(
    linked(code),
    ['bind', 'book', 'fold', 'reprint', 'trim'].map((name) => `temporal:press/${name}`),
  );
  const [overridden, plain, ...others] = policies(code);
  assert.deepEqual([overridden?.attempts.value, overridden?.timeoutMs?.value], [2, 120_000]);
  assert.deepEqual([plain?.attempts.value, plain?.attempts.unlimited], [null, undefined]);
  assert.equal(others.at(-1)?.delayMs?.value, 600_000);
});

test("Trigger.dev 4: a client, a debounce, a compound delay and the config's duration", () => {
  const [policy] = policies(`import { task, TriggerClient } from '@trigger.dev/sdk';
    export const fold = task({ id: 'fold', run: async () => {} });
    await new TriggerClient({}).tasks.trigger('fold', {}, { delay: '1h30m', debounce: { key: 'atlas' } });
    //- trigger.config.ts
    export default { maxDuration: 60 };`);
  assert.deepEqual([policy?.delayMs?.value, policy?.dedupeKey?.value, policy?.timeoutMs?.value], [5_400_000, 'atlas', 60_000]);
});

test('node-cron 4: the named export, and a task in a file', () => {
  const { chains } = scan(`import { nodeCron } from 'node-cron';
    nodeCron.schedule('0 6 * * *', './fold.js', { name: 'fold' });
    //- fold.js
    export async function task() {}`);
  assert.deepEqual(
    chains.map(({ id, consumers }) => [id, consumers[0]?.handler?.file]),
    [['cron:fold', 'fold.js']],
  );
});

test('Graphile Worker: tasks in one file, and one that starts with a digit', () => {
  const code = (options: string) => `import { addJobAdhoc, run } from 'graphile-worker';
    await run({ ${options} });
    await addJobAdhoc({}, 'fold', {});
    await addJobAdhoc({}, '3d_print', {});
    //- press.js
    export async function fold() {}
    //- tasks/3d_print.js
    export default async () => {};${manifest('graphile-worker', '0.18.0')}`;
  assert.ok(linked(code("taskDirectory: __dirname + '/press.js'")).includes('graphile-worker:fold'));
  assert.deepEqual(linked(code('')), ['graphile-worker:3d_print']);
});

test('pg-boss: which versions refuse an expiry of a day, and which wait without a delay', () => {
  const code = (version: string, mark = '') => `${MAIL}${BOSS}
    await boss.createQueue('proofs');
    await boss.send('proofs', {}, { retryLimit: 1, retryBackoff: true, expireInSeconds: 24 * 3600 }); ${mark}${manifest('pg-boss', version)}`;
  assertFindings('retry-option-ignored', code('12.18.2', '// !warning'));
  assertFindings('retry-option-ignored', code('12.28.0'));
  assert.deepEqual(
    ['12.18.2', '12.28.0'].map((version) => policies(code(version))[0]?.waits?.[0]?.minMs),
    [0, 1000],
  );
});
