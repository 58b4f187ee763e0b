// A list of steps reads as if each ran in every job. One that stands in a branch of its own is shown with that branch's condition.
import type { Flow } from '../../flow';
import type { Effect, Exit } from '../../model/worker';
import { distinct } from '../../model/lists';
import { LISTED_CONDITIONS } from '../../query/limits';
import { regionsOf } from '../../syntax/names';
import type { Region } from '../../syntax/tree';
import { conditionOf, isWritten, oppositeOf, standsIn, testOf, within } from './control';
import { best } from './effects';
import { asksForJob, verdictAt } from './exits';
import { leavingConditions } from './nested-returns';
import { lineTo, regionsOver, type TraceStep } from './reach';
import { unwrittenConditions } from './unwritten-conditions';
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
      const { holds, env } = verdictAt(flow, region, at);
      return holds !== true || env !== undefined;
    });
  return found && conditionOf(found.at.step.op.fn, found.region);
}

/** The job may pass a step by here, and goes on or completes. A check that throws is a step of its own, and an exit has its own row. */
function mayPassBy(flow: Flow, region: Region, at: TraceStep, exits: readonly Exit[]): boolean {
  const { op, frame } = at.step;
  const test = testOf(region);
  if (!test) return false;
  if (!isWritten(region)) {
    const other = oppositeOf(op.fn, region);
    const leaving = conditionOf(op.fn, region, false);
    // A caught error that is thrown again is not among the steps, so there the check is told here.
    const isInCatch = regionsOf(region).some(({ kind }) => kind === 'catch');
    if (
      other &&
      !isInCatch &&
      op.fn.throws.some((thrown) => thrown.region === other) &&
      !op.fn.returns.some((result) => within(result, other))
    )
      return false;
    if (exits.some(({ file, condition }) => file === op.fn.module.file && condition === leaving)) return false;
  }
  const { holds, env } = verdictAt(flow, region, at);
  return (holds !== true || env !== undefined) && !flow.query(() => asksForJob(flow, test, frame));
}

export type WayConditions = Pick<Effect, 'conditions' | 'moreConditions'>;

/** Of too many, written branches are kept before early returns, and the nearest of each. */
function conditionsOnWay(flow: Flow, way: TraceStep, exits: readonly Exit[]): WayConditions {
  const all = lineTo(way).flatMap((at) => {
    const { fn, region: innermost } = at.step.op;
    const regions = regionsOf(innermost).filter((region) => mayPassBy(flow, region, at, exits));
    const returns = leavingConditions(flow, at).filter(
      (code) => !exits.some(({ file, condition }) => file === fn.module.file && condition === code),
    );
    return [
      ...regions.toReversed().map((region) => ({ code: conditionOf(fn, region), isBranch: isWritten(region) })),
      ...unwrittenConditions(flow, at).map(({ holds }) => ({ code: holds, isBranch: true })),
      ...returns.map((code) => ({ code: `!(${code})`, isBranch: false })),
    ];
  });
  const kept = best(all, LISTED_CONDITIONS, (one) => (one.isBranch ? 0 : all.length) - all.indexOf(one));
  return { conditions: distinct(kept.map(({ code }) => code)), moreConditions: kept.length < all.length };
}

/** What several ways to one effect have in common. It needs more than that unless one of the ways needs nothing else. */
export function sharedConditions(ways: readonly WayConditions[]): WayConditions {
  const shared = ways[0]?.conditions?.filter((code) => ways.every(({ conditions }) => conditions?.includes(code))) ?? [];
  const needsMore = ways.every(({ conditions = [], moreConditions }) => moreConditions === true || conditions.length > shared.length);
  return {
    conditions: shared.length > 0 ? shared : undefined,
    moreConditions: needsMore || undefined,
  };
}

/** All the conditions that some ways to one effect stand under. */
export const conditionsOver = (flow: Flow, ways: readonly TraceStep[], exits: readonly Exit[]): WayConditions =>
  sharedConditions(ways.map((way) => conditionsOnWay(flow, way, exits)));
