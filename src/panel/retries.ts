import type { Chain } from '../model/chain';
import { message, type Message } from '../model/message';
import type { MessageKey } from '../model/messages';
import type { Origin, RetryPolicy } from '../model/retry';
import { byOption, byPolicy, ownRetryKey, ownRetryOf, type Producers } from '../reports/digest/policies';
import { producerLabel } from '../reports/incident-steps';
import { duration } from '../reports/wording/duration';
import { isGuessedSign, signKind } from '../reports/wording/idempotency';
import { afterLastTry, backoff, oneWait, origin, retention, timeline } from '../reports/wording/retry';
import { element, icon, joined, type Child } from './dom';
import type { Ui } from './ui';

const MOST_TRIES_DRAWN = 6;

/** One timeline for each distinct policy among the producers. */
export function retriesSection(ui: Ui, chain: Chain): Child {
  const groups = byPolicy(chain.producers);
  const { idempotency: signs = [] } = chain;
  if (groups.length === 0 && signs.length === 0) return undefined;
  const draw = (shown: Producers[]): Child =>
    shown.map((producers) => [
      groups.length > 1 && element('h3', {}, element('span', {}, producerLinks(ui, producers))),
      policyView(ui, chain, producers),
    ]);
  return ui.section(
    'retries',
    'note.part.retries',
    ui.limited('policies', groups, 2, draw),
    ui.group(
      'panel.listeners',
      chain.consumers.flatMap(({ onFailure = [] }) => onFailure.map((place) => ui.link(place))),
    ),
    ui.group(
      'panel.idempotency',
      signs.map((sign) =>
        joined([ui.link(sign, ui.text(sign.name)), ui.plain(signKind(sign)), isGuessedSign(sign) && ui.say('worker.guessedCheck')]),
      ),
      4,
    ),
  );
}

function producerLinks(ui: Ui, producers: Producers): Child {
  const named = producers.slice(0, 3).map((producer) => ui.link(producer, ui.text(producerLabel(producer))));
  return joined([...named, producers.length > named.length && ui.say('checklist.more', { n: producers.length - named.length })], ', ');
}

function policyView(ui: Ui, chain: Chain, producers: Producers): Child {
  const policy = producers[0].retry;
  const own = ownRetryOf(chain, policy);
  const row = <T extends Origin>(
    label: MessageKey,
    setting: T | undefined,
    words: (setting: T) => string | Message,
    givers = producers,
  ): Child => {
    if (!setting) return undefined;
    const { file, line } = setting;
    const source = joined([
      givers.length < producers.length && [ui.say('panel.for'), ' ', producerLinks(ui, givers)],
      ui.plain(origin(setting)),
      file !== undefined && line !== undefined && ui.link({ file, line }),
    ]);
    return [
      element('dt', {}, ui.say(label)),
      element('dd', {}, ui.text(words(setting)), ' · ', element('span', { class: 'muted' }, source)),
    ];
  };
  return [
    own ? element('p', {}, joined([ui.say('worker.ownRetry'), ui.link(own, ui.say(ownRetryKey(own)))])) : tryLine(ui, chain, policy),
    element(
      'dl',
      {},
      !own && row('panel.tries', policy.attempts, () => timeline(policy)),
      !own && policy.attempts.value !== 1 && row('panel.backoff', policy.backoff, ({ value }) => backoff(value)),
      byOption(producers, 'delayMs').map(({ setting, givers }) => row('panel.delay', setting, ({ value }) => duration(value), givers)),
      row('panel.timeout', policy.timeoutMs, ({ value }) => duration(value)),
      row('tree.heartbeat', policy.heartbeatMs, ({ value }) => duration(value)),
      byOption(producers, 'dedupeKey').map(({ setting, givers }) =>
        row('panel.dedupeKey', setting, ({ value }) => value ?? message('retry.atRunTime'), givers),
      ),
      row('panel.completed', policy.keepCompleted, ({ value }) => retention(value)),
    ),
  ];
}

function tryLine(ui: Ui, chain: Chain, policy: RetryPolicy): Child {
  const total = policy.attempts.value;
  const count = total === null ? (policy.attempts.unlimited ? 3 : 1) : total > MOST_TRIES_DRAWN ? MOST_TRIES_DRAWN - 2 : total;
  const attempt = (n: number): Child => element('li', { class: 'try', 'aria-label': ui.say('panel.try', { n }) }, String(n));
  const gap = (text: string): Child => element('li', { class: 'wait' }, text);
  const tries = Array.from({ length: count }, (_, index) => {
    const wait = policy.waits?.[index - 1];
    return [index > 0 && gap(wait ? ui.plain(oneWait(wait)) : '?'), attempt(index + 1)];
  });
  return element(
    'ol',
    { class: 'timeline', 'aria-label': ui.plain(timeline(policy)) },
    tries,
    total !== count && gap('…'),
    total !== null && total > count && attempt(total),
    !policy.attempts.unlimited && element('li', { class: 'fate' }, icon('arrow-right'), ui.plain(afterLastTry(chain, policy))),
  );
}
