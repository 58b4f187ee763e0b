// A catch that throws most errors again may keep those of one class. A throw of that class then fails no job:
//   catch (error) { if (error instanceof Stale) return; throw error; }
import { lineageOf, type Flow, type Frame, type Value } from '../../flow';
import type { Exit } from '../../model/worker';
import { assignedTo, parameterAt, subexpressionsOf } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { asked } from './budget';
import { failsLater, refusesJob, stepsInCatch } from './catch-paths';
import {
  allOf,
  catchesOver,
  conditionOf,
  handsErrorOn,
  isRepeatedRun,
  isWritten,
  loopsAround,
  passesOn,
  standsIn,
  testOf,
  within,
  type Catch,
} from './control';
import { is, isOnFailure, lineTo, reported, stepsOf, type Reach, type TraceStep } from './reach';
import type { ThrowStep } from './step';
import { completesJob } from './swallowed';
import { entersAll, type Truth } from './truth';
import { namedCall, writes, type ReachedCall, type Work } from './work';

function classAt(flow: Flow, expr: Expr, frame: Frame): Value | undefined {
  const [value, other] = asked(flow, expr, frame);
  return !other && (value?.kind === 'external' || (value?.kind === 'class' && !value.inexact)) ? value : undefined;
}

function isSubclass(flow: Flow, made: Value, tested: Value): Truth {
  const { classes, external } = made.kind === 'class' ? flow.query(() => lineageOf(flow, made)) : { classes: [], external: made };
  if (tested.kind === 'class') return classes.some(({ node }) => node === tested.node);
  if (tested.kind !== 'external' || external?.kind !== 'external') return undefined;
  if (tested.package === external.package && tested.path === external.path) return true;
  return external.package === 'global' && external.path === 'Error' ? false : undefined;
}

/** It names the error that the catch was given. */
function isCaughtError(written: Expr, { span }: Catch): boolean {
  const expr = uncast(written);
  if (expr.kind !== 'ref' || !expr.binding || !within(expr.binding, span)) return false;
  const [source, other] = assignedTo(expr);
  return !other && (source?.kind === 'opaque' || parameterAt(expr)?.fn === span);
}

/** The steps that a catch may run for an error of the class `made`. */
function stepsFor(flow: Flow, made: Value, found: Catch, reach: Reach): TraceStep[] {
  const isTaken = ({ step: { op, frame } }: TraceStep): boolean => {
    const ofPart = (part: Expr): Truth => {
      if (part.kind !== 'binary' || part.operator !== 'instanceof' || !isCaughtError(part.left, found)) return undefined;
      const tested = classAt(flow, part.right, frame);
      return tested && isSubclass(flow, made, tested);
    };
    return op.fn.module !== found.at.step.op.fn.module || entersAll(regionsOf(op.region), ofPart) !== false;
  };
  return stepsInCatch(found, reach).filter((reached) => lineTo(reached).every(isTaken));
}

const handsOn = (reached: TraceStep): boolean =>
  is(reached, 'throw') || refusesJob(reached) || (is(reached, 'call') && handsErrorOn(reached.step.op));

function testsClass({ at, span }: Catch): boolean {
  const { fn } = at.step.op;
  const { regions } = fn.children.find((child) => child === span) ?? fn;
  const asks = (test: Expr): boolean => subexpressionsOf(test).some((part) => part.kind === 'binary' && part.operator === 'instanceof');
  return regions.some((region) => region.kind === 'if' && within(region.test, span) && asks(region.test));
}

/** The catch that keeps what a step throws because of its class, with the steps that it then runs. */
export function keeperOf(flow: Flow, thrown: TraceStep<ThrowStep>, reach: Reach): { found: Catch; inside: TraceStep[] } | undefined {
  const error = uncast(thrown.step.op.value);
  if (error.kind !== 'call' || !error.isNew) return undefined;
  for (const found of catchesOver(thrown)) {
    if (!passesOn(found)) return undefined;
    const made = testsClass(found) ? classAt(flow, error.callee, thrown.step.frame) : undefined;
    const inside = made ? stepsFor(flow, made, found, reach) : stepsInCatch(found, reach);
    if (made && !inside.some(handsOn)) return { found, inside };
    // A catch further out gets another error.
    if (inside.some((reached) => is(reached, 'throw') && !isCaughtError(reached.step.op.value, found))) return undefined;
  }
  return undefined;
}

/** The throws that such a catch turns into an end of the job, before a write. */
export function keptThrowExits(flow: Flow, reach: Reach, work: Work, end: ConsumerEndpoint): Exit[] {
  const { batches } = end.behaviour;
  return stepsOf(reach, 'throw').flatMap((thrown): Exit[] => {
    const { fn, region } = thrown.step.op;
    const guards = regionsOf(region).filter((one) => isWritten(one) || (one === region && testOf(one)));
    const keeper = guards.length > 0 && !isOnFailure(thrown) ? keeperOf(flow, thrown, reach) : undefined;
    if (!keeper) return [];
    const { found, inside } = keeper;
    const isLeftOut = (call: ReachedCall): boolean => call.order > thrown.order && standsIn(call, found.at, found.guarded);
    const skipped = work.principal.find(isLeftOut) ?? work.calls.find((call) => writes(call) && isLeftOut(call));
    const isPerItem = isRepeatedRun(found.at, batches) || loopsAround(found.at, batches).some((loop) => within(found.guarded, loop));
    const triesAgain = inside.some(({ enqueues, step }) => enqueues || step.op === skipped?.step.op);
    if (!skipped || isPerItem || triesAgain || failsLater(found, reach) || !completesJob(found, reach, end)) return [];
    const condition = allOf(guards.toReversed().map((guard) => conditionOf(fn, guard)));
    return [{ ...reported(thrown), kind: 'return', condition, skipped: namedCall(skipped) }];
  });
}
