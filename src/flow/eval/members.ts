import { REGISTERED_KEY } from '../../heuristics/registered-key';
import { LIMITS } from '../../query/limits';
import { assignedTo } from '../../syntax/expressions';
import { rootOf } from '../../syntax/names';
import type { Expr, Member, Property } from '../../syntax/tree';
import { externalMember } from '../builtins/externals';
import { propertiesSetOn } from '../builtins/objects';
import { absolutePath } from '../builtins/paths';
import type { Flow } from '../flow';
import { instanceMember, staticMember, superMember } from '../heap/classes';
import { itemsOf, keysOf, registrySlots, slotsOf } from '../heap/collections';
import { writtenSlots } from '../heap/stores';
import { generatedExport } from '../packages/generated';
import { typedMember } from '../types/types';
import type { Frame } from '../values/frame';
import {
  ABSENT,
  constant,
  copyOf,
  each,
  isAbsent,
  isNullish,
  isSubstantial,
  known,
  NOTHING,
  patternOf,
  sourceOf,
  spelledOut,
  stringOf,
  tag,
  tagAll,
  tagsOf,
  union,
  unknown,
  variable,
  type JobPart,
  type Lazy,
  type ObjectValue,
  type Slot,
  type Source,
  type Value,
  type Values,
} from '../values/value';
import { invoke } from './calls';
import { evaluate, force, pastLimit } from './evaluate';
import { exportValues } from './modules';
import { offerKeys } from './open-keys';
import { passedThrough, withOrigin } from './variables';

/** Looking through this many slots for a name is as dear as one step. */
const SLOTS_PER_STEP = 32;

const withSelf = (values: Values, self: Value): Values =>
  values.map((value) => (value.kind === 'function' && !value.self && !value.fn.isArrow ? { ...value, self: [self] } : value));

/** The kinds of expression that can lead back to their own property with no remembered answer on the way: `{ tries: state.tries + 1 }`. */
const MAY_LOOP = new Set(['member', 'binary', 'unary', 'template', 'conditional', 'cast']);

export function propertyValues(flow: Flow, object: ObjectValue, property: Property): Values {
  const { frame } = object;
  const own = MAY_LOOP.has(property.value.kind)
    ? flow.db.memo(frame.memos, property, () => evaluate(flow, property.value, frame), [unknown()])
    : evaluate(flow, property.value, frame);
  const values = withSelf(own, object);
  return property.isGetter ? each(values, (getter) => invoke(flow, getter, [])) : values;
}

/** What is spread into an object. Each look-up of a name goes through it. */
export function spreadSources(flow: Flow, { frame }: ObjectValue, spread: Property): Values {
  return flow.db.memo(frame.memos, spread, () => evaluate(flow, spread.value, frame), NOTHING);
}

/** What a spread gives under a name. In `state = { ...state, done: true }` the object is one of its own sources. */
function spreadValues(flow: Flow, object: ObjectValue, spread: Property, name: string): Values {
  const values = (): Values => each(spreadSources(flow, object, spread), (source) => spreadMember(flow, source, name));
  return flow.db.memo(object.frame.memos, `${spread.start} .${name}`, values, NOTHING);
}

/** An object that the top level makes, or a plain function with no parameters, is the same for all who read it: settings, however they are loaded. */
function asSetting(flow: Flow, { frame: { fn } }: ObjectValue, name: string, values: Values): Values {
  const isShared = !fn.parent || (!fn.parent.parent && !fn.owner && !fn.passedTo && fn.parameters.length === 0);
  return isShared ? withOrigin(flow, values, name, fn) : values;
}

/** Later properties and spreads hide earlier ones, but only where they surely have the name. */
function literalMember(flow: Flow, object: ObjectValue, name: string): Values {
  const found: Value[] = [];
  const { properties } = object.node;
  for (let index = properties.length - 1, property = properties[index]; property; property = properties[(index -= 1)]) {
    if (property.key) {
      const keys = property.name === undefined ? evaluate(flow, property.key, object.frame) : undefined;
      if (keys ? !keys.some((key) => stringOf(spelledOut(key)) === name) : property.name !== name) continue;
      const values = asSetting(flow, object, name, propertyValues(flow, object, property));
      found.push(...(property.value.kind === 'literal' ? passedThrough(values, name, object.frame.at(property)) : values).map(madePresent));
      if (!keys || keys.length === 1) return union(found);
    } else {
      const spread = spreadValues(flow, object, property, name);
      found.push(...spread.filter((value) => !isAbsent(value)));
      if (spread.length > 0 && spread.every((value) => !isAbsent(value) && value.kind !== 'unknown')) return union(found);
    }
  }
  return union([...found, ABSENT]);
}

const madePresent = (value: Value): Value => (isAbsent(value) ? constant(undefined) : value);

function spreadMember(flow: Flow, source: Value, name: string): Values {
  if (source.kind === 'constant' || source.kind === 'env') return [ABSENT];
  const values = memberOf(flow, source, name);
  const maybe = source.kind === 'external' || source.kind === 'typed' || source.kind === 'job' || source.kind === 'environment';
  return maybe ? [...values, ABSENT] : values;
}

/** The slots under a key; failing that, those whose own key is not known. */
export function slotValues(flow: Flow, slots: readonly Slot[], name: string): Values {
  flow.charge(Math.floor(slots.length / SLOTS_PER_STEP));
  const exact = slots.filter(({ key }) => stringOf(spelledOut(key)) === name);
  const fits = ({ key }: Slot): boolean =>
    key.kind !== 'constant' &&
    patternOf(key)
      .split('*')
      .every((part) => name.includes(part));
  return union((exact.length > 0 ? exact : slots.filter(fits)).flatMap(({ value }) => force(flow, value)));
}

function objectMember(flow: Flow, object: ObjectValue, name: string, reader?: Frame): Values {
  const byType = slotValues(flow, registrySlots(flow, object), name);
  if (byType.length > 0) return byType;
  const own = literalMember(flow, object, name);
  const slots = writtenSlots(flow, object, reader, name);
  if (slots.length === 0) return own;
  // A write under a key that is not known does not replace what is written out.
  const candidates = own.some(isAbsent) ? slots : slots.filter(({ key }) => key.kind === 'constant');
  // `request.QueueUrl = url` completes an object that has just been made.
  const { fn } = object.frame;
  const isCompleted = fn.parent && slots.some(({ key, alwaysIn }) => alwaysIn === fn && stringOf(key) === name);
  return union([...(isCompleted ? own.filter((value) => !isAbsent(value)) : own), ...withSelf(slotValues(flow, candidates, name), object)]);
}

export function jobMember(job: JobPart, name: string): Value {
  const path = job.path ? `${job.path}.${name}` : name;
  if (job.facts.has(path)) return constant(job.facts.get(path));
  const part = copyOf(job);
  part.path = path;
  return part;
}

function listMember(flow: Flow, list: Value, name: string, reader?: Frame): Values {
  if (name !== 'length' && !/^\d+$/.test(name)) return [unknown()];
  // What stands before the first spread is in its place, whatever follows.
  const beforeSpread = list.kind === 'array' && Number(name) < list.node.elements.findIndex(({ kind }) => kind === 'spread');
  if (beforeSpread) return evaluate(flow, list.node.elements[Number(name)] as Expr, list.frame);
  const { items, exact } = itemsOf(flow, list, reader);
  if (name === 'length') return [exact ? constant(items.length) : unknown()];
  if (exact) return force(flow, items[Number(name)]);
  // `queues[index] = …` says where each goes.
  const placed = list.kind === 'array' ? writtenSlots(flow, list, reader).filter(({ key }) => stringOf(key) === name) : [];
  return union((placed.length > 0 ? placed.map(({ value }) => value) : items).flatMap((item) => force(flow, item)));
}

export function trapped(flow: Flow, proxy: Value & { kind: 'proxy' }, trap: string, key?: Value): Values | undefined {
  const run = (): Values | undefined => {
    const traps = memberOf(flow, proxy.traps, trap).filter(({ kind }) => kind === 'function');
    return traps.length > 0 ? each(traps, (handler) => invoke(flow, handler, [proxy.target, known(key ? [key] : NOTHING)])) : undefined;
  };
  const isPlain = !key || (key.kind === 'constant' && !key.at);
  return isPlain ? flow.db.memo(proxy.memos, `${trap} ${stringOf(key) ?? ''}`, run, NOTHING) : run();
}

/** A trap that puts a function of its own around a method, as for tracing, stands for that method. */
function proxyMember(flow: Flow, proxy: Value & { kind: 'proxy' }, name: string): Values {
  const own = (): Values => each(force(flow, proxy.target), (target) => memberOf(flow, target, name));
  const given = trapped(flow, proxy, 'get', constant(name));
  const methods = given?.some(({ kind }) => kind === 'function') ? own().filter(({ kind }) => kind === 'function') : NOTHING;
  return methods.length > 0 ? methods : (given ?? own());
}

function plainMember(flow: Flow, base: Value, name: string, reader?: Frame): Values {
  switch (base.kind) {
    case 'object':
      return objectMember(flow, base, name, reader);
    case 'external':
      return externalMember(flow, base, name, reader);
    case 'module':
      return exportValues(flow, base.file, name);
    case 'environment':
      return [flow.assumed?.has(name) ? constant(flow.assumed.get(name)) : variable(name)];
    case 'job':
      return [jobMember(base, name)];
    case 'typed':
      return typedMember(flow, base, name);
    case 'array':
    case 'list':
      return listMember(flow, base, name, reader);
    case 'rest':
      return base.omitted.includes(name) ? [ABSENT] : memberOf(flow, base.of, name, reader);
    case 'proxy':
      return proxyMember(flow, base, name);
    case 'table': {
      const values = base.isMap ? [unknown()] : slotValues(flow, slotsOf(flow, base, reader), name);
      return values.length > 0 ? values : [ABSENT];
    }
    case 'function': {
      const own = base.properties ? fieldOf(flow, [base.properties], name) : propertiesSetOn(flow, base.fn, base.closure, name);
      if (own.length > 0) return own;
      return [name === 'name' && base.fn.home ? constant(base.fn.home.name, base.closure.at(base.fn.head)) : unknown()];
    }
    case 'constant':
      // A file's URL is kept as its path.
      if ((name === 'href' || name === 'pathname') && stringOf(base)?.startsWith(absolutePath())) return [base];
      if (typeof base.value === 'string' && /^\d+$/.test(name)) return [{ ...base, value: base.value[Number(name)] }];
      return [isNullish(base) ? ABSENT : name === 'length' && typeof base.value === 'string' ? constant(base.value.length) : unknown()];
    case 'unknown':
      return [
        (base.why === 'import' ? generatedExport(name) : undefined) ?? (base.origin ? { ...base, origin: `${base.origin}.${name}` } : base),
      ];
    default:
      return [unknown(base.at)];
  }
}

/** `reader` is the frame that reads: what that run wrote itself is evaluated with its own arguments. */
export function memberOf(flow: Flow, base: Value, name: string, reader?: Frame): Values {
  if (!flow.enter()) return [pastLimit(flow, sourceOf(base))];
  let values: Values;
  if (base.kind === 'instance' || base.kind === 'class') {
    values = base.kind === 'instance' ? instanceMember(flow, base, name, reader) : staticMember(flow, base, name, reader);
    if (base.ambiguous) values = tagAll(values, base);
    else if (base.guess?.id === REGISTERED_KEY) values = tagAll(values, { guess: base.guess });
  } else values = tagAll(plainMember(flow, base, name, reader), base);
  flow.leave();
  return values;
}

/** What is known of a member, leaving out what is not. */
export function fieldOf(flow: Flow, values: Values, name: string): Values {
  return each(values, (value) => memberOf(flow, value, name)).filter(isSubstantial);
}

const isImported = (lazy: Lazy): boolean =>
  'expr' in lazy && assignedTo(rootOf(lazy.expr)).some((source) => rootOf(source).kind === 'import');

/** Outside the search for links, a table of very many imports is not parsed for an entry that only run time picks. */
export function hasTooManyImports(flow: Flow, entries: readonly Lazy[], at: Source | undefined): boolean {
  const imported = entries.length > LIMITS.entries ? entries.filter(isImported).length : 0;
  return imported > LIMITS.entries && !flow.maySearch('far') && !flow.allows('entries', imported, at);
}

/** A numeric enum also gives each member's name for its number. */
function memberNumbered({ node, frame }: ObjectValue, key: Value): Value | undefined {
  if (key.kind !== 'constant' || typeof key.value !== 'number') return undefined;
  const member = node.properties.find(({ value }) => value.kind === 'literal' && value.value === key.value);
  return member && constant(member.name, frame.at(member));
}

/** `base[key]` or `base.get(key)`. A key that is not known can pick any slot. */
export function lookUp(flow: Flow, base: Value, key: Value, reader?: Frame): Values {
  const name = stringOf(key);
  const named = base.kind === 'object' && base.node.isEnum ? memberNumbered(base, key) : undefined;
  if (named) return [tag(named, key)];
  if (name !== undefined) {
    const values =
      base.kind === 'table' && base.isMap ? slotValues(flow, slotsOf(flow, base, reader), name) : memberOf(flow, base, name, reader);
    // A variable's default that picks no entry does not rule out those that the variable may pick.
    if (key.env && base.kind === 'object' && values.every(isAbsent))
      return union([...slotsOf(flow, base, reader).flatMap(({ value }) => force(flow, value)), ABSENT]);
    // Under a handler, the settings for production count beside the default ones.
    if (key.env?.includes('NODE_ENV') && base.kind === 'object' && !flow.maySearch('far'))
      return tagAll(union([...values, ...fieldOf(flow, [base], 'production')]), key);
    return tagAll(values.length > 0 ? values : [ABSENT], key);
  }
  if (base.kind === 'proxy') return trapped(flow, base, 'get', key) ?? [unknown()];
  if (base.kind === 'typed') return tagAll(typedMember(flow, base, '*'), base);
  const all = slotsOf(flow, base, reader);
  const sameClass = all.filter((slot) => slot.key.kind === 'class' && key.kind === 'class' && slot.key.node === key.node);
  const slots = sameClass.length > 0 ? sameClass : all;
  const entries = slots.map(({ value }) => value);
  if (hasTooManyImports(flow, entries, sourceOf(base) ?? key.at)) return [tag(unknown(key.at), key)];
  const values = union(entries.flatMap((entry) => force(flow, entry)));
  if (values.length === 0) return [tag(tag(unknown(key.at), key), base)];
  const keys = new Set(slots.map((slot) => patternOf(slot.key)));
  // Where no slot's key is known, no caller's key could tell the slots apart.
  return keys.size === 1 && keys.has('*')
    ? tagAll(values, { dependsOn: base.dependsOn })
    : tagAll(values, { dependsOn: key.dependsOn, ambiguous: true });
}

/** Very many keys are as good as any key. */
function lookUpEach(flow: Flow, base: Value, keys: Values, reader: Frame): Values {
  const entries = keys.length > LIMITS.entries && base.kind === 'object' ? slotsOf(flow, base, reader).map(({ value }) => value) : [];
  if (hasTooManyImports(flow, entries, sourceOf(base))) return [tag(unknown(sourceOf(base)), tagsOf(keys))];
  return each(keys, (key) => lookUp(flow, base, key, reader));
}

/** A receiver that may be missing is taken for what it is when it is there. */
export function receiversOf(flow: Flow, expr: Expr, frame: Frame): Values {
  const values = evaluate(flow, expr, frame);
  return values.length > 1 && values.some((value) => !isNullish(value)) ? values.filter((value) => !isNullish(value)) : values;
}

export function evaluateMember(flow: Flow, expr: Member, frame: Frame): Values {
  const { name } = expr;
  if (expr.object.kind === 'super') return superMember(flow, frame, name ?? '');
  const provided = name === undefined ? undefined : flow.provided.get(name)?.(frame.fn.module.file);
  if (provided?.length && !receiversOf(flow, expr.object, frame).some(({ kind }) => kind === 'object' || kind === 'module'))
    return provided;
  const pinned = expr.inPattern ? frame.split?.assumptions.get(expr.object) : undefined;
  const bases = pinned ? [pinned] : expr.optional ? evaluate(flow, expr.object, frame) : receiversOf(flow, expr.object, frame);
  if (expr.inPattern && bases.length > 1) frame.split?.choices.push({ key: expr.object, options: bases });
  const keys = name === undefined ? receiversOf(flow, expr.key, frame) : NOTHING;
  if (name === undefined && keys.every(({ kind }) => kind !== 'constant'))
    offerKeys(flow, expr.key, frame, () => each(bases, (base) => (base.kind === 'instance' ? NOTHING : keysOf(flow, base, frame))));
  const values = each(bases, (base) => (name === undefined ? lookUpEach(flow, base, keys, frame) : memberOf(flow, base, name, frame)));
  // What an enum or a table of constants lacks is misspelt, and is quoted from here.
  const isOfConstants = expr.object.kind === 'ref' && expr.object.binding?.topLevel === true;
  const isPlaced = (value: Value): boolean =>
    isAbsent(value)
      ? !isOfConstants
      : value.kind === 'unknown'
        ? value.why === 'import' || value.why === 'limit'
        : value.kind !== 'env' || Boolean(value.at);
  return values.every(isPlaced)
    ? values
    : values.map((value) => (isPlaced(value) ? value : Object.assign(copyOf(value), { at: frame.at(expr) })));
}
