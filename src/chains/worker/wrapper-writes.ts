// What the code around a handler writes for each of its jobs.
import { uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { UnfollowedCall } from '../../model/worker';
import { regionsOf } from '../../syntax/names';
import type { Fn } from '../../syntax/tree';
import { testOf } from './control';
import { calleeName, lineTo, reported, stepsOf, type Reach } from './reach';
import { writes, type ReachedCall } from './work';

/** `reach` starts at the wrapper. A branch that the handler does not stand in may be another job's, and is left out. */
export function writesAround(reach: Reach, handler: Fn): ReachedCall[] {
  const entry = reach.steps.find(({ step }) => step.op.fn === handler)?.via;
  if (!entry) return [];
  const way = lineTo(entry);
  const shared = new Set(way.flatMap(({ step }) => regionsOf(step.op.region)));
  return stepsOf(reach, 'call').filter((call) => {
    if (call.possible || !writes(call)) return false;
    const line = lineTo(call);
    const parting = line.find((at) => !way.includes(at));
    return (
      parting !== undefined &&
      !line.includes(entry) &&
      regionsOf(parting.step.op.region).every((region) => shared.has(region) || (region.kind !== 'case' && !testOf(region)))
    );
  });
}

export const asUnfollowed = (calls: readonly ReachedCall[]): UnfollowedCall[] =>
  uniqueBy(calls, ({ step }) => step.op).map((call) => ({
    ...reported(call),
    name: calleeName(call.step.op),
    reason: message('worker.inWrapper'),
  }));
