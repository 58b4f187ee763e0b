import { describe, after, before, test } from 'node:test';
import Bull from 'bull';
import { assertPredicted, program } from './program';
import { noRedis, startRedis } from './servers';

// Nothing here waits: a delayed job stays delayed until the test has read its delay and promotes it.
const EXPONENTIAL = `{ type: 'exponential', delay: 60 * 60 * 1000 }`;
const DEFAULTS = `{ defaultJobOptions: { attempts: 4, backoff: ${EXPONENTIAL} } }`;

/** The queue's options, and the call. */
const SHARED = {
  'no options': ['{}', `add('job', {})`],
  'attempts alone': ['{}', `add('job', {}, { attempts: 3 })`],
  'attempts of 0': ['{}', `add('job', {}, { attempts: 0 })`],
  'backoff without attempts': ['{}', `add('job', {}, { backoff: 3_600_000 })`],
  'a bare number as backoff': ['{}', `add('job', {}, { attempts: 3, backoff: 3_600_000 })`],
  'fixed backoff': ['{}', `add('job', {}, { attempts: 3, backoff: { type: 'fixed', delay: 5_400_000 } })`],
  'exponential backoff': ['{}', `add('job', {}, { attempts: 6, backoff: ${EXPONENTIAL} })`],
  "the queue's defaults": [DEFAULTS, `add('job', {})`],
  'the call over the defaults, key by key': [DEFAULTS, `add('job', {}, { attempts: 3 })`],
  "the call's backoff in place of the default one": [DEFAULTS, `add('job', {}, { backoff: { type: 'fixed', delay: 9_000_000 } })`],
  'undefined wipes the default attempts': [DEFAULTS, `add('job', {}, { attempts: undefined })`],
  'undefined wipes the default backoff': [DEFAULTS, `add('job', {}, { backoff: undefined })`],
  'the defaults reach addBulk': [DEFAULTS, `addBulk([{ name: 'job', data: {}, opts: { attempts: 2 } }])`],
  "attempts at the top of the queue's options": ['{ attempts: 5 }', `add('job', {})`],
};

describe('the retry model on a real Redis', { skip: noRedis }, () => {
  let redis;
  let count = 0;
  before(async () => (redis = await startRedis()));
  after(() => redis?.stop());

  async function observeBullmq(installed, name) {
    const { Job, Queue, Worker } = require(installed);
    const { connection } = redis;
    const [queue, worker] = [new Queue(name, { connection }), new Worker(name, null, { connection, lockDuration: 3_600_000 })];
    const observed = { tries: 0, waits: [] };
    try {
      for (const delayed of await queue.getDelayed()) await delayed.promote();
      for (let state; state !== 'failed';) {
        const job = await worker.getNextJob('token', { block: false });
        observed.tries += 1;
        await job.moveToFailed(new Error('planned'), 'token', false);
        state = await job.getState();
        const { delay } = await Job.fromId(queue, job.id);
        if (state !== 'failed') observed.waits.push(state === 'delayed' ? [delay, delay] : [0, 0]);
        if (state === 'delayed') await job.promote();
      }
    } finally {
      await Promise.all([worker.close(true), queue.close()]);
    }
    return observed;
  }

  function bullmqCase(title, queueOptions, statement) {
    for (const installed of ['bullmq', 'bullmq-6'])
      test(`${installed}: ${title}`, async () => {
        const name = `queue-${(count += 1)}`;
        const { predicted, enqueue } = program(
          'bullmq',
          `
        import { FlowProducer, Queue } from 'bullmq';
        const name = '${name}';
        const connection = ${JSON.stringify(redis.connection)};
        const queue = new Queue(name, { connection, ...${queueOptions} });
        const flows = new FlowProducer({ connection });
        export async function enqueue() {
          try {
            await Promise.all([queue.waitUntilReady(), flows.waitUntilReady()]);
            await ${statement};
          } finally {
            await Promise.all([queue.close(), flows.close()]);
          }
        }`,
          installed,
        );
        await enqueue();
        assertPredicted(predicted, await observeBullmq(installed, name));
      });
  }

  for (const [title, [options, call]] of Object.entries(SHARED)) bullmqCase(title, options, `queue.${call}`);
  bullmqCase(
    'jitter only shortens',
    '{}',
    `queue.add('job', {}, { attempts: 8, backoff: { type: 'fixed', delay: 7_200_000, jitter: 0.5 } })`,
  );
  bullmqCase(
    'the defaults reach a scheduler',
    DEFAULTS,
    `queue.upsertJobScheduler('once', { pattern: '0 0 1 1 *', limit: 1 }, { name: 'job' })`,
  );
  bullmqCase("a flow takes no queue's defaults", DEFAULTS, `flows.add({ name: 'job', queueName: name })`);
  bullmqCase("a flow's own options", DEFAULTS, `flows.add({ name: 'job', queueName: name, opts: { attempts: 2 } })`);
  bullmqCase("a flow's queuesOptions", '{}', `flows.add({ name: 'job', queueName: name }, { queuesOptions: { [name]: ${DEFAULTS} } })`);

  async function observeBull(name) {
    const queue = new Bull(name, { redis: redis.connection, settings: { lockDuration: 3_600_000 } });
    const observed = { tries: 0, waits: [] };
    try {
      await queue.isReady();
      for (let state; state !== 'failed';) {
        const job = await queue.getNextJob();
        observed.tries += 1;
        const before = Date.now();
        await job.moveToFailed(new Error('planned'));
        const after = Date.now();
        state = await job.getState();
        // Bull stores when the job is due, shifted by 12 bits. It read the clock between `before` and `after`.
        const due = Math.floor(Number(await queue.client.zscore(queue.toKey('delayed'), job.id)) / 4096);
        if (state !== 'failed') observed.waits.push(state === 'delayed' ? [due - after, due - before] : [0, 0]);
        if (state === 'delayed') await job.promote();
      }
    } finally {
      await queue.close(true);
    }
    return observed;
  }

  for (const [title, [options, call]] of Object.entries(SHARED)) {
    test(`Bull: ${title}`, async () => {
      const name = `queue-${(count += 1)}`;
      const { predicted, enqueue } = program(
        'bull',
        `
        import Bull from 'bull';
        const queue = new Bull('${name}', { redis: ${JSON.stringify(redis.connection)}, ...${options} });
        export async function enqueue() {
          try {
            await queue.${call};
          } finally {
            await queue.close();
          }
        }`,
      );
      await enqueue();
      assertPredicted(predicted, await observeBull(name));
    });
  }
});
