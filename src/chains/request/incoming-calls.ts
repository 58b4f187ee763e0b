import { callersOf, candidateCalls, enter, evaluate, importerCount, runs, targetsOf, waitsForIo, type Flow, type Frame } from '../../flow';
import { defineQuery } from '../../query/define';
import { LIMITS } from '../../query/limits';
import { isResultOfParent } from '../../syntax/expressions';
import { nameOf, regionsOf } from '../../syntax/names';
import { publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Fn, Operation } from '../../syntax/tree';
import { callsByUniqueName, emitsTo } from './loose-calls';
import { routeByParameters, routesOf, type Route } from './routes';

/** A call that runs a function: by calling it, or by being given it. */
export interface Hop {
  call: Call;
  isCallback: boolean;
}

export interface WaysIn {
  routes: readonly Route[];
  hops: readonly Hop[];
  /** Further calls may run the function, but have other targets too. */
  isPartial?: boolean;
}

/** A call, after the calls whose callbacks it stands in. */
export function hopsAround(call: Call): Hop[] {
  const hops: Hop[] = [{ call, isCallback: false }];
  for (let given = call.fn.passedTo?.call; given?.fn.parent; given = given.fn.passedTo?.call)
    hops.unshift({ call: given, isCallback: true });
  return hops;
}

/** These keep a function for something else to run. */
const KEEPS = /^(on|once|addListener|addEventListener|subscribe|use|bind|set|register\w*|define\w*|listen|add\w*Hook)$/;

/** Asked of every call on the way to an enqueue, so it makes no far search. */
const targetsAt = (flow: Flow, call: Call): ReturnType<typeof targetsOf> =>
  flow.query(() => targetsOf(flow, call, flow.open(call.fn)), 'wiring');

function isDefinite(flow: Flow, call: Call, fn: Fn): boolean {
  const callees = targetsAt(flow, call).flatMap(({ callee }) => (callee.kind === 'function' ? [callee] : []));
  return !callees.some((callee) => callee.fn === fn) || callees.every((callee) => callee.fn === fn);
}

/** Calls that are given the function by name and run it there and then: `await db.transaction(save)`. */
function givenByName(flow: Flow, fn: Fn): Call[] {
  const isIt = (arg: Expr, call: Call): boolean =>
    nameOf(arg) === fn.home?.name &&
    !waitsForIo(arg) &&
    flow.query(() => evaluate(flow, arg, flow.open(call.fn)), 'wiring').some((value) => value.kind === 'function' && value.fn === fn);
  const isRun = (call: Call): boolean =>
    call.name === 'setInterval' || (call.use !== 'value' && !call.isNew && !KEEPS.test(publicCallName(call)));
  return fn.home ? candidateCalls(flow, fn).filter((call) => isRun(call) && call.args.some((arg) => isIt(arg, call))) : [];
}

function hopsInto(flow: Flow, fn: Fn): Omit<WaysIn, 'routes'> {
  const given = fn.passedTo?.call;
  const isRunThere =
    given !== undefined &&
    !KEEPS.test(publicCallName(given)) &&
    (given.use !== 'value' || given.fn.parent !== undefined || given.name === 'setInterval');
  if (isRunThere && (given.use !== 'value' || !given.home) && !fn.home) return { hops: [{ call: given, isCallback: true }] };
  const callers = callersOf(flow, fn);
  const called = [...new Set([...callers.filter((call) => isDefinite(flow, call, fn)), ...callsByUniqueName(flow, fn)])];
  const passed = [...emitsTo(flow, fn), ...givenByName(flow, fn), ...(isRunThere && called.length === 0 ? [given] : [])];
  const hops = [
    ...called.map((call) => ({
      call,
      isCallback: call.name !== fn.home?.name && call.args.some((arg) => fn.home && nameOf(arg) === fn.home.name),
    })),
    ...passed.filter((call) => !called.includes(call)).map((call) => ({ call, isCallback: true })),
  ];
  return { hops, isPartial: callers.some((call) => !called.includes(call)) };
}

/** It is what a wrapper returns that very many files use. Its callers are nearly all of the routes, which tells nothing. */
const wrapsEverything = (flow: Flow, fn: Fn): boolean =>
  fn.parent !== undefined && isResultOfParent(fn) && importerCount(flow, fn.parent) > LIMITS.namesakes;

/** What runs a function: the routes that it handles, or else the definite calls of it. */
export const incomingCalls = defineQuery({ onCycle: { routes: [], hops: [] } }, (flow: Flow, fn: Fn): WaysIn =>
  flow.query(() => {
    if (wrapsEverything(flow, fn)) return { routes: [routeByParameters(fn) ?? []].flat(), hops: [], isPartial: true };
    const routes = fn.parent ? routesOf(flow, fn) : [];
    const { hops, isPartial } = fn.parent && routes.length === 0 ? hopsInto(flow, fn) : { hops: [] };
    const assumed = routes.length + hops.length === 0 ? routeByParameters(fn) : undefined;
    return { routes: assumed ? [assumed] : routes, hops, isPartial };
  }),
);

const framesEntered = defineQuery({ onCycle: [] }, (flow: Flow, call: Call): readonly Frame[] => {
  const site = { call, frame: flow.open(call.fn) };
  return targetsAt(flow, call).flatMap(({ callee, args }) => (callee.kind === 'function' ? [enter(callee, args, site)] : []));
});

function testsParameter(expr: Expr, fn: Fn, depth = 0): boolean {
  const inner = (part: Expr): boolean => depth < 6 && testsParameter(part, fn, depth + 1);
  switch (expr.kind) {
    case 'parameter':
      return expr.fn === fn;
    case 'ref':
      return expr.binding?.definitions.length === 1 && expr.binding.definitions.some(({ value }) => inner(value));
    case 'member':
      return inner(expr.object);
    case 'default':
      return inner(expr.value);
    case 'unary':
      return inner(expr.operand);
    case 'binary':
      return inner(expr.left) || inner(expr.right);
    default:
      return false;
  }
}

/** Whether a caller's arguments rule an operation out: `notify('paid')` never takes the branch for `'shipped'`. */
export function rulesOut(flow: Flow, call: Call, { fn, region }: Operation): boolean {
  const isTested = regionsOf(region).some(
    (one) => (one.kind === 'case' && testsParameter(one.subject, fn)) || (one.kind === 'if' && testsParameter(one.test, fn)),
  );
  if (!isTested) return false;
  const entered = framesEntered(flow, call).filter((frame) => frame.fn === fn);
  return (
    entered.length > 0 &&
    entered.every((frame) => {
      const { holds, env } = flow.query(() => runs(flow, region, frame), 'wiring');
      return holds === false && !env;
    })
  );
}
