import type { Chain, Producer } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Origin } from '../../model/retry';
import { duration } from '../wording/duration';
import { afterLastTry, origin, retention, timeline, triesOver, waits } from '../wording/retry';
import { distinct, facts, firstFew, groupBy, titled, type Row, type Voice } from './row';

function placeOf(setting: Origin | undefined): Place | undefined {
  return setting?.file && setting.line ? { file: setting.file, line: setting.line, column: setting.column } : undefined;
}

function originText(setting: Origin, { say, at }: Voice): string {
  const place = placeOf(setting);
  return facts(say(origin(setting)), place && at(place));
}

/** Equal for two producers exactly when their retry rows would read the same. */
function signature(chain: Chain, { retry }: Producer): string {
  return JSON.stringify([retry, afterLastTry(chain, retry)]);
}

function optionRows(chain: Chain, producer: Producer, voice: Voice): Row[] {
  const { say, t } = voice;
  const policy = producer.retry;
  const { backoff, delayMs, timeoutMs, dedupeKey, keepCompleted, keepFailed } = policy;
  const between = waits(policy);
  // A library's default has no place, so its row opens the call that gets it.
  const row = (role: string, value: string, icon: string, setting: Origin | undefined): Row => ({
    label: role,
    description: facts(value, setting && originText(setting, voice)),
    icon,
    place: placeOf(setting) ?? producer,
  });
  return [
    between && row(t('tree.backoff'), say(between), 'watch', backoff),
    delayMs && row(t('tree.delay'), say(duration(delayMs.value)), 'watch', delayMs),
    timeoutMs && row(t('tree.timeout'), say(duration(timeoutMs.value)), 'watch', timeoutMs),
    dedupeKey && row(dedupeKey.option, dedupeKey.value ?? t('retry.atRunTime'), 'key', dedupeKey),
    row(t('tree.afterLastTry'), say(afterLastTry(chain, policy)), 'circle-slash', keepFailed),
    keepCompleted && row(t('tree.completedJobs'), say(retention(keepCompleted.value)), 'pass', keepCompleted),
  ].filter((option) => option !== undefined);
}

/** One row for each distinct policy among the chain's producers. */
export function retryRows(chain: Chain, voice: Voice): Row[] {
  const { say, t, at } = voice;
  const groups = [...groupBy(chain.producers, (producer) => signature(chain, producer)).values()];
  const rows = groups.map((producers): Row => {
    const [first] = producers;
    const names = firstFew(distinct(producers.map((producer) => producer.name ?? at(producer))), 2, voice);
    return {
      label: titled(t('tree.retry'), say(triesOver(first.retry))),
      key: 'retry',
      description: facts(groups.length > 1 && t('tree.forProducers', { names }), originText(first.retry.attempts, voice)),
      details: [say(timeline(first.retry))],
      icon: 'sync',
      place: placeOf(first.retry.attempts) ?? first,
      children: () => optionRows(chain, first, voice),
    };
  });
  if (rows.length <= 2) return rows;
  const label = titled(t('tree.retry'), triesSummary(chain.producers, voice));
  return [{ label, key: 'retry', description: String(rows.length), icon: 'sync', children: () => rows }];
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
