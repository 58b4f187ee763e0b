import {
  callersOf,
  classValue,
  enter,
  exportValues,
  fileAt,
  isNullish,
  known,
  lineageOf,
  tag,
  targetsOf,
  unknown,
  wrappedFunctions,
  type Flow,
  type Frame,
  type FunctionValue,
  type JobPart,
  type Lazy,
  type Value,
  type Values,
} from '../../flow';
import { rootOf, thisOwner, withNested } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { jobPartsIn, jobValue } from './job-parts';
import { namesHandler, suppliedIn, type Forward } from './supplied';

const MAX_WRAPPERS = 6;

/** A registered function, and the run of the function behind its wrappers. */
export interface Handler {
  callee: FunctionValue;
  /** Its run, with the job as the library or the wrappers pass it. */
  frame: Frame;
  /** The runs of the wrappers around it, outermost first. */
  wrappers: readonly Frame[];
}

/**
 * How a callee got to the function that calls it: as an argument or element of the code around, or by the object's class.
 * With `ownArguments`, the function's own parameters count too.
 */
function supplyOf(expr: Expr, fn: Fn, ownArguments: boolean, depth = 0): 'argument' | 'element' | 'this' | undefined {
  const root = rootOf(expr);
  const isAround = root.start < fn.start || root.end > fn.end;
  if (root.kind === 'this') return expr.kind === 'member' && expr.object.kind === 'this' ? 'this' : undefined;
  if (root.kind === 'element') return isAround ? 'element' : undefined;
  if (root.kind === 'parameter' && !isAround) return ownArguments && root.fn === fn ? 'argument' : undefined;
  if (root.kind === 'parameter') return root.fn.passedTo ? 'element' : 'argument';
  const [definition] = root.kind === 'ref' && !root.binding?.topLevel ? (root.binding?.definitions ?? []) : [];
  return definition && depth < 6 ? supplyOf(definition.value, fn, ownArguments, depth + 1) : undefined;
}

/** `fetched`: the function asks for jobs itself. `picked`: a dispatch chose it, so its own class's methods are its work. */
type Mode = 'delivered' | 'fetched' | 'picked';

const HANDLING = /^(handle|handler|run|process|processor|execute|perform|work)$/;
const TAKES_MESSAGE = /^_?(handle|process|consume|execute|dispatch|on[A-Z])(?!\w*(Err|Fail))/;
export const isHandlingName = (name: string): boolean => HANDLING.test(name);
const isWaitedFor = ({ use }: Call): boolean => use === 'awaited' || use === 'returned';

/** A base class's method that leaves the work to an abstract method or a field, and waits for nothing but its own methods. */
function leavesWorkTo(flow: Flow, fn: Fn, name: string, calls: readonly Call[]): boolean {
  const { owner } = thisOwner(fn);
  const members = owner?.kind === 'class' ? lineageOf(flow, classValue(flow, owner)).classes.flatMap(({ node }) => node.members) : [];
  const member = members.find((candidate) => candidate.name === name);
  const isOwnWork = ({ callee, use }: Call): boolean =>
    use === 'awaited' &&
    (callee.kind !== 'member' || (callee.object.kind !== 'this' && !/^(log|updateProgress|progress)$/.test(callee.name ?? '')));
  return (
    owner?.kind === 'class' &&
    (member?.kind !== 'method' || !member.fn || (member.fn.calls.every(({ isNew }) => isNew) && member.fn.returns.length === 0)) &&
    !calls.some(isOwnWork)
  );
}

function isForward(flow: Flow, { call, callee, args }: Forward, supply: ReturnType<typeof supplyOf>, mode: Mode): boolean {
  if (callee.kind !== 'function' && (!callee.dependsOn || callee.kind === 'external')) return false;
  if (mode === 'fetched') return isWaitedFor(call) || TAKES_MESSAGE.test(call.name);
  const parts = jobPartsIn(flow, args);
  const isWhole = parts.some(({ path }) => path === '' || path === '*');
  if (supply === 'this') return mode === 'picked' ? isWhole : parts.length > 0;
  // A method of something that was passed in is more often a service that the handler uses than the handler itself.
  const isMethod = call.callee.kind === 'member' && call.name !== 'call' && call.name !== 'apply';
  return isMethod && supply === 'argument'
    ? isWhole || (isHandlingName(call.name) && isWaitedFor(call))
    : parts.length > 0 || ((isHandlingName(call.name) || (!isMethod && namesHandler(call.name))) && isWaitedFor(call));
}

/** The calls by which a function only hands the job on to a function that it was given. */
function forwardsOf(flow: Flow, frame: Frame, mode: Mode): Forward[] {
  const { fn } = frame;
  const calls = withNested(fn)
    .flatMap((inner) => inner.calls)
    .filter((call) => !call.isNew);
  const forwards = calls.flatMap((call) => {
    const isApplied = call.callee.kind === 'member' && (call.name === 'call' || call.name === 'apply');
    const supply = supplyOf(isApplied && call.callee.kind === 'member' ? call.callee.object : call.callee, fn, mode === 'fetched');
    if (
      !supply ||
      call.args.length === 0 ||
      (supply === 'this' && !isApplied && !leavesWorkTo(flow, fn, call.name, mode === 'fetched' ? [] : calls))
    )
      return [];
    const inner = frame.descend(call.fn);
    return targetsOf(flow, call, inner)
      .map((target) => ({ call, frame: inner, ...target }))
      .filter((forward) => isForward(flow, forward, supply, mode));
  });
  const preferred = [
    ({ call }: Forward): boolean => isWaitedFor(call),
    ({ call }: Forward): boolean => isHandlingName(call.name) || call.callee.kind === 'ref',
  ].reduce((all, isBetter) => (all.some(isBetter) ? all.filter(isBetter) : all), forwards);
  return preferred.filter(({ call }) => call.name === preferred[0]?.call.name);
}

/** A loop's variable, a callback's parameter, or what is made of one. */
function isElement(expr: Expr, depth = 0): boolean {
  const root = rootOf(expr);
  if (root.kind === 'element' || (root.kind === 'parameter' && root.fn.passedTo)) return true;
  const sources = root.kind === 'ref' ? (root.binding?.definitions.map(({ value }) => value) ?? []) : [];
  return depth < 6 && [...sources, ...(expr.kind === 'call' ? expr.args : [])].some((source) => isElement(source, depth + 1));
}

/** The one function to which a polling loop hands each message, where it is written out and not passed in. */
function handedEach(flow: Flow, frame: Frame): Forward[] {
  const calls = withNested(frame.fn)
    .flatMap((inner) => inner.calls)
    .filter(({ name, args: [first] }) => TAKES_MESSAGE.test(name) && first !== undefined && isElement(first));
  const forwards = calls.flatMap((call) => {
    const inner = frame.descend(call.fn);
    return targetsOf(flow, call, inner)
      .filter(({ callee }) => callee.kind === 'function')
      .map((target) => ({ call, frame: inner, ...target }));
  });
  return forwards.length === 1 ? forwards : [];
}

/** A function that only fetches and returns the jobs leaves the work to its one caller beside it. */
function fetchingCaller(flow: Flow, { fn, parent, self }: Frame): Handler | undefined {
  if (!parent || fn.returns.every(({ value }) => value.kind === 'literal')) return undefined;
  const [call, ...others] = callersOf(flow, fn);
  if (!call || others.length > 0 || call.fn.parent !== fn.parent || call.fn.owner !== fn.owner || call.fn === fn) return undefined;
  const callee: FunctionValue = { kind: 'function', fn: call.fn, closure: parent, self };
  return { callee, frame: enter(callee, undefined), wrappers: [] };
}

function unwrap(
  flow: Flow,
  value: Value,
  args: readonly Lazy[],
  wrappers: readonly Frame[],
  file: string,
  site?: Pick<Forward, 'call' | 'frame'>,
): (Handler | Value)[] {
  if (value.kind === 'external' || value.kind === 'constant') {
    const sandbox = fileAt(flow, value, file);
    const inner = value.kind === 'external' ? wrappedFunctions(flow, value) : sandbox ? exportValues(flow, sandbox, 'default') : [];
    return inner.length > 0 ? inner.flatMap((next) => unwrap(flow, next, args, wrappers, file)) : [tag(unknown(value.at), value)];
  }
  if (value.kind === 'module')
    return exportValues(flow, value.file, 'default')
      .filter(({ kind }) => kind !== 'module')
      .flatMap((next) => unwrap(flow, next, args, wrappers, file));
  if (value.kind !== 'function') return [value];
  return unwrapRun(
    flow,
    { callee: value, frame: enter(value, args, site), wrappers },
    wrappers.length > 0 && site?.call.callee.kind === 'member' && site.call.name !== 'apply' && site.call.name !== 'call'
      ? 'picked'
      : 'delivered',
  );
}

function unwrapRun(flow: Flow, handler: Handler, mode: Mode): (Handler | Value)[] {
  const { frame, wrappers } = handler;
  const given = wrappers.length < MAX_WRAPPERS ? forwardsOf(flow, frame, mode) : [];
  const forwards = given.length === 0 && mode === 'fetched' ? handedEach(flow, frame) : given;
  return forwards.length === 0 || isDispatch(forwards) ? [handler] : unwrapForwards(flow, handler, forwards, mode === 'fetched');
}

/** What a look-up by the job picks is a dispatch, and not a wrapper. */
const isDispatch = (forwards: readonly Forward[]): boolean => forwards.some(({ callee }) => callee.ambiguous && !callee.dependsOn);

function unwrapForwards(flow: Flow, handler: Handler, forwards: readonly Forward[], isFetching: boolean): (Handler | Value)[] {
  const { frame, wrappers } = handler;
  return forwards.flatMap(({ callee, args, through = [], ...site }) => {
    const given = isFetching ? [known([jobValue()])] : args;
    const inner = unwrap(flow, callee, given, [...wrappers, frame, ...through], frame.fn.module.file, site);
    return inner.flatMap((found) => ('kind' in found ? [found, handler] : [found]));
  });
}

function unwrapFetch(flow: Flow, fetching: Handler): (Handler | Value)[] {
  const found = unwrapRun(flow, fetching, 'fetched');
  const caller = found.length === 1 && found[0] === fetching ? fetchingCaller(flow, fetching.frame) : undefined;
  return caller ? unwrapRun(flow, caller, 'fetched') : found;
}

export function behindWrappers(flow: Flow, run: Omit<Handler, 'wrappers'>): Handler {
  const handler = { ...run, wrappers: [] };
  return unwrapRun(flow, handler, 'picked').find((found): found is Handler => !('kind' in found)) ?? handler;
}

/** How a function came to be a handler. */
export interface Registration {
  file: string;
  /** The run that asks for jobs, where they are not delivered. */
  fetchedIn?: Frame;
  /** Where the registration serves any queue: the files of the code that is the same for all of them. */
  genericIn?: readonly string[];
}

/** The handler that a generic worker was given, where `handler` is still part of that worker. */
function behindWorker(flow: Flow, handler: Handler, { genericIn, fetchedIn }: Registration): (Handler | Value)[] {
  const { fn } = handler.callee;
  const isInherited =
    handler.frame.self?.some((self) => self.kind === 'instance' && fn.owner?.kind === 'class' && self.of.node !== fn.owner) ?? false;
  const forwards = isInherited || genericIn?.includes(fn.module.file) ? suppliedIn(flow, handler.frame) : [];
  const isFetching = handler.frame === fetchedIn;
  return forwards.length === 0 || isDispatch(forwards) ? [handler] : unwrapForwards(flow, handler, forwards, isFetching);
}

export interface Handlers {
  handlers: Handler[];
  /** The functions, or what stands in their way. */
  values: Values;
}

/** The functions behind a registered value: without the wrappers that only call their argument, and inside a sandbox's file. */
export function handlersOf(flow: Flow, registered: Values, job: JobPart, registration: Registration): Handlers {
  const { file, fetchedIn } = registration;
  const args = [known([job]), known([unknown()]), known([unknown()])];
  const found = registered
    .filter((value) => !isNullish(value))
    .flatMap((value) =>
      fetchedIn && value.kind === 'function'
        ? unwrapFetch(flow, { callee: value, frame: fetchedIn, wrappers: [] })
        : unwrap(flow, value, args, [], file),
    )
    .flatMap((item) => ('kind' in item ? [item] : behindWorker(flow, item, registration)));
  const handlers = [...new Map(found.flatMap((item) => ('kind' in item ? [] : [[item.callee.fn, item] as const]))).values()];
  const open = found.filter((item) => 'kind' in item);
  return {
    handlers,
    values: open.some(({ dependsOn }) => dependsOn) || handlers.length === 0 ? open : handlers.map(({ callee }) => callee),
  };
}
