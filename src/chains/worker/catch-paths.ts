// Whether a catch hands a failure on along all of its paths, along some, or along none.
import { ingredientsOf } from '../../syntax/expressions';
import { encloses, regionsOf, uncast } from '../../syntax/names';
import { publicCallName } from '../../syntax/public-names';
import type { Definition, Fn, Operation, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { leavesTrace } from './catch-traces';
import { catchesOver, handsErrorOn, isWritten, oppositeOf, passesOn, standsIn, testOf, within, type Catch } from './control';
import { isUnread } from './promise-uses';
import { is, isOnFailure, lineTo, stepsOf, type Reach, type TraceStep } from './reach';
import { comesTo, receiverOf } from './returned-errors';
import type { CallStep, ThrowStep } from './step';
import { isKeptForGood } from './thrown-later';

/** Every path through a region, or with none through the function, meets one of these operations. */
function alwaysMeets(fn: Fn, region: Region | undefined, operations: readonly Operation[]): boolean {
  if (operations.some((op) => op.region === region)) return true;
  const inner = fn.regions.filter(({ parent }) => parent === region);
  const meets = (one: Region | undefined): boolean => one !== undefined && alwaysMeets(fn, one, operations);
  return inner.some((one) => {
    if (one.kind === 'if') return one.holds && meets(one) && meets(oppositeOf(fn, one));
    if (one.kind === 'case') return one.isDefault && inner.every((other) => testOf(other) !== one.subject || meets(other));
    return one.kind !== 'loop' && one.kind !== 'catch' && meets(one);
  });
}

/** The steps that a catch runs, with all that they call. */
export function stepsInCatch({ at, span }: Catch, { steps }: Reach): TraceStep[] {
  const inside: TraceStep[][] = [];
  const end = at.via ? at.via.last + 1 : steps.length;
  // Only the steps of the catch's own function are looked at. All that is under one of them comes right after it.
  for (let next = steps[at.last + 1]; next && next.order < end; next = steps[next.last + 1]) {
    const isHandedCatch = is(next, 'call') && next.step.op.args.some((arg) => arg === span);
    if (standsIn(next, at, span)) inside.push(steps.slice(next.order, next.last + 1));
    else if (isHandedCatch) inside.push(callbackSteps(next, steps));
  }
  return inside.flat();
}

const callbackSteps = (call: TraceStep, steps: readonly TraceStep[]): TraceStep[] =>
  steps.slice(call.order + 1, call.last + 1).filter((reached) => lineTo(reached).some(({ via, run }) => via === call && run?.isCallback));

/** It tells the library that the job has failed. */
export const refusesJob = (reached: TraceStep): boolean =>
  is(reached, 'call') && /^(nack|reject|moveToFailed|fail)$/.test(publicCallName(reached.step.op));

const failures = new WeakMap<Reach, TraceStep<ThrowStep | CallStep>[]>();

/** Every catch of a walk asks for these. */
const failuresIn = (reach: Reach): TraceStep<ThrowStep | CallStep>[] =>
  remember(failures, reach, () => [...stepsOf(reach, 'throw'), ...stepsOf(reach, 'call').filter(refusesJob)]);

/** A helper's throw that is its answer to the error, unlike a check of its own arguments or settings. */
function rethrows(reached: TraceStep): boolean {
  if (!is(reached, 'throw')) return refusesJob(reached);
  const { value, region } = reached.step.op;
  return uncast(value).kind === 'ref' || regionsOf(region).every((one) => one.kind === 'if' && one.afterExit);
}

/** The helper throws one sort of error on, such as an abort, and returns for the rest. */
function throwsForSome(reached: TraceStep): boolean {
  const { fn } = reached.step.op;
  return is(reached, 'throw') && fn.returns.length > 0 && !alwaysMeets(fn, undefined, fn.throws);
}

/** How many of the errors that reach a catch leave it again. `inside` are the steps that it runs. */
export function passedOnBy(found: Catch, inside: readonly TraceStep[]): 'all' | 'some' | 'none' {
  const { at, span } = found;
  const { fn: outer } = at.step.op;
  const callback = outer.children.find((child) => child === span);
  const region = outer.regions.find((one) => one === span);
  const fn = callback ?? outer;
  const isKeptInside = (reached: TraceStep): boolean =>
    is(reached, 'throw') &&
    catchesOver(reached).some((inner) => inner.at.step.op.fn === fn && within(inner.guarded, span) && !passesOn(inner));
  const throwing = inside.filter((reached) => reached.step.op.fn !== fn && rethrows(reached) && !isKeptInside(reached));
  if (!passesOn(found) && throwing.length === 0) return 'none';
  const callOf = (reached: TraceStep): Operation | [] => lineTo(reached).findLast(({ step }) => step.op.fn === fn)?.step.op ?? [];
  const own = [...fn.throws, ...fn.calls.filter(handsErrorOn)].filter((op) => within(op, span));
  const operations = [...own, ...throwing.flatMap(callOf)];
  const certain = [...own, ...throwing.filter((reached) => !throwsForSome(reached)).flatMap(callOf)];
  // A catch that keeps some errors in a loop with no list is waiting for the next try.
  const triesAgain = regionsOf(at.step.op.region).some((one) => one.kind === 'loop' && (!one.over || one.endsInTry));
  return operations.length === 0 || triesAgain || !(callback ?? region) || alwaysMeets(fn, region, certain) ? 'all' : 'some';
}

/** The returns of a catch that always leaves its function. */
export function returnsFrom({ at, span }: Catch): Definition[] {
  const { regions, returns } = at.step.op.fn;
  return regions.some((one) => one === span && one.kind === 'catch' && one.exits) ? returns.filter((op) => within(op, span)) : [];
}

/** The steps after a catch, in its function or in a caller that looks at the result, that may fail the job. */
function laterFailures(found: Catch, reach: Reach): TraceStep[] {
  const { at, span } = found;
  const line = lineTo(at);
  const { fn } = at.step.op;
  const leaves = returnsFrom(found).length > 0;
  return failuresIn(reach).filter((reached) => {
    if (reached.order <= at.order || isOnFailure(reached)) return false;
    const { op, frame } = reached.step;
    const outer = line.find(({ step }) => step.frame === frame && op.start >= (step === at.step ? span.end : step.op.end));
    if (!outer || (outer === at && leaves) || isKeptForGood(reached, reach)) return false;
    // What the catch returns cannot come past a caller that does not look at it.
    const between = line.slice(line.indexOf(outer) + 1, -1);
    if (leaves && between.some((one) => is(one, 'call') && isUnread(one.step.op) && !one.step.runs.some(({ isCallback }) => isCallback)))
      return false;
    const tests = regionsOf(op.region).flatMap((one) => testOf(one) ?? []);
    const asksResult = ingredientsOf(...tests).some((part) => part.kind === 'call' && within(outer.step.op, part));
    return tests.length === 0 || ((encloses(op.fn, fn) || asksResult) && leavesTrace(found));
  });
}

export const failsLater = (found: Catch, reach: Reach): boolean => laterFailures(found, reach).length > 0;

/**
 * For how many of a catch's errors the later failures come about, by what it returns: `{ error, mayRetry: false }` may pass them all by.
 * Undefined where there is no later failure.
 */
export function failedLaterFor(found: Catch, reach: Reach): 'all' | 'some' | 'none' | undefined {
  const later = laterFailures(found, reach);
  if (later.length === 0) return undefined;
  const receiver = receiverOf(found.at);
  const results = returnsFrom(found);
  if (!receiver || results.length === 0 || later.some(({ step }) => step.frame !== receiver.step.frame)) return 'all';
  const call = receiver.step.op;
  const operations = later.map(({ step }) => step.op);
  const shares = results.map(({ value }) => {
    // The caller has seen that it failed, and fails the job only under a further test.
    const isSorted = (op: Operation): boolean => {
      const own = regionsOf(op.region).filter((one) => isWritten(one) && !regionsOf(call.region).includes(one));
      const seen = own.find((region) => comesTo({ ...op, region }, call, value) === true);
      return seen !== undefined && !alwaysMeets(call.fn, seen, operations);
    };
    const open = operations.filter((op) => comesTo(op, call, value) !== false);
    return open.length === 0 ? 'none' : open.every((op) => comesTo(op, call, value) === undefined && isSorted(op)) ? 'some' : 'all';
  });
  return shares.every((share) => share === shares[0]) ? (shares[0] ?? 'all') : 'some';
}
