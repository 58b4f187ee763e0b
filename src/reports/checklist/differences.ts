import { atOnce, type Chain, type Producer, type Trigger } from '../../model/chain';
import { groupBy, uniqueBy } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import type { RetryPolicy } from '../../model/retry';
import { variablesOf } from '../digest/config';
import { sureEffects } from '../digest/steps';
import { chainTitle, handlerNames } from '../wording/chain';
import { duration } from '../wording/duration';
import { effectPhrase } from '../wording/effect';
import { backoff, retention } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { isRestated } from './cadence';
import type { CodeComparison, Side } from './edited-code';
import { optionChanges } from './option-changes';
import { keyOf, phrase, type Fact, type Phrase } from './phrase';
import { alsoEnqueues, isRenamedKey, producerPairs } from './producer-pairs';
import { readFields, sentFields, surelyLacks } from './subject';

type Aspect = (chain: Chain) => Fact[];

const NONE = message('checklist.none');
const DEFAULT = message('checklist.default');
const ofPolicies =
  (pick: (policy: RetryPolicy) => Fact | undefined): Aspect =>
  (chain) =>
    chain.producers.map(({ retry }) => pick(retry) ?? NONE);

/** That some code may remove a job is a doubt of the scan's, and no setting. */
const keptFor = (kept: RetryPolicy['keepFailed']): Fact =>
  kept ? retention(kept.value && { ...kept.value, mayBeRemoved: undefined }) : DEFAULT;

/** Settings, each told as "before → after". */
const SETTINGS: [MessageKey, Aspect][] = [
  // Without an enqueue, a worker that takes every job has no job name to go by.
  ['checklist.changed.name', (chain) => (chain.producers.length === 0 && chain.job === null ? [] : [chainTitle(chain)])],
  ['review.changed.library', ({ library }) => [library]],
  ['checklist.changed.prefix', (chain) => [...chain.producers, ...chain.consumers].map(({ prefix }) => prefix ?? NONE)],
  [
    'checklist.changed.tries',
    ofPolicies(
      ({ attempts }) => attempts.value ?? message('checklist.changed.triesOpen', { unlimited: attempts.unlimited ? 'yes' : 'no' }),
    ),
  ],
  ['checklist.changed.backoff', ofPolicies((policy) => backoff(policy.backoff ? policy.backoff.value : { type: 'none' }))],
  ['checklist.changed.delay', ofPolicies(({ delayMs }) => delayMs && duration(delayMs.value))],
  ['checklist.changed.timeout', ofPolicies(({ timeoutMs }) => timeoutMs && duration(timeoutMs.value))],
  ['checklist.changed.dedupeKey', ofPolicies(({ dedupeKey }) => dedupeKey && (dedupeKey.value ?? message('retry.atRunTime')))],
  ['checklist.changed.keepCompleted', ofPolicies(({ keepCompleted }) => keptFor(keepCompleted))],
  ['checklist.changed.keepFailed', ofPolicies(({ keepFailed }) => keptFor(keepFailed))],
  ['checklist.changed.schedule', (chain) => chain.producers.map(({ schedule }) => (schedule ? scheduleInWords(schedule) : NONE))],
  [
    'checklist.changed.concurrency',
    (chain) => chain.consumers.map((one) => atOnce(one) ?? (one.pool ? message('retry.atRunTime') : DEFAULT)),
  ],
  // A handler with no name goes by its job or queue, or by the one function that it calls.
  ['checklist.changed.handler', (chain) => handlerNames(chain).filter((name) => ![chain.job, chain.queue].includes(name))],
];

const only = (these: readonly Fact[], those: readonly Fact[]): Fact[] => these.filter((fact) => !those.map(keyOf).includes(keyOf(fact)));

/** A producer's setting is compared with that producer's own. A new producer's changes nothing for the others' jobs. */
function changedSetting(before: Chain, after: Chain, says: MessageKey, aspect: Aspect): Phrase[] {
  const valuesOf = (chain: Chain, producers: Producer[]): Fact[] => uniqueBy(aspect({ ...chain, producers }), keyOf);
  const { kept, lost, gained } = producerPairs(before, after);
  const groups = [...kept.map(({ from, to }) => ({ old: [from], now: [to] })), { old: lost, now: gained }];
  const changed = groups.flatMap(({ old, now }) => {
    if (says === 'checklist.changed.schedule' && isRestated(old[0]?.schedule, now[0]?.schedule)) return [];
    const [was, is] = says === 'checklist.changed.dedupeKey' ? [old[0]?.retry, now[0]?.retry] : [];
    // In another function, the parts of a key have other names.
    if (was && is && (isRenamedKey(was, is) || (old === lost && [was, is].every(({ dedupeKey }) => dedupeKey?.value?.includes('{')))))
      return [];
    const [from, to] = [valuesOf(before, old), valuesOf(after, now)];
    return only(from, to).length > 0 && only(to, from).length > 0 ? [{ from, to, now }] : [];
  });
  return [...groupBy(changed, ({ from, to }) => keyOf([from, to])).values()].map((all) => {
    const [{ from, to }] = all;
    const change = phrase(says, { from, to });
    const isForAll = only(valuesOf(after, after.producers), to).length === 0;
    const producers = all.flatMap(({ now }) => now.map(({ name, file }) => name ?? file));
    return isForAll || producers.length === 0 ? change : phrase('checklist.changed.forSome', { change, producers });
  });
}

/** One version, with what it is held against. */
interface View {
  own: Chain;
  other: Chain;
  side: Side;
  code: CodeComparison;
}

/** The other version's worker names it as often, so it may use it in a way that was not followed. */
function mayBeUnseen({ own, other, side, code }: View, name: string): boolean {
  const word = name.split('.').at(-1) ?? name;
  const there = code.mentions(side === 'before' ? 'after' : 'before', other, word);
  return there > 0 && there >= code.mentions(side, own, word);
}

function neededOnly(view: View): string[] {
  const { own, other, side, code } = view;
  if (other.consumers.length === 0) return [];
  return readFields(own).flatMap(({ name, required }) => {
    const theirs = other.reads?.filter((read) => read.name === name) ?? [];
    const isUnsure = theirs.length === 0 && (Boolean(other.omitted?.reads) || mayBeUnseen(view, name));
    // A field that is now read under a condition is still needed.
    const isStillUsed = side === 'before' && (theirs.length > 0 || code.mentions('after', other, name.split('.').at(-1) ?? name) > 0);
    // One that was read before is needed anew only by a job that may come without it.
    const wasUsed = side === 'after' && theirs.length > 0 && ![own, other].some((chain) => surelyLacks(chain, name));
    return required && !isUnsure && !isStillUsed && !wasUsed && !theirs.some((read) => read.required) ? name : [];
  });
}

/** A variable counts where the diff adds or removes its name. Else its read has only moved, or the worker has come to one that was there. */
function readOnly(view: View): string[] {
  const { own, other, side, code } = view;
  if (other.consumers.length === 0) return [];
  const isReadThere = (name: string): boolean => other.config.some((read) => read.name === name && read.side !== 'request');
  // A settings file may hold the name, so one that no source file had can still be an old read.
  const isOldRead = (name: string, file: string): boolean =>
    code.wasNamed(name, [file]) || (!code.differs(file) && Boolean(code.trees.before.moduleOf(file)?.text));
  const isInDiff = (name: string, file: string): boolean =>
    (side === 'after' && !isOldRead(name, file)) || code.isOnlyInWorkspace(side, name);
  const hasMoved = (name: string): boolean =>
    side === 'before' && other.consumers.some(({ handler }) => code.hasText('after', handler.file, name));
  return workerConfig(own).flatMap(({ name, file, shared }) =>
    shared || isReadThere(name) || mayBeUnseen(view, name) || hasMoved(name) || !isInDiff(name, file) ? [] : name,
  );
}

/** A route counts where the diff shows it, a call on its way, or its enqueue. */
function routesOnly({ own, other, side, code }: View): string[] {
  const triggersOf = ({ producers }: Chain): Trigger[] => producers.flatMap(({ triggers = [] }) => triggers);
  const theirs = triggersOf(other).map(({ name }) => name);
  // A job that only the other version has on the way may be started by the same routes.
  const ours = triggersOf(own).map(({ name }) => name);
  if (triggersOf(other).some(({ kind, name }) => kind === 'job' && !ours.includes(name))) return [];
  return own.producers.flatMap((producer) =>
    (producer.triggers ?? [])
      .filter(({ kind, name }) => kind === 'route' && !theirs.includes(name))
      .filter((route) => [route, ...route.path, producer].some((place) => code.isOnlyIn(side, [place.file], place)))
      .map(({ name }) => name),
  );
}

/** Sets, each told as what it gains and what it loses: what one version has, and the other surely lacks. */
const SETS: [gains: MessageKey, loses: MessageKey | undefined, (view: View) => Fact[]][] = [
  [
    'checklist.changed.sends',
    'checklist.changed.sendsNoMore',
    ({ own, other }) => only(fieldsOf(own), fieldsOf(other)).filter((name) => typeof name === 'string' && surelyLacks(other, name)),
  ],
  // A field that the handler is not seen to throw without is read, and not needed.
  [
    'checklist.changed.needs',
    'checklist.changed.needsNoMore',
    (view) => neededOnly(view).filter((name) => view.side === 'before' || isEnforced(view.own, name)),
  ],
  ['review.changed.readsField', undefined, (view) => neededOnly(view).filter((name) => !isEnforced(view.own, name))],
  ['checklist.changed.reads', 'checklist.changed.readsNoMore', readOnly],
  ['checklist.changed.effect', 'checklist.changed.effectNoMore', ({ own, other }) => only(effectPhrases(own), effectPhrases(other))],
  [
    'checklist.changed.producer',
    'checklist.changed.producerNoMore',
    ({ own, other }) =>
      own.producers.filter((one) => !alsoEnqueues(one, other) && !isWrapper(one, own, other)).map(({ name, file }) => name ?? file),
  ],
  ['checklist.changed.trigger', 'checklist.changed.triggerNoMore', routesOnly],
];

/** Its callers made the enqueue themselves in the other version. */
const isWrapper = (producer: Producer, own: Chain, other: Chain): boolean =>
  other.producers.some((caller) => alsoEnqueues(caller, { ...own, producers: [producer] }));
const isEnforced = (chain: Chain, field: string): boolean => readFields(chain).some(({ name, enforced }) => name === field && enforced);
const fieldsOf = (chain: Chain): string[] => sentFields(chain).map(({ name }) => name);

/** What differs between two versions of a chain. With `hidesProducer`, an enqueue that seems gone may only be unresolved now. */
export function differences(before: Chain, after: Chain, code: CodeComparison, hidesProducer: boolean): Phrase[] {
  const renamed = renamedField(before, after);
  const sets = SETS.flatMap(([gains, loses, onlyIn]) => {
    const told = (says: MessageKey, view: View): Phrase[] => {
      const names = uniqueBy(onlyIn(view), keyOf).filter((fact) => fact !== renamed?.from && fact !== renamed?.to);
      return names.length > 0 ? [phrase(says, says === 'review.changed.readsField' ? { names, n: names.length } : { names })] : [];
    };
    const isUnsure = hidesProducer && (loses === 'checklist.changed.producerNoMore' || loses === 'checklist.changed.triggerNoMore');
    return [
      ...told(gains, { own: after, other: before, side: 'after', code }),
      ...(isUnsure || !loses ? [] : told(loses, { own: before, other: after, side: 'before', code })),
    ];
  });
  return [
    ...SETTINGS.flatMap(([says, aspect]) => changedSetting(before, after, says, aspect)),
    ...optionChanges(before, after, code),
    ...(renamed ? [phrase('checklist.changed.field', renamed)] : []),
    ...sets,
    ...retypedFields(before, after).map((field) => phrase('checklist.changed.type', field)),
    ...regranted(before, after, code),
    ...workerCount(before, after),
  ];
}

/** The worker reads one field no more and one new one, which a producer has begun to send. */
function renamedField(before: Chain, after: Chain): { from: string; to: string } | undefined {
  const readBy = (these: Chain, those: Chain): string[] =>
    readFields(these).flatMap(({ name }) => (readFields(those).some((read) => read.name === name) ? [] : name));
  const [[from, ...moreLost], [to, ...moreGained]] = [readBy(before, after), readBy(after, before)];
  if (from === undefined || to === undefined || moreLost.length + moreGained.length > 0) return undefined;
  const sends = (chain: Chain, field: string): boolean => fieldsOf(chain).includes(field);
  return sends(after, to) && !sends(before, to) && !sends(after, from) ? { from, to } : undefined;
}

export function workerConfig(chain: Chain): Chain['config'] {
  return variablesOf(chain).filter((read) => read.side !== 'request' && !read.possible);
}

function effectPhrases(chain: Chain): Message[] {
  return sureEffects(chain)
    .filter((effect) => effect.writes)
    .map(effectPhrase);
}

/** The fields that are sent as another type. A `null` is a value that one enqueue happens to give, and says nothing of the type. */
export function retypedFields(before: Chain, after: Chain): { name: string; from: string; to: string }[] {
  return sentFields(after).flatMap(({ name, type: to }) => {
    const from = sentFields(before).find((field) => field.name === name)?.type ?? 'unknown';
    return from === to || [from, to].some((type) => type === 'unknown' || type === 'null') ? [] : { name, from, to };
  });
}

/** A deployment that gives the worker a variable no longer, or a switch with another value. */
function regranted(before: Chain, after: Chain, code: CodeComparison): Phrase[] {
  const shown = (grant: { given: string; value?: string }): Fact =>
    grant.value ?? message(grant.given === 'yes' ? 'checklist.given' : 'checklist.notGiven');
  return workerConfig(after).flatMap(({ name, file, path, deployments = [], default: fallback }) => {
    const old = workerConfig(before).find((read) => read.name === name);
    const grants = deployments.flatMap((to) => {
      const from = old?.deployments?.find(({ deployment, process }) => deployment === to.deployment && process === to.process);
      if (!from || [from.given, to.given].includes('unknown') || (from.given === to.given && from.value === to.value)) return [];
      return [phrase('checklist.changed.grant', { name, deployment: { text: to.deployment }, from: shown(from), to: shown(to) })];
    });
    // Where no file of the read is edited, the worker has only come to another read of the same variable.
    const sameDefault =
      !old || old.default === fallback || ![file, old.file, ...path.slice(-1).map((call) => call.file)].some(code.differs);
    return sameDefault
      ? grants
      : [phrase('checklist.changed.default', { name, from: old.default ?? NONE, to: fallback ?? NONE }), ...grants];
  });
}

function workerCount({ consumers: from }: Chain, { consumers: to }: Chain): Phrase[] {
  return from.length === to.length ? [] : [phrase('checklist.changed.workers', { from: from.length, to: to.length })];
}
