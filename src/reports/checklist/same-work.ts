// An effect that the other version has too is neither new nor gone, whatever its receiver, wrapper, branch or function.
import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Effect } from '../../model/worker';
import type { CodeTree } from './code-tree';
import { isDeletion } from './deletions';
import { otherSide, type CodeComparison, type Side } from './edited-code';
import { meaning } from './expression-keys';

/** `delete`, for `db.pot.delete` and for `tx.delete…where`. */
const methodOf = ({ name }: Effect): string | undefined => name.replace(/….*/, '').split('.').at(-1);

function argumentsAt(place: Place, tree: CodeTree): string | undefined {
  const call = tree.callAt(place);
  return call?.args.map((expr) => meaning({ expr, fn: call.fn }, tree)).join();
}

/**
 * The effects of the `other` version that do the same: the same operation on the same table.
 * Two emails or requests have no table to tell them apart, so there the call at `site` has to be given the same as well.
 */
export function sameWork(side: Side, effect: Effect, site: Place, other: Chain | undefined, { trees }: CodeComparison): Effect[] {
  const [ours, theirs] = [trees[side], trees[otherSide(side)]];
  const deletes = isDeletion(effect, ours);
  const isGivenSame = (one: Effect): boolean => {
    const given = argumentsAt(site, ours);
    // Calls that are given nothing are alike only where they come to the same call of the library.
    if (!given) return argumentsAt(effect, ours) === argumentsAt(one, theirs);
    return [...one.path, one].some((place) => argumentsAt(place, theirs) === given);
  };
  return (other?.effects ?? []).filter((one) => {
    if (!one.writes || one.kind !== effect.kind || one.target?.toLowerCase() !== effect.target?.toLowerCase()) return false;
    if (isDeletion(one, theirs) !== deletes) return false;
    if (effect.kind === 'database' && effect.target) return deletes || methodOf(one) === methodOf(effect);
    return (effect.kind === 'enqueue' || methodOf(one) === methodOf(effect)) && isGivenSame(one);
  });
}
