import type { Chain } from '../../model/chain';
import { message, type Message } from '../../model/message';
import type { Backoff, Origin, Retention, RetryPolicy, Wait } from '../../model/retry';
import { titleOfId } from './chain';
import { duration, durationRange, durations } from './duration';

const MOST_WAITS_LISTED = 5;

/** "4 tries". */
export function tries({ attempts }: RetryPolicy): Message {
  if (attempts.value !== null) return message('retry.tries', { n: attempts.value });
  if (attempts.origin === 'library') return message(attempts.unlimited ? 'retry.triesNoLimitSeen' : 'retry.triesElsewhere');
  return message(attempts.unlimited ? 'retry.triesUnlimited' : 'retry.triesUnknown');
}

function hasEveryWait({ attempts, waits: known = [] }: RetryPolicy): boolean {
  return attempts.value !== null && known.length >= attempts.value - 1;
}

/** From the first try to the last, where every wait is known and there is one. */
function totalWait(policy: RetryPolicy): Message | undefined {
  if (!policy.waits || !hasEveryWait(policy)) return undefined;
  const min = policy.waits.reduce((sum, wait) => sum + wait.minMs, 0);
  const max = policy.waits.reduce((sum, wait) => sum + wait.maxMs, 0);
  return max > 0 ? durationRange(min, max) : undefined;
}

/** "4 tries over 70 s". */
export function triesOver(policy: RetryPolicy): Message {
  const total = totalWait(policy);
  return total ? message('retry.triesOver', { tries: tries(policy), total }) : tries(policy);
}

/** "5 tries, the last about 15 s after the first". */
export function timeline(policy: RetryPolicy): Message {
  const total = totalWait(policy);
  return total ? message('retry.timeline', { tries: tries(policy), total }) : triesAndWaits(policy);
}

/** "4 tries, waiting 10, 20 and 40 s". */
export function triesAndWaits(policy: RetryPolicy): Message {
  const between = waits(policy);
  return between ? message('retry.triesAndWaits', { tries: tries(policy), waits: between }) : tries(policy);
}

/** "waiting 10, 20 and 40 s"; the kind of backoff where the waits cannot be told; nothing where there is one try. */
export function waits(policy: RetryPolicy): Message | undefined {
  if (policy.attempts.value !== null && policy.attempts.value <= 1) return undefined;
  const all = policy.waits ?? [];
  const [first, second, third] = all;
  if (!first) return policy.backoff && backoff(policy.backoff.value);
  if (all.every((wait) => wait.maxMs === 0)) return message('retry.noWait');
  if (second && all.every((wait) => wait.minMs === first.minMs && wait.maxMs === first.maxMs)) {
    return message('retry.waitsEach', { wait: oneWait(first) });
  }
  if (second && third && !hasEveryWait(policy)) {
    return message('retry.waitsGrowingOn', { first: oneWait(first), second: oneWait(second), third: oneWait(third) });
  }
  if (second && all.length > MOST_WAITS_LISTED) {
    return message('retry.waitsGrowing', { first: oneWait(first), second: oneWait(second), last: oneWait(all.at(-1) ?? second) });
  }
  const exact = all.every((wait) => wait.minMs === wait.maxMs);
  return message('retry.waits', { waits: exact ? durations(all.map((wait) => wait.minMs)) : all.map(oneWait) });
}

export function oneWait(wait: Wait): Message {
  return durationRange(wait.minMs, wait.maxMs);
}

/** "exponential backoff from 10 s". */
export function backoff(value: Backoff | null): Message {
  if (!value) return message('retry.backoffUnknown');
  const kind = message('retry.backoff', { type: value.type });
  if (!value.delayMs) return kind;
  return message(value.type === 'fixed' ? 'retry.backoffOf' : 'retry.backoffFrom', { backoff: kind, delay: duration(value.delayMs) });
}

/** "queue default", "set on the call, unless MAX_TRIES is set". */
export function origin(setting: Origin): Message {
  const who = message('retry.origin', { origin: setting.root ? 'root' : setting.origin });
  const setter = setting.conditional ? message('retry.originInSomeCases', { origin: who }) : who;
  return setting.env?.length ? message('retry.originWithEnv', { origin: setter, env: setting.env }) : setter;
}

/** "kept for 7 days", "removed at once". */
export function retention(value: Retention | null): Message {
  if (!value) return message('retry.keptUnknown');
  if (value.removedAt) return message('retry.keptUntilRemoved');
  if (value.mayBeRemoved) return message('retry.keptUnlessRemoved');
  if (value.keep !== 'limited') return message(value.keep === 'forever' ? 'retry.keptForever' : 'retry.keptNever');
  const { ageMs, count } = value;
  if (ageMs === undefined) return count === undefined ? message('retry.keptAWhile') : message('retry.keptCount', { count });
  const age = duration(ageMs);
  return count === undefined ? message('retry.keptFor', { age }) : message('retry.keptForAndCount', { age, count });
}

/** "the failed job is kept for 7 days; nothing listens". Listeners are left out until they have been looked for. */
export function afterLastTry(chain: Chain, policy: RetryPolicy): Message {
  const deadLetters = chain.edges.filter((edge) => edge.kind === 'dead-letter');
  const chains = [...new Set(deadLetters.map((edge) => titleOfId(edge.chain)))];
  if (deadLetters.some(({ byListener }) => !byListener)) return message('retry.deadLettered', { chains });
  const fate = policy.keepFailed ? message('retry.failedJobIs', { kept: retention(policy.keepFailed.value) }) : message('retry.jobFails');
  if (chains.length > 0) return message('retry.fateAndListeners', { fate, listeners: message('worker.listenerEnqueues', { chains }) });
  if (!chain.consumers.some((consumer) => consumer.onFailure)) return fate;
  const listeners = new Set(chain.consumers.flatMap((consumer) => consumer.onFailure ?? []).map(({ file, line }) => `${file}:${line}`));
  return message('retry.fateAndListeners', { fate, listeners: message('retry.listeners', { n: listeners.size }) });
}
