import type { JobRecord } from '../../model/job-record';
import type { Backoff } from '../../model/retry';
import { countOf, decoded, failuresOf, textOf, timeOf } from './fields';

const BOSS_STATES = new Map<unknown, JobRecord['state']>([
  ['created', 'waiting'],
  ['retry', 'retrying'],
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['expired', 'failed'],
]);

function bossBackoff(row: Map<string, unknown>): Backoff | undefined {
  const seconds = countOf(row.get('retrydelay'));
  if (seconds === undefined) return undefined;
  const grows = /^t(rue)?$/.test(String(row.get('retrybackoff') === true || textOf(row.get('retrybackoff'))));
  if (grows) return { type: 'exponential', delayMs: Math.max(1, seconds) * 1000 };
  return seconds > 0 ? { type: 'fixed', delayMs: seconds * 1000 } : { type: 'none' };
}

/** The failed job that a dead letter stands for. The row's own state and retry options are those of the dead-letter queue. */
function sourceOf(row: Map<string, unknown>, { libraries, id, payload, enqueuedAt }: JobRecord): JobRecord {
  const retries = countOf(row.get('sourceretrycount'));
  return {
    libraries,
    id: textOf(row.get('sourceid')) ?? id,
    queue: textOf(row.get('sourcename')),
    payload,
    state: 'failed',
    triesMade: retries === undefined ? undefined : retries + 1,
    enqueuedAt: timeOf(row.get('sourcecreatedon')),
    finishedAt: enqueuedAt,
    failures: failuresOf(decoded(row.get('sourceoutput'))),
  };
}

/** A row of `pgboss.job` or its archive, or what `getJobById` and `fetch` give. */
export function pgBossRow(row: Map<string, unknown>): JobRecord | undefined {
  if (!row.has('name') || !['retrylimit', 'retrycount', 'expireinseconds'].some((name) => row.has(name))) return undefined;
  const state = BOSS_STATES.get(row.get('state')) ?? 'unknown';
  const [retries, limit] = [countOf(row.get('retrycount')), countOf(row.get('retrylimit'))];
  const record: JobRecord = {
    libraries: ['pg-boss'],
    id: textOf(row.get('id')),
    queue: textOf(row.get('name')),
    payload: decoded(row.get('data')),
    state,
    triesMade: state === 'waiting' ? 0 : retries === undefined ? undefined : retries + 1,
    triesAllowed: limit === undefined ? undefined : limit + 1,
    backoff: bossBackoff(row),
    enqueuedAt: timeOf(row.get('createdon')),
    startedAt: timeOf(row.get('startedon')),
    finishedAt: timeOf(row.get('completedon')),
    nextTryAt: state === 'retrying' || state === 'waiting' ? timeOf(row.get('startafter')) : undefined,
    // The output of a completed job is its result.
    failures: state === 'completed' ? [] : failuresOf(decoded(row.get('output'))),
  };
  // Where the dead letter's own handler has failed, that is the failure to explain.
  return textOf(row.get('sourcename')) && record.failures.length === 0 ? sourceOf(row, record) : record;
}

/** A Graphile Worker job. The view `jobs` has no payload, and the table `_private_jobs` no task name. */
export function graphileRow(row: Map<string, unknown>): JobRecord | undefined {
  if (!row.has('maxattempts') || !(row.has('taskidentifier') || row.has('taskid'))) return undefined;
  const [triesMade, triesAllowed] = [countOf(row.get('attempts')), countOf(row.get('maxattempts'))];
  const isSpent = triesMade !== undefined && triesAllowed !== undefined && triesMade >= triesAllowed;
  const state = row.get('lockedat') ? 'unknown' : isSpent ? 'failed' : triesMade ? 'retrying' : 'waiting';
  return {
    libraries: ['graphile-worker'],
    id: textOf(row.get('id')),
    queue: textOf(row.get('taskidentifier') ?? row.get('identifier')),
    payload: decoded(row.get('payload')),
    state,
    triesMade,
    triesAllowed,
    enqueuedAt: timeOf(row.get('createdat')),
    startedAt: timeOf(row.get('lockedat')),
    nextTryAt: state === 'retrying' || state === 'waiting' ? timeOf(row.get('runat')) : undefined,
    failures: failuresOf(row.get('lasterror')),
  };
}
