import { makesFreshValue } from '../../heuristics/fresh-value';
import { namesRecord } from '../../heuristics/record-key';
import { atOnce, type Producer } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Origin, Retention, RetryPolicy } from '../../model/retry';
import { duration } from '../wording/duration';
import { tries, triesOver } from '../wording/retry';
import { namedAt, phrase, type Fact } from './phrase';
import { isRenamedKey, producerPairs } from './producer-pairs';
import { ask, type Edit, type Question } from './question';
import { isJobId } from './retained-ids';
import { isReported, isRetried, widestPolicy } from './subject';

/** Within a shorter delay, what a job reads hardly goes stale. */
export const LONG_DELAY_MS = 60_000;
const NONE = message('checklist.none');

/** One producer's options in both versions. */
interface Options {
  from: RetryPolicy;
  to: RetryPolicy;
  isSchedule: boolean;
  edit: Edit;
  placeOf(setting: Origin | undefined): Fact;
}

/** The line that says what changed has every option. A box is for a change that takes a safeguard away. */
export function policyChecks(edit: Edit): Question[] {
  const { before, after } = edit;
  const optionsOf = (from: Producer, to: Producer): Options => ({
    from: from.retry,
    to: to.retry,
    isSchedule: to.kind === 'schedule',
    edit,
    placeOf: (setting) => (setting?.file && setting.line ? { file: setting.file, line: setting.line } : to),
  });
  const all = producerPairs(before, after).kept.map(({ from, to }) => optionsOf(from, to));
  const asked = all.flatMap((options) => [lastTry, delay, timeout, dedupeKey, retention].flatMap((topic) => topic(options)));
  return [
    ...firstRetries(edit),
    ...uniqueBy(asked, ({ text }) => JSON.stringify({ ...text.facts, at: text.says })),
    ...omittedOptions(edit),
    ...concurrency(edit),
  ];
}

function firstRetries({ subject, after, steps: { repeated } }: Edit): Question[] {
  const policy = widestPolicy(after);
  if (!repeated || !policy || isReported(subject, 'retry-without-idempotency')) return [];
  const { calls, guard, outlastsRollback } = repeated;
  return [
    ask('effect', 'review.policy.retried', {
      tries: tries(policy),
      calls: calls.map(namedAt),
      outlastsRollback,
      guarded: guard !== undefined,
      guard: guard ? namedAt(guard) : '',
    }),
  ];
}

/** A further enqueue of an old job goes without the retries or the key that each of the others sets in its own call. */
function omittedOptions({ before, after, steps }: Edit): Question[] {
  const isEnqueue = ({ kind }: Producer): boolean => kind === 'enqueue';
  const { gained, lost } = producerPairs(before, after);
  const isNew = (one: Producer): boolean => gained.includes(one) && steps.evidence.showsCode('after', one);
  const [added, others] = [after.producers.filter(isNew), after.producers.filter((one) => !isNew(one))].map((all) => all.filter(isEnqueue));
  const [model] = others ?? [];
  // Where fewer old enqueues are left than there were, a new one may be an old one, edited.
  if (!added || !others || !model || lost.length > gained.length - added.length) return [];
  const allRetry = others.every(({ retry }) => isRetried(retry) && retry.attempts.origin === 'call');
  const allHaveKey = others.every(({ retry }) => retry.dedupeKey?.origin === 'call');
  return added.flatMap((at) => {
    const { attempts, dedupeKey: key, open } = at.retry;
    // A job that enqueues itself still holds its own key.
    const isByItself = after.edges.some(({ chain, file, line }) => chain === after.id && file === at.file && line === at.line);
    const lacking = [
      ...(allRetry && attempts.value === 1 && attempts.origin !== 'call' ? [phrase('review.name', { name: tries(model.retry) })] : []),
      ...(allHaveKey && !key && !isByItself ? [phrase('review.name', { name: model.retry.dedupeKey?.option ?? '' })] : []),
    ];
    return lacking.length > 0 && !open ? ask('failure', 'review.policy.omitted', { at, options: { each: lacking }, others }) : [];
  });
}

function lastTry({ from, to, placeOf }: Options): Question[] {
  if (!isRetried(from) || to.attempts.value !== 1 || to.open) return [];
  return [ask('failure', 'review.policy.once', { from: triesOver(from), at: placeOf(to.attempts) })];
}

function delay({ from: { delayMs: old }, to: { delayMs: now }, edit, placeOf }: Options): Question[] {
  // A job that is given nothing has no input that could be stale.
  const isEmpty = edit.after.producers.every(({ payload }) => payload?.fields.length === 0 && payload.open.length === 0);
  if (!now?.value || old?.value === null || now.value - (old?.value ?? 0) < LONG_DELAY_MS || isEmpty) return [];
  return [ask('timing', 'review.policy.delay', { from: old ? duration(old.value) : NONE, to: duration(now.value), at: placeOf(now) })];
}

function timeout({ from: { timeoutMs: old }, to: { timeoutMs: now }, placeOf }: Options): Question[] {
  if (!now?.value || old?.value === null || now.value >= (old?.value ?? Infinity)) return [];
  return [ask('timing', 'review.policy.timeout', { from: old ? duration(old.value) : NONE, to: duration(now.value), at: placeOf(now) })];
}

/** The parts of a key that are worked out at run time. */
const holesOf = (key: RetryPolicy['dedupeKey']): string[] => key?.value?.match(/(?<=\{)[^{}]*(?=\})/g) ?? [];

const isFresh = (hole: string): boolean => hole.endsWith('()') && makesFreshValue(hole.slice(0, -2));

/** The new key has all the parts of the old one, so it takes no more jobs for the same. Of a part that was not traced, nothing is known. */
function mayKeepParts(old: RetryPolicy['dedupeKey'], now: RetryPolicy['dedupeKey']): boolean {
  const [was, is] = [holesOf(old), holesOf(now)];
  const gainsId = is.length > was.length && is.filter(namesRecord).length > was.filter(namesRecord).length;
  const isAlike = was.length > 0 && old?.option === now?.option;
  return gainsId || (isAlike && ([...was, ...is].includes('…') || was.every((part) => is.includes(part))));
}

function dedupeKey({ from, to, isSchedule, placeOf }: Options): Question[] {
  // A schedule's id names the schedule, and has a box of its own.
  if (isSchedule) return [];
  const [old, now] = [from.dedupeKey, to.dedupeKey];
  const isUnknown = old && now && (old.value === null || now.value === null);
  const isSame = old?.value === now?.value && old?.option === now?.option;
  if (isSame || isUnknown || isRenamedKey(from, to)) return [];
  const named = (key: RetryPolicy['dedupeKey']): Fact =>
    key ? phrase('review.policy.key', { option: key.option, value: key.value ?? message('retry.atRunTime') }) : NONE;
  const wasKept = [from.keepCompleted, from.keepFailed].some((kept) => kept?.value?.keep !== 'never' && !kept?.value?.removedAt);
  const isFreed = wasKept && isJobId(from) && !isJobId(to) && old?.value === now?.value;
  // A key that is another one each time keeps nothing out.
  const [wasKeyed, keyed] = [old, now].map((key) => key !== undefined && !holesOf(key).some(isFresh));
  if (keyed ? mayKeepParts(old, now) : !wasKeyed) return [];
  const facts = { from: named(old), to: named(now), at: placeOf(now), keyed: keyed === true };
  return [ask('effect', isFreed ? 'review.policy.freed' : 'review.policy.dedupe', facts)];
}

const isKeptForever = ({ keep, removedAt, mayBeRemoved }: Retention): boolean => keep === 'forever' && !removedAt && !mayBeRemoved;

function retention({ from: { keepCompleted: old }, to, edit, placeOf }: Options): Question[] {
  const now = to.keepCompleted;
  const isUnbounded =
    old?.value && (old.value.keep !== 'forever' || old.value.removedAt) && now?.value && isKeptForever(now.value) && !to.open;
  if (!isUnbounded || isReported(edit.subject, 'unbounded-retention')) return [];
  return [ask('config', 'review.policy.kept', { at: placeOf(now) })];
}

/** Code that ran one job at a time may rest on that. */
function concurrency({ before, after }: Edit): Question[] {
  const [was, is] = [before, after].map(({ consumers }) => consumers.find((consumer) => atOnce(consumer) !== undefined));
  const to = (is && atOnce(is)) ?? 1;
  return was && is && atOnce(was) === 1 && to > 1 ? [ask('timing', 'review.policy.concurrency', { to, at: is })] : [];
}
