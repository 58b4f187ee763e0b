import { describe, after, before, test } from 'node:test';
import { Logger, runMigrations, runOnce } from 'graphile-worker';
import pg from 'pg';
import PgBoss from 'pg-boss';
import { PgBoss as PgBoss12 } from 'pg-boss-12';
import { assertPredicted, program } from './program';
import { noPostgres, startPostgres } from './servers';

const QUIET = { supervise: false, schedule: false };
const logger = new Logger(() => () => {});

// The triggers note each wait in the transaction that schedules it, which makes it exact, and then make the job due at once.
const FAST_FORWARD = `
  create table waits (id serial, ms numeric);
  create function boss_retry() returns trigger language plpgsql as $$ begin
    insert into public.waits (ms) values (extract(epoch from new.start_after - now()) * 1000);
    new.start_after := now() - interval '1 second';
    return new;
  end $$;
  create trigger fast_forward before insert on pgboss.job for each row when (new.state = 'retry') execute function boss_retry();
  create trigger fast_forward before insert on pgboss12.job for each row when (new.state = 'retry') execute function boss_retry();
  create function graphile_retry() returns trigger language plpgsql as $$ begin
    insert into public.waits (ms) values (extract(epoch from new.run_at - now()) * 1000);
    new.run_at := now() - interval '1 second';
    return new;
  end $$;
  create trigger fast_forward before update on graphile_worker._private_jobs for each row
    when (new.run_at > old.run_at and new.attempts < new.max_attempts) execute function graphile_retry();`;

const MAJORS = [
  { installed: 'pg-boss', Boss: PgBoss, imported: 'PgBoss', schema: 'pgboss' },
  { installed: 'pg-boss-12', Boss: PgBoss12, imported: '{ PgBoss }', schema: 'pgboss12' },
];

/** The options of the constructor, the queue and the call. */
const BOSS_CASES = {
  'no options': ['{}', '{}', '{}'],
  'retryLimit counts retries': ['{}', '{}', '{ retryLimit: 4 }'],
  'a retryLimit of 0': ['{}', '{}', '{ retryLimit: 0 }'],
  'retryDelay alone': ['{}', '{}', '{ retryDelay: 45 }'],
  'retryBackoff alone': ['{}', '{}', '{ retryBackoff: true }'],
  'retryBackoff from a delay': ['{}', '{}', '{ retryLimit: 6, retryDelay: 30, retryBackoff: true }'],
  'a back-off that stops growing': ['{}', '{}', '{ retryLimit: 18, retryDelay: 1, retryBackoff: true }'],
  "the constructor's options": ['{ retryLimit: 5, retryDelay: 7 }', '{}', '{}'],
  'the queue over the constructor': ['{ retryLimit: 5, retryDelay: 7 }', '{ retryLimit: 3 }', '{}'],
  'the call over the queue': ['{ retryLimit: 5 }', '{ retryLimit: 3, retryDelay: 20 }', '{ retryLimit: 1 }'],
  "a call's 0 over the constructor": ['{ retryLimit: 5 }', '{}', '{ retryLimit: 0 }'],
  "the queue's backoff with the call's delay": ['{}', '{ retryLimit: 3, retryBackoff: true }', '{ retryDelay: 100 }'],
  "the call turns the queue's backoff off": ['{}', '{ retryLimit: 3, retryDelay: 10, retryBackoff: true }', '{ retryBackoff: false }'],
};

const GRAPHILE_CASES = {
  'no options, up to the longest wait': `utils.addJob('task', {})`,
  'maxAttempts counts tries': `utils.addJob('task', {}, { maxAttempts: 4 })`,
  'one try': `utils.addJob('task', {}, { maxAttempts: 1 })`,
  quickAddJob: `quickAddJob(options, 'task', {}, { maxAttempts: 3 })`,
  'max_attempts in SQL': `utils.withPgClient((client) => client.query("select graphile_worker.add_job('task', max_attempts := 5)"))`,
};

describe('the retry model on a real PostgreSQL', { skip: noPostgres }, () => {
  let postgres, pool;
  const bosses = new Map();
  let count = 0;

  before(async () => {
    postgres = await startPostgres();
    pool = new pg.Pool({ connectionString: postgres.url });
    pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
    for (const { Boss, schema } of MAJORS) bosses.set(schema, await new Boss({ connectionString: postgres.url, schema, ...QUIET }).start());
    await runMigrations({ pgPool: pool, logger });
    await pool.query(FAST_FORWARD);
  });

  after(async () => {
    await Promise.all([...bosses.values()].map((boss) => boss.stop({ graceful: false })))
      .finally(() => pool.end())
      .catch(() => {});
    await postgres?.stop();
  });

  async function takeWaits() {
    const { rows } = await pool.query('with taken as (delete from waits returning *) select ms from taken order by id');
    return rows.map(({ ms }) => [Math.floor(ms), Math.ceil(ms)]);
  }

  for (const [title, [constructed, queue, call]] of Object.entries(BOSS_CASES)) {
    for (const { installed, imported, schema } of MAJORS)
      test(`${installed}: ${title}`, async () => {
        const boss = bosses.get(schema);
        const name = `queue-${(count += 1)}`;
        const { predicted, enqueue } = program(
          'pg-boss',
          `
        import ${imported} from 'pg-boss';
        const boss = new PgBoss({ connectionString: '${postgres.url}', schema: '${schema}', ...${JSON.stringify(QUIET)}, ...${constructed} });
        export async function enqueue() {
          await boss.start();
          try {
            await boss.createQueue('${name}', ${queue});
            await boss.send('${name}', {}, ${call});
          } finally {
            await boss.stop({ graceful: false });
          }
        }`,
          installed,
        );
        await enqueue();
        let tries = 0;
        for (let job; ([job] = await boss.fetch(name)), job; tries += 1) await boss.fail(name, job.id, new Error('planned'));
        assertPredicted(predicted, { tries, waits: await takeWaits() });
      });
  }

  for (const [title, statement] of Object.entries(GRAPHILE_CASES)) {
    test(`Graphile Worker: ${title}`, async () => {
      const { predicted, enqueue } = program(
        'graphile-worker',
        `
        import { makeWorkerUtils, quickAddJob } from 'graphile-worker';
        const options = { connectionString: '${postgres.url}' };
        export async function enqueue() {
          const utils = await makeWorkerUtils(options);
          try {
            await ${statement};
          } finally {
            await utils.release();
          }
        }`,
      );
      await enqueue();
      let tries = 0;
      const task = () => {
        tries += 1;
        throw new Error('planned');
      };
      const unfinished = 'select from graphile_worker.jobs where attempts < max_attempts or locked_at is not null';
      while ((await pool.query(unfinished)).rowCount > 0)
        await runOnce({ pgPool: pool, logger, noHandleSignals: true, taskList: { task } });
      assertPredicted(predicted, { tries, waits: await takeWaits() });
    });
  }
});
