import { remember } from '../workspace/remember';
import { regionsOf, rootOf, withNested } from './names';
import type { Binding, Call, Definition, Expr, Fn, Module, Operation, Read, Span } from './tree';

// What becomes of a call, as far as its own function shows.

const PROMISE_STEPS = new Set(['then', 'catch', 'finally']);

/** The last step of the promise chain that a call starts, or the call itself. */
function lastStep(call: Call): Call {
  return call.then && PROMISE_STEPS.has(call.then.name) ? lastStep(call.then) : call;
}

/** It is awaited or returned, also as one side of a race against a time limit. */
export function isWaitedFor(call: Call): boolean {
  const { use, argumentOf } = lastStep(call);
  return use === 'awaited' || use === 'returned' || (argumentOf?.name === 'race' && isWaitedFor(argumentOf));
}

/** Its result is treated as a promise: it is waited for, or a `then`, `catch` or `finally` follows. */
export const givesPromise = (call: Call): boolean => call.use === 'awaited' || lastStep(call) !== call;

/** It stands for its effects: it is waited for, or nothing takes its result. */
export const isStatement = (call: Call): boolean =>
  givesPromise(call) || (call.use !== 'value' && call.use !== 'chained' && !call.argumentOf);

export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Whether it runs only after a failure or to clean up, as seen from the function `within`. */
export function isOffMainPath({ region, fn }: Pick<Operation, 'region' | 'fn'>, within: Fn): boolean {
  if (regionsOf(region).some(({ kind }) => kind === 'catch' || kind === 'finally')) return true;
  if (fn === within || !fn.parent) return false;
  const { call, index = 0 } = fn.passedTo ?? {};
  const isRecovery = call?.name === 'catch' || call?.name === 'finally' || (call?.name === 'then' && index === 1);
  return isRecovery || isOffMainPath({ region: fn.region, fn: fn.parent }, within);
}

const onMainPath = new WeakMap<Fn, readonly Call[]>();

/** The calls of a function and of the functions written in it, without `new` and those off its main path. */
export const mainCalls = (fn: Fn): readonly Call[] =>
  remember(onMainPath, fn, () => withNested(fn).flatMap(({ calls }) => calls.filter((call) => !call.isNew && !isOffMainPath(call, fn))));

/** The variables that are given a call's result, or a part of it. */
function holdersOfResult(call: Call): Set<Binding> {
  const holdsIt = ({ value }: Definition): boolean => contains(value, call) || rootOf(value) === rootOf(call);
  const bindings = withNested(call.fn).flatMap(({ reads }) => reads.flatMap(({ expr }) => bindingAtRoot(expr) ?? []));
  return new Set(
    bindings.filter((binding) =>
      binding.definitions.some((definition) => definition.fn === call.fn && definition.value.kind !== 'function' && holdsIt(definition)),
    ),
  );
}

export function bindingAtRoot(expr: Expr): Binding | undefined {
  const root = rootOf(expr);
  return root.kind === 'ref' ? root.binding : undefined;
}

/** The reads of a call's result, by way of the variables that hold it. */
export function readsOfResult(call: Call): Read[] {
  const holders = holdersOfResult(call);
  return withNested(call.fn).flatMap(({ reads }) => reads.filter(({ expr }) => holders.has(bindingAtRoot(expr) as Binding)));
}

/** Its result decides a branch, and serves nothing else. */
export function isOnlyTested(call: Call): boolean {
  if (call.fn.regions.some((region) => region.kind === 'if' && contains(region.test, call))) return true;
  const reads = readsOfResult(call);
  return reads.length > 0 && reads.every(({ use, expr }) => use === 'tested' && expr.kind === 'ref');
}

const callsByStart = new WeakMap<Module, readonly Call[]>();

/** The calls that are written inside a span. A switch may have thousands of cases, so they are found by halving. */
export function callsWithin(module: Module, span: Span): Call[] {
  const calls = remember(callsByStart, module, () => module.calls.toSorted((a, b) => a.start - b.start));
  const firstFrom = (offset: number): number => {
    let low = 0;
    for (let high = calls.length; low < high;) {
      const middle = (low + high) >> 1;
      if ((calls[middle] as Call).start < offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return calls.slice(firstFrom(span.start), firstFrom(span.end)).filter(({ end }) => end <= span.end);
}

/** What a call such as `app.decorate('jobs', value)` stores on its receiver. */
export function decorationOf({ name, args }: Call): { name: string; value: Expr } | undefined {
  // hapi names first what it decorates: `server.decorate('request', name, value)`.
  const [key, value] = args[1]?.kind === 'literal' && args.length > 2 ? args.slice(1) : args;
  return name.startsWith('decorate') && value && key?.kind === 'literal' && typeof key.value === 'string'
    ? { name: key.value, value }
    : undefined;
}

/** The name that a call asks a container or a context for, as in `app.get('jobs')`. */
export function keyAskedFor({ name, args: [key, ...others] }: Call): string | undefined {
  return key?.kind === 'literal' && others.length === 0 && /^(get|resolve|make|use|lookup)/.test(name) ? String(key.value) : undefined;
}
