import type { Chain, Producer } from '../model/chain';
import type { Failure, JobRecord } from '../model/job-record';
import type { NamedPlace } from '../model/place';
import type { DeclaredField } from '../model/report';
import type { RetryPolicy } from '../model/retry';
import type { Effect, Exit, Throw } from '../model/worker';
import { gapsOf, objectionTo, unsentFields, valueAt, type Gap, type Objection } from './payload';
import { unkeptFailures, wholeError } from './record';
import { effectAt, effectsBefore, throwAt, type Frame, type StackMap } from './stack';

export interface Sender extends NamedPlace {
  /** `likely`: nothing speaks against it. `possible`: a value would have been undefined, or the retry options differ. */
  fit: 'likely' | 'possible' | 'no';
  objection?: Objection;
  unsent: string[];
  retry: RetryPolicy;
  /** The retry options that the record holds otherwise. */
  differs: ('attempts' | 'backoff')[];
}

export interface Attempt {
  /** From 1. */
  number: number;
  error: string;
  causes?: Failure['causes'];
  frames: Frame[];
  /** The worker's own throw that it came from. */
  thrown?: Throw;
  /** The effect in which it failed. */
  failedIn?: Effect;
  /** Absent where the error's place among the effects cannot be told. */
  effectsBefore?: Effect[];
}

export interface Comparison {
  /** Absent where the record holds no payload. */
  gaps?: Gap[];
  /** The best fit first. */
  producers: Sender[];
  /** The failed tries whose errors the record keeps. */
  attempts: Attempt[];
  /** The effects that write, came before an error and so ran again on the next try. */
  repeated: Effect[];
  /** For a job that completed: the ways to do so without its effect, the likeliest first. */
  exits?: Exit[];
}

function differences(record: JobRecord, { attempts, backoff }: RetryPolicy): Sender['differs'] {
  const [stored, coded] = [record.backoff, backoff?.value];
  const otherTries = record.triesAllowed !== undefined && attempts.value !== null && attempts.value !== record.triesAllowed;
  const otherBackoff =
    stored && coded && (stored.type !== coded.type || (typeof coded.delayMs === 'number' && coded.delayMs !== stored.delayMs));
  return [...(otherTries ? ['attempts' as const] : []), ...(otherBackoff ? ['backoff' as const] : [])];
}

function senderOf(record: JobRecord, producer: Producer): Sender {
  const { file, line, column, name, retry } = producer;
  const objection = objectionTo(producer, record.payload);
  const unsent = unsentFields(producer, record.payload);
  const differs = differences(record, retry);
  const fit = objection ? 'no' : unsent.length + differs.length > 0 ? 'possible' : 'likely';
  return { file, line, column, name, fit, objection, unsent, retry, differs };
}

function attemptsOf(record: JobRecord, chain: Chain, stacks: StackMap): Attempt[] {
  const unkept = unkeptFailures(record);
  return record.failures.map(({ error, stack, causes }, index) => {
    // A wrapping error is thrown in a `catch`, and its cause shows the call that failed.
    const traces = [stack, ...(causes ?? []).map((cause) => cause.stack)].map((trace) => stacks.frames(trace, chain));
    const frames = traces.findLast((trace) => effectAt(chain, trace)) ?? traces.find(({ length }) => length > 0) ?? [];
    return {
      number: unkept + index + 1,
      error,
      causes,
      frames,
      thrown: throwAt(chain, frames, wholeError({ error, causes })),
      failedIn: effectAt(chain, frames),
      effectsBefore: effectsBefore(chain, frames, error),
    };
  });
}

function repeatedIn(attempts: readonly Attempt[], record: JobRecord): Effect[] {
  const [first] = attempts;
  const wasRetried = (attempt: Attempt): boolean => attempt !== attempts.at(-1) || record.state === 'completed';
  // Where only the last error is kept, the earlier tries are taken to have ended in the same place.
  const followed = first && first.number > 1 ? attempts : attempts.filter(wasRetried);
  const isReachedAgain = (effect: Effect, attempt: Attempt): boolean =>
    record.state === 'completed' ||
    attempt.number > attempts.length ||
    attempts.some(
      (later) => later.number > attempt.number && (later.failedIn === effect || (later.effectsBefore?.includes(effect) ?? true)),
    );
  return [
    ...new Set(
      followed.flatMap((attempt) => attempt.effectsBefore?.filter((effect) => effect.writes && isReachedAgain(effect, attempt)) ?? []),
    ),
  ];
}

/** Whether the payload meets a condition such as `!job.data.email`. Undefined for any other. */
function isMetBy(condition: string, payload: unknown): boolean | undefined {
  const [, not, field] = /^(!?)(?:\w+\.data|payload)\.([\w.?]+)$/.exec(condition) ?? [];
  const held = field === undefined || payload === undefined ? 'unknown' : valueAt(payload, field.replaceAll('?', ''));
  return held === 'unknown' ? undefined : Boolean(held.value) === (not === '');
}

/** A switch stops every job and a swallowed error leaves no trace, so both come before a condition on one job's data. */
function likeliestFirst(exits: readonly Exit[], payload: unknown): Exit[] {
  const rank = ({ condition, byDefault, env, kind, possible }: Exit): number =>
    [isMetBy(condition, payload), byDefault && !possible, env?.length, kind !== 'return', !possible, true].findIndex(Boolean);
  return exits
    .filter(({ condition }) => isMetBy(condition, payload) !== false)
    .sort((a, b) => rank(a) - rank(b) || a.path.length - b.path.length);
}

export function compare(record: JobRecord, chain: Chain, declared: readonly DeclaredField[], stacks: StackMap): Comparison {
  const rank = ({ fit, unsent }: Sender): number => ['likely', 'possible', 'no'].indexOf(fit) * 2 + Number(unsent.length > 0);
  const attempts = attemptsOf(record, chain, stacks);
  return {
    gaps: record.payload === undefined ? undefined : gapsOf(record.payload, chain, declared),
    producers: chain.producers.map((producer) => senderOf(record, producer)).sort((a, b) => rank(a) - rank(b)),
    attempts,
    repeated: repeatedIn(attempts, record),
    exits: record.state === 'completed' ? likeliestFirst(chain.exits ?? [], record.payload) : undefined,
  };
}
