import { LIMITS } from '../../query/limits';
import { encloses, nameOf } from '../../syntax/names';
import type { Fn } from '../../syntax/tree';
import { invoke, type CallSite } from '../eval/calls';
import { truthOf } from '../eval/conditions';
import { deferred, force } from '../eval/evaluate';
import { jobMember, lookUp } from '../eval/members';
import { offerKeys } from '../eval/open-keys';
import { concatenate } from '../eval/operators';
import type { Flow } from '../flow';
import { elementsOf, itemsOf, keysOf, pairOf, slotsOf, type Items } from '../heap/collections';
import { slotsWrittenIn, writesTo } from '../heap/stores';
import { iterates } from '../packages/iterators';
import { Frame } from '../values/frame';
import {
  ABSENT,
  constant,
  cutBy,
  each,
  isNullish,
  known,
  listOf,
  onlyString,
  stringOf,
  tag,
  tagAll,
  tagsOf,
  union,
  unknown,
  type Lazy,
  type Slot,
  type Value,
  type Values,
} from '../values/value';
import { patternTest, stringMethod, textMethod } from './strings';

const ITERATING = new Set(['forEach', 'map', 'flatMap', 'filter', 'find', 'findLast', 'some', 'every', 'findIndex']);
const BODY_READERS = new Set(['json', 'text', 'string', 'valid']);
const KEEPING = new Set(['slice', 'sort', 'toSorted', 'reverse', 'toReversed', 'values', 'splice']);

const isList = (value: Value): boolean => value.kind === 'array' || value.kind === 'list' || value.kind === 'job';

/** The value or the key that a callback gets for each entry. A split route takes one entry at a time, so the two stay together. */
export function entryParameter(flow: Flow, table: Value, { call, frame }: CallSite, index: number): Values {
  const pinned = frame.split?.assumptions.get(call);
  const entries = pinned ? [pinned] : slotsOf(flow, table, frame).map(({ key, value }) => listOf([value, known([key])], true));
  if (entries.length > 1) frame.split?.choices.push({ key: call, options: entries });
  return union(entries.flatMap((entry) => (entry.kind === 'list' ? force(flow, entry.items[index]) : [])));
}

/** What `forEach`, `map`, `then` and the like pass to their callback. Undefined for any other method. */
export function methodCallbackParameter(flow: Flow, receiver: Value, { call, frame }: CallSite, index: number): Values | undefined {
  if (call.name === 'then') return index === 0 ? [receiver] : [unknown()];
  if (receiver.kind === 'table' && call.name === 'forEach') return entryParameter(flow, receiver, { call, frame }, index);
  const position = ITERATING.has(call.name) ? 0 : call.name === 'reduce' ? 1 : undefined;
  if (
    position === undefined ||
    !(
      isList(receiver) ||
      receiver.kind === 'unknown' ||
      (receiver.kind === 'external' && receiver.path !== '' && !iterates(receiver, call.name))
    )
  )
    return undefined;
  return index === position ? elementsOf(flow, receiver, frame) : [unknown()];
}

const makesFunction = ({ returns, parameters }: Fn): boolean =>
  returns.some(
    ({ value }) => value.kind === 'function' || (value.kind === 'call' && value.args.some((arg) => nameOf(arg) === parameters[0]?.name)),
  );

/** `reduce` that builds an object: the slots that each run of the callback writes to, or spreads beside, its accumulator. */
function reduced(flow: Flow, { items, exact }: Items, [callback, initial]: readonly Lazy[], site: CallSite): Values {
  const [start] = force(flow, initial);
  const [reducer] = force(flow, callback);
  // Middleware is folded around a handler, and what comes of it stands for that handler.
  if (start?.kind === 'function' || (start?.dependsOn && reducer?.kind === 'function' && makesFunction(reducer.fn)))
    return force(flow, initial);
  // A reducer that writes to nothing is simply run: on a dotted path, say, or on objects that it lays over one another.
  const isPure = reducer?.kind === 'function' && !reducer.fn.module.writes.some(({ fn }) => encloses(reducer.fn, fn));
  const mayRun = isPure && initial !== undefined && exact && site.call.name === 'reduce';
  if (mayRun && items.length <= LIMITS.folded)
    return items.reduce((sum, item) => invoke(flow, reducer, [known(sum), item], site), force(flow, initial));
  if (reducer?.kind !== 'function' || (start?.kind !== 'object' && start?.kind !== 'table'))
    return [mayRun ? cutBy('folded', site.frame.at(site.call)) : unknown(site.frame.at(site.call))];
  const empty: Value = { kind: 'table', isMap: false, slots: [] };
  const writes = writesTo(reducer.fn.module, reducer.fn.parameters[0]?.name ?? '').filter(({ fn }) => fn === reducer.fn);
  const slots = items.flatMap((item): Slot[] => {
    const args = [known([empty]), item];
    const frame = Object.assign(new Frame(reducer.fn, reducer.closure), { args, depth: site.frame.depth + 1 });
    const written = writes.flatMap((write) => (write.how === 'push' ? [] : slotsWrittenIn(flow, write, frame)));
    return [...written, ...invoke(flow, reducer, args, site).flatMap((result) => slotsOf(flow, result))];
  });
  return [{ kind: 'table', isMap: start.kind === 'table' && start.isMap, slots: [...slotsOf(flow, start), ...slots] }];
}

/** `[process.env.PREFIX, 'mail'].filter(Boolean)` with no variable set, where each item is surely there or surely not. */
function withoutUnset(flow: Flow, items: readonly Lazy[]): Value | undefined {
  const values = items.map((item) => force(flow, item));
  const isText = (value: Value): boolean => value.kind === 'constant' || value.kind === 'env' || value.kind === 'text';
  const truths = values.map(([only, ...others]) => (only && isText(only) && others.length === 0 ? truthOf(only) : undefined));
  const { env } = tagsOf(values.flat());
  return truths.includes(undefined)
    ? undefined
    : tag(
        listOf(
          values.flatMap((value, index) => (truths[index] ? [known(tagAll(value, { env }))] : [])),
          true,
        ),
        { env },
      );
}

/** `Boolean`, `(part) => part` or `(part) => !!part`. */
function asksPresence(test: Value | undefined): boolean {
  if (test?.kind !== 'function') return test?.kind === 'external' && test.path === 'Boolean';
  const [result, ...others] = test.fn.returns.map(({ value }) => value);
  const subject = result?.kind === 'unary' && result.operand.kind === 'unary' ? result.operand.operand : result;
  return others.length === 0 && subject?.kind === 'ref' && subject.name === test.fn.parameters[0]?.name;
}

function listMethod(flow: Flow, list: Value, name: string, args: readonly Lazy[], site: CallSite): Values | undefined {
  if (name === 'forEach' || name === 'push') return [constant(undefined)];
  if (['some', 'every', 'indexOf', 'findIndex', 'has'].includes(name)) return [unknown(site.frame.at(site.call))];
  const { items, exact } = itemsOf(flow, list, site.frame);
  const results = (item: Lazy, index: number): Values =>
    each(force(flow, args[0]), (callback) => invoke(flow, callback, [item, known([exact ? constant(index) : unknown()])], site));
  const flatten = (values: Values): Lazy[] =>
    values.flatMap((value) => (value.kind === 'array' || value.kind === 'list' ? itemsOf(flow, value).items : [known([value])]));
  const verdicts = (): Values[] => items.map(results);
  const mayPass = (verdict: Values | undefined): boolean =>
    !verdict?.length || verdict.some((value) => truthOf(value) !== false || value.env);
  if (KEEPING.has(name)) return [listOf(items, false)];
  switch (name) {
    case 'map':
      return [
        listOf(
          items.map((item, index) => deferred(flow, site.frame, () => results(item, index))),
          exact,
        ),
      ];
    case 'flatMap':
      return [
        listOf(
          items.flatMap((item, index) => flatten(results(item, index))),
          false,
        ),
      ];
    case 'flat':
      return [
        listOf(
          items.flatMap((item) => flatten(force(flow, item))),
          false,
        ),
      ];
    case 'concat':
      return [listOf([...items, ...args.flatMap((arg) => flatten(force(flow, arg)))], false)];
    case 'entries':
      return [listOf(slotsOf(flow, list, site.frame).map(pairOf), exact)];
    case 'reduce':
    case 'reduceRight':
      return reduced(flow, { items, exact }, args, site);
    case 'at':
    case 'pop':
    case 'shift': {
      // What is taken from a list that is kept may be any element, since the call may be made again.
      const position =
        name === 'at' ? Number(onlyString(force(flow, args[0]))) : 'node' in list && list.node?.home ? NaN : name === 'pop' ? -1 : 0;
      return exact && Number.isInteger(position) ? force(flow, items.at(position)) : elementsOf(flow, list, site.frame);
    }
    case 'filter': {
      // Which items of a list that is not wholly known stay is seldom worth evaluating them all, unless one is to be called.
      const isOpaque = (): boolean => items.length === 1 && force(flow, items[0]).some(({ kind }) => kind !== 'constant');
      if (!exact && (!flow.maySearch() || isOpaque())) return [listOf(items, false)];
      const [test] = force(flow, args[0]);
      const present = exact && asksPresence(test) ? withoutUnset(flow, items) : undefined;
      if (present) return [present];
      const all = verdicts();
      const kept = items.filter((_, index) => mayPass(all[index]));
      // Where a parameter decides which stay, a caller that knows it picks among them.
      const { dependsOn } = tagsOf(all.flat());
      const isPicked = (dependsOn !== undefined && kept.length > 1) || all.flat().some(({ ambiguous }) => ambiguous);
      const choice = (item: Lazy): Lazy => deferred(flow, site.frame, () => tagAll(force(flow, item), { dependsOn, ambiguous: true }));
      return [listOf(isPicked ? kept.map(choice) : kept, false)];
    }
    case 'find':
    case 'findLast': {
      const all = verdicts();
      const found = union(items.filter((_, index) => mayPass(all[index])).flatMap((item) => force(flow, item)));
      return found.length > 1
        ? tagAll(found, { dependsOn: tagsOf(all.flat()).dependsOn, ambiguous: true })
        : found.length === 1
          ? found
          : [ABSENT];
    }
    case 'join': {
      const separator = args[0] ? force(flow, args[0]) : [constant(',')];
      return exact
        ? concatenate(
            items.flatMap((item, index) => (index > 0 ? [separator, force(flow, item)] : [force(flow, item)])),
            site.frame.at(site.call),
          )
        : undefined;
    }
    case 'includes': {
      const elements = elementsOf(flow, list, site.frame);
      return force(flow, args[0]).map((wanted) => {
        const isDecided =
          exact && (wanted.kind === 'constant' || wanted.kind === 'env') && elements.every(({ kind }) => kind === 'constant');
        const undecided = { ...unknown(), ambiguous: wanted.kind === 'job' || undefined };
        const verdict = isDecided ? constant(elements.some((element) => stringOf(element) === stringOf(wanted))) : undecided;
        return tag(tag<Value>(verdict, wanted), { env: tagsOf(elements).env });
      });
    }
    default:
      return undefined;
  }
}

function mapMethod(flow: Flow, map: Value, name: string, args: readonly Lazy[], { call, frame }: CallSite): Values {
  if (name === 'get' && call.args[0]) offerKeys(flow, call.args[0], frame, () => keysOf(flow, map, frame));
  if (name === 'get') return each(force(flow, args[0]), (key) => lookUp(flow, map, key, frame));
  if (name !== 'values' && name !== 'keys' && name !== 'entries') return [name === 'set' ? map : unknown()];
  return [
    listOf(
      slotsOf(flow, map, frame).map((slot) => (name === 'values' ? slot.value : name === 'keys' ? known([slot.key]) : pairOf(slot))),
      false,
    ),
  ];
}

/** The methods of the language's own types. Undefined where the receiver's own member should be called. */
export function callMethod(flow: Flow, receiver: Value, name: string, args: readonly Lazy[], site: CallSite): Values | undefined {
  const at = site.frame.at(site.call);
  if (name === 'then' && args[0]) return each(force(flow, args[0]), (callback) => invoke(flow, callback, [known([receiver])], site));
  if (name === 'catch' || name === 'finally') return [receiver];
  switch (receiver.kind) {
    case 'array':
    case 'list':
      // A list that is split off a variable's default may be any other list, and so may what is made of it.
      return tagAll(listMethod(flow, receiver, name, args, site) ?? [unknown(at)], { env: receiver.env });
    case 'table':
      return receiver.isMap ? mapMethod(flow, receiver, name, args, site) : undefined;
    case 'function': {
      if (name !== 'bind') return undefined;
      const self = receiver.fn.isArrow ? [] : force(flow, args[0]).filter((value) => !isNullish(value) && value.kind !== 'unknown');
      return [{ ...receiver, self: self.length > 0 ? self : receiver.self, bound: [...(receiver.bound ?? []), ...args.slice(1)] }];
    }
    case 'constant':
      return isNullish(receiver) ? [tag(ABSENT, receiver)] : [stringMethod(flow, receiver, name, args, site) ?? tag(unknown(at), receiver)];
    case 'job':
      // A request's or message's body, in whatever form it is asked for.
      if (BODY_READERS.has(name)) return [/(^|\.)(body|data)$/.test(receiver.path) ? receiver : jobMember(receiver, 'body')];
      return name === 'toString' || name === 'clone'
        ? [receiver]
        : ITERATING.has(name)
          ? listMethod(flow, receiver, name, args, site)
          : [unknown(at)];
    case 'regexp':
      return name === 'test' ? force(flow, args[0]).map((text) => patternTest(receiver, text) ?? tag(unknown(at), text)) : undefined;
    case 'env':
      return [['trim', 'toString', 'toLowerCase', 'toUpperCase'].includes(name) ? receiver : tag(unknown(at), receiver)];
    case 'text':
      return [name === 'trim' || name === 'toString' ? receiver : (textMethod(flow, receiver, name, args) ?? tag(unknown(at), receiver))];
    // Mapping what is not known still gives elements of the shape that the callback returns.
    case 'unknown':
    case 'external':
      return ['map', 'flatMap', 'filter', 'slice'].includes(name) && args[0] && isCollection(receiver)
        ? tagAll(listMethod(flow, receiver, name, args, site) ?? [], { env: receiver.env })
        : undefined;
    default:
      return undefined;
  }
}

const isCollection = (value: Value): boolean => value.kind !== 'external' || value.path.includes('(') || value.path.includes('<');
