import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { BullAdapter } from '@bull-board/api/bullAdapter';
import { BullMQAdapter } from '@bull-board/api/bullMQAdapter';
import { formatJob } from '@bull-board/api/dist/handlers/queues';
import Bull from 'bull';
import { Queue, Worker } from 'bullmq';
import { Logger, makeWorkerUtils, runOnce } from 'graphile-worker';
import pg from 'pg';
import PgBoss from 'pg-boss';
import { readRecords } from '../../src/records/read';
import { noPostgres, noRedis, startPostgres, startRedis } from '../brokers/servers';

// Every record here is made by the library itself.

const PAYLOAD = { photoId: 7, sizes: ['small'] };
const BACKOFF = { type: 'exponential', delay: 3_600_000 };

function recordOf(stored) {
  const { records, unreadable } = readRecords(JSON.stringify(stored));
  assert.deepEqual([records.length, unreadable], [1, []]);
  return records[0];
}

function assertHolds(record, expected) {
  const { failures, enqueuedAt, startedAt = enqueuedAt, finishedAt = startedAt } = record;
  const seen = { ...record, errors: failures.map(({ error }) => error) };
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, seen[key]])), expected);
  assert.ok(Date.UTC(2024) < enqueuedAt && enqueuedAt <= startedAt && startedAt <= finishedAt);
}

describe('records from a real Redis', { skip: noRedis }, () => {
  let redis;
  before(async () => (redis = await startRedis()));
  after(() => redis?.stop());

  const FAILED = {
    job: 'resize',
    payload: PAYLOAD,
    state: 'failed',
    triesMade: 2,
    triesAllowed: 2,
    backoff: { type: 'exponential', delayMs: 3_600_000 },
    errors: ['Error: first', 'TypeError: second'],
  };

  test('BullMQ: toJSON, Bull Board and the hash, as a job waits, retries, fails or completes', async (t) => {
    const { connection } = redis;
    const [queue, worker] = [new Queue('photos', { connection }), new Worker('photos', null, { connection, lockDuration: 3_600_000 })];
    t.after(() => Promise.all([worker.close(true), queue.close()]));
    const next = () => worker.getNextJob('token', { block: false });
    async function failedOnce() {
      const job = await queue.add('resize', PAYLOAD, { attempts: 2, backoff: BACKOFF });
      assertHolds(recordOf(job), { state: 'waiting', queue: 'photos', errors: [] });
      await (await next()).moveToFailed(new Error('first'), 'token', false);
      assertHolds(recordOf(await queue.getJob(job.id)), { state: 'retrying', triesMade: 1 });
      await job.promote();
      return job.id;
    }

    const id = await failedOnce();
    await (await next()).moveToFailed(new TypeError('second'), 'token', false);
    const job = await queue.getJob(id);
    assertHolds(recordOf(job), { ...FAILED, id, libraries: ['bullmq'], queue: 'photos' });
    assert.match(recordOf(job).failures[0].stack, /libraries\.test\.ts/);
    const onBoard = formatJob(job, new BullMQAdapter(queue));
    assertHolds(recordOf({ job: onBoard, status: 'failed' }), FAILED);
    assertHolds(
      recordOf({
        queues: [
          { name: 'photos', jobs: [onBoard] },
          { name: 'idle', jobs: [] },
        ],
      }),
      { ...FAILED, queue: 'photos' },
    );
    assertHolds(recordOf(await (await queue.client).hgetall(queue.toKey(id))), FAILED);

    const second = await failedOnce();
    await (await next()).moveToCompleted(undefined, 'token', false);
    assertHolds(recordOf(await queue.getJob(second)), { state: 'completed', errors: ['Error: first'] });
  });

  test('Bull: toJSON and Bull Board', async (t) => {
    const queue = new Bull('legacy', { redis: redis.connection, settings: { lockDuration: 3_600_000 } });
    t.after(() => queue.close(true));
    const added = await queue.add('resize', PAYLOAD, { attempts: 2, backoff: BACKOFF });
    await (await queue.getNextJob()).moveToFailed(new Error('first'));
    assertHolds(recordOf(await queue.getJob(added.id)), { state: 'retrying' });
    await added.promote();
    await (await queue.getNextJob()).moveToFailed(new TypeError('second'));
    const job = await queue.getJob(added.id);
    assertHolds(recordOf(job), { ...FAILED, queue: undefined });
    assertHolds(recordOf(formatJob(job, new BullAdapter(queue))), FAILED);
    assertHolds(recordOf(await queue.add(PAYLOAD)), { libraries: ['bull'], triesAllowed: 1, backoff: { type: 'none' } });
  });
});

describe('records from a real PostgreSQL', { skip: noPostgres }, () => {
  let postgres, pool;
  before(async () => {
    postgres = await startPostgres();
    pool = new pg.Pool({ connectionString: postgres.url });
    pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  });
  after(async () => {
    await pool?.end();
    await postgres?.stop();
  });
  const rowOf = async (select) => (await pool.query(`select row_to_json(job) as json from (${select}) job`)).rows[0].json;

  test("pg-boss: getJobById, a client's rows and row_to_json", async (t) => {
    const boss = await new PgBoss({ connectionString: postgres.url, supervise: false, schedule: false }).start();
    t.after(() => boss.stop({ graceful: false }));
    await boss.createQueue('resize');
    const id = await boss.send('resize', PAYLOAD, { retryLimit: 1, retryDelay: 3600, retryBackoff: true });
    const fail = async (error) => boss.fail('resize', (await boss.fetch('resize'))[0].id, error);
    await fail(new Error('first'));
    const retrying = recordOf(await boss.getJobById('resize', id));
    assertHolds(retrying, { state: 'retrying', triesMade: 1 });
    assert.ok(retrying.nextTryAt >= retrying.enqueuedAt + 3_600_000);
    await pool.query('update pgboss.job set start_after = created_on');
    await fail(new TypeError('second'));

    const { rows } = await pool.query('select * from pgboss.job');
    for (const stored of [await boss.getJobById('resize', id), { rows }, await rowOf('select * from pgboss.job')]) {
      assertHolds(recordOf(stored), {
        libraries: ['pg-boss'],
        id,
        queue: 'resize',
        payload: PAYLOAD,
        state: 'failed',
        triesMade: 2,
        triesAllowed: 2,
        backoff: { type: 'exponential', delayMs: 3_600_000 },
        errors: ['TypeError: second'],
      });
    }
  });

  test('Graphile Worker: what addJob returns, the view, and the join that has both task and payload', async (t) => {
    const options = { pgPool: pool, logger: new Logger(() => () => {}), noHandleSignals: true };
    const utils = await makeWorkerUtils(options);
    t.after(() => utils.release());
    await utils.migrate();
    assertHolds(recordOf(await utils.addJob('resize', PAYLOAD, { maxAttempts: 1 })), {
      queue: 'resize',
      payload: PAYLOAD,
      state: 'waiting',
    });
    await runOnce({ ...options, taskList: { resize: () => Promise.reject(new Error('first')) } });
    while (!(await rowOf('select last_error from graphile_worker.jobs')).last_error);

    const failed = { libraries: ['graphile-worker'], queue: 'resize', state: 'failed', triesMade: 1, triesAllowed: 1, errors: ['first'] };
    assertHolds(recordOf(await rowOf('select * from graphile_worker.jobs')), { ...failed, payload: undefined });
    const joined = 'select jobs.*, payload from graphile_worker.jobs join graphile_worker._private_jobs using (id)';
    assertHolds(recordOf(await rowOf(joined)), { ...failed, payload: PAYLOAD });
  });
});
