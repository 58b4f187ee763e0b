import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import type { RetryPolicy } from '../../model/retry';
import { variablesOf } from '../digest/config';
import { sureEffects } from '../digest/steps';
import { chainTitle, handlerNames } from '../wording/chain';
import { duration } from '../wording/duration';
import { effectPhrase } from '../wording/effect';
import { backoff, retention, tries } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { identityOf, phrase, type Fact, type Phrase } from './phrase';
import { readFields, sentFields } from './subject';

type Aspect = (chain: Chain) => Fact[];

const NONE = message('checklist.none');
const DEFAULT = message('checklist.default');
const ofPolicies =
  (pick: (policy: RetryPolicy) => Fact | undefined): Aspect =>
  (chain) =>
    chain.producers.map(({ retry }) => pick(retry) ?? NONE);

/** Settings, each told as "before → after". */
const SETTINGS: [MessageKey, Aspect][] = [
  ['checklist.changed.name', (chain) => [chainTitle(chain)]],
  ['checklist.changed.prefix', (chain) => [...chain.producers, ...chain.consumers].map(({ prefix }) => prefix ?? NONE)],
  ['checklist.changed.tries', ofPolicies((policy) => policy.attempts.value ?? tries(policy))],
  ['checklist.changed.backoff', ofPolicies((policy) => backoff(policy.backoff ? policy.backoff.value : { type: 'none' }))],
  ['checklist.changed.delay', ofPolicies(({ delayMs }) => delayMs && duration(delayMs.value))],
  ['checklist.changed.timeout', ofPolicies(({ timeoutMs }) => timeoutMs && duration(timeoutMs.value))],
  ['checklist.changed.dedupeKey', ofPolicies(({ dedupeKey }) => dedupeKey && (dedupeKey.value ?? message('retry.atRunTime')))],
  ['checklist.changed.keepCompleted', ofPolicies(({ keepCompleted }) => (keepCompleted ? retention(keepCompleted.value) : DEFAULT))],
  ['checklist.changed.keepFailed', ofPolicies(({ keepFailed }) => (keepFailed ? retention(keepFailed.value) : DEFAULT))],
  ['checklist.changed.schedule', (chain) => chain.producers.map(({ schedule }) => (schedule ? scheduleInWords(schedule) : NONE))],
  ['checklist.changed.concurrency', (chain) => chain.consumers.map(({ concurrency }) => concurrency ?? DEFAULT)],
  ['checklist.changed.handler', handlerNames],
];

/** Sets, each told as what it gains and what it loses. */
const SETS: [gains: MessageKey, loses: MessageKey, Aspect][] = [
  ['checklist.changed.sends', 'checklist.changed.sendsNoMore', (chain) => sentFields(chain).map((field) => field.name)],
  [
    'checklist.changed.needs',
    'checklist.changed.needsNoMore',
    (chain) =>
      readFields(chain)
        .filter((read) => read.required)
        .map((read) => read.name),
  ],
  ['checklist.changed.reads', 'checklist.changed.readsNoMore', (chain) => workerConfig(chain).map((read) => read.name)],
  ['checklist.changed.effect', 'checklist.changed.effectNoMore', effectPhrases],
  ['checklist.changed.producer', 'checklist.changed.producerNoMore', (chain) => chain.producers.map(({ name, file }) => name ?? file)],
  [
    'checklist.changed.trigger',
    'checklist.changed.triggerNoMore',
    (chain) => chain.producers.flatMap(({ triggers = [] }) => triggers.filter(({ kind }) => kind === 'route').map(({ name }) => name)),
  ],
];

/** What differs between two versions of a chain: names, retry policy, payload and worker config. */
export function differences(before: Chain, after: Chain): Phrase[] {
  const key = (fact: Fact): string => JSON.stringify(identityOf(fact));
  const compare = (aspect: Aspect): Record<'from' | 'to' | 'gained' | 'lost', Fact[]> => {
    const [from, to] = [uniqueBy(aspect(before), key), uniqueBy(aspect(after), key)];
    const only = (these: Fact[], those: Fact[]): Fact[] => these.filter((fact) => !those.map(key).includes(key(fact)));
    return { from, to, gained: only(to, from), lost: only(from, to) };
  };

  const settings = SETTINGS.flatMap(([says, aspect]) => {
    const { from, to, gained, lost } = compare(aspect);
    return from.length > 0 && to.length > 0 && gained.length + lost.length > 0 ? [phrase(says, { from, to })] : [];
  });
  const renamed = renamedField(before, after);
  const sets = SETS.flatMap(([gains, loses, aspect]) => {
    const { gained, lost } = compare((chain) => aspect(chain).filter((fact) => fact !== renamed?.from && fact !== renamed?.to));
    return [...(gained.length > 0 ? [phrase(gains, { names: gained })] : []), ...(lost.length > 0 ? [phrase(loses, { names: lost })] : [])];
  });
  return [
    ...settings,
    ...(renamed ? [phrase('checklist.changed.field', renamed)] : []),
    ...sets,
    ...retyped(before, after),
    ...regranted(before, after),
    ...workerCount(before, after),
  ];
}

/** The worker reads one field no more and one new one, which a producer has begun to send. */
function renamedField(before: Chain, after: Chain): { from: string; to: string } | undefined {
  const only = (these: Chain, those: Chain): string[] =>
    readFields(these).flatMap(({ name }) => (readFields(those).some((read) => read.name === name) ? [] : name));
  const [[from, ...moreLost], [to, ...moreGained]] = [only(before, after), only(after, before)];
  if (from === undefined || to === undefined || moreLost.length + moreGained.length > 0) return undefined;
  const isSent = (chain: Chain): boolean => sentFields(chain).some(({ name }) => name === to);
  return isSent(after) && !isSent(before) ? { from, to } : undefined;
}

export function workerConfig(chain: Chain): Chain['config'] {
  return variablesOf(chain).filter((read) => read.side !== 'request' && !read.possible);
}

function effectPhrases(chain: Chain): Message[] {
  return sureEffects(chain)
    .filter((effect) => effect.writes)
    .map(effectPhrase);
}

function retyped(before: Chain, after: Chain): Phrase[] {
  return sentFields(after).flatMap(({ name, type }) => {
    const from = sentFields(before).find((field) => field.name === name)?.type ?? 'unknown';
    return from === type || [from, type].includes('unknown') ? [] : [phrase('checklist.changed.type', { name, from, to: type })];
  });
}

/** A deployment that gives the worker a variable no longer, or a switch with another value. */
export function regranted(before: Chain, after: Chain): Phrase[] {
  const shown = (grant: { given: string; value?: string }): Fact =>
    grant.value ?? message(grant.given === 'yes' ? 'checklist.given' : 'checklist.notGiven');
  return workerConfig(after).flatMap(({ name, deployments = [], default: fallback }) => {
    const old = workerConfig(before).find((read) => read.name === name);
    const grants = deployments.flatMap((to) => {
      const from = old?.deployments?.find(({ deployment, process }) => deployment === to.deployment && process === to.process);
      if (!from || [from.given, to.given].includes('unknown') || (from.given === to.given && from.value === to.value)) return [];
      return [phrase('checklist.changed.grant', { name, deployment: { text: to.deployment }, from: shown(from), to: shown(to) })];
    });
    const sameDefault = !old || old.default === fallback;
    return sameDefault
      ? grants
      : [phrase('checklist.changed.default', { name, from: old.default ?? NONE, to: fallback ?? NONE }), ...grants];
  });
}

function workerCount({ consumers: from }: Chain, { consumers: to }: Chain): Phrase[] {
  return from.length === to.length ? [] : [phrase('checklist.changed.workers', { from: from.length, to: to.length })];
}
