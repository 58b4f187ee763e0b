import type { Chain } from '../../model/chain';
import type { Effect } from '../../model/worker';
import { regionsOf } from '../../syntax/names';
import type { Expr, Region } from '../../syntax/tree';
import { canFailJob } from '../digest/steps';
import { callsTo } from './catches';
import type { CodeTree } from './code-tree';
import { surroundingsOf } from './criteria';

const testOf = (region: Region): Expr | undefined =>
  region.kind === 'if' ? region.test : region.kind === 'case' ? region.subject : undefined;

/** Whether one run can make both calls: they are in no two branches of one choice, and nothing returns in between. */
function canFollow(first: Effect, later: Effect, tree: CodeTree): boolean {
  const [ours, theirs] = [callsTo(first, tree), callsTo(later, tree)];
  const fork = ours.findIndex(({ call }, depth) => call !== theirs[depth]?.call);
  const [left, right] = [ours[fork]?.call, theirs[fork]?.call];
  if (!left || !right) return false;
  const levels = surroundingsOf(right);
  const shared = surroundingsOf(left).find(({ fn }) => levels.some((level) => level.fn === fn));
  if (!shared) return false;
  const around = regionsOf(levels.find(({ fn }) => fn === shared.fn)?.region);
  const own = regionsOf(shared.region).filter((region) => !around.includes(region));
  const isOtherBranch = (region: Region): boolean => testOf(region) !== undefined && around.some((one) => testOf(one) === testOf(region));
  const leaves = [...shared.fn.returns, ...shared.fn.throws].some(
    ({ region, end }) => left.end <= end && end <= right.start && region !== undefined && own.includes(region),
  );
  return !leaves && !own.some(isOtherBranch);
}

/** The first step after an effect whose failure fails the job, so that a retry repeats the effect. */
export function failingAfter(effect: Effect, { effects }: Chain, tree: CodeTree): Effect | undefined {
  return effects.find((later) => later.order > effect.order && canFailJob(later) && canFollow(effect, later, tree));
}
