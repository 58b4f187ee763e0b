import { crontabSchedules } from '../../deployment/crontab';
import { sqlJobs, sqlProducers, type SqlJob } from '../../deployment/sql';
import { ApiValue, type ApiCall, type Source } from '../../flow';
import type { Place } from '../../model/place';
import type { RetryPolicy } from '../../model/retry';
import { placeOf } from '../../syntax/place';
import { ignoredByGraphile } from '../ignored-options';
import type { Library, ProducerSpec } from '../library';
import { byLibrary, cronSchedule, dedupeSetting, FOREVER, NEVER, numberSetting, optionIn, settingOf, waitsOf } from '../policy';
import { graphileRow } from '../stored/postgres';
import { linesOf } from './graphile-crontab';
import { definesRoutines, embeddedSql, isRollback, SQL_WORDS, sqlText, writtenSql } from './graphile-migrations';
import { folderTasks, taskListOf, taskLoads } from './graphile-tasks';
import { queryOf, sqlPayload, sqlTerm } from './sql-query';

const ADDERS = '{addJob,addJobs}';

function policyOf(given: RetryPolicy['attempts'] | undefined, dedupeKey?: RetryPolicy['dedupeKey']): RetryPolicy {
  const attempts = given ?? byLibrary(25);
  return {
    attempts,
    backoff: byLibrary({ type: 'exponential', delayMs: Math.round(Math.E * 1000), factor: Math.E }),
    waits: waitsOf(attempts, (n) => Math.exp(Math.min(n, 10)) * 1000),
    dedupeKey,
    keepCompleted: byLibrary(NEVER),
    keepFailed: byLibrary(FOREVER),
  };
}

const schemaIn = (options: ApiValue): ApiValue | undefined =>
  options.isObject && !options.get('preset').isGiven ? options.get('schema').or('graphile_worker') : undefined;

function added(queue: ApiValue, payload: ApiValue, options: ApiValue): ProducerSpec {
  const layers = [{ origin: 'call' as const, options }];
  return {
    queue,
    payload,
    options,
    attempts: options.get('maxAttempts'),
    retry() {
      const policy = policyOf(numberSetting(optionIn(layers, 'maxAttempts')), dedupeSetting(optionIn(layers, 'jobKey'), 'jobKey'));
      // `runAt` is a date, so how long the job waits is known only at run time.
      const runAt = optionIn(layers, 'runAt');
      return runAt ? { ...policy, delayMs: settingOf<number>(runAt, undefined) } : policy;
    },
  };
}

const triesAt = (value: number | undefined, { file, line }: Place): RetryPolicy['attempts'] | undefined =>
  value === undefined ? undefined : { value, origin: 'call', file, line };

/** `value` gives what a part of the SQL call stands for. */
function fromSql<At>(job: SqlJob<At>, value: (part: SqlJob<At>['task']) => ApiValue, place: (at: At) => Place | undefined): ProducerSpec {
  const at = job.maxAttempts && place(job.maxAttempts.at);
  const tries = job.maxAttempts && value(job.maxAttempts).number;
  const key = job.jobKey && dedupeSetting({ origin: 'call', term: value(job.jobKey) }, 'job_key');
  const dedupeKey = key && job.jobKey && { ...key, ...place(job.jobKey.at) };
  const queue = value(job.task);
  return {
    queue,
    payload: sqlPayload(queue.flow, job.payload),
    retry: () => policyOf(at && { ...at, value: tries ?? null, origin: 'call' }, dedupeKey),
  };
}

/** A query that holds `add_job` or inserts a job, sent through any database client. */
function inQuery(call: ApiCall): ProducerSpec[] {
  if (isRollback(call.node.fn) || definesRoutines(call.node)) return [];
  const { sql, text, parameter } = queryOf(call);
  const jobs = sqlJobs(text);
  const places = placesInString(call);
  return jobs.map((job, index) => ({
    ...fromSql(
      job,
      (part) => sqlTerm(call.flow, part, parameter),
      () => sql.place,
    ),
    at: places.length === jobs.length ? places[index] : undefined,
  }));
}

/** Where each job stands in a query that is written out in its call, or in a variable of that call's function. */
function placesInString({ node }: ApiCall): Source[] {
  const { module } = node.fn;
  const written = writtenSql(node);
  const [first] = node.args;
  // A query at the top of a file may be sent from several places, each of which is a producer.
  if (!written || (first?.kind === 'ref' && first.binding?.fn !== node.fn)) return [];
  const { text, start } = sqlText(module, written);
  return sqlJobs(text).map(({ at }) => ({ module, span: { start: start + at.start, end: start + at.end } }));
}

function cronLines(call: ApiCall, text: ApiValue): ProducerSpec[] {
  return text.joinedLines().flatMap((part): ProducerSpec[] => {
    const read = part.values.map(linesOf);
    const known = read
      .flatMap(({ lines }) => lines)
      .map(({ task, cron, maxAttempts, at }) => ({
        queue: call.term(task),
        at,
        staysAt: true,
        schedule: { cron, timeZone: 'UTC' },
        retry: () => policyOf(at && triesAt(maxAttempts, placeOf(at.module, at.span))),
      }));
    // Text that is not known may be that of a crontab file, which is read by itself.
    if (!read.some(({ hasMore }) => hasMore) || crontabSchedules(call.flow.workspace).length > 0) return known;
    return [...known, { queue: part.isOpen && !part.isText ? part : ApiValue.unknown(call.flow), retry: () => policyOf(undefined) }];
  });
}

export const graphileWorker: Library = {
  name: 'graphile-worker',
  packages: ['graphile-worker', 'nestjs-graphile-worker', 'graphile-scheduler'],
  shape: { payload: [''] },
  joinsTransaction: 'as SQL',
  ignoredOptions: ignoredByGraphile,
  record: graphileRow,
  reproduction: {
    arguments: `[payload, {
    job: { id, task_identifier: QUEUE, payload, attempts: attempt, max_attempts: RETRY.attempts },
    logger: console,
    addJob: async (task) => console.log('addJob', task),
  }]`,
  },
  producers: [
    {
      at: `**.${ADDERS}`,
      byName: true,
      read: (call) =>
        call.name === 'addJobs'
          ? call
              .arg(0)
              .items()
              .map((job) => added(job.get('identifier'), job.get('payload'), job))
          : {
              ...added(call.arg(0), call.arg(1), call.arg(2)),
              prefix: schemaIn(call.callee.argumentOf(/^(makeWorkerUtils|run)\(\)$/, 0)),
            },
    },
    { at: 'AddJobFunction()', read: (call) => added(call.arg(0), call.arg(1), call.arg(2)) },
    {
      at: '{quickAddJob,addJobAdhoc}',
      read: (call) => ({ ...added(call.arg(1), call.arg(2), call.arg(3)), prefix: schemaIn(call.arg(0)) }),
    },
    { at: '{run,runOnce}', read: (call) => cronLines(call, call.arg(0).get('crontab')) },
    {
      at: 'run',
      from: 'graphile-scheduler',
      read: (call) =>
        call
          .arg(0)
          .get('schedules')
          .items()
          .map((entry) => ({
            queue: entry.get('taskIdentifier').or(entry.get('name')),
            schedule: cronSchedule(entry.get('pattern'), entry.get('timeZone')),
            retry: () => policyOf(undefined),
          })),
    },
    { at: 'parseCrontab', read: (call) => cronLines(call, call.arg(0)) },
    {
      at: '{parseCronItems,parseCronItem}',
      read: (call) =>
        call
          .arg(0)
          .items()
          .map((item) => ({
            ...added(item.get('task'), item.get('payload'), item.get('options')),
            at: item.isObject ? item.place : undefined,
            staysAt: item.isObject,
            schedule: cronSchedule(item.get('match').or(item.get('pattern')), call.term('UTC')),
          })),
    },
  ],
  inText: { words: SQL_WORDS, read: inQuery },
  consumers: [
    {
      at: '{run,runOnce,runTaskList,runTaskListOnce}',
      read: (call) =>
        taskListOf(call)
          .entries()
          .map(({ key, value, at }) => ({
            queue: key,
            handler: value,
            at,
            concurrency: call.arg(0).get('concurrency').number,
            prefix: schemaIn(call.arg(0)),
          })),
    },
    {
      at: 'Task',
      from: 'nestjs-graphile-worker',
      read: (call) =>
        call.decorated.owner
          .decoratedMethods(/^TaskHandler\(\)$/)
          .map(({ method }) => ({ queue: call.arg(0), handler: method, listed: call.decorated.owner })),
    },
  ],
  setups: [
    {
      at: '**.events.{on,once}',
      read: (call) =>
        /^job:(failed|error)$/.test(call.arg(0).string ?? '') ? { kind: 'failure', name: call.term('*'), handler: call.arg(1) } : undefined,
    },
  ],
  loads: taskLoads,
  declared: (flow) => ({
    consumers: folderTasks(flow),
    producers: [
      ...sqlProducers(flow.workspace, embeddedSql(flow)).map((job) => ({
        ...fromSql(
          job,
          (part) => sqlTerm(flow, part),
          (at) => at,
        ),
        at: job.at,
        via: job.via,
      })),
      ...crontabSchedules(flow.workspace).map(({ task, cron, maxAttempts, at }) => ({
        queue: ApiValue.of(flow, task),
        at,
        schedule: { cron, timeZone: 'UTC' },
        retry: () => policyOf(triesAt(maxAttempts, at)),
      })),
    ],
  }),
};
