// A new call of an old function does not do all that the function can do.
import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Effect } from '../../model/worker';
import { regionsOf } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { callsTo } from './catches';
import { otherSide, type CodeComparison, type Side } from './edited-code';

const isInBranch = ({ region }: Call): boolean =>
  regionsOf(region).some((one) => one.kind === 'case' || (one.kind === 'if' && !one.afterExit));

/**
 * Below the call at `site`, a function that both versions have makes the effect in a branch, beside a write that it always makes.
 * `updateUser` may send an email where the address changes. Whether this caller ever takes that branch is not known.
 */
export function isSideBranch(side: Side, effect: Effect, site: Place, { effects }: Chain, { trees }: CodeComparison): boolean {
  const depth = effect.path.findIndex(({ file, line }) => file === site.file && line === site.line);
  if (depth < 0) return false;
  const below = (one: Effect): Call[] => callsTo({ ...one, path: one.path.slice(depth + 1) }, trees[side]).map(({ call }) => call);
  const beside = effects.filter(
    ({ writes, kind, path }) => writes && kind !== 'cache' && path[depth]?.file === site.file && path[depth].line === site.line,
  );
  const writesAnyway = ({ fn }: Call): boolean => beside.some((one) => below(one).some((call) => call.fn === fn && !isInBranch(call)));
  return below(effect).some((call) => isInBranch(call) && trees[otherSide(side)].hasLike(call) && writesAnyway(call));
}
