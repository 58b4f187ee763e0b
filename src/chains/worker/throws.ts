import type { Flow } from '../../flow';
import { assertsTruth } from '../../libraries/effects';
import { uniqueBy } from '../../model/lists';
import type { Throw } from '../../model/worker';
import { LISTED } from '../../query/limits';
import { parameterAt } from '../../syntax/expressions';
import { regionsOf, uncast, withNested } from '../../syntax/names';
import { namesAlong, namesAmong } from '../../syntax/public-names';
import type { Expr, Region } from '../../syntax/tree';
import { quoteOf } from '../quote';
import { assertedBy, type Asserted } from './assertions';
import { stepsInCatch } from './catch-paths';
import { keeperOf } from './caught-classes';
import { catchesOver, conditionOf, handsErrorOn, isWritten, testOf, within } from './control';
import { best } from './effects';
import { errorName, withText } from './error-names';
import type { Listed } from './facts';
import { rejectsPromise } from './failing-calls';
import { calleeName, is, isOnFailure, reported, stepsOf, type Reach, type TraceStep } from './reach';
import type { CallStep, ThrowStep } from './step';
import { isKeptForGood } from './thrown-later';

const FINAL_ERRORS = ['UnrecoverableError', 'NonRetriableError', 'AbortTaskRunError', 'nonRetryable'];
/** These put a job off, and use no try. */
const DEFERRALS = ['DelayedError', 'WaitingError', 'WaitingChildrenError'];

/** A `throw`, or a call of an assertion helper. */
interface Thrower {
  reached: TraceStep;
  name: string;
  /** The public names that tell the error's class. */
  classes: readonly string[];
  /** Absent where it throws whenever it is reached. */
  condition?: string;
  endsProcess?: boolean;
}

function byThrow(reached: TraceStep<ThrowStep>): Thrower[] {
  const { fn, value, region } = reached.step.op;
  const error = uncast(value);
  const isRethrow = error.kind === 'ref' && regionsOf(region).some(({ kind }) => kind === 'catch');
  if (isRethrow || namesAlong(error).some((name) => DEFERRALS.includes(name))) return [];
  return [
    { reached, name: errorName(fn.module, value), classes: error.kind === 'call' ? [...namesAlong(error), ...namesAmong(error.args)] : [] },
  ];
}

const byAssertion = (reached: TraceStep, { name, errorClass, condition }: Asserted): Thrower => ({
  reached,
  name,
  classes: namesAlong(errorClass),
  condition,
});

/** `return Promise.reject(error)` or a new promise's `reject(error)`, outside a catch that only hands its error on. */
function byRejection(reached: TraceStep<CallStep>): Thrower[] {
  const { op } = reached.step;
  const [error] = op.args;
  const isHandedUp = op.name === 'reject' && calleeName(op) === 'Promise.reject' && (op.use === 'returned' || op.use === 'awaited');
  if (!error || !(isHandedUp || rejectsPromise(op))) return [];
  if (uncast(error).kind === 'ref' && (isOnFailure(reached) || parameterAt(error))) return [];
  return byThrow({ ...reached, step: { kind: 'throw', op: { ...op, value: error }, frame: reached.step.frame } });
}

/** `assert(row, 'Gone')` and `invariant(row, 'Gone')`. */
function byPackage(reached: TraceStep<CallStep>): Thrower[] {
  const { op, external } = reached.step;
  const [test, text] = op.args;
  if (!external || !test || !assertsTruth(external.package, external.path)) return [];
  const failing: Region = { start: op.start, end: op.end, parent: undefined, kind: 'if', test, holds: false };
  return [{ reached, name: withText(calleeName(op), text), classes: [], condition: conditionOf(op.fn, failing) }];
}

function byExit(reached: TraceStep<CallStep>): Thrower[] {
  const { op, external } = reached.step;
  const endsProcess = /^(global process\.|process )(exit|abort)$/.test(`${external?.package} ${external?.path}`);
  return endsProcess ? [{ reached, name: quoteOf(op.fn.module, op, 60), classes: [], endsProcess }] : [];
}

/** The nearest condition over a throw. For a helper that always throws, that is one around its call. */
function nearestCondition(reached: TraceStep): string | undefined {
  const { fn, region } = reached.step.op;
  const guard = regionsOf(region).find((around) => testOf(around) && !(around.kind === 'if' && around.afterExit && around !== region));
  if (guard) return conditionOf(fn, guard);
  const { via, run } = reached;
  return via && !region && !run?.isCallback && via.step.op.region && isWritten(via.step.op.region)
    ? conditionOf(via.step.op.fn, via.step.op.region)
    : undefined;
}

/** The first catch that it meets throws only errors of its own, so the job never fails with this one. */
function isReplaced(reached: TraceStep, reach: Reach): boolean {
  const [found] = catchesOver(reached);
  if (!found) return false;
  const functions = withNested(found.at.step.op.fn);
  const thrown = functions.flatMap(({ throws }) => throws.filter((op) => within(op, found.span)).map(({ value }) => uncast(value)));
  const mayHandOn = functions.some(({ calls }) => calls.some((call) => within(call, found.span) && handsErrorOn(call)));
  const isNew = (error: Expr): boolean => error.kind === 'call' && error.isNew;
  if (thrown.length === 0 || mayHandOn || !thrown.every(isNew)) return false;
  // A helper that the catch calls may throw the same error again.
  return stepsInCatch(found, reach).every((inner) => !is(inner, 'throw') || isNew(uncast(inner.step.op.value)));
}

/** It stands behind a loop whose `try` always returns, so only a failure of every round leads to it. */
function followsFailedTries({ step: { op } }: TraceStep): boolean {
  const { returns, calls, throws } = op.fn;
  const followsCheck = (one: Region): boolean =>
    one.kind === 'if' && one.afterExit === true && throws.some(({ region }) => region !== one && region && testOf(region) === one.test);
  return returns.some(({ region }) => {
    const block = regionsOf(region).find((one) => !followsCheck(one));
    const loop = block?.kind === 'try' && block.handler ? block.parent : undefined;
    if (loop?.kind !== 'loop' || loop.over || loop.parent !== op.region || loop.end > op.start) return false;
    return !calls.some((call) => call.use === 'awaited' && call.start >= loop.end);
  });
}

function throwAt({ reached, name, classes, condition, endsProcess }: Thrower, reach: Reach): Throw {
  const replaced = !endsProcess && isReplaced(reached, reach);
  return {
    ...reported(reached),
    name,
    order: reached.order,
    condition: condition ?? nearestCondition(reached),
    onFailure: isOnFailure(reached) || followsFailedTries(reached) || undefined,
    replaced: replaced || undefined,
    endsProcess,
    final: (!replaced && classes.some((one) => FINAL_ERRORS.includes(one))) || undefined,
  };
}

/** The throws that can fail the job. One that only throws a caught error again is no further way to fail. */
export function throwsOf(flow: Flow, reach: Reach): Listed<Throw> {
  const assertions = new Map<TraceStep, Asserted>();
  const isInHelper = ({ via, step }: TraceStep, thrown = step.op): boolean => via !== undefined && assertions.get(via)?.thrown === thrown;
  for (const call of stepsOf(reach, 'call')) {
    const asserted = call.step.runs.length > 0 ? assertedBy(flow, call.step) : undefined;
    if (asserted) assertions.set(call, asserted);
  }
  const all = [
    ...stepsOf(reach, 'throw').flatMap((reached) => (isInHelper(reached) ? [] : byThrow(reached))),
    ...stepsOf(reach, 'call').flatMap((call) => [...byRejection(call), ...byPackage(call), ...byExit(call)]),
    ...[...assertions].flatMap(([call, asserted]) => (isInHelper(call, asserted.thrown) ? [] : [byAssertion(call, asserted)])),
  ].sort((a, b) => a.reached.order - b.reached.order);
  const open = uniqueBy(
    all.filter(
      ({ reached, endsProcess }) =>
        endsProcess ?? (!isKeptForGood(reached, reach) && !(is(reached, 'throw') && keeperOf(flow, reached, reach))),
    ),
    ({ reached: { step } }) => `${step.op.fn.module.file} ${step.op.start} ${step.op.end}`,
  );
  const items = best(open, LISTED.throws, ({ reached }) => reached.depth).map((one) => throwAt(one, reach));
  return { items, omitted: open.length - items.length };
}
