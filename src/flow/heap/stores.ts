import { filesUsing } from '../../index/module-graph';
import { filesFilling } from '../../index/searches';
import { LIMITS } from '../../query/limits';
import { assignedTo, parameterAt } from '../../syntax/expressions';
import { entryAt } from '../../syntax/lower/keyed-lists';
import { nameOf, rootOf, thisOwner, uncast } from '../../syntax/names';
import type { Call, Definition, Expr, Fn, Home, Module, Operation, Write } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { defaultNames } from '../contexts/callers';
import { lift } from '../contexts/lifting';
import { chooseAmong, isRuledOut, waitsForIo } from '../eval/conditions';
import { deferred, evaluate, force } from '../eval/evaluate';
import { memberOf } from '../eval/members';
import type { Flow } from '../flow';
import { typeValues } from '../types/types';
import type { Frame } from '../values/frame';
import {
  cutBy,
  known,
  NOTHING,
  union,
  unknown,
  type ArrayValue,
  type FunctionValue,
  type List,
  type ObjectValue,
  type Slot,
  type Source,
  type Table,
  type Value,
  type Values,
} from '../values/value';
import { allocationSiteOf } from './allocation-sites';
import { slotsOf } from './collections';
import { fillersOf, type Filler } from './fillers';
import { isMovedOn, isWiring } from './wiring';

/** What a write puts into the list of an object that none of its callers has. */
export const NO_ELEMENT = known(NOTHING);

type Container = ObjectValue | ArrayValue | List | Table;

/** `home` is the frame that the store belongs to, `self` its object, and `reader` the frame that asks. */
export interface Access {
  home: Frame;
  reader?: Frame;
  self?: Value;
}

/** The parameters of the function around it that a closure calls: the handler inside a wrapper. */
export function calledParameters(flow: Flow, { fn, closure }: FunctionValue): Values[] {
  const isParameter = (callee: Expr): boolean =>
    callee.kind === 'ref' && callee.binding?.fn === fn.parent && callee.binding?.definitions[0]?.value.kind === 'parameter';
  return fn.calls.filter(({ callee }) => isParameter(callee)).map(({ callee }) => evaluate(flow, callee, closure));
}

/** A promise that is stored is a cache of something being loaded, and no caller would make it a name. */
function isPending(expr: Expr): boolean {
  const sources = expr.kind === 'ref' ? (expr.binding?.definitions.map(({ value }) => value) ?? []) : [expr];
  return sources.some((source) => source.kind === 'call' && source.name === 'then');
}

/** Nor would one make a name of what a cache is handed and stamps with the time: `{ value, expires: Date.now() + ttl }`. */
function isStamped(expr: Expr): boolean {
  const readsClock = (part: Expr): boolean =>
    part.kind === 'binary' ? readsClock(part.left) : part.kind === 'call' && part.name === 'now' && nameOf(rootOf(part)) === 'Date';
  const values = expr.kind === 'object' ? expr.properties.map(({ value }) => value) : [];
  return values.length === 2 && values.some(readsClock) && values.some((value) => assignedTo(value)[0]?.kind === 'parameter');
}

/** Nor of what a method copies from an object of a package, as a record does when it is loaded: `load(row: Row) { this.id = row.id; }`. */
function copiesRow(flow: Flow, { value, fn }: Definition): boolean {
  const given = value.kind === 'member' && fn.owner?.kind === 'class' && fn.owner.construct !== fn ? parameterAt(value.object) : undefined;
  const type = given?.fn === fn ? fn.parameters[given.index]?.type : undefined;
  // A queue's handle does hand back a name.
  const isName = value.kind === 'member' && value.name === 'name';
  return type !== undefined && !isName && typeValues(flow, type, flow.open(fn)).some(({ kind }) => kind === 'external');
}

/** What a stored value was made from, one level down: whether these are known decides whether its writer must be lifted. */
function ingredientsOf(flow: Flow, values: Values): Values[] {
  return [
    values,
    ...values.flatMap((value): Values[] => {
      if (value.kind === 'external') return value.last?.args?.length ? [force(flow, value.last.args[0])] : [];
      if (value.kind === 'instance') return value.args?.slice(0, 2).map((arg) => force(flow, arg)) ?? [];
      if (value.kind === 'function') return calledParameters(flow, value);
      if (value.kind !== 'object') return [];
      return value.node.properties.flatMap((property) => {
        const field = evaluate(flow, property.value, value.frame);
        return field.flatMap((part) => (part.kind === 'external' ? ingredientsOf(flow, [part]) : [[part]]));
      });
    }),
  ];
}

/** `{ name: job.name, run: job.run }` in a loop: it has the names of all rounds beside the functions of all. */
function mixesRounds(flow: Flow, value: Value): boolean {
  const fields = value.kind === 'object' ? value.node.properties.map((property) => evaluate(flow, property.value, value.frame)) : [];
  const hasSeveral = (wanted: Value['kind']): boolean => fields.some((field) => field.filter(({ kind }) => kind === wanted).length > 1);
  return hasSeveral('constant') && hasSeveral('function');
}

/** The frames in which a write runs: one for each caller and loop element that gives it a different key or value. */
function writerFrames(flow: Flow, write: Definition & Partial<Write>, { home, self }: Access, filler?: Filler): Frame[] {
  const near = filler || home.fn.module === write.fn.module ? home : undefined;
  if (
    isPending(write.value) ||
    isStamped(write.value) ||
    copiesRow(flow, write) ||
    !flow.maySearch(isWiring(write.value) ? 'wiring' : 'far')
  )
    return [filler?.frame ?? near?.descend(write.fn) ?? flow.open(write.fn)];
  const isRepeated = inLoop(write) || (filler?.edges.some(({ call }) => inLoop(call)) ?? false);
  const outcomes = flow.once(
    write,
    () =>
      lift(flow, write, {
        home: near,
        self,
        from: filler && { edges: filler.edges, assumptions: new Map() },
        limit: 'writers',
        read: (frame) => {
          const value = evaluate(flow, write.value, frame);
          const fields = [...(write.key ? [evaluate(flow, write.key, frame)] : []), ...ingredientsOf(flow, value)];
          return [{ fields, isMixed: isRepeated && value.some((one) => mixesRounds(flow, one)) }];
        },
      }),
    [],
  );
  return outcomes.map(({ frame }) => frame);
}

/** The union of what some assignments write. */
export function writtenValues(flow: Flow, writes: readonly Definition[], access: Access): Values {
  // What is loaded again and again is a record. A client or a connection is made in one or two places.
  const isRecord = writes.filter(({ value }) => value.kind !== 'literal').length > LIMITS.makings;
  return union(
    writes.flatMap((write) => {
      if (isRecord && waitsForIo(write.value)) return [cutBy('makings', { module: write.fn.module, span: write })];
      const own = access.reader?.of(write.fn) ?? access.home.of(write.fn);
      if (own) return flow.db.memo(own.memos, write, () => chooseAmong(flow, [write], own, false), NOTHING);
      if (write.value.kind === 'literal' || write.value.kind === 'opaque') return evaluate(flow, write.value, flow.open(write.fn));
      const compute = (): Values => {
        const frames = writerFrames(flow, write, access);
        return flow.once(write, () => union(frames.flatMap((frame) => evaluate(flow, write.value, frame))), NOTHING);
      };
      return flow.db.memo(access.self?.kind === 'instance' ? access.self.memos : access.home.memos, write, compute, NOTHING);
    }),
  );
}

const writesByTarget = new WeakMap<Module, Map<string, Write[]>>();

/** The writes in a file whose target has this last name; `this` is a name too. */
export function writesTo(module: Module, name: string): readonly Write[] {
  let index = writesByTarget.get(module);
  if (!index) {
    index = new Map();
    for (const write of module.writes) {
      const target = uncast(write.target).kind === 'this' ? 'this' : (nameOf(write.target) ?? '');
      const writes = index.get(target);
      if (writes) writes.push(write);
      else index.set(target, [write]);
    }
    writesByTarget.set(module, index);
  }
  return index.get(name) ?? [];
}

const isEmpty = (container: Container): boolean =>
  (container.kind === 'object'
    ? container.node.properties
    : container.kind === 'array'
      ? container.node.elements
      : container.kind === 'list'
        ? container.items
        : container.slots
  ).length === 0;

/** The writes that other files may make to a store: those that import it, or that fill a field of its name. */
function writesElsewhere(flow: Flow, module: Module, home: Home, at: Source): readonly Write[] {
  const writesIn = (file: string, name: string): readonly Write[] => {
    const other = flow.module(file);
    if (!other || other === module) return [];
    const names = name === 'default' ? defaultNames(flow, other, module.file) : (other.aliases.get(name) ?? []);
    return [...new Set([name, ...names.map((alias) => alias.name)])].flatMap((local) => writesTo(other, local));
  };
  const writes = (home.kind === 'variable' ? (module.aliases.get(home.name) ?? []) : [home]).flatMap(({ kind, name }) => {
    if (kind === 'variable') return [];
    const files = name === 'default' ? filesUsing(flow, module.file, name) : filesFilling(flow, name);
    return kind === 'export' || flow.allows('namesakes', files.length, at) ? files.flatMap((file) => writesIn(file, name)) : [];
  });
  return [...new Set(writes)];
}

/** Whether what a function makes may be a lasting store. What an ordinary method makes seldom is. */
function mayLast(flow: Flow, fn: Fn): boolean {
  if (!fn.parent) return true;
  const method = thisOwner(fn);
  const { owner } = method;
  if (!owner) return false;
  const isMaking =
    owner.kind === 'class' &&
    (owner.construct === method || owner.members.some((member) => member.fn === method && member.kind === 'field'));
  return isMaking || flow.maySearch();
}

const keyedWrites = new WeakMap<Module, Write[]>();

/** The writes of a file that put a variable's value under a key. */
const keptVariables = (module: Module): Write[] =>
  remember(keyedWrites, module, () => module.writes.filter(({ key, value }) => key !== undefined && value.kind === 'ref'));

/** For a container that is kept in a table, as by `byQueue.set(name, handlers)`: the writes to what is taken out of that table. */
function writesThroughTable(module: Module, isIt: (expr: Expr) => boolean): Write[] {
  const tables = new Set(keptVariables(module).flatMap(({ target, value }) => (isIt(value) ? (nameOf(target) ?? []) : [])));
  const isEntry = (expr: Expr): boolean => {
    const entry = entryAt(expr, []);
    return entry !== undefined && tables.has(nameOf(entry.target) ?? '');
  };
  return tables.size > 0 ? module.writes.filter(({ target }) => !isIt(target) && [target, ...assignedTo(target)].some(isEntry)) : [];
}

/** Variables of one name are many; the one that holds a container is told without evaluating any. */
const isVariableOf = ({ node }: Container, expr: Expr): boolean =>
  node !== undefined && assignedTo(expr).some(({ start, end }) => start <= node.start && end >= node.end);

function candidateWrites(flow: Flow, container: Container, frame: Frame): readonly Write[] {
  const { module } = frame.fn;
  const home = container.node?.home;
  const inMethods = container.kind === 'object' ? writesTo(module, 'this').filter(({ fn }) => thisOwner(fn).owner === container.node) : [];
  if (!home) return inMethods;
  const isIt = (expr: Expr): boolean => isVariableOf(container, expr);
  const mayBeIt = ({ target }: Write): boolean =>
    home.kind !== 'variable' || (uncast(target).kind === 'ref' ? isIt(uncast(target)) : frame.fn.parent === undefined);
  const named = [...writesTo(module, home.name).filter(mayBeIt), ...(frame.fn.parent ? writesThroughTable(module, isIt) : [])];
  return [
    ...inMethods,
    ...(named.length === 0 && isEmpty(container) && mayLast(flow, frame.fn)
      ? writesElsewhere(flow, module, home, frame.at(container.node ?? frame.fn.head))
      : named),
  ];
}

const writeKeys = new WeakMap<Write, WeakMap<object, object>>();

/** One for each call of a setter, since an entry of a registry may well be made from another. */
function writeKey(write: Write, call: object): object {
  return remember(
    remember(writeKeys, write, () => new WeakMap()),
    call,
    () => [write, call],
  );
}

/** For `byName[job.name] = job`: the field by which a value is stored. */
function ownKeyOf({ key, value }: Write): string | undefined {
  const object = key?.kind === 'member' ? uncast(key.object) : undefined;
  const isOwn = object?.kind === 'ref' && value.kind === 'ref' && object.binding !== undefined && object.binding === value.binding;
  return isOwn && key?.kind === 'member' ? key.name : undefined;
}

export function slotsWrittenIn(flow: Flow, write: Write, frame: Frame): readonly Slot[] {
  if (write.how === 'merge') return evaluate(flow, write.value, frame).flatMap((source) => slotsOf(flow, source, frame));
  const value = { expr: write.value, frame, write: writeKey(write, frame.call ?? write) };
  const place = { at: frame.at(write), alwaysIn: write.region ? undefined : write.fn };
  // `list.push(...more)` adds each of those as an element of its own.
  const spread = write.how === 'push' && write.value.kind === 'spread' ? force(flow, value) : [];
  if (spread.length > 1) return spread.map((one) => ({ key: unknown(), value: known([one]), ...place }));
  const keys = write.key ? evaluate(flow, write.key, frame) : [unknown()];
  const field = keys.length > 1 ? ownKeyOf(write) : undefined;
  if (field === undefined) return keys.map((key) => ({ key, value, ...place }));
  return force(flow, value).flatMap((one) => memberOf(flow, one, field, frame).map((key) => ({ key, value: known([one]), ...place })));
}

/** Notes on an element which caller of the writer's function has added it. */
function withAdder(flow: Flow, slot: Slot, frame: Frame): Slot {
  let addedBy: Call | undefined;
  for (let run: Frame | undefined = frame; run?.call; run = run.caller) addedBy = run.call;
  const marked = (): Values => force(flow, slot.value).map((value) => (value.kind === 'object' ? { ...value, addedBy } : value));
  return addedBy ? { ...slot, value: deferred(flow, frame, marked) } : slot;
}

const slotsKeys = new WeakMap<Write, WeakMap<object, object>>();

/** A frame remembers a write's values under the write itself, so its slots need a key of their own: one for each container that it may fill. */
const slotsKey = (write: Write, container: object): object =>
  remember(
    remember(slotsKeys, write, () => new WeakMap()),
    container,
    () => ({}),
  );

/** What writes such as `this[name] = …` store, under each name that their keys are known to spell. */
export function computedSlots(flow: Flow, writes: readonly Write[], access: Access): readonly Slot[] {
  const { memos } = access.self?.kind === 'instance' ? access.self : access.home;
  const slotsOfWrite = (write: Write): readonly Slot[] => {
    const frames = writerFrames(flow, write, access);
    return flow.once(write, () => frames.flatMap((frame) => slotsWrittenIn(flow, write, frame)), []);
  };
  return writes
    .filter((write) => hasComputedKey(write) && !isData(write))
    .flatMap((write) => flow.db.memo(memos, slotsKey(write, write), () => slotsOfWrite(write), []))
    .filter(({ key }) => key.kind === 'constant');
}

export const hasComputedKey = ({ how, key }: Write): boolean => how === 'property' && key?.kind !== 'literal';

const fitsKind = ({ how }: Write, { kind }: Container): boolean => (how === 'set' ? kind === 'table' : how !== 'push' || kind !== 'object');

/** The key under which a frame remembers what was put into one of its containers by other functions. */
const filledKeys = new WeakMap<object, object>();

/** What the functions that a container is handed to put into it. Only one that starts empty is taken to be handed over for that. */
function filledSlots(flow: Flow, container: Container, home: Frame): readonly Slot[] {
  const { node } = container;
  if (node?.home?.kind !== 'variable' || !isEmpty(container)) return [];
  const { name } = node.home;
  const slotsBy = (filler: Filler): readonly Slot[] => {
    const { write } = filler;
    if (isData(write)) return [{ key: unknown(), value: known([unknown(filler.frame.at(write))]) }];
    const frames = write.how === 'push' && isMovedOn(write.value) ? [filler.frame] : writerFrames(flow, write, { home }, filler);
    return frames.flatMap((frame) => (isSkipped(flow, write, frame) ? [] : slotsWrittenIn(flow, write, frame)));
  };
  const compute = (): readonly Slot[] =>
    fillersOf(flow, home, name, (expr) => isVariableOf(container, expr))
      .filter(({ write }) => fitsKind(write, container))
      .flatMap(slotsBy);
  return flow.db.memo(
    home.memos,
    remember(filledKeys, node, () => ({})),
    () => flow.once(node, compute, []),
    [],
  );
}

/** What is put into an object, array, Map or Set after it is made. With `name`, only the writes that can be to that key. */
export function writtenSlots(flow: Flow, container: Container, reader?: Frame, name?: string): readonly Slot[] {
  const { node, frame: home } = container;
  if (!node || !home) return [];
  const direct = candidateWrites(flow, container, home).flatMap((write): readonly Slot[] => {
    if (name !== undefined && write.key?.kind === 'literal' && String(write.key.value) !== name) return [];
    if (!fitsKind(write, container)) return [];
    if (isData(write)) return [{ key: unknown(), value: known([unknown(home.at(write))]) }];
    const owner = home.of(thisOwner(home.fn))?.self?.[0];
    // In `Job.registry.set(this.name, this)`, `this` is any class that the method is called on, and not the store's owner.
    const isOthers = owner?.kind === 'class' && rootOf(write.target).kind !== 'this';
    const self = uncast(write.target).kind === 'this' ? container : isOthers ? undefined : owner;
    const sameRun = reader?.of(write.fn) ?? home.of(write.fn);
    // At the top level or in a loop, a write runs once for each element, whoever reads.
    const own = sameRun && sameRun.fn.parent && (!inLoop(write) || (write.how === 'push' && isMovedOn(write.value))) ? sameRun : undefined;
    const isHere = (frame: Frame): boolean =>
      evaluate(flow, write.target, frame).some((target) => 'node' in target && target.node === node);
    const compute = (): readonly Slot[] => {
      if (own && isSkipped(flow, write, own)) return [];
      const first = own ?? (write.fn.module === home.fn.module ? home.descend(write.fn) : flow.open(write.fn));
      const isDirect =
        node.home?.kind === 'variable' &&
        nameOf(write.target) === node.home.name &&
        uncast(write.target).kind === 'ref' &&
        write.fn.module === home.fn.module;
      if (!isDirect && !flow.once(write.target, () => isHere(first), false)) return [];
      const frames = own ? [own] : writerFrames(flow, write, { home: sameRun ?? home, self });
      // The callers of a method that fills an object's list may all be those of other objects.
      if (frames.length === 0 && write.how === 'push' && allocationSiteOf(self)) return [{ key: unknown(), value: NO_ELEMENT }];
      const slotsIn = (frame: Frame): readonly Slot[] =>
        slotsWrittenIn(flow, write, frame).map((slot) => (!own && !sameRun && write.how === 'push' ? withAdder(flow, slot, frame) : slot));
      return flow.once(write, () => frames.flatMap(slotsIn), []);
    };
    return flow.db.memo((own ?? sameRun ?? home).memos, slotsKey(write, node), compute, []);
  });
  return [...direct, ...filledSlots(flow, container, home)];
}

/** `if (wishes.pause) options.backoff = …`, for a caller with no such wish. Other conditions seldom tell, and are dear to decide. */
function isSkipped(flow: Flow, { region, how, key }: Write, frame: Frame): boolean {
  const asksArgument = (test: Expr): boolean => {
    const root = rootOf(test.kind === 'binary' ? test.left : test);
    const source = root.kind === 'ref' ? root.binding?.definitions[0]?.value : undefined;
    const given = source && rootOf(source.kind === 'default' ? source.value : source);
    return given?.kind === 'parameter' && frame.of(given.fn)?.args !== undefined;
  };
  const isOption = how === 'property' && key?.kind === 'literal';
  return isOption && region?.kind === 'if' && asksArgument(region.test) && isRuledOut(flow, region, frame);
}

/** A local collection that is filled under keys that come from I/O holds data, and no names. */
function isData({ key, fn, how }: Write): boolean {
  return how !== 'push' && key !== undefined && fn.parent !== undefined && waitsForIo(key);
}

function inLoop({ region }: Operation): boolean {
  for (; region; region = region.parent) if (region.kind === 'loop') return true;
  return false;
}
