import type { Guess } from '../../model/guess';
import type { Memo } from '../../query/database';
import { LIMITS, type Limit } from '../../query/limits';
import type { ArrayLiteral, Binding, Call, Class, Expr, Fn, Module, ObjectLiteral, Primitive, Span, Type } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { Frame } from './frame';

export interface Source {
  module: Module;
  span: Span;
}

/** The value would be more definite if `fn`'s arguments, or its `this`, were known. */
export interface ParameterDependency {
  fn: Fn;
  self: boolean;
}

/** The variables that a value went through, last first. */
export interface Trail extends Source {
  name: string;
  before?: Trail;
}

export interface Tags {
  dependsOn?: readonly ParameterDependency[];
  /** Environment variables that give, override or choose the value. It is the value with all of them unset. */
  env?: readonly string[];
  /** Those of `env` without which working the value out throws. */
  demands?: readonly string[];
  /** One of several that a key known only at run time picks from. */
  ambiguous?: boolean;
  /** A name, and no fact, says that the value is this. */
  guess?: Guess;
  /** The decorator that stored it as metadata, and so the class or method that it belongs to. */
  markedBy?: Call;
  /** For what cannot be followed: the top-level variable and fields that hold it. Whoever reads those gets the same value. */
  origin?: string;
  trail?: Trail;
  at?: Source;
}

/** An argument, element or field that is evaluated only when someone asks. `write` stands for the write that stored it. */
export type Lazy = { expr: Expr; frame: Frame; write?: object } | { values: Values };

export interface Slot {
  key: Value;
  value: Lazy;
  at?: Source;
  /** The function that writes it, under no condition. */
  alwaysIn?: Fn;
}

/** One call on an external's path. `args` is absent where the call is known only from a type. */
export interface Invocation {
  path: string;
  args?: readonly Lazy[];
  call?: Call;
  frame?: Frame;
  typeArguments?: readonly Type[];
  previous?: Invocation;
  /** This call, or one before it on the path, reads rows from a database. */
  readsRows?: boolean;
}

/** `absent` is the `undefined` of a property that is not there. */
export type Constant = Tags & { kind: 'constant'; value: Primitive; absent?: boolean };
/** Something from a package or the global scope, as an access path: `Queue().add`. `<1>` is a callback's second parameter. */
export type ApiNode = Tags & { kind: 'external'; package: string; path: string; last?: Invocation };
export type FunctionValue = Tags & { kind: 'function'; fn: Fn; closure: Frame; self?: Values; bound?: readonly Lazy[]; properties?: Table };
/** `inexact`: it may also be a subclass. */
export type ClassValue = Tags & { kind: 'class'; node: Class; frame: Frame; inexact?: boolean };
/** `args` is absent for an instance that is known only from a type. */
export type Instance = Tags & {
  kind: 'instance';
  of: ClassValue;
  args?: readonly Lazy[];
  inexact?: boolean;
  /** The runs of the setters that it has been through in a chain, as in `job().on('mail').with(data)`. The last is first. */
  setBy?: readonly Frame[];
  /** The class that NestJS made it for, or the dynamic module that made it. */
  user?: Class;
  module?: Value;
  memos: Map<unknown, Memo>;
};
/** `addedBy`: the call of a function that put it into a list, as `register(job)` does. */
export type ObjectValue = Tags & { kind: 'object'; node: ObjectLiteral; frame: Frame; addedBy?: Call };
export type ArrayValue = Tags & { kind: 'array'; node: ArrayLiteral; frame: Frame };
/** `exact`: the items are all there, in order. `node` is a `new Set()` that may be added to. */
export type List = Tags & { kind: 'list'; items: readonly Lazy[]; exact: boolean; node?: Call; frame?: Frame };
/** A Map, or an object that was built and not written out. */
export type Table = Tags & { kind: 'table'; slots: readonly Slot[]; isMap: boolean; node?: Call; frame?: Frame };
/** The job that a handler is given, or a part of it. `facts` holds the parts that are known, by dotted path. */
export type JobPart = Tags & { kind: 'job'; path: string; facts: ReadonlyMap<string, Primitive> };
export type Typed = Tags & { kind: 'typed'; type: Type & { kind: 'object' | 'function' }; frame: Frame; name?: Binding };
/** `cutBy`: the limit without which it would be known. Most such values are data, so it is reported only where a name rests on one. */
export type Unknown = Tags & { kind: 'unknown'; why: 'runtime' | 'parameter' | 'import' | 'limit'; cutBy?: Limit };

export type Value =
  | Constant
  | ApiNode
  | FunctionValue
  | ClassValue
  | Instance
  | ObjectValue
  | ArrayValue
  | List
  | Table
  | JobPart
  | Typed
  | Unknown
  | (Tags &
      /** A string with holes. */
      (
        | { kind: 'text'; parts: readonly (string | Value)[] }
        | { kind: 'regexp'; source: string }
        /** An environment variable with no default. `optional`: the code provides for its absence, as `NAME || null` does. */
        | { kind: 'env'; name: string; optional?: boolean }
        /** `process.env`, or something that stands for it. */
        | { kind: 'environment' }
        | { kind: 'module'; file: string }
        | { kind: 'proxy'; target: Lazy; traps: Value; memos: Map<unknown, Memo> }
        | { kind: 'rest'; of: Value; omitted: readonly string[] }
      ));

export type Values = readonly Value[];

/** Up to this many are compared each with each. */
const FEW_VALUES = 12;
export const NOTHING: Values = [];
export const ABSENT: Constant = { kind: 'constant', value: undefined, absent: true };

export const constant = (value: Primitive, at?: Source): Constant => ({ kind: 'constant', value, at });
export const unknown = (at?: Source, why: Unknown['why'] = 'runtime'): Unknown => ({ kind: 'unknown', why, at });
export const cutBy = (limit: Limit, at?: Source, why?: Unknown['why']): Unknown => ({ ...unknown(at, why), cutBy: limit });
export const known = (values: Values): Lazy => ({ values });
export const listOf = (items: readonly Lazy[], exact: boolean): List => ({ kind: 'list', items, exact });
/** A list that has these values among its elements. */
export const listOfValues = (values: Values): List =>
  listOf(
    values.map((value) => known([value])),
    false,
  );
export const variable = (name: string, at?: Source): Value => ({ kind: 'env', name, env: [name], at });

export const demandedVariable = (name: string, at?: Source): Value => ({ kind: 'env', name, env: [name], demands: [name], at });

export const isNullish = (value: Value): boolean => value.kind === 'constant' && (value.value === undefined || value.value === null);
export const isAbsent = (value: Value): boolean => value.kind === 'constant' && value.absent === true;
export const isSubstantial = (value: Value): boolean => value.kind !== 'unknown' && !isNullish(value);

export const sourceOf = (value: Value): Source | undefined =>
  value.kind === 'object' || value.kind === 'array' ? value.frame.at(value.node) : value.at;

export function stringOf(value: Value | undefined): string | undefined {
  return value?.kind === 'constant' && (typeof value.value === 'string' || typeof value.value === 'number')
    ? String(value.value)
    : undefined;
}

/** A member of a package's enum, such as `Events.Paid`, has a value that is not in the workspace. As a job's name, it goes by its spelling. */
export const spelledOut = (value: Value): Value =>
  value.kind === 'external' && !value.last && /^[A-Z]\w*\.[A-Z]\w*$/.test(value.origin ?? '')
    ? tag(constant(value.origin, value.at), value)
    : value;

/** Whether a name is the spelling of a member of the package's enum that `member` is of. */
export const isOfSameEnum = (name: Value, member: Value): boolean =>
  spelledOut(member) !== member && (stringOf(name)?.startsWith(`${member.origin?.split('.')[0] ?? ''}.`) ?? false);

/** The one string that the values can be. */
export function onlyString(values: Values): string | undefined {
  const present = values.filter((value) => !isNullish(value));
  return present.length === 1 ? stringOf(present[0]) : undefined;
}

/** What limits have left unknown in some values, also inside their texts. */
export const cutsIn = (values: Values): Unknown[] =>
  values
    .flatMap((value) => (value.kind === 'text' ? value.parts : [value]))
    .filter((part): part is Unknown => typeof part !== 'string' && part.kind === 'unknown' && part.cutBy !== undefined);

const patterns = new WeakMap<object, string>();

/** A string with `*` for what is known only at run time. */
export function patternOf(value: Value): string {
  if (value.kind !== 'text') return stringOf(value) ?? '*';
  const pattern =
    patterns.get(value.parts) ??
    value.parts
      .map((part) => (typeof part === 'string' ? part : '*'))
      .join('')
      .replace(/\*+/g, '*');
  patterns.set(value.parts, pattern);
  return pattern;
}

const sameDependency = (a: ParameterDependency, b: ParameterDependency): boolean => a.fn === b.fn && a.self === b.self;

function merged<T>(a: readonly T[] | undefined, b: readonly T[] | undefined, equal: (x: T, y: T) => boolean): readonly T[] | undefined {
  if (!a?.length || a === b || !b) return b ?? a;
  const fresh = b.filter((y) => !a.some((x) => equal(x, y)));
  return fresh.length > 0 ? [...a, ...fresh] : a;
}

/** `{ ...value }` takes ten times as long where values of many shapes pass, so the commonest kinds are spelled out. */
export function copyOf<V extends Value>(original: V): V {
  const value: Value = original;
  const { dependsOn, env, demands, ambiguous, guess, markedBy, origin, trail, at } = value;
  switch (value.kind) {
    case 'constant':
      return {
        kind: value.kind,
        value: value.value,
        absent: value.absent,
        dependsOn,
        env,
        demands,
        ambiguous,
        guess,
        markedBy,
        origin,
        trail,
        at,
      } as V;
    case 'external':
      return {
        kind: value.kind,
        package: value.package,
        path: value.path,
        last: value.last,
        dependsOn,
        env,
        demands,
        ambiguous,
        guess,
        markedBy,
        origin,
        trail,
        at,
      } as V;
    case 'unknown':
      return {
        kind: value.kind,
        why: value.why,
        cutBy: value.cutBy,
        dependsOn,
        env,
        demands,
        ambiguous,
        guess,
        markedBy,
        origin,
        trail,
        at,
      } as V;
    case 'job':
      return { kind: value.kind, path: value.path, facts: value.facts, dependsOn, env, ambiguous, guess, markedBy, origin, trail, at } as V;
    default:
      return { ...original };
  }
}

const hasTags = (from: Tags): boolean => Boolean(from.dependsOn ?? from.env ?? from.guess ?? from.markedBy ?? from.ambiguous);

/** Gives a value the dependencies, variables and doubt of what it was made from. */
export function tag<V extends Value>(value: V, from: Tags): V {
  if (!hasTags(from)) return value;
  const dependsOn = merged(value.dependsOn, from.dependsOn, sameDependency);
  const env = merged(value.env, from.env, Object.is);
  const demands = merged(value.demands, from.demands, Object.is);
  const ambiguous = value.ambiguous ?? from.ambiguous;
  const guess = value.guess ?? from.guess;
  const markedBy = value.markedBy ?? from.markedBy;
  if (
    dependsOn === value.dependsOn &&
    env === value.env &&
    demands === value.demands &&
    ambiguous === value.ambiguous &&
    guess === value.guess &&
    markedBy === value.markedBy
  )
    return value;
  return Object.assign(copyOf(value), { dependsOn, env, demands, ambiguous, guess, markedBy });
}

export function tagAll(values: Values, from: Tags): Values {
  return hasTags(from) ? values.map((value) => tag(value, from)) : values;
}

/** For what is worked out only under some condition, and so need not throw. */
export function withoutDemands(values: Values): Values {
  return values.some(({ demands }) => demands) ? values.map((value) => Object.assign(copyOf(value), { demands: undefined })) : values;
}

export function tagsOf(values: readonly Tags[]): Tags {
  const tags: Tags = { dependsOn: undefined, env: undefined, ambiguous: undefined, guess: undefined };
  for (const { dependsOn, env, ambiguous, guess } of values) {
    tags.dependsOn = merged(tags.dependsOn, dependsOn, sameDependency);
    tags.env = merged(tags.env, env, Object.is);
    tags.ambiguous ??= ambiguous;
    tags.guess ??= guess;
  }
  return tags;
}

function same(a: Value, b: Value): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case 'constant':
      if (b.kind !== a.kind || a.value !== b.value || a.absent !== b.absent || a.markedBy !== b.markedBy) return false;
      // `process.env.URL ?? ''` stands for its variable, so two of them are two values.
      return a.value !== '' || !a.env || !b.env || a.env[0] === b.env[0];
    case 'text':
      return b.kind === a.kind && patternOf(a) === patternOf(b);
    case 'env':
      return b.kind === a.kind && a.name === b.name;
    case 'external':
      return b.kind === a.kind && a.path === b.path && a.package === b.package && a.last === b.last;
    case 'function':
      return b.kind === a.kind && a.fn === b.fn && a.closure === b.closure && a.self?.[0] === b.self?.[0];
    case 'class':
      return b.kind === a.kind && a.node === b.node;
    case 'instance':
      return b.kind === a.kind && a.setBy === b.setBy && (a.memos === b.memos || (!a.args && !b.args && a.of.node === b.of.node));
    case 'object':
    case 'array':
      return b.kind === a.kind && a.node === b.node && a.frame === b.frame;
    case 'module':
      return b.kind === a.kind && a.file === b.file;
    case 'job':
      return b.kind === a.kind && a.path === b.path;
    case 'unknown':
      return b.kind === a.kind && a.origin === b.origin;
    case 'environment':
      return b.kind === a.kind;
    default:
      return false;
  }
}

/** Among many values, rows are data, whichever query read them. Told apart, they would multiply with each caller. */
const areLikeRows = (a: Value, b: Value): boolean =>
  a.kind === 'external' && b.kind === a.kind && a.last?.readsRows === true && a.path === b.path && a.package === b.package;

/** Values that are the same have the same two keys, and few others do. */
function keysOf(value: Value): readonly [unknown, unknown] {
  switch (value.kind) {
    case 'constant':
      return [value.markedBy, value.value];
    case 'text':
      return [value.kind, patternOf(value)];
    case 'external':
      return [value.last?.readsRows ? value.kind : value.last, value.path];
    case 'function':
      return [value.closure, value.fn];
    case 'instance':
      return [value.kind, value.args ? value.memos : value.of.node];
    case 'class':
      return [value.kind, value.node];
    case 'object':
    case 'array':
      return [value.frame, value.node];
    case 'unknown':
      return [value.kind, value.origin];
    case 'env':
      return [value.kind, value.name];
    case 'job':
      return [value.kind, value.path];
    case 'module':
      return [value.kind, value.file];
    case 'environment':
      return [value.kind, undefined];
    default:
      return [value.kind, value];
  }
}

type Positions = Map<unknown, Map<unknown, number[]>>;

function positionsLike(positions: Positions, value: Value): number[] {
  const [first, second] = keysOf(value);
  return remember(
    remember(positions, first, () => new Map<unknown, number[]>()),
    second,
    () => [],
  );
}

export function union(values: Values): Values {
  if (values.length < 2) return values;
  const result: Value[] = [];
  const positions: Positions | undefined = values.length > FEW_VALUES ? new Map() : undefined;
  for (const value of values) {
    const candidates = positions && positionsLike(positions, value);
    const index = candidates
      ? (candidates.find((at) => same(result[at] as Value, value) || areLikeRows(result[at] as Value, value)) ?? -1)
      : result.findIndex((other) => same(other, value));
    const twin = index < 0 ? undefined : result[index];
    if (twin) result[index] = value.kind === 'unknown' && (value.why === 'limit' || value.cutBy) ? tag(value, twin) : tag(twin, value);
    else if (result.length < LIMITS.values) {
      candidates?.push(result.length);
      result.push(value);
    } else return union([...result.slice(1), cutBy('values', value.at, 'limit')]);
  }
  return result;
}

/** The union of what `step` gives for each value. */
export function each(values: Values, step: (value: Value) => Values): Values {
  if (values.length === 1) return step(values[0] as Value);
  // `flatMap` takes several times as long, and this is the evaluator's inner loop.
  const all: Value[] = [];
  for (const value of values) for (const found of step(value)) all.push(found);
  return union(all);
}
