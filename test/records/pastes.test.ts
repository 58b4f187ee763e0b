import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { after, before, describe, test } from 'node:test';
import { Queue, Worker } from 'bullmq';
import PgBoss from 'pg-boss';
import { translator } from '../../src/model/translate';
import { readRecords } from '../../src/records/read';
import { noPostgres, noRedis, startPostgres, startRedis } from '../brokers/servers';

// What the real psql and redis-cli print must give the same record as the library's own JSON.

const lacks = (program) => spawnSync(program, ['--version']).status !== 0 && `needs ${program} on the PATH`;
const PAYLOAD = { title: '缩放 | "big" +', folder: 'C:\\new' };
const ERROR = 'no "photo" | 照片\nin C:\\new';

describe('what psql prints', { skip: noPostgres || lacks('psql') }, () => {
  let postgres;
  const env = { ...process.env, PGCLIENTENCODING: 'UTF8', LC_ALL: 'C' };
  const psql = (...args) => execFileSync('psql', ['-X', postgres.url, ...args], { encoding: 'utf8', env });
  const ROWS = 'from pgboss.job job order by id';
  const expected = (where = '') => readRecords(psql('-Atc', `select row_to_json(job) from pgboss.job job ${where} order by id`));

  before(async () => {
    postgres = await startPostgres();
    const boss = await new PgBoss({ connectionString: postgres.url, supervise: false, schedule: false }).start();
    await boss.createQueue('resize');
    for (const [payload, text] of [
      [PAYLOAD, ERROR],
      [{ plain: 1 }, 'plain'],
    ]) {
      await boss.send('resize', payload, { retryLimit: 0 });
      await boss.fail('resize', (await boss.fetch('resize'))[0].id, new Error(text));
    }
    await boss.stop({ graceful: false });
  });
  after(() => postgres?.stop());

  test('the rows to compare with are whole', () => {
    const record = expected().records.find(({ payload }) => payload.title);
    assert.deepEqual([record.payload, record.failures[0].error, record.state], [PAYLOAD, `Error: ${ERROR}`, 'failed']);
  });

  for (const args of [
    ['-c', `select row_to_json(job) ${ROWS}`],
    ['-tc', `select row_to_json(job) ${ROWS}`],
    ['-Ac', `select row_to_json(job) ${ROWS}`],
    ['-xc', `select row_to_json(job) ${ROWS}`],
    ['-c', `select jsonb_pretty(to_jsonb(job)) ${ROWS}`],
    ['-c', 'select json_agg(job order by id) from pgboss.job job'],
    ['-c', `copy (select row_to_json(job) ${ROWS}) to stdout`],
    ['-c', `select * ${ROWS}`],
    ['-ec', `select * ${ROWS}`],
    ['-xc', `select * ${ROWS}`],
  ]) {
    test(`psql ${args.join(' ')}`, () => assert.deepEqual(readRecords(psql(...args)), expected()));
  }

  test('a row without | or quotes is read from COPY and from -A too', () => {
    const where = "where data ? 'plain'";
    assert.deepEqual(readRecords(psql('-c', `copy (select row_to_json(job) from pgboss.job job ${where}) to stdout`)), expected(where));
    assert.deepEqual(readRecords(psql('-Ac', `select * from pgboss.job ${where}`)), expected(where));
  });

  test('a form that is not read is answered with a command whose output is', () => {
    for (const args of [['-tc'], ['--csv', '-c']]) {
      assert.throws(
        () => readRecords(psql(...args, `select * ${ROWS}`)),
        ({ reason }) => readRecords(psql('-c', /`psql -c "(.*?)"`/.exec(translator('en')(reason))[1])).records.length === 2,
      );
    }
  });
});

describe('what redis-cli prints', { skip: noRedis || lacks('redis-cli') }, () => {
  let redis, queue, worker;
  const next = () => worker.getNextJob('token', { block: false });
  const hgetall = (id, ...flags) =>
    execFileSync('redis-cli', ['-h', '127.0.0.1', '-p', redis.connection.port, ...flags, 'HGETALL', queue.toKey(id)], { encoding: 'utf8' });
  const recordOf = async (id) => readRecords(JSON.stringify(await queue.getJob(id))).records[0];

  before(async () => {
    redis = await startRedis();
    const { connection } = redis;
    [queue, worker] = [new Queue('photos', { connection }), new Worker('photos', null, { connection, lockDuration: 3_600_000 })];
  });
  after(() => Promise.all([worker?.close(true), queue?.close()]).finally(() => redis?.stop()));

  test('HGETALL in each output mode, with and without its prompt', async () => {
    const { id } = await queue.add('resize', PAYLOAD);
    await (await next()).moveToFailed(new Error(ERROR), 'token', false);
    const whole = await recordOf(id);
    assert.deepEqual([whole.payload, whole.failures.map(({ error }) => error)], [PAYLOAD, [`Error: ${ERROR}`]]);
    for (const flags of [['--raw'], ['--no-raw'], ['--no-raw', '-3'], ['--csv'], ['--json', '-2']]) {
      const printed = hgetall(id, ...flags);
      assert.deepEqual(readRecords(printed).records, [{ ...whole, id: undefined, queue: undefined }], flags.join());
      assert.deepEqual(readRecords(`127.0.0.1:6379> hgetall ${queue.toKey(id)}\n${printed}`).records, [whole], flags.join());
    }
  });

  test('with stackTraceLimit, a job that completed on a later try never reads as failed', async () => {
    async function stateAfter(failures, options) {
      const { id } = await queue.add('resize', {}, options);
      for (let n = 0; n < failures; n++) await (await next()).moveToFailed(new Error('busy'), 'token', false);
      if (failures < options.attempts) await (await next()).moveToCompleted(undefined, 'token', false);
      return (await recordOf(id)).state;
    }
    assert.equal(await stateAfter(1, { attempts: 2, stackTraceLimit: 5 }), 'completed');
    assert.equal(await stateAfter(2, { attempts: 2, stackTraceLimit: 5 }), 'failed');
    assert.equal(await stateAfter(2, { attempts: 4, stackTraceLimit: 1 }), 'completed');
    assert.equal(await stateAfter(1, { attempts: 1, stackTraceLimit: 0 }), 'failed');
    // These two leave the same record.
    assert.equal(await stateAfter(2, { attempts: 3, stackTraceLimit: 1 }), 'unknown');
    assert.equal(await stateAfter(3, { attempts: 3, stackTraceLimit: 1 }), 'unknown');
  });
});

describe('a ticket', () => {
  const job = (id) => ({ id, name: 'resize', data: { folder: 'C:\\new' }, opts: {} });

  test('its fenced records are read, and its prose and other code are passed over', () => {
    const { records, unreadable } = readRecords(
      ['# Photos stay big', '[Logs](logs.txt) say:', '```sh', 'npm run worker', '```', 'The jobs:', '```json']
        .concat(JSON.stringify(job('1'), null, 2), '```', 'And', '  ~~~', `  ${JSON.stringify(job('2'))}`, '  ~~~', 'Any idea?')
        .join('\n'),
    );
    assert.deepEqual([records.map(({ id, payload }) => `${id} ${payload.folder}`), unreadable], [['1 C:\\new', '2 C:\\new'], []]);
  });

  test("a fault in a fenced record is told by the ticket's line", () => {
    assert.throws(() => readRecords('See:\n```json\n{\n  "opts": {},\n}\n```\n'), {
      reason: { key: 'record.badJson', values: { line: 5, column: 1 } },
    });
  });
});
