import type { JobRecord } from '../../model/job-record';
import type { Backoff } from '../../model/retry';
import { countOf, decoded, failuresOf, fieldsOf, textOf, timeOf } from './fields';

function backoffOf(stored: unknown): Backoff {
  const options = fieldsOf(stored);
  const type = options.get('type');
  if (type === 'fixed' || type === 'exponential') return { type, delayMs: countOf(options.get('delay')) ?? 0 };
  if (type !== undefined) return { type: 'custom' };
  return countOf(stored) ? { type: 'fixed', delayMs: countOf(stored) } : { type: 'none' };
}

/** A BullMQ or Bull job, from `toJSON`, from Bull Board, or as its hash in Redis. */
export function redisJob(job: Map<string, unknown>): JobRecord | undefined {
  if (!job.has('opts') || !(job.has('data') || job.has('name'))) return undefined;
  const options = fieldsOf(job.get('opts'));
  const stacks = decoded(job.get('stacktrace'));
  const traced = Array.isArray(stacks) ? stacks.flatMap((stack) => failuresOf(stack)) : [];
  // Bull Board lists the newest first.
  if (job.has('isfailed')) traced.reverse();
  // A job that stalled has a reason and no trace of it.
  const reasons = failuresOf(job.get('failedreason')).filter(({ error }) => !traced.at(-1)?.error.includes(error));
  const failures = [...traced, ...reasons];

  const triesMade = countOf(job.get('attemptsmade') ?? job.get('atm') ?? job.get('attempts'));
  const triesAllowed = Math.max(1, countOf(options.get('attempts')) ?? 1);
  const finishedAt = timeOf(job.get('finishedon'));
  const qualified = textOf(job.get('queuequalifiedname'));
  const name = textOf(job.get('name'));
  const isBullmq = qualified !== undefined || job.has('atm');
  const record: JobRecord = {
    libraries: isBullmq ? ['bullmq'] : name === '__default__' ? ['bull'] : ['bullmq', 'bull'],
    id: textOf(job.get('id')),
    queue: qualified?.slice(qualified.lastIndexOf(':') + 1) ?? textOf(job.get('queuename') ?? job.get('queue')),
    job: name,
    payload: decoded(job.get('data')),
    state: 'unknown',
    triesMade,
    triesAllowed,
    backoff: backoffOf(options.get('backoff')),
    enqueuedAt: timeOf(job.get('timestamp')),
    startedAt: timeOf(job.get('processedon')),
    finishedAt,
    failures,
  };
  return { ...record, state: stateOf(record, job, traced.length >= (countOf(options.get('stacktracelimit')) ?? Infinity)) };
}

/** `isAtLimit`: it holds as many traces as `stackTraceLimit` allows, so their number says nothing. */
function stateOf(record: JobRecord, job: Map<string, unknown>, isAtLimit: boolean): JobRecord['state'] {
  const { failures, finishedAt, startedAt, triesMade = 0, triesAllowed = 1 } = record;
  const status = job.get('status');
  if (status === 'failed' || status === 'completed') return status;
  if (failures.length === 0) return finishedAt ? 'completed' : startedAt ? 'unknown' : 'waiting';
  if (!finishedAt) return triesMade >= triesAllowed ? 'failed' : 'retrying';
  // A job that completes on a later try keeps the errors of the earlier ones. BullMQ counts that try too; Bull counts only failures.
  const hasUntracedTry = failures.length === triesMade - 1 && record.libraries.includes('bullmq') && !isAtLimit;
  const hasResult = (job.get('returnvalue') ?? 'null') !== 'null';
  if (hasUntracedTry || hasResult) return 'completed';
  const isFinal = /UnrecoverableError|stalled/.test(failures.at(-1)?.error ?? '');
  if (isAtLimit && triesMade > 1 && !isFinal && record.libraries.includes('bullmq')) {
    // With tries to spare, only a final error fails a job, and only a trace shows that an error was not final.
    const hadTriesLeft = triesMade < triesAllowed && failures.at(-1)?.stack !== undefined && !record.libraries.includes('bull');
    return hadTriesLeft ? 'completed' : 'unknown';
  }
  return triesMade >= triesAllowed || isFinal || !record.libraries.includes('bull') ? 'failed' : 'unknown';
}
