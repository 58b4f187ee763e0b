// An early return that stands inside another branch, which may also be left normally. No region around the effect then tells of it:
//   if (!user) { user = await lookUp(id); if (!user) return; }
//   await send(user);
import { decideRegion, type Flow } from '../../flow';
import { distinct } from '../../model/lists';
import type { Exit } from '../../model/worker';
import { regionsOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Definition, Fn, Operation, Region } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { allOf, canFollow, conditionOf, isOfWrapper, isRepeatedRun, isWritten, loopsAround, standsIn, testOf, within } from './control';
import { skippedThrough } from './exclusive-tests';
import { failsIn } from './failing-calls';
import { lineTo, reported, type Reach, type TraceStep } from './reach';
import { failsCaller } from './returned-errors';
import { isPassedAfterSuccess } from './success-paths';
import { furtherWork, hasEffect, namedCall, writes, type ReachedCall, type Work } from './work';

/** The branches that lead to a return and not to the step, outermost first. None where the step is in the other side of one of them. */
function branchesTo(result: Definition, at: TraceStep): Region[] {
  const ofStep = regionsOf(at.step.op.region);
  // After `if (a) throw …; else if (b) return;`, the step stands on the side of the `else` too.
  const isShared = (region: Region): boolean =>
    ofStep.some(
      (other) =>
        other === region || (other.kind === 'if' && region.kind === 'if' && other.test === region.test && other.holds === region.holds),
    );
  // A catch or a `finally` may run whatever its `try` would have returned.
  const isLeftFor = (region: Region): boolean =>
    region.kind === 'try' &&
    ofStep.some((other) => other === region.handler || (other.kind === 'finally' && other.parent === region.parent));
  if (regionsOf(result.region).some(isLeftFor)) return [];
  const own = regionsOf(result.region).filter((region) => !isShared(region) && region.kind !== 'try' && region.kind !== 'loop');
  const isApart = (region: Region): boolean => testOf(region) !== undefined && !ofStep.some((other) => testOf(other) === testOf(region));
  return own.every(isApart) ? own.toReversed() : [];
}

/** The branches that lead to a return, where this run may take them. */
function openBranchesTo(flow: Flow, result: Definition, at: TraceStep): { branches: Region[]; env: string[] } | undefined {
  const branches = branchesTo(result, at);
  if (branches.length === 0 || branches.some((region) => at.run?.ruledOut?.has(region))) return undefined;
  const verdicts = branches.map((region) => flow.query(() => decideRegion(flow, region, at.step.frame)));
  if (verdicts.some(({ holds, env }) => holds === false && !env)) return undefined;
  return { branches, env: distinct(verdicts.flatMap((verdict) => verdict.env ?? [])) };
}

const conditionOfBranches = (fn: Fn, branches: readonly Region[]): string =>
  allOf(branches.filter((region) => region === branches.at(-1) || isWritten(region)).map((region) => conditionOf(fn, region)));

const loopOf = ({ region }: Operation): Region | undefined => regionsOf(region).find(({ kind }) => kind === 'loop');

/** The returns before a step, and each `continue` of a loop that the step is in. */
const returnsBefore = ({ step: { op } }: TraceStep): Definition[] =>
  [...op.fn.returns, ...(op.fn.continues ?? []).filter((one) => regionsOf(op.region).some((region) => region === loopOf(one)))].filter(
    (result) => result.region !== undefined && result.end <= op.start,
  );

/** The conditions under which the code around a step leaves before it, where no region around the step tells of them. */
export const leavingConditions = (flow: Flow, at: TraceStep): string[] =>
  returnsBefore(at).flatMap((result) => {
    const open = openBranchesTo(flow, result, at);
    return open ? [conditionOfBranches(result.fn, open.branches)] : [];
  });

function exitAt(
  flow: Flow,
  result: Definition,
  at: TraceStep,
  effect: ReachedCall,
  work: Work,
  reach: Reach,
  end: ConsumerEndpoint,
): Exit[] {
  const { fn } = result;
  const { branches = [], env = [] } = openBranchesTo(flow, result, at) ?? {};
  const [outermost, innermost] = [branches[0], branches.at(-1)];
  if (!outermost || !innermost) return [];
  // A branch that does work of its own, or fails the job, is no way to end without the work.
  const loop = loopOf(result);
  const before = loop && !within(at.step.op, loop) ? loop : { start: outermost.start, end: result.end };
  const works = work.calls.some((call) => (writes(call) || !hasEffect(call)) && standsIn(call, at, before));
  if (works || failsCaller(result, at, end) || failsIn(result.region, at, reach, end)) return [];
  if (innermost.kind === 'if' && isPassedAfterSuccess({ ...innermost, holds: !innermost.holds }, at, work)) return [];
  const condition = conditionOfBranches(fn, branches);
  const skipped = skippedThrough(branches, at, effect, work);
  return [
    {
      ...reported(at),
      ...placeOf(fn.module, result),
      kind: 'return',
      condition,
      skipped: skipped && namedCall(skipped),
      env: env.length > 0 ? env : undefined,
    },
  ];
}

/** Such returns on the way to the job's first principal effect. */
export function nestedReturns(flow: Flow, effect: ReachedCall, work: Work, reach: Reach, end: ConsumerEndpoint): Exit[] {
  return lineTo(effect).flatMap((at) => {
    const { fn } = at.step.op;
    // Only in the loop over a batch does a `continue` end a job, and not where it leaves the message to come back.
    const endsJob = (result: Definition): boolean =>
      !fn.continues?.includes(result) ||
      (end.site.spec.fetches === undefined && !loopsAround(at, end.behaviour.batches).some((loop) => loop === loopOf(result)));
    const earlier = returnsBefore(at).filter(endsJob);
    const goesOn = (call: ReachedCall): boolean =>
      call.order > effect.order && !standsIn(call, at, fn) && canFollow(at, call) && !isOfWrapper(call, at);
    if (earlier.length === 0 || isRepeatedRun(at, end.behaviour.batches) || work.principal.some(goesOn)) return [];
    // A helper that gives a result lets the job's other writes go on. One that gives nothing has given up.
    const ending = furtherWork(effect, work).some(goesOn) ? earlier.filter(({ value }) => value.kind === 'literal') : earlier;
    return ending.flatMap((result) => exitAt(flow, result, at, effect, work, reach, end));
  });
}
