// What the regions and calls around a step say about when it runs, and about what its failure does.
import { reportsFailure } from '../../heuristics/bookkeeping';
import { distinct } from '../../model/lists';
import { assignedTo, childrenOf, ingredientsOf, parameterAt } from '../../syntax/expressions';
import { regionsOf, rootOf, withNested } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Fn, Operation, Region, Span } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { quoteOf } from '../quote';
import { chainTo } from './call-effects';
import { chainEnd } from './call-steps';
import { gatheredBy, isDropped, isUnused, waiterOf } from './promise-uses';
import { calleeName, is, lineTo, takesFailure, type TraceStep } from './reach';
import type { CallStep } from './step';

/** The language's own ways to run a function for each item, and those of packages such as `async`, Bluebird and `p-iteration`. */
const ITERATES = /^(p-?|async)?(map|forEach|flatMap|each|reduce|times)(Of|Values)?(-?Series|Limit|Async)?$/i;

/** A `forEach` that drops its callback's promise. Those of Effect and of the packages `async` and `p-iteration` wait for it. */
export function isForEach({ name, callee }: Call): boolean {
  if (name !== 'forEach' || (callee.kind === 'member' && /^(Effect|async)$/.test(namesAlong(callee.object).at(-1) ?? ''))) return false;
  return !assignedTo(rootOf(callee))
    .map(rootOf)
    .some((source) => source.kind === 'import' && source.specifier === 'p-iteration');
}

export const within = (inner: Span, outer: Span): boolean => inner.start >= outer.start && inner.end <= outer.end;

export const testOf = (region: Region): Expr | undefined =>
  region.kind === 'if' ? region.test : region.kind === 'case' ? region.subject : undefined;

/** The condition under which a region runs, or with `holds` false does not, as code. */
export function conditionOf(fn: Fn, region: Region, holds = true): string {
  const code = (span: Span): string => quoteOf(fn.module, span, 100);
  if (region.kind === 'case') {
    const labels = region.isDefault ? region.all : region.tests;
    const tests = labels.slice(0, 3).map((label) => `${code(region.subject)} ${holds === region.isDefault ? '!==' : '==='} ${code(label)}`);
    return [...tests, ...(labels.length > tests.length ? ['…'] : [])].join(holds === region.isDefault ? ' && ' : ' || ');
  }
  if (region.kind !== 'if') return '';
  const { test } = region;
  if (region.holds === holds) return code(test);
  return test.kind === 'unary' && test.operator === '!'
    ? code(test.operand)
    : test.kind === 'binary'
      ? `!(${code(test)})`
      : `!${code(test)}`;
}

/** Several conditions that all hold, as code. */
export const allOf = (conditions: readonly string[]): string =>
  distinct(conditions)
    .map((one) => (conditions.length > 1 && one.includes('||') ? `(${one})` : one))
    .join(' && ');

/** A branch that is written as one, unlike the rest of a block after an early return. */
export const isWritten = (region: Region): boolean => region.kind === 'case' || (region.kind === 'if' && !region.afterExit);

/** The other branch of an `if`. */
export const oppositeOf = (fn: Fn, region: Region): Region | undefined =>
  region.kind === 'if'
    ? fn.regions.find((other) => other.kind === 'if' && other.test === region.test && other.holds !== region.holds)
    : undefined;

/** The calls that are chained on a call's result. */
export const chainedOn = (call: Call): Call[] => (call.use === 'chained' && call.then ? [call.then, ...chainedOn(call.then)] : []);

/** A `catch` block or callback, with the step whose failure it takes. */
export interface Catch {
  at: TraceStep;
  span: Span;
  /** The `try` block, or the chain of promises. */
  guarded: Span;
}

/** An effect that gives no promise. */
export const isSynchronous = ({ op, external }: CallStep): boolean =>
  /Sync$|^create\w*Stream$|^(spawn|fork)$/.test(op.name) ||
  /sqlite|^amqp/.test(external?.package ?? '') ||
  (/^(fs|child_process)$/.test(external?.package ?? '') && !external?.path.startsWith('promises'));

/** What a catch guards begins at the step, if the step's promise is made before it. */
const from = ({ step: { op } }: TraceStep, guarded: Span): Span =>
  op.start < guarded.start ? { start: op.start, end: guarded.end } : guarded;

/** The `finally` of a `try` or `catch` block, if it always returns. That return takes the place of any error. */
function returningFinally({ regions, returns }: Fn, block: Region): Region | undefined {
  if (!returns.some(({ region }) => region?.kind === 'finally')) return undefined;
  const next = regions.find(({ kind, parent, start }) => kind !== 'catch' && parent === block.parent && start >= block.end);
  return next?.kind === 'finally' && returns.some(({ region }) => region === next) ? next : undefined;
}

const triesAround = (at: TraceStep, { fn, region: innermost }: Operation = at.step.op): Catch[] =>
  regionsOf(innermost).flatMap((region) => {
    if (region.kind !== 'try' && region.kind !== 'catch') return [];
    const span = returningFinally(fn, region) ?? (region.kind === 'try' ? region.handler : undefined);
    return span ? [{ at, span, guarded: from(at, region) }] : [];
  });

const catchesChainedOn = (at: TraceStep<CallStep>, promise = at.step.op): Catch[] =>
  chainedOn(promise).flatMap((call) => {
    const span = call.name === 'catch' ? call.args[0] : call.name === 'then' ? call.args[1] : undefined;
    return span ? [{ at, span, guarded: from(at, call.callee) }] : [];
  });

/** The `new Promise` around a call that reports its failure to a callback: `send(mail).then(resolve, reject)`. */
function promiseRejectedBy(at: TraceStep<CallStep>): TraceStep<CallStep> | undefined {
  const { op } = at.step;
  const reports = op.args.some(({ kind }) => kind === 'function') || chainTo(op).some(takesFailure) || catchesChainedOn(at).some(passesOn);
  return reports
    ? lineTo(at).findLast(
        (outer): outer is TraceStep<CallStep> => is(outer, 'call') && outer.step.op.isNew && outer.step.op.name === 'Promise',
      )
    : undefined;
}

const settlings = new WeakMap<Call, boolean>();

/** Its function looks at what a `Promise.allSettled` has gathered, and may throw afterwards. A throw in a later catch is for something else. */
function isFollowedByThrow(gatherer: Call): boolean {
  const { fn, end, use } = gatherer;
  const mayBeFor = ({ start, region }: Operation): boolean =>
    start >= end && !regionsOf(region).some((one) => one.kind === 'catch' && one.start >= end);
  const isLookedAt = (): boolean =>
    use === 'chained' || ingredientsOf(...withNested(fn).flatMap(({ reads }) => reads.map(({ expr }) => expr))).includes(gatherer);
  return remember(settlings, gatherer, () => fn.throws.some(mayBeFor) && isLookedAt());
}

/** Where a step's failure goes. */
export interface Fall {
  /** The catches that it meets, innermost first. */
  catches: Catch[];
  /** The call at which it is lost: nothing waits for that call's promise, or `Promise.allSettled` does. */
  lostAt?: TraceStep<CallStep>;
  settledBy?: Call;
}

/** A `try` takes a promise's failure only where it waits for that promise. */
export function fallOf(reached: TraceStep): Fall {
  const catches: Catch[] = [];
  let isRejection = is(reached, 'call') && (reached.enqueues || reached.step.effect !== undefined) && !isSynchronous(reached.step);
  for (let at: TraceStep | undefined = reached; at; at = at.via) {
    if (is(at, 'call')) catches.push(...catchesChainedOn(at));
    if (is(at, 'call') && isRejection) {
      const { op } = at.step;
      const gatherer = gatheredBy(op);
      if (gatherer?.name === 'allSettled' && !isFollowedByThrow(gatherer)) return { catches, lostAt: at, settledBy: gatherer };
      const waiter = waiterOf(op);
      if (waiter && 'callee' in waiter) catches.push(...catchesChainedOn(at, waiter));
      if (isDropped(gatherer ?? op) || isUnused(op)) {
        const promise = promiseRejectedBy(at);
        if (!promise) return { catches, lostAt: at };
        at = promise;
        catches.push(...catchesChainedOn(promise));
      }
    }
    const waiter = is(at, 'call') && isRejection ? waiterOf(at.step.op) : undefined;
    const isHandedUp = is(at, 'call') && isRejection && chainEnd(waiter && 'callee' in waiter ? waiter : at.step.op).use === 'returned';
    if (!isHandedUp) catches.push(...triesAround(at, waiter));
    isRejection = at.step.op.fn.isAsync || isHandedUp;
  }
  return { catches };
}

export const catchesOver = (reached: TraceStep): Catch[] => fallOf(reached).catches;

const isCallback = (expr: Expr): boolean => expr.kind === 'ref' && parameterAt(expr) !== undefined;

/**
 * It tells the library of a failure, or gives the error to a function that was handed in: `done(error)`, `reject(error)`.
 * A function that is waited for, as in `await onError(error)`, is a hook of the application, and no such callback.
 */
export const handsErrorOn = (call: Call): boolean =>
  reportsFailure(publicCallName(call)) ||
  (isCallback(call.callee) && call.use !== 'awaited' && call.args[0] !== undefined && call.args[0].kind !== 'literal');

/** It fails the job without a throw: `done(error)`, `Promise.reject(error)`. */
export function failsJob(call: Call, end?: ConsumerEndpoint): boolean {
  const isDone = Boolean(end?.behaviour.done) && call.callee.kind === 'ref' && parameterAt(call.callee)?.index === 1;
  return isDone ? (call.args[0]?.kind ?? 'literal') !== 'literal' : /^Promise\.reject$|\.moveToFailed$/.test(calleeName(call));
}

/** Whether a catch throws, or hands the error to the library, on any of its paths. */
export function passesOn({ at, span }: Catch): boolean {
  const { fn } = at.step.op;
  const functions = withNested(fn);
  return (
    functions.some(({ reads }) => reads.some(({ expr }) => expr === span && isCallback(expr))) ||
    functions.some(
      ({ throws, calls }) => throws.some((op) => within(op, span)) || calls.some((call) => within(call, span) && handsErrorOn(call)),
    )
  );
}

/** A failure of this step does not fail the job. */
export function isContained(reached: TraceStep): boolean {
  const { catches, lostAt } = fallOf(reached);
  return lostAt !== undefined || catches.some((found) => !passesOn(found));
}

/** It runs until a `try` block in it comes through, or until a `catch` in it gives up. */
function triesAgain(loop: Region & { kind: 'loop' }, { throws }: Fn): boolean {
  const givesUp = throws.some(
    ({ region }) => regionsOf(region).some(({ kind, parent }) => kind === 'catch' && parent === loop) && region?.kind === 'if',
  );
  return loop.endsInTry === true || (loop.over === undefined && givesUp);
}

/** A call of `map` and the like, or of a function of the application that calls its parameter in a loop. */
function iterates({ op, runs, external }: CallStep): boolean {
  const callsInLoop = (fn: Fn): boolean =>
    fn.calls.some(
      ({ callee, region }) =>
        callee.kind === 'ref' &&
        parameterAt(callee)?.fn === fn &&
        regionsOf(region).some((one) => one.kind === 'loop' && !triesAgain(one, fn)),
    );
  return (
    ITERATES.test(publicCallName(op)) ||
    external?.package === '@supercharge/promise-pool' ||
    runs.some(({ frame, isCallback }) => !isCallback && callsInLoop(frame.fn))
  );
}

/** The list is that of the messages which the handler was given. */
function isBatch(list: Expr | undefined, { depth }: TraceStep): boolean {
  const names = list ? namesAlong(list) : [];
  const isOfLibrary = names.some((name) => /^(Records|[mM]essages)$/.test(name)) && !names.includes('data');
  return isOfLibrary || (list !== undefined && depth === 0 && parameterAt(list) !== undefined);
}

/**
 * The loops that repeat a step within its own function, innermost first. One that only tries again is none. With `batches`, the library
 * gives its handler a list of jobs, and the loop over that is none either: each round is a whole job.
 */
export function loopsAround(at: TraceStep, batches = false): Region[] {
  const { fn, region } = at.step.op;
  return regionsOf(region).filter((one) => one.kind === 'loop' && !triesAgain(one, fn) && !(batches && isBatch(one.over, at)));
}

/** The step stands in a callback that is run for each item of a list. */
function isInIteration({ via, run }: TraceStep, batches: boolean): boolean {
  if (!via || !run?.isCallback || !iterates(via.step)) return false;
  const { callee, args } = via.step.op;
  return !batches || ![childrenOf(callee)[0], args[0]].some((list) => isBatch(list, via));
}

/** The innermost loop, or call of `map` and the like, that repeats a step. */
export function loopOver(reached: TraceStep, batches = false): { at: TraceStep; span: Span } | undefined {
  for (const at of lineTo(reached).toReversed()) {
    const [loop] = loopsAround(at, batches);
    if (loop) return { at, span: loop };
    if (at.via && isInIteration(at, batches)) return { at: at.via, span: at.via.step.op };
  }
  return undefined;
}

/** The function that a step stands in is run for each of several items. */
export const isRepeatedRun = (at: TraceStep, batches = false): boolean =>
  at.via !== undefined && (isInIteration(at, batches) || loopOver(at.via, batches) !== undefined);

/** Whether a step is, or is under, something that stands in a span of the run that `at` is in. */
export function standsIn(reached: TraceStep, at: TraceStep, span: Span): boolean {
  if (reached.via === at.via) return reached.step.frame === at.step.frame && within(reached.step.op, span);
  return reached.via !== undefined && standsIn(reached.via, at, span);
}

/** `other` is a step of a wrapper to which the function around `at` was handed, such as the note that the work has ended. */
export function isOfWrapper(other: TraceStep, at: TraceStep): boolean {
  const line = lineTo(other);
  return lineTo(at).some(
    ({ via, step }) => via?.via !== undefined && via.via.step.op.args.includes(step.op.fn) && line.includes(via.via) && !line.includes(via),
  );
}

/** Whether one run can come to both, in either order. */
export const canBothRun = (one: TraceStep, other: TraceStep): boolean => canFollow(one, other) || canFollow(other, one);

/** Whether `later` can run after `first` has: they are in no two branches of one choice, and nothing returns in between. */
export function canFollow(first: TraceStep, later: TraceStep): boolean {
  const [a, b] = [lineTo(first), lineTo(later)];
  const fork = a.findIndex((at, index) => at !== b[index]);
  const [left, right] = [a[fork]?.step, b[fork]?.step];
  if (!left || !right || later.order < first.order) return false;
  if (left.frame !== right.frame) return !a[fork]?.run?.possible;
  const theirs = regionsOf(right.op.region);
  const ours = regionsOf(left.op.region).filter((region) => !theirs.includes(region));
  const isOther = (region: Region): boolean => testOf(region) !== undefined && theirs.some((other) => testOf(other) === testOf(region));
  const leaves = [...left.op.fn.returns, ...left.op.fn.throws].some(
    ({ region, end }) => end >= left.op.end && end <= right.op.start && region !== undefined && ours.includes(region),
  );
  return !leaves && !ours.some(isOther);
}
