// A list of steps reads as if each ran in every job. One that stands in a branch of its own is shown with that branch's condition.
import type { Flow } from '../../flow';
import type { Region } from '../../syntax/tree';
import { conditionOf, isWritten, oppositeOf, standsIn, testOf } from './control';
import { verdictOn } from './exits';
import { regionsOver, type TraceStep } from './reach';
import type { ReachedCall, Work } from './work';

/** The job does other things without this branch. What follows an early return is a branch only if the returning side has effects too. */
function isChoice(region: Region, at: TraceStep, { calls }: Work): boolean {
  if (isWritten(region)) return calls.some((call) => !standsIn(call, at, region));
  const other = oppositeOf(at.step.op.fn, region);
  return other !== undefined && calls.some((call) => call.step.effect?.once !== undefined && standsIn(call, at, other));
}

/** The innermost condition that all the ways to one effect stand under. Further ones may stand around it. */
export function conditionOver(flow: Flow, [first, ...others]: readonly ReachedCall[], work: Work): string | undefined {
  const ofOthers = others.map((way) => new Set(regionsOver(way).map(({ region }) => region)));
  const shared = (first ? regionsOver(first) : []).filter(
    ({ region }) => testOf(region) && ofOthers.every((regions) => regions.has(region)),
  );
  const found = shared
    .sort((a, b) => b.at.order - a.at.order)
    .find(({ region, at }) => {
      if (!isChoice(region, at, work)) return false;
      const { holds, env } = verdictOn(flow, region, at.step.frame);
      return holds !== true || env !== undefined;
    });
  return found && conditionOf(found.at.step.op.fn, found.region);
}
