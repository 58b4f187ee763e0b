import {
  enter,
  force,
  known,
  patternOf,
  stringOf,
  unknown,
  type ApiNode,
  type CallSite,
  type ClassValue,
  type Flow,
  type Frame,
  type FunctionValue,
  type Instance,
  type JobPart,
  type Lazy,
  type Value,
  type Values,
} from '../../flow';
import { namesSettings } from '../../heuristics/settings-name';
import { EMITS } from '../../libraries/emitters';
import { assignedTo, isLogical, parameterAt } from '../../syntax/expressions';
import { nameOf, regionsOf, rootOf, uncast, withNested } from '../../syntax/names';
import { namesAlong } from '../../syntax/public-names';
import type { Call, Expr, Fn, ObjectLiteral, Parameter, Read, Region } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { remember } from '../../workspace/remember';
import { asked } from './budget';
import { isBuiltIn, isGiven, isWorkingData } from './plain-data';
import { givesStatement } from './statements';

/** Past this many calls with known arguments, a function's shared summary stands in. */
const MAX_BOUND_DEPTH = 10;
/** How far the job is followed inside objects that are built on the way. */
const MAX_WRAPPED_DEPTH = 3;
const MAX_HELPER_CALLS = 8;
const MAX_PICK_DEPTH = 6;

/** What a schema gives back. */
export const isParsed = (value: Value): value is ApiNode =>
  value.kind === 'external' && /\.(parse|parseAsync|cast|validateSync)\(\)$|\.safeParse(Async)?\(\)\.data$/.test(value.path);

/** The part of the job that a value is, also after a schema has parsed it. */
function jobPartOf(flow: Flow, value: Value): JobPart | undefined {
  if (value.kind === 'job') return value;
  return isParsed(value) ? force(flow, value.last?.args?.[0]).find((input) => input.kind === 'job') : undefined;
}

/** Whether some arguments around a frame are known, so that conditions can be decided and the job can be seen. */
export const isBound = (frame: Frame | undefined): boolean => frame !== undefined && (frame.args !== undefined || isBound(frame.parent));

export const isMadeWithArguments = (value: Value): boolean => value.kind === 'instance' && (value.args?.length ?? 0) > 0;

const isPath = (value: Value): boolean => (value.kind === 'constant' || value.kind === 'text') && /^\/\w/.test(patternOf(value));
const isVariableName = (value: Value): boolean => /^[A-Z][A-Z\d_]+$/.test(stringOf(value) ?? '');

const settingsObjects = new WeakMap<ObjectLiteral, boolean>();

/** The application's settings, or a part of them: an object that is made once, and is written with reads of the environment. */
function holdsSettings(flow: Flow, value: Value): boolean {
  if (isParsed(value)) return force(flow, value.last?.args?.[0]).some((input) => holdsSettings(flow, input));
  if (value.kind !== 'object') return value.kind === 'environment';
  const { node, frame } = value;
  const readsSettings = (read: Read): boolean => contains(node, read) && namesAlong(read.expr).some(namesSettings);
  return frame.fn.parameters.length === 0 && remember(settingsObjects, node, () => frame.fn.reads.some(readsSettings));
}

/** It reads a variable whose name it works out: `process.env[names[model]]`. */
export const computesVariable = ({ reads }: Fn): boolean =>
  reads.some(({ expr }) => expr.kind === 'member' && expr.name === undefined && nameOf(uncast(expr.object)) === 'env');

const pickers = new WeakMap<Fn, ReadonlySet<Partial<Parameter> | undefined>>();

/** The parameters by which a function picks what it calls: `drivers[kind].send()`, `driverFor(kind).send()` or `bus.emit(kind)`. */
function pickingParameters(fn: Fn): ReadonlySet<Partial<Parameter> | undefined> {
  const keysAlong = (written: Expr, depth: number): Expr[] => {
    const expr = uncast(written);
    const further = (parts: readonly Expr[]): Expr[] => (depth < MAX_PICK_DEPTH ? parts.flatMap((part) => keysAlong(part, depth + 1)) : []);
    if (expr.kind === 'member') return [...(expr.name === undefined ? [expr.key] : []), ...further([expr.object])];
    if (expr.kind === 'call')
      return expr.name === 'get' || (expr.callee.kind === 'ref' && !expr.isNew) ? expr.args.slice(0, 1) : further([expr.callee]);
    if (isLogical(expr)) return further([expr.left]);
    return expr.kind === 'ref' && !expr.binding?.topLevel ? further(assignedTo(expr)) : [];
  };
  return remember(pickers, fn, () => {
    const keys = withNested(fn).flatMap(({ calls }) =>
      calls.flatMap((call) => (isBuiltIn(call) ? [] : EMITS.test(call.name) ? call.args.slice(0, 1) : keysAlong(call.callee, 0))),
    );
    const sources = keys.flatMap((key) => [key, ...assignedTo(uncast(key))]).map((key) => parameterAt(rootOf(key)));
    return new Set(sources.flatMap((source) => (source?.fn === fn ? [fn.parameters[source.index]] : [])));
  });
}

/** The function, or one inside it, calls this parameter. */
function callsParameter(fn: Fn, parameter: Partial<Parameter>): boolean {
  const isIt = ({ callee }: Call): boolean => {
    const source = callee.kind === 'ref' ? parameterAt(callee) : undefined;
    return source?.fn === fn && fn.parameters[source.index] === parameter;
  };
  return withNested(fn).some(({ calls }) => calls.some(isIt));
}

/** A declared type already tells which client a parameter is, and a string or number of the job has no fields to read. */
function valueMatters(flow: Flow, value: Value, parameter: Partial<Parameter>, callee: Fn): boolean {
  const { type } = parameter;
  if (
    (value.kind === 'constant' && (computesVariable(callee) || pickingParameters(callee).has(parameter))) ||
    (isPath(value) && callee.isAsync) ||
    (isVariableName(value) && callee.calls.length <= MAX_HELPER_CALLS)
  )
    return true;
  const part = jobPartOf(flow, value);
  if (part) return type?.kind !== 'keyword' ? !/(Ids?|\.id)$/.test(part.path) : type.name === 'other';
  if (holdsSettings(flow, value) || (value.kind === 'external' && callsParameter(callee, parameter))) return true;
  if (value.kind === 'instance') return !type || (value.args !== undefined && value.of.node.extends !== undefined);
  return (
    !type &&
    (value.kind === 'class' ||
      value.kind === 'object' ||
      value.kind === 'module' ||
      (value.kind === 'external' && value.package !== 'global'))
  );
}

/** The callee decides whether a call is made, or may keep its failure. A check that throws decides nothing, and a loop only tries again. */
function isGuarded({ fn, region }: Call): boolean {
  const around = regionsOf(region);
  const guards = (one: Region): boolean =>
    one.kind === 'try'
      ? one.handler !== undefined && !fn.throws.some((op) => op.region === one.handler)
      : one.kind === 'if' && !fn.throws.some((op) => op.region?.kind === 'if' && op.region.test === one.test);
  return around.some(guards) && !around.some(({ kind }) => kind === 'loop');
}

/**
 * It matters where the callee calls this parameter: in the midst of its own work, as in `await start(); await task(); await finish();`,
 * or only under a condition or a catch of its own.
 */
function callsInMidst(callee: Fn, parameter: Partial<Parameter>): boolean {
  const { calls, parameters } = callee;
  const isIt = (expr: Expr): boolean => {
    const source = expr.kind === 'ref' ? parameterAt(expr) : undefined;
    return source?.fn === callee && parameters[source.index] === parameter;
  };
  const call = calls.find((one) => isIt(one.callee));
  if (!call) return false;
  const follows = ({ use, start, region }: Call): boolean =>
    use === 'awaited' && start >= call.end && !regionsOf(region).some(({ kind }) => kind === 'catch');
  const isOnlyUse = (): boolean => withNested(callee).flatMap(({ reads }) => reads.filter(({ expr }) => isIt(expr))).length === 1;
  return (call.use === 'awaited' && calls.some(follows)) || (isGuarded(call) && isOnlyUse());
}

/** Whether a callee does something else for knowing this argument. */
function matters(flow: Flow, arg: Lazy, parameter: Partial<Parameter>, callee: Fn): boolean {
  if ('values' in arg) return arg.values.some((value) => valueMatters(flow, value, parameter, callee));
  const { frame } = arg;
  const expr = uncast(arg.expr);
  if (expr.kind === 'function') return callsInMidst(callee, parameter);
  if (givesStatement(expr, frame)) return true;
  const valuesOf = (part: Expr): Values => asked(flow, part, frame);
  if (expr.kind === 'object')
    return expr.properties.some(({ value }) =>
      frame.depth <= MAX_WRAPPED_DEPTH || (value.kind === 'literal' && pickingParameters(callee).has(parameter))
        ? matters(flow, { expr: value, frame }, parameter, callee)
        : value.kind === 'ref' && value.binding?.topLevel === true && valuesOf(value).some((one) => holdsSettings(flow, one)),
    );
  const mayBeClient = !parameter.type && (expr.kind === 'ref' || expr.kind === 'call') && !isWorkingData(expr, frame);
  return (
    (expr.kind === 'literal' || mayBeClient || isGiven(expr, frame)) &&
    valuesOf(expr).some((value) => valueMatters(flow, value, parameter, callee))
  );
}

/** What the objects that share a frame have in common. */
const ownerOf = (self: ClassValue | Instance): object =>
  self.kind === 'class' ? self.node : isMadeWithArguments(self) ? self.memos : self.of.node;
const kindOf = (self: ClassValue | Instance): string => `${self.kind} ${self.inexact === true} ${self.kind === 'instance' && !self.args}`;

/** Frames under a row of weak keys, so that each goes with whichever of its objects an edit replaces. */
interface Shelf {
  below?: WeakMap<object, Shelf>;
  frames?: Map<string, Frame>;
}

function framesUnder(flow: Flow, keys: readonly object[]): Map<string, Frame> {
  let shelf = flow.keep('shared frames', (): Shelf => ({}));
  for (const key of keys) shelf = remember((shelf.below ??= new WeakMap<object, Shelf>()), key, (): Shelf => ({}));
  return (shelf.frames ??= new Map<string, Frame>());
}

/** The one frame for all calls of a function on the same object, on any object of the same class, or on the same choice of objects. */
export function sharedFrame(flow: Flow, callee: FunctionValue): Frame {
  const { fn, closure, self: all = [] } = callee;
  const isChoice = all[1]?.ambiguous === true;
  const selves = isChoice ? all : all.slice(0, 1);
  const objects = selves.filter((self) => self.kind === 'instance' || self.kind === 'class');
  const [first] = objects;
  if (!first && fn.parent && closure === flow.open(fn.parent)) return flow.open(fn);
  const frames = framesUnder(flow, [...(first ? objects.map(ownerOf) : [closure]), fn]);
  const key = objects.map(kindOf).join();
  let frame = frames.get(key);
  if (frame?.parent !== closure) {
    const self = selves.map((one) => ({ ...one, ambiguous: isChoice || undefined, dependsOn: undefined }));
    frames.set(key, (frame = enter({ ...callee, self: self.length > 0 ? self : undefined }, undefined)));
  }
  return frame;
}

/** The run of a callee. It is a run of its own only where an argument decides what it does. */
export function runOf(flow: Flow, callee: FunctionValue, args: readonly Lazy[], site: CallSite): Frame {
  const { fn } = callee;
  const given = site.frame.depth < MAX_BOUND_DEPTH ? args.slice(0, fn.parameters.at(-1)?.rest ? 4 : fn.parameters.length) : [];
  const mattering = given.filter((arg, index) => matters(flow, arg, fn.parameters[index] ?? {}, fn));
  if (mattering.length === 0) return sharedFrame(flow, callee);
  const isKept = (arg: Lazy): boolean =>
    mattering.includes(arg) || 'values' in arg || arg.expr.kind === 'literal' || isGiven(arg.expr, arg.frame);
  return enter(
    callee,
    args.map((arg) => (isKept(arg) ? arg : known([unknown()]))),
    site,
  );
}
