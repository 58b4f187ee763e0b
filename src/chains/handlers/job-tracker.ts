import { writesTo } from '../../flow';
import type { JobShape } from '../../libraries/library';
import { encloses, uncast, withNested } from '../../syntax/names';
import type { Binding, Call, Definition, Expr, Fn, ObjectLiteral } from '../../syntax/tree';
import { bindingAtRoot, contains } from '../../syntax/uses';

/** What a value holds of the job: it is the part at `path`, or was built with such parts in its `fields`, or both. */
export interface Carried {
  path?: string;
  /** An array's elements are under `*`, and a list of arguments has them under their positions too. */
  fields?: ReadonlyMap<string, Carried>;
}

/** How much of a job a value holds. `field` is a part of the payload, and `meta` anything beside it, such as the id. */
export type Extent = 'job' | 'payload' | 'field' | 'meta';
const EXTENTS: readonly Extent[] = ['job', 'payload', 'field', 'meta'];

export const isWhole = (extent: Extent | undefined): boolean => extent === 'job' || extent === 'payload';

/** Where one job and its payloads are in what a function is given. Elements of a batch are `*`. */
export interface JobLayout {
  job: string;
  payloads: readonly string[];
}

export const joinedPath = (path: string, name: string): string => (path && name ? `${path}.${name}` : path || name);

export const isAtOrUnder = (path: string, outer: string): boolean => outer === '' || path === outer || path.startsWith(`${outer}.`);

export function layoutOf({ payload }: JobShape, job = ''): JobLayout {
  return { job, payloads: payload.map((path) => joinedPath(job, path.replace(/\b\d+\b/g, '*'))) };
}

const positionsIn = (fields: Carried['fields']): number[] => [...(fields?.keys() ?? [])].map(Number).filter(Number.isInteger);

function memberOfCarried({ path, fields }: Carried, name: string): Carried | undefined {
  const key = /^\d+$/.test(name) ? '*' : name;
  if (fields && key !== name && positionsIn(fields).length > 0) return fields.get(name);
  return fields?.get(key) ?? (path === undefined ? undefined : { path: joinedPath(path, key) });
}

export const pathsIn = (carried: Carried | undefined): string[] =>
  carried ? [...(carried.path === undefined ? [] : [carried.path]), ...[...(carried.fields?.values() ?? [])].flatMap(pathsIn)] : [];

/**
 * Follows a job through one function and those written in it, by syntax alone. Unlike evaluation, it follows the job through code
 * that is not known: whatever is made of a whole job or payload, by a parser or a validator, is taken to be that still.
 */
export class JobTracker {
  private readonly variables = new Map<Binding, Carried | undefined>();
  private readonly isFetching: boolean;

  /** `sources` says what the function's parameters hold, by their positions, and what the call that fetches jobs gives. */
  constructor(
    private readonly fn: Fn,
    private readonly sources: ReadonlyMap<number | Call, Carried>,
    readonly layout: JobLayout,
  ) {
    this.isFetching = [...sources.keys()].some((source) => typeof source !== 'number');
  }

  /** The tracker for a function that a call here runs. */
  into(fn: Fn, args: readonly (Carried | undefined)[], layout = this.layout): JobTracker {
    return new JobTracker(fn, new Map(args.flatMap((carried, index) => (carried ? [[index, carried]] : []))), layout);
  }

  extentOfPath(path: string): Extent {
    const { job, payloads } = this.layout;
    if (isAtOrUnder(job, path) || path === joinedPath(job, '*')) return 'job';
    if (payloads.some((payload) => isAtOrUnder(payload, path))) return 'payload';
    return payloads.some((payload) => isAtOrUnder(path, payload)) ? 'field' : 'meta';
  }

  /** The most that any of these holds. */
  extentOf(...all: (Carried | undefined)[]): Extent | undefined {
    if (all.every((carried) => carried === undefined)) return undefined;
    const extents = all.flatMap(pathsIn).map((path) => this.extentOfPath(path));
    return EXTENTS.find((extent) => extents.includes(extent));
  }

  /** The variables that one job or its payload is taken into. What a call makes of them is left out, since it may be anything. */
  jobVariables(): [Binding, Carried][] {
    const bindings = new Set(withNested(this.fn).flatMap(({ reads }) => reads.flatMap(({ expr }) => bindingAtRoot(expr) ?? [])));
    const isTaken = ({ value }: Definition): boolean => uncast(value).kind !== 'call' || this.sources.has(uncast(value) as Call);
    return [...bindings].flatMap((binding): [Binding, Carried][] => {
      const carried = binding.definitions.every(isTaken) ? this.inVariable(binding) : undefined;
      const isJob = carried?.path !== undefined && isAtOrUnder(carried.path, this.layout.job) && isWhole(this.extentOf(carried));
      return isJob ? [[binding, carried]] : [];
    });
  }

  /** What each argument of a call holds, as the called function gets them. */
  argumentsOf(call: Call): (Carried | undefined)[] {
    const isApplied = call.callee.kind === 'member' && (call.name === 'call' || call.name === 'apply');
    const args = isApplied ? call.args.slice(1) : call.args;
    return args.flatMap((arg) =>
      arg.kind === 'spread' ? this.spreadOut(arg.value) : isApplied && call.name === 'apply' ? this.spreadOut(arg) : [this.carriedBy(arg)],
    );
  }

  private spreadOut(list: Expr): (Carried | undefined)[] {
    const { fields } = this.carriedBy(list) ?? {};
    const length = Math.max(-1, ...positionsIn(fields)) + 1;
    return length > 0 ? Array.from({ length }, (_, index) => fields?.get(String(index))) : [this.member(list, '*')];
  }

  /** The function's arguments from a position on, as a rest parameter holds them. */
  private argumentsFrom(first: number): Carried | undefined {
    const given = [...this.sources].flatMap(([index, carried]) =>
      typeof index === 'number' && index >= first ? [[String(index - first), carried] as const] : [],
    );
    const any = this.best(given.map(([, carried]) => carried));
    return any && { fields: new Map([['*', any], ...given]) };
  }

  carriedBy(expr: Expr): Carried | undefined {
    switch (expr.kind) {
      case 'parameter':
        return this.inParameter(expr.fn, expr.index);
      case 'ref':
        return expr.binding ? this.inVariable(expr.binding) : expr.name === 'arguments' ? this.argumentsFrom(0) : undefined;
      case 'member':
        return expr.object.kind === 'this' ? this.inField(expr.name) : this.member(expr.object, expr.name ?? '*');
      case 'element':
      case 'spread':
        return this.member(expr.value, '*');
      case 'cast':
      case 'default':
      case 'rest':
        return this.carriedBy(expr.value);
      case 'conditional':
        return this.most([expr.whenTrue, expr.whenFalse]);
      case 'binary':
        return expr.operator === '&&'
          ? this.carriedBy(expr.right)
          : ['??', '||'].includes(expr.operator)
            ? this.most([expr.left, expr.right])
            : undefined;
      case 'array':
        return listWith(this.most(expr.elements));
      case 'object':
        return this.inObject(expr);
      case 'call':
        return this.sources.get(expr) ?? this.inResult(expr);
      default:
        return undefined;
    }
  }

  private member(object: Expr, name: string): Carried | undefined {
    const carried = this.carriedBy(object);
    return carried && memberOfCarried(carried, name);
  }

  private most(exprs: readonly Expr[]): Carried | undefined {
    return this.best(exprs.map((expr) => this.carriedBy(expr)));
  }

  private best(all: readonly (Carried | undefined)[]): Carried | undefined {
    const extent = this.extentOf(...all);
    return extent && all.find((carried) => this.extentOf(carried) === extent);
  }

  private inObject({ properties }: ObjectLiteral): Carried | undefined {
    const spread = this.most(properties.filter(({ key }) => !key).map(({ value }) => value));
    const fields = new Map(spread?.fields);
    for (const { name, value } of properties) {
      const carried = name === undefined ? undefined : this.carriedBy(value);
      if (name !== undefined && carried) fields.set(name, carried);
    }
    return fields.size > 0 ? { path: spread?.path, fields } : spread;
  }

  /** A poller may keep what it fetches in a field, so that it can be stopped: `this.messages = await consumer.consume()`. */
  private inField(name: string | undefined): Carried | undefined {
    if (!this.isFetching) return undefined;
    const writes = writesTo(this.fn.module, 'this').filter(({ key }) => key?.kind === 'literal' && key.value === name);
    return writes.map(({ value }) => this.sources.get(uncast(value) as Call)).find(Boolean);
  }

  private inVariable(binding: Binding): Carried | undefined {
    if (this.variables.has(binding) || !encloses(this.fn, binding.fn)) return this.variables.get(binding);
    this.variables.set(binding, undefined);
    const pushed = writesTo(binding.fn.module, binding.name).filter(
      ({ how, target }) => how === 'push' && bindingAtRoot(target) === binding,
    );
    const carried = this.best([
      this.most(binding.definitions.map(({ value }) => value)),
      listWith(this.most(pushed.map(({ value }) => value))),
    ]);
    this.variables.set(binding, carried);
    return carried;
  }

  /** What a callback gets from the call that it is passed to: the promise's result, or each element of a list. */
  givenToCallback(call: Call, index: number): Carried | undefined {
    if (this.sources.has(call)) return index === 1 ? this.sources.get(call) : undefined;
    const receiver = call.callee.kind === 'member' ? this.carriedBy(call.callee.object) : undefined;
    if (index !== (call.name === 'reduce' ? 1 : 0)) return undefined;
    if (call.name === 'then') return receiver;
    const list = receiver ?? this.most(call.args.filter(({ kind }) => kind !== 'function'));
    const isBatch = list?.path === undefined || receiver !== undefined || this.isBatch(list.path);
    return list && (isBatch ? memberOfCarried(list, '*') : list);
  }

  private isBatch(path: string): boolean {
    return [this.layout.job, ...this.layout.payloads].some((inner) => isAtOrUnder(inner, joinedPath(path, '*')));
  }

  private inParameter(fn: Fn, index: number): Carried | undefined {
    if (fn === this.fn) return fn.parameters[index]?.rest ? this.argumentsFrom(index) : this.sources.get(index);
    if (!encloses(this.fn, fn)) return undefined;
    if (fn.passedTo) return this.givenToCallback(fn.passedTo.call, index);
    const calls = withNested(this.fn).flatMap((inner) => inner.calls);
    return this.most(
      calls.filter(({ callee }) => callee.kind === 'ref' && callee.name === fn.home?.name).flatMap(({ args }) => args[index] ?? []),
    );
  }

  private inResult(call: Call): Carried | undefined {
    const { callee, args, name } = call;
    const receiver = callee.kind === 'member' ? this.carriedBy(callee.object) : undefined;
    if (['at', 'pop', 'shift', 'find'].includes(name) && receiver) return memberOfCarried(receiver, '*');
    const returned = args.flatMap((arg) => (arg.kind === 'function' ? arg.returns.map(({ value }) => value) : []));
    // A wrapper such as a retry gives what its callback returns.
    const fetched = [...this.sources.keys()].some((source) => typeof source !== 'number' && contains(call, source))
      ? this.most(returned)
      : undefined;
    const made = this.best([fetched, receiver, this.most(args)]);
    // `receive({ command })` gives what the command does.
    const request = [...(made?.fields?.values() ?? [])].find(({ path }) => path === '' && this.layout.job !== '');
    return isWhole(this.extentOf(made)) ? (request ?? made) : undefined;
  }
}

const listWith = (element: Carried | undefined): Carried | undefined => element && { fields: new Map([['*', element]]) };
