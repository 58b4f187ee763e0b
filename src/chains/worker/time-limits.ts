// A wrapper may race the handler against a timer. When the timer wins, the job fails and the handler goes on:
//   await Promise.race([task(), new Promise((_, reject) => setTimeout(() => reject(new Error('Too slow')), ms))]);
import type { Flow, Frame } from '../../flow';
import { uniqueBy } from '../../model/lists';
import type { TimeLimit } from '../../model/worker';
import { assignedTo, childrenOf, parameterAt } from '../../syntax/expressions';
import { encloses, uncast, withNested } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { placeKey } from '../order';
import { asked } from './budget';
import { within } from './control';
import { errorName } from './error-names';
import { is, lineTo, reported, type TraceStep } from './reach';
import type { Surroundings } from './surroundings';
import type { ReachedCall } from './work';

/** It is the second parameter of the function that a `new Promise` is given. */
function isReject(expr: Expr): boolean {
  const parameter = parameterAt(expr);
  const promise = parameter?.fn.passedTo?.call;
  return parameter?.index === 1 && promise?.isNew === true && promise.name === 'Promise';
}

/** The call by which a timer's callback rejects a promise. */
function rejectionBy({ name, args: [callback] }: Call): Call | undefined {
  if (name !== 'setTimeout' || callback?.kind !== 'function') return undefined;
  return withNested(callback)
    .flatMap(({ calls }) => calls)
    .find(({ callee }) => isReject(callee));
}

/** What a `Promise.race` in the same function sets against this call's promise. */
function rivalsOf({ step: { op } }: TraceStep): Expr[] {
  const sourcesOf = (expr: Expr): Expr[] => [uncast(expr), ...assignedTo(uncast(expr)).map(uncast)];
  return op.fn.calls
    .filter(({ name }) => name === 'race')
    .map(({ args }) => args.flatMap(childrenOf).flatMap(sourcesOf))
    .filter((racers) => racers.some((racer) => racer === op))
    .flat();
}

/** The handler is the timer's rival: as the call that leads to it, or as what a helper was handed in that call's place. */
function racesHandler(timer: ReachedCall, way: readonly ReachedCall[]): boolean {
  const line = lineTo(timer).filter((at) => is(at, 'call'));
  const isHandedWork = line.some(({ step: { op } }) =>
    way.some(({ step }) => op.args.some((arg) => within(step.op, arg) && step.op.fn.module === op.fn.module)),
  );
  const isGivenHandler = line.some((at) => at === way.at(-1));
  const isWork = (rival: Expr): boolean =>
    way.some(({ step }) => step.op === rival) ||
    ((isHandedWork || isGivenHandler) && parameterAt(rival.kind === 'call' ? rival.callee : rival) !== undefined);
  return line.flatMap(rivalsOf).some(isWork);
}

/** A function's shared run knows a parameter only by its default, so the delay is taken from this job's own run of it, or from a constant. */
function delayOf(flow: Flow, { fn, args: [, delay] }: Call, wrappers: readonly Frame[]): number | undefined {
  const holds = (outer: Fn): boolean => outer === fn || encloses(outer, fn);
  const own = wrappers.findLast((wrapper) => holds(wrapper.fn));
  const isFixed = delay?.kind === 'literal' || (delay?.kind === 'ref' && delay.binding?.topLevel === true);
  const [value, other] = own || isFixed ? asked(flow, delay, own?.descend(fn) ?? flow.open(fn)) : [];
  return value?.kind === 'constant' && typeof value.value === 'number' && !value.env && !other ? value.value : undefined;
}

/** The timers that the wrappers race a handler against. */
export function timeLimitsIn(flow: Flow, { way, beside }: Surroundings, wrappers: readonly Frame[]): TimeLimit[] {
  const limits = beside.flatMap((timer): TimeLimit[] => {
    const { op } = timer.step;
    const rejection = rejectionBy(op);
    if (!rejection || !racesHandler(timer, way)) return [];
    const [error] = rejection.args;
    return [{ ...reported(timer), error: error && errorName(op.fn.module, error), ms: delayOf(flow, op, wrappers) }];
  });
  return uniqueBy(limits, placeKey);
}
