import { hasWord } from '../../heuristics/words';
import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Call } from '../../syntax/tree';
import type { CodeTree } from './code-tree';

// Whether the code looks after the schedules that a library stores. This goes by a call's name, and only ever holds a question back.

const schedulingCalls = (chain?: Chain): Place[] =>
  chain?.producers.flatMap((producer) => (producer.kind === 'schedule' ? [producer, ...producer.via] : [])) ?? [];

const isRemoval = ({ name }: Call): boolean =>
  hasWord(name, ['unschedule']) || (hasWord(name, ['remove', 'delete']) && hasWord(name, ['schedule', 'scheduler', 'repeatable']));

/** A file that made the old version's schedules now has code to remove stored ones. */
export function removesSchedules(before: Chain | undefined, now: CodeTree): boolean {
  return schedulingCalls(before).some(({ file }) => now.moduleOf(file)?.calls.some(isRemoval));
}

/** Both versions make their schedules by a call that replaces the stored one. */
export function replacesSchedules(
  before: Chain | undefined,
  after: Chain | undefined,
  trees: Record<'before' | 'after', CodeTree>,
): boolean {
  const upserts = (chain: Chain | undefined, tree: CodeTree): boolean =>
    schedulingCalls(chain).some((place) => hasWord(tree.callAt(place)?.name ?? '', ['upsert']));
  return upserts(before, trees.before) && upserts(after, trees.after);
}
