import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Effect, Throw } from '../../model/worker';
import type { Definition, Fn, Operation } from '../../syntax/tree';
import { sureEffects } from '../digest/steps';
import { isInCatch, isRethrow, reachesLibrary, throwAt } from './catches';
import { isMessageOrPayment } from './doings';
import { otherSide, type CodeComparison, type Side } from './edited-code';
import type { Evidence } from './evidence';
import { spelling } from './expression-keys';
import { pair } from './pair';
import { throwsAfter } from './step-order';

/** The throws that a change adds, takes away, or makes final. Each surely reaches the library. */
export interface ThrowChanges {
  gained: Throw[];
  lost: Throw[];
  /** Those of `lost` whose branch is still there, and no longer throws. */
  silenced: Throw[];
  turnedFinal: Throw[];
  /** Each stands where its function returned. */
  wereReturns: Throw[];
  /** The email or payment that has gone out by the time of a throw of the new version. */
  sentBefore(thrown: Throw): Effect | undefined;
}

const ALIKE = 0.6;

/** The same test in the same function still throws, in other words. */
const isReworded = (a: Throw, b: Throw): boolean =>
  a.file === b.file && a.condition === b.condition && a.path.at(-1)?.name === b.path.at(-1)?.name;

/** The same for a branch in both versions: its test, or that it is a `catch`. */
function branchOf({ region }: Pick<Operation, 'region'>): string | undefined {
  if (region?.kind === 'if') return region.afterExit ? undefined : `${region.holds} ${spelling(region.test)}`;
  return region?.kind === 'catch' ? 'catch' : undefined;
}

/** Whether the branch has one more throw, and one return less, than in the old version of its function. */
function wasReturn(own: Definition, old: readonly Fn[], now: readonly Fn[]): boolean {
  const branch = branchOf(own);
  const count = (fns: readonly Fn[], exits: 'returns' | 'throws'): number =>
    fns.flatMap((fn) => fn[exits]).filter((exit) => branchOf(exit) === branch).length;
  return branch !== undefined && count(old, 'returns') > count(now, 'returns') && count(old, 'throws') < count(now, 'throws');
}

export function throwChanges(
  versions: Partial<Record<Side, Chain>>,
  { trees, differs }: CodeComparison,
  evidence: Evidence,
  wordsOf: (side: Side, step: Throw) => string[],
  isInDiff: (side: Side, place: Place) => boolean,
): ThrowChanges {
  const { before, after } = versions;
  if (!before?.consumers.length || !after?.consumers.length)
    return { gained: [], lost: [], silenced: [], turnedFinal: [], wereReturns: [], sentBefore: () => undefined };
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
  /** A function that both versions have throws in more places, and the other makes no call that may throw instead. */
  const isShown = (side: Side, thrown: Throw): boolean => {
    const fn = isInDiff(side, thrown) ? throwAt(thrown, trees[side])?.fn : undefined;
    if (!fn) return false;
    const [here, there] = [side, otherSide(side)].map((one) => trees[one].functionsLike(fn));
    const count = (fns: readonly Fn[] = []): number => fns.flatMap(({ throws }) => throws).length;
    return Boolean(there?.length) && count(here) > count(there) && evidence.standIns(side, fn).length === 0;
  };
  // A list that was cut does not show that the other version lacks a throw.
  const alone = (side: Side, all: readonly Throw[], other: Chain): Throw[] =>
    other.omitted?.throws ? [] : all.filter((thrown) => isShown(side, thrown));
  const wereReturns = (after.throws ?? []).filter((thrown) => {
    const own = differs(thrown.file) && !thrown.possible ? throwAt(thrown, trees.after) : undefined;
    return (
      own && wasReturn(own, trees.before.functionsLike(own.fn), trees.after.functionsLike(own.fn)) && reachesLibrary(thrown, trees.after)
    );
  });
  const turned = kept
    .filter(({ from, to }) => to.final && !from.final && differs(to.file) && !wereReturns.includes(to))
    .map(({ to }) => to);
  // Where one throw goes and another comes, the second most likely stands for the first.
  const gone = gained.some((thrown) => isInDiff('after', thrown)) ? [] : sure('before', alone('before', lost, after));
  const keepsBranch = (thrown: Throw): boolean => {
    const own = throwAt(thrown, trees.before);
    const branch = own && branchOf(own);
    return (
      own !== undefined &&
      branch !== undefined &&
      trees.after.functionsLike(own.fn).some(({ regions }) => regions.some((region) => branchOf({ region }) === branch))
    );
  };
  const sends = sureEffects(after).filter((one) => isMessageOrPayment(one) && one.writes && !one.onFailure && !one.guarded);
  return {
    sentBefore: (thrown) => sends.find((send) => send.order < thrown.order && throwsAfter(send, thrown, trees.after)),
    wereReturns,
    gained: sure(
      'after',
      alone(
        'after',
        gained.filter((thrown) => !wereReturns.includes(thrown)),
        before,
      ),
    ),
    lost: gone,
    silenced: gone.filter(keepsBranch),
    turnedFinal: sure('after', turned),
  };
}
