import type { Chain, Producer } from '../../model/chain';
import { groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import type { Origin, RetryPolicy, Setting } from '../../model/retry';
import { unresolvedFor } from '../gaps';
import type { CodeTree, Written } from './code-tree';
import type { CodeComparison, Side } from './edited-code';
import { isRenamed } from './expression-keys';
import type { Delta } from './pair';

const AT_CALL = ['attempts', 'backoff', 'delayMs', 'timeoutMs', 'dedupeKey', 'keepCompleted', 'keepFailed'] as const;

/** What one version's call sets may be among the options that the other's spreads, so it counts as unchanged. */
function withOpenOptions(from: Producer, { retry: to }: Producer): Producer {
  const mayBeSpread = (key: (typeof AT_CALL)[number]): boolean =>
    [from.retry, to].some((policy) => policy.open === true && policy[key]?.origin !== 'call') &&
    [from.retry, to].some((policy) => policy[key]?.origin === 'call');
  const same = AT_CALL.filter(mayBeSpread).map((key) => [key, to[key]] as const);
  return same.length > 0 ? { ...from, retry: { ...from.retry, ...Object.fromEntries(same) } } : from;
}

/** The enqueues of two versions, paired by their function. */
export function producerPairs(before: Chain, after: Chain): Delta<Producer> {
  const placed = ({ producers }: Chain): Map<string, Producer[]> => groupBy(producers, ({ file, name }) => `${file}#${name ?? ''}`);
  const old = placed(before);
  const kept = [...placed(after)].flatMap(([key, all]) =>
    all.flatMap((to, index) => {
      const from = old.get(key)?.length === all.length ? old.get(key)?.[index] : undefined;
      return from ? [{ from, to }] : [];
    }),
  );
  return {
    kept: kept.map(({ from, to }) => ({ from: withOpenOptions(from, to), to })),
    lost: before.producers.filter((one) => !kept.some(({ from }) => from === one)),
    gained: after.producers.filter((one) => !kept.some(({ to }) => to === one)),
  };
}

const placeOfSetting = (setting?: Origin): Place | undefined =>
  setting?.file && setting.line ? { file: setting.file, line: setting.line, column: setting.column } : undefined;

const hasRunTimePart = (setting?: Setting<unknown>): boolean =>
  setting?.value === null || (typeof setting?.value === 'string' && setting.value.includes('{'));

const shape = (key?: string | null): string | undefined => key?.replace(/\{.*?\}/g, '{}');

/** The key reads differently only because a variable in it has another name. */
function hasRespeltKey(from: Producer, to: Producer, { trees }: CodeComparison): boolean {
  const [old, now] = [from.retry.dedupeKey, to.retry.dedupeKey];
  if (!old || !now || old.value === now.value || old.option !== now.option || shape(old.value) !== shape(now.value)) return false;
  const writtenAs = (producer: Producer, tree: CodeTree): Written[] => {
    const calls = [producer, ...producer.via].flatMap((place) => tree.callAt(place) ?? []);
    const given = calls.flatMap(({ args, fn }) => args.map((expr) => ({ expr, fn })));
    const own = given.flatMap(({ expr, fn }) =>
      (expr.kind === 'object' ? expr.properties : []).flatMap(({ name, value }) => (name === now.option ? { expr: value, fn } : [])),
    );
    return (own.length > 0 ? own : given).map((one) => tree.definitionOf(one) ?? one);
  };
  const [was, is] = [writtenAs(from, trees.before), writtenAs(to, trees.after)];
  return was.length === is.length && was.every((one, index) => isRenamed(one, is[index] ?? one, trees));
}

/**
 * The old chain, with the new one's options wherever the diff does not account for the difference.
 * An option that only one version's call sets needs an edit there, in the enqueue, or in a wrapper of it.
 * So does one with a run-time part, which reads differently whenever a scan traces that part to other callers.
 */
export function withUneditedOptions(before: Chain, after: Chain, code: CodeComparison): Chain {
  const isEdited = (side: Side, { file, line, ...rest }: Partial<Place> = {}): boolean =>
    file !== undefined && line !== undefined && code.differs(file) && code.isOnlyInWorkspace(side, { ...rest, file, line });
  const isRewired = (side: Side, one: Producer): boolean => [one, ...one.via].some((place) => isEdited(side, place));
  const isShown = (old?: Setting<unknown>, now?: Setting<unknown>): boolean => {
    if ((old?.origin === 'call') !== (now?.origin === 'call')) return isEdited('before', old) || isEdited('after', now);
    const [from, to] = [placeOfSetting(old), placeOfSetting(now)];
    return !from || !to || ![old, now].some(hasRunTimePart) || code.differsAround(from, to);
  };
  const { kept } = producerPairs(before, after);
  const producers = before.producers.map((old) => {
    const to = kept.find((one) => one.from.file === old.file && one.from.line === old.line)?.to;
    const from = to && hasRespeltKey(old, to, code) ? { ...old, retry: { ...old.retry, dedupeKey: to.retry.dedupeKey } } : old;
    const unshown = to ? AT_CALL.filter((key) => !isShown(from.retry[key], to.retry[key])) : [];
    if (!to || unshown.length === 0 || isRewired('before', from) || isRewired('after', to)) return from;
    return { ...from, retry: { ...from.retry, ...Object.fromEntries(unshown.map((key) => [key, to.retry[key]])) } };
  });
  return { ...before, producers };
}

/** Whether a function enqueues the job in the other version too, itself or through a call. */
export function alsoEnqueues({ name, file }: Producer, other: Chain): boolean {
  const own = name?.split('.').at(-1);
  return other.producers.some((producer) => {
    const steps = [...(producer.callers ?? []), ...(producer.triggers ?? []).flatMap((trigger) => [trigger, ...trigger.path])];
    const isCaller = (step: (typeof steps)[number]): boolean =>
      (own !== undefined && step.name?.split(/[./]/).at(-1) === own) || (step.file === file && producer.file !== file);
    return (producer.name ?? producer.file) === (name ?? file) || steps.some(isCaller);
  });
}

/** The keys differ only in the names of their run-time parts, as those were traced into another file, or not traced at all. */
export function isRenamedKey({ dedupeKey: from }: RetryPolicy, { dedupeKey: to }: RetryPolicy): boolean {
  const isUntraced = [from, to].some((key) => key?.value?.includes('{…}'));
  return from?.option === to?.option && (isUntraced || from?.file !== to?.file) && shape(from?.value) === shape(to?.value);
}

type End = 'producer' | 'consumer';

/** How many sites that the scan could not resolve may be this end of the chain. */
export const hiddenEnds = ({ unresolved }: Report, chain: Chain, end: End): number => unresolvedFor(chain, unresolved, end).length;

/** How many enqueues on the chain's queue have a job name that is not known. */
function namelessEnqueues({ chains }: Report, { library, queue, job }: Chain): number {
  const nameless = chains.filter((other) => other.library === library && other.queue === queue && [null, '*'].includes(other.job));
  return job === null || job === '*' ? 0 : nameless.flatMap(({ producers }) => producers).length;
}

/** Whether the change leaves more such sites than there were, so that an end that seems gone may only be out of sight. */
export const mayHaveHidden = (base: Report, now: Report, chain: Chain, end: End): boolean =>
  hiddenEnds(now, chain, end) > hiddenEnds(base, chain, end) ||
  (end === 'producer' && namelessEnqueues(now, chain) > namelessEnqueues(base, chain));
