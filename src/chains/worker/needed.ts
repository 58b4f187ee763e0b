// "Required" says that the job cannot do its work without a variable. A check that only some jobs come to, or whose error is kept, does not.
import type { Flow } from '../../flow';
import type { Region } from '../../syntax/tree';
import { canFollow, oppositeOf, standsIn, testOf } from './control';
import { verdictAt } from './exits';
import { isOnFailure, regionsOver, stepsOf, type Reach, type TraceStep } from './reach';
import { takerOf } from './softened-errors';
import { isKeptForGood } from './thrown-later';
import { writes } from './work';

/** A job that does not take this branch still writes something: afterwards, or in another branch. */
function worksWithout(region: Region, at: TraceStep, reach: Reach): boolean {
  const { fn } = at.step.op;
  const other = oppositeOf(fn, region);
  if (other && fn.throws.some((op) => op.region === other)) return false;
  return stepsOf(reach, 'call').some(
    (call) => writes(call) && !standsIn(call, at, region) && !isOnFailure(call) && (call.order > at.order || !canFollow(call, at)),
  );
}

/** Whether a throw at this step fails every job that has work to do. `own` is the branch that asks for the variable. */
export function failsEveryJob(flow: Flow, reached: TraceStep, reach: Reach, own?: Region): boolean {
  if (reached.possible || isOnFailure(reached) || isKeptForGood(reached, reach) || takerOf(reached, reach)) return false;
  return regionsOver(reached).every(({ region, at }) => {
    if (region === own || !testOf(region)) return true;
    const { holds, env } = verdictAt(flow, region, at);
    return (holds === true && !env) || !worksWithout(region, at, reach);
  });
}
