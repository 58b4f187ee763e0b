import type { Chain, Producer } from '../../model/chain';
import { distinct, groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Origin } from '../../model/retry';
import { byOption, byPolicy, ownRetryKey, ownRetryOf, type Producers } from '../digest/policies';
import { duration } from '../wording/duration';
import { afterLastTry, origin, retention, timeline, triesOver, waits } from '../wording/retry';
import { facts, firstFew, titled, type Row, type Voice } from './row';

function placeOf(setting: Origin | undefined): Place | undefined {
  return setting?.file && setting.line ? { file: setting.file, line: setting.line, column: setting.column } : undefined;
}

function originText(setting: Origin, { say, at }: Voice): string {
  const place = placeOf(setting);
  return facts(say(origin(setting)), place && at(place));
}

/** Equal for two producers exactly when their retry rows would read the same. */
function signature(chain: Chain, { retry }: Producer): string {
  return JSON.stringify([retry, afterLastTry(chain, retry), ownRetryOf(chain, retry)?.line]);
}

function forProducers(producers: readonly Producer[], voice: Voice): string {
  const names = distinct(producers.map((producer) => producer.name ?? voice.at(producer)));
  return voice.t('tree.forProducers', { names: firstFew(names, 2, voice) });
}

function optionRows(chain: Chain, producers: Producers, voice: Voice): Row[] {
  const { say, t } = voice;
  const policy = producers[0].retry;
  const { backoff, timeoutMs, heartbeatMs, keepCompleted, keepFailed } = policy;
  const removal = keepCompleted?.value?.removedAt;
  const between = waits(policy);
  // A library's default has no place, so its row opens the call that gets it.
  const row = (role: string, value: string, icon: string, setting: Origin | undefined, givers = producers): Row => ({
    label: role,
    description: facts(value, givers.length < producers.length && forProducers(givers, voice), setting && originText(setting, voice)),
    icon,
    place: placeOf(setting) ?? givers[0],
  });
  return [
    between && row(t('tree.backoff'), say(between), 'watch', backoff),
    ...byOption(producers, 'delayMs').map(({ setting, givers }) =>
      row(t('tree.delay'), say(duration(setting.value)), 'watch', setting, givers),
    ),
    timeoutMs && row(t('tree.timeout'), say(duration(timeoutMs.value)), 'watch', timeoutMs),
    heartbeatMs && row(t('tree.heartbeat'), say(duration(heartbeatMs.value)), 'watch', heartbeatMs),
    ...byOption(producers, 'dedupeKey').map(({ setting, givers }) =>
      row(setting.option, setting.value ?? t('retry.atRunTime'), 'key', setting, givers),
    ),
    // With no limit there is no last try, unless a dead letter says otherwise.
    policy.attempts.unlimited && !chain.edges.some(({ kind }) => kind === 'dead-letter')
      ? undefined
      : row(t('tree.afterLastTry'), say(afterLastTry(chain, policy)), 'circle-slash', keepFailed),
    keepCompleted && {
      ...row(t('tree.completedJobs'), say(retention(keepCompleted.value)), 'pass', removal ? undefined : keepCompleted),
      ...(removal && { place: removal }),
    },
  ].filter((option) => option !== undefined);
}

/** One row for each distinct policy among the chain's producers. */
export function retryRows(chain: Chain, voice: Voice, isShared = false): Row[] {
  const catches = isShared ? [] : (chain.exits ?? []).filter(({ kind, unread, refused }) => kind === 'failure' && !unread && !refused);
  const { say, t } = voice;
  const groups = byPolicy(chain.producers);
  const rows = groups.map((producers): Row => {
    const [first] = producers;
    const own = ownRetryOf(chain, first.retry);
    const kept = catches.find(({ allWork }) => allWork) ?? catches.find(({ someErrors }) => first.retry.attempts.unlimited && !someErrors);
    if (own) {
      const description = facts(t(ownRetryKey(own)), 'kind' in own && !own.allWork && t('worker.onlyCaught'), voice.at(own));
      return { label: titled(t('tree.retry'), t('worker.ownRetry')), key: 'retry', description, icon: 'sync', place: own };
    }
    return {
      label: titled(t('tree.retry'), say(triesOver(first.retry))),
      key: 'retry',
      description: facts(
        groups.length > 1 && forProducers(producers, voice),
        originText(first.retry.attempts, voice),
        first.retry.open && first.retry.attempts.origin !== 'call' && t('retry.open'),
        kept && first.retry.attempts.value !== 1 && t('worker.notRetried', { at: voice.at(kept) }),
      ),
      details: [say(timeline(first.retry))],
      icon: 'sync',
      place: placeOf(first.retry.attempts) ?? first,
      children: () => optionRows(chain, producers, voice),
    };
  });
  if (rows.length <= 2) return rows;
  const label = titled(t('tree.retry'), triesSummary(chain.producers, voice));
  return [{ label, key: 'retry', description: t('tree.policies', { n: rows.length }), icon: 'sync', children: () => rows }];
}

export function emptiedRows({ emptiedAt = [] }: Chain, { t, at }: Voice): Row[] {
  return emptiedAt.map((call) => ({
    label: t('worker.emptied'),
    description: facts(t('worker.emptiedBy', { name: call.name ?? '' }), at(call)),
    icon: 'trash',
    place: call,
  }));
}

/** "4 tries over 70 s", where the producers agree on that much. */
function triesSummary(producers: readonly Producer[], { say, t }: Voice): string | undefined {
  const texts = distinct(producers.map(({ retry }) => say(triesOver(retry))));
  return texts.length > 1 ? t('tree.triesVary') : texts[0];
}

/** The chains with the policy that most of a queue's jobs have. It is shown once, on the queue. */
export function sharedPolicy(chains: readonly Chain[]): { example: Chain; chains: Set<Chain> } | undefined {
  const policiesOf = (chain: Chain): string[] => distinct(chain.producers.map((producer) => signature(chain, producer)));
  const uniform = chains.filter((chain) => policiesOf(chain).length === 1);
  const [largest] = [...groupBy(uniform, (chain) => policiesOf(chain).join()).values()].sort((a, b) => b.length - a.length);
  const fed = chains.filter((chain) => chain.producers.length > 0);
  return largest && largest.length > 1 && largest.length * 2 > fed.length ? { example: largest[0], chains: new Set(largest) } : undefined;
}
