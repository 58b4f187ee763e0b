import { LIMITS } from '../../query/limits';
import { regionsOf } from '../../syntax/names';
import type { Expr, Property, Region } from '../../syntax/tree';
import { evaluate, force, pastLimit } from '../eval/evaluate';
import { hasTooManyImports, jobMember, lookUp, propertyValues, spreadSources, trapped } from '../eval/members';
import { exportSlots } from '../eval/modules';
import type { Flow } from '../flow';
import { wrappedList } from '../packages/iterators';
import { isClassRegistry, subclassSlots, typedMember } from '../types/types';
import type { Frame } from '../values/frame';
import {
  constant,
  each,
  isNullish,
  known,
  listOf,
  sourceOf,
  stringOf,
  tag,
  tagAll,
  union,
  unknown,
  type ArrayValue,
  type Lazy,
  type ObjectValue,
  type Slot,
  type Value,
  type Values,
} from '../values/value';
import { NO_ELEMENT, writtenSlots } from './stores';

export interface Items {
  items: readonly Lazy[];
  exact: boolean;
}

/** In `list = [...list, item]` the array is one of its own sources. */
function spreadItems(flow: Flow, spread: Expr & { kind: 'spread' }, frame: Frame): Items {
  const items = (): Items => {
    const sources = evaluate(flow, spread.value, frame).map((value) => itemsOf(flow, value, frame));
    return {
      items: sources.flatMap((source) => source.items),
      exact: sources.length === 1 && sources.every((source) => source.exact),
    };
  };
  return flow.db.memo(frame.memos, spread, items, { items: [], exact: false });
}

function literalItems(flow: Flow, { node, frame }: ArrayValue): Items {
  let exact = !node.isPartial;
  const items = node.elements.flatMap((expr): readonly Lazy[] => {
    if (expr.kind !== 'spread') return [{ expr, frame }];
    const spread = spreadItems(flow, expr, frame);
    exact &&= spread.exact;
    return spread.items;
  });
  return { items, exact };
}

export const pairOf = ({ key, value }: Slot): Lazy => known([listOf([known([key]), value], true)]);

/** What iterating over a value yields. */
export function itemsOf(flow: Flow, value: Value, reader?: Frame): Items {
  if (value.kind === 'table' && value.isMap) return { items: slotsOf(flow, value, reader).map(pairOf), exact: false };
  if (value.kind === 'job') return { items: [known([jobMember(value, '*')])], exact: false };
  if (isNullish(value)) return { items: [], exact: true };
  const wrapped = value.kind === 'external' ? wrappedList(value) : undefined;
  if (wrapped) return { items: force(flow, wrapped).flatMap((list) => itemsOf(flow, list, reader).items), exact: false };
  if (value.kind !== 'array' && value.kind !== 'list') return { items: [known([tag(unknown(value.at), value)])], exact: false };
  if (!flow.enter()) return { items: [known([pastLimit(flow, sourceOf(value))])], exact: false };
  const own = value.kind === 'array' ? literalItems(flow, value) : value;
  const pushed = writtenSlots(flow, value, reader).map((slot) => slot.value);
  flow.leave();
  // An array that starts empty is there to be filled, perhaps in a way that was not seen.
  const exact = own.exact && pushed.length === 0 && (own.items.length > 0 || !value.node?.home);
  const all = own.items.length + pushed.length === 0 && !exact && value.node ? [known([unknown()])] : [...own.items, ...pushed];
  const items = flow.allows('values', all.length, sourceOf(value)) ? all : all.slice(0, LIMITS.values);
  return {
    items: (value.dependsOn ?? value.markedBy ?? value.ambiguous) ? items.map((item) => known(tagAll(force(flow, item), value))) : items,
    exact,
  };
}

export function elementsOf(flow: Flow, value: Value, reader?: Frame): Values {
  return union(itemsOf(flow, value, reader).items.flatMap((item) => force(flow, item)));
}

/** Whether a region is in a loop over a list of the object's own, to which nothing is added for this object. */
export function loopsOverNothing(flow: Flow, region: Region | undefined, frame: Frame): boolean {
  const isLeftEmpty = (list: Value): boolean => {
    const slots = list.kind === 'array' && list.node.elements.length === 0 ? writtenSlots(flow, list, frame) : [];
    return slots.length > 0 && slots.every(({ value }) => value === NO_ELEMENT);
  };
  return regionsOf(region).some((around) => {
    const over = around.kind === 'loop' ? around.over : undefined;
    const lists = over?.kind === 'member' && over.object.kind === 'this' ? evaluate(flow, over, frame) : [];
    return lists.length > 0 && lists.every(isLeftEmpty);
  });
}

function spreadSlots(flow: Flow, object: ObjectValue, spread: Property): readonly Slot[] {
  const slots = (): Slot[] => spreadSources(flow, object, spread).flatMap((source) => slotsOf(flow, source, object.frame));
  return flow.db.memo(object.frame.memos, `${spread.start} slots`, slots, []);
}

function literalSlots(flow: Flow, object: ObjectValue): Slot[] {
  const { node, frame } = object;
  return node.properties.flatMap((property): readonly Slot[] => {
    if (!property.key) return spreadSlots(flow, object, property);
    const needsSelf = property.value.kind === 'function';
    const value = needsSelf ? known(propertyValues(flow, object, property)) : { expr: property.value, frame };
    return evaluate(flow, property.key, frame).map((key) => ({ key, value, at: frame.at(property) }));
  });
}

/** A registry of classes that is filled in a way that cannot be followed holds every subclass that its type allows. */
export function registrySlots(flow: Flow, object: ObjectValue): readonly Slot[] {
  const { node, frame } = object;
  if (!isClassRegistry(node.type)) return [];
  return flow.db.memo<object, readonly Slot[]>(
    frame.memos,
    node,
    () => {
      const isFollowed = ({ key, value }: Slot): boolean =>
        key.kind === 'constant' && force(flow, value).some(({ kind }) => kind === 'class');
      const written = flow.query(() => writtenSlots(flow, object));
      return node.properties.length + written.length > 0 && written.every(isFollowed) ? [] : subclassSlots(flow, node.type, frame);
    },
    [],
  );
}

function objectSlots(flow: Flow, object: ObjectValue, reader?: Frame): readonly Slot[] {
  const byType = registrySlots(flow, object);
  if (byType.length > 0) return byType;
  const lastOf = new Map(literalSlots(flow, object).map((slot) => [stringOf(slot.key) ?? slot, slot]));
  return [...lastOf.values(), ...writtenSlots(flow, object, reader)];
}

function ownSlots(flow: Flow, value: Value, reader?: Frame): readonly Slot[] {
  switch (value.kind) {
    case 'object':
      return objectSlots(flow, value, reader);
    case 'table':
      return [...value.slots, ...writtenSlots(flow, value, reader)];
    case 'module':
      return exportSlots(flow, value.file);
    case 'rest':
      return slotsOf(flow, value.of, reader).filter(({ key }) => !value.omitted.includes(stringOf(key) ?? ''));
    case 'array':
    case 'list': {
      const { items, exact } = itemsOf(flow, value, reader);
      return items.map((item, index) => ({ key: exact ? constant(index) : unknown(), value: item }));
    }
    case 'proxy': {
      const keys = trapped(flow, value, 'ownKeys');
      if (!keys) return force(flow, value.target).flatMap((target) => slotsOf(flow, target));
      return each(keys, (list) => elementsOf(flow, list)).map((key) => ({ key, value: known(lookUp(flow, value, key)) }));
    }
    case 'constant':
      return [];
    default: {
      const anything = tag(unknown(value.at), value);
      return [{ key: anything, value: known(value.kind === 'typed' ? tagAll(typedMember(flow, value, '*'), value) : [anything]) }];
    }
  }
}

/** The keys and values of an object, Map, module or array. What cannot be listed is one slot with an unknown key. */
export function slotsOf(flow: Flow, value: Value, reader?: Frame): readonly Slot[] {
  if (!flow.enter()) return [{ key: unknown(value.at, 'limit'), value: known([pastLimit(flow, sourceOf(value))]) }];
  const slots = ownSlots(flow, value, reader);
  flow.leave();
  return slots;
}

/** The slots that `Object.values` and its like go through. */
export function listedSlots(flow: Flow, value: Value, reader?: Frame): readonly Slot[] {
  const slots = slotsOf(flow, value, reader);
  const entries = slots.map((slot) => slot.value);
  return hasTooManyImports(flow, entries, sourceOf(value)) ? [{ key: unknown(), value: known([unknown()]) }] : slots;
}

export function keysOf(flow: Flow, value: Value, reader?: Frame): Values {
  return union(listedSlots(flow, value, reader).map(({ key }) => key));
}

/** The slots that a list of pairs stands for, as in `new Map(pairs)`. */
export function slotsFromPairs(flow: Flow, pairs: Values): Slot[] {
  return each(pairs, (list) => elementsOf(flow, list)).flatMap((pair) => {
    const { items } = itemsOf(flow, pair);
    const value = items[1] ?? known([unknown()]);
    return force(flow, items[0]).map((key) => ({ key, value, at: pair.kind === 'array' ? pair.frame.at(pair.node) : undefined }));
  });
}
