import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Throw } from '../../model/worker';
import { isInCatch, isRethrow, reachesLibrary, throwAt } from './catches';
import type { CodeComparison, Side } from './edited-code';
import { pair } from './pair';

/** The throws that a change adds, takes away, or makes final. Each surely reaches the library. */
export interface ThrowChanges {
  gained: Throw[];
  lost: Throw[];
  turnedFinal: Throw[];
}

const ALIKE = 0.6;

/** The same test in the same function still throws, in other words. */
const isReworded = (a: Throw, b: Throw): boolean =>
  a.file === b.file && a.condition === b.condition && a.path.at(-1)?.name === b.path.at(-1)?.name;

export function throwChanges(
  versions: Partial<Record<Side, Chain>>,
  { trees }: CodeComparison,
  wordsOf: (side: Side, step: Throw) => string[],
  isInDiff: (side: Side, place: Place) => boolean,
): ThrowChanges {
  const { before, after } = versions;
  if (!before?.consumers.length || !after?.consumers.length) return { gained: [], lost: [], turnedFinal: [] };
  const { gained, lost, kept } = pair(before.throws ?? [], after.throws ?? [], wordsOf, (a, b) =>
    a.name === b.name || isReworded(a, b) ? 0 : ALIKE,
  );
  const sure = (side: Side, all: readonly Throw[]): Throw[] =>
    all.flatMap((thrown) => {
      const own = throwAt(thrown, trees[side]);
      // A throw in a `catch`, or of an error that was kept, passes on a failure that was there anyway.
      if (thrown.possible || (own && (isInCatch(own) || isRethrow(own)) && !thrown.final) || !reachesLibrary(thrown, trees[side]))
        return [];
      // That an earlier `if` was not taken is only a part of the condition.
      return [own?.region?.kind === 'if' && own.region.afterExit ? { ...thrown, condition: undefined } : thrown];
    });
  // A list that was cut does not show that the other version lacks a throw.
  const alone = (side: Side, all: readonly Throw[], other: Chain): Throw[] =>
    other.omitted?.throws ? [] : all.filter((thrown) => isInDiff(side, thrown));
  const turned = kept.filter(({ from, to }) => to.final && !from.final).map(({ to }) => to);
  return {
    gained: sure('after', alone('after', gained, before)),
    // Where one throw goes and another comes, the second most likely stands for the first.
    lost: gained.some((thrown) => isInDiff('after', thrown)) ? [] : sure('before', alone('before', lost, after)),
    turnedFinal: sure('after', turned),
  };
}
