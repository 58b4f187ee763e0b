import type { CallOption, Chain, Producer } from '../../model/chain';
import { groupBy } from '../../model/lists';
import type { CodeComparison, Side } from './edited-code';
import { phrase, type Phrase } from './phrase';
import { producerPairs } from './producer-pairs';

/** Tries, delays, keys and retention are told in words of their own. */
function isToldAlready({ retry }: Producer, { file, line, column }: CallOption): boolean {
  const { attempts, backoff, delayMs, timeoutMs, dedupeKey, keepCompleted, keepFailed } = retry;
  const settings = [attempts, backoff, delayMs, timeoutMs, dedupeKey, keepCompleted, keepFailed];
  return settings.some((setting) => setting?.file === file && setting.line === line && setting.column === column);
}

function changesOf(from: Producer, to: Producer, code: CodeComparison): Phrase[] {
  const literals = (own: Producer): (CallOption & { value: string })[] =>
    (own.options ?? []).flatMap((option) =>
      option.value === null || isToldAlready(own, option) ? [] : { ...option, value: option.value },
    );
  // An option that has moved, or that may be among those that the other version spreads, is no change.
  const onlyIn = (side: Side, own: Producer, other: Producer, says: Phrase['says']): Phrase[] =>
    literals(own)
      .filter(({ name }) => !other.retry.open && !other.options?.some((option) => option.name === name))
      .filter(({ name }) => code.isOnlyInWorkspace(side, name))
      .map(({ name, value }) => phrase(says, { option: `${name}: ${value}` }));
  const retuned = literals(to).flatMap(({ name, value }) => {
    const old = literals(from).find((option) => option.name === name);
    return old && old.value !== value ? [phrase('checklist.changed.option', { name, from: old.value, to: value })] : [];
  });
  return [
    ...onlyIn('after', to, from, 'checklist.changed.optionAdded'),
    ...onlyIn('before', from, to, 'checklist.changed.optionRemoved'),
    ...retuned,
  ];
}

/** The literal options that an enqueue or a schedule gains, loses or changes. */
export function optionChanges(before: Chain, after: Chain, code: CodeComparison): Phrase[] {
  const all = producerPairs(before, after).kept.flatMap(({ from, to }) => changesOf(from, to, code).map((change) => ({ change, to })));
  return [...groupBy(all, ({ change }) => JSON.stringify(change)).values()].map((same) => {
    const [{ change }] = same;
    const producers = same.map(({ to }) => to.name ?? to.file);
    return same.length === after.producers.length ? change : phrase('checklist.changed.forSome', { change, producers });
  });
}
