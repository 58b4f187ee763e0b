import type { Behaviour } from '../../libraries/behaviour';
import { uniqueBy } from '../../model/lists';
import { parameterAt } from '../../syntax/expressions';
import { withNested } from '../../syntax/names';
import { publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Fn, Span } from '../../syntax/tree';
import { acksIn } from './acknowledgements';
import { chainEnd, PROMISE_METHOD } from './call-steps';
import { catchesOver, chainedOn, isForEach, isSynchronous, passesOn, standsIn, within } from './control';
import type { Settling } from './facts';
import { gatheredBy, isDropped, isUnused } from './promise-uses';
import { calleeName, is, lineTo, type Reach, type TraceStep } from './reach';
import { namedCall, hasEffect, writes, type ReachedCall, type Work } from './work';

const MAX_OWN_DEPTH = 2;
const TIMER = /^(setTimeout|setImmediate|nextTick)$/;

/** The reads of callbacks in a stretch of a function: parameters from outside it that are called, or that end a promise chain. */
function usesCallback(fn: Fn, span: Span): boolean {
  const isCallback = (expr: Expr | undefined): boolean => {
    const parameter = expr?.kind === 'ref' ? parameterAt(expr) : undefined;
    return parameter !== undefined && (span === fn || !within(parameter, span));
  };
  const isLastParameter = (expr: Expr | undefined): boolean => {
    const parameter = expr && parameterAt(expr);
    return isCallback(expr) && parameter !== undefined && parameter.index > 0 && parameter.index === parameter.fn.parameters.length - 1;
  };
  return (
    withNested(fn)
      .flatMap(({ calls }) => calls.filter((call) => within(call, span)))
      // The call that starts a stretch is the work itself.
      .some(
        ({ callee, name, args, start }) =>
          (isCallback(callee) && (span === fn || start > span.start)) ||
          (PROMISE_METHOD.test(name) ? args.some(isCallback) : isLastParameter(args.at(-1))),
      )
  );
}

/** Whether something in the function may wait for a callback or a stream that is started in it. */
function waitsOtherwise({ fn }: Call): boolean {
  const outermost = fn.passedTo && fn.parent?.parent ? fn.parent : fn;
  const waits = (call: Call): boolean =>
    call.isNew ? call.name === 'Promise' : /^(finished|pipeline|once|promisify|deferred|withResolvers)$/.test(publicCallName(call));
  return withNested(outermost).some(({ calls }) => calls.some(waits)) || usesCallback(outermost, outermost);
}

const listensToStream = ({ name, args: [event] }: Call): boolean =>
  name === 'on' && event?.kind === 'literal' && /^(data|line|end|finish)$/.test(String(event.value));

/** Builders, output bindings, and the sends of AMQP and NestJS give no promise. A synchronous helper that enqueues sets a queue up. */
const promisesEnqueue = ({ enqueues, via, step: { op, runs } }: ReachedCall): boolean =>
  enqueues &&
  (!via || op.fn.isAsync) &&
  !op.isNew &&
  runs.every(({ frame }) => frame.fn.isAsync) &&
  !/^(publish|sendToQueue|emit|produce|create|createJob|schedule|set)$/.test(op.name);

/** It runs only functions that are not async and return nothing. */
const givesNothing = ({ step: { runs } }: ReachedCall): boolean =>
  runs.length > 0 &&
  runs.every(({ frame: { fn }, isCallback }) => !isCallback && !fn.isAsync && fn.returns.every(({ value }) => value.kind === 'literal'));

/** Whether the call `at`, on the way down to `next`, gives a promise of that work. */
function promises(at: ReachedCall, next: TraceStep | undefined): boolean {
  const { op, effect, external } = at.step;
  if (!next?.run) {
    if (op.args.some(({ kind }) => kind === 'function'))
      return effect !== undefined && !/sqlite/.test(external?.package ?? '') && !waitsOtherwise(op);
    // A query builder or a Prisma call that nothing waits for is the same fault.
    return (effect !== undefined || promisesEnqueue(at)) && !isSynchronous(at.step);
  }
  const isPromise = next.run.frame.fn.isAsync || (is(next, 'call') && chainEnd(next.step.op).use === 'returned' && !givesNothing(next));
  if (next.run.isCallback && at.step.isDurable) return true;
  if (next.run.isCallback && listensToStream(op)) return !waitsOtherwise(op);
  return next.run.isCallback ? (isPromise && /^(forEach|map|then|all|allSettled)$/.test(op.name)) || TIMER.test(op.name) : isPromise;
}

/** The call at which the promise of some work is let go. */
export function dropOver(call: ReachedCall): ReachedCall | undefined {
  const line = lineTo(call);
  const isInPromise = (index: number): boolean =>
    line.slice(0, index).some((at) => is(at, 'call') && at.step.op.isNew && at.step.op.name === 'Promise');
  return line.findLast((at, index): at is ReachedCall => {
    if (!is(at, 'call') || isInPromise(index)) return false;
    const { op } = at.step;
    const all = gatheredBy(op) ?? op;
    const isLost = isDropped(all) || isUnused(all) || isForEach(op) || (op.name === 'map' && chainEnd(op) === op && op.use === 'awaited');
    return isLost && promises(at, line[index + 1]);
  });
}

/** Whether the handler tells its library, from inside the dropped chain, when the work has ended. */
export function settlesItself(drop: ReachedCall, reach: Reach, behaviour: Behaviour): boolean {
  const end = chainEnd(drop.step.op);

  if (drop.step.op.name === 'forEach' && !behaviour.acknowledgement?.outlivesHandler) return false;
  return (
    usesCallback(end.fn, { start: drop.step.op.start, end: end.end }) || acksIn(reach, behaviour).some((ack) => standsIn(ack, drop, end))
  );
}

const isAsyncWhicheverRuns = ({ possible, step: { runs } }: ReachedCall): boolean =>
  !possible && runs.length > 1 && runs.every(({ frame, isCallback }) => frame.fn.isAsync && !isCallback);

/** The work that a handler starts and does not wait for. */
export function droppedIn(reach: Reach, work: Work, behaviour: Behaviour): Settling['dropped'] {
  const candidates = work.calls.filter(
    (call) =>
      // An analytics client buffers its events, and gives no promise.
      !call.step.effect?.incidental &&
      (writes(call) || (work.principal.includes(call) && (!hasEffect(call) || call.step.effect?.kind === 'http'))),
  );
  const drops = candidates.flatMap((call) =>
    [dropOver(call) ?? []]
      .flat()
      .filter((drop) => !call.possible || isAsyncWhicheverRuns(drop))
      .map((drop) => ({ drop, call })),
  );
  return uniqueBy(drops, ({ drop }) => chainEnd(drop.step.op)).flatMap(({ drop, call }) => {
    const { op } = drop.step;
    const chain = [op, ...chainedOn(op)].filter(({ name }) => PROMISE_METHOD.test(name));
    const isCaughtInside = catchesOver(call).some((found) => found.at.order > drop.order && !passesOn(found));
    const caught = chain.some(({ name, args }) => name === 'catch' || args.length > 1);
    if ((caught && chainEnd(op).use === 'void') || settlesItself(drop, reach, behaviour)) return [];
    const isMain = work.principal.every((principal) => drops.some((other) => other.call === principal));
    const isBeside = caught && drop.depth > 0 && candidates.some((other) => writes(other) && !drops.some((one) => one.call === other));
    // Far down it is what a shared service does for every caller, and with a catch it is meant.
    return [
      {
        ...namedCall(drop),
        effect: calleeName(call.step.op),
        branchOf: op.region?.kind === 'if' && !op.region.afterExit ? op.region.test.start : undefined,
        isSideStep: drop.depth > MAX_OWN_DEPTH || isBeside || (!isMain && (caught || isCaughtInside || chainEnd(op).use === 'void')),
      },
    ];
  });
}
