import { callGlobal } from '../builtins/globals';
import { callMethod, entryParameter } from '../builtins/methods';
import { groupedBy, mergedObjects, tableOf, valuesAtPath } from '../builtins/objects';
import { invoke, type CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import { lookUp } from '../eval/members';
import { withFallback } from '../eval/operators';
import type { Flow } from '../flow';
import { elementsOf, itemsOf, slotsOf } from '../heap/collections';
import { each, known, listOf, stringOf, tag, unknown, type ApiNode, type Lazy, type Value, type Values } from '../values/value';

const CALLED = /^(?:lodash(?:-es)?|es-toolkit|remeda|radash|underscore|change-case|ts-extras)[ /.](\w+) ?$/;

const MERGING = /^(deepmerge(-ts)?|merge-deep|deep-extend)$/;

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const CASES = new Map<string, (words: string[]) => string>([
  ['snakeCase', (words) => words.join('_')],
  ['kebabCase', (words) => words.join('-')],
  ['paramCase', (words) => words.join('-')],
  ['constantCase', (words) => words.join('_').toUpperCase()],
  ['pascalCase', (words) => words.map(capitalised).join('')],
  ['camelCase', (words) => words.map((word, index) => (index > 0 ? capitalised(word) : word)).join('')],
]);

const GLOBALS = new Map([
  ['assign', 'Object.assign'],
  ['extend', 'Object.assign'],
  ['keys', 'Object.keys'],
  ['values', 'Object.values'],
  ['entries', 'Object.entries'],
  ['objectKeys', 'Object.keys'],
  ['objectEntries', 'Object.entries'],
  ['objectFromEntries', 'Object.fromEntries'],
  ['fromEntries', 'Object.fromEntries'],
  ['toPairs', 'Object.entries'],
  ['fromPairs', 'Object.fromEntries'],
  ['clone', 'structuredClone'],
  ['cloneDeep', 'structuredClone'],
]);

/** These do what a method of the language does, to their first argument. */
const METHODS = new Map([
  ['map', 'map'],
  ['flatMap', 'flatMap'],
  ['flatten', 'flat'],
  ['reduce', 'reduce'],
  ['find', 'find'],
  ['filter', 'filter'],
  ['toLower', 'toLowerCase'],
  ['toUpper', 'toUpperCase'],
]);

const BOOLEAN: Lazy = known([{ kind: 'external', package: 'global', path: 'Boolean' }]);

/** These give some of a list's elements, in any order. */
const KEEPING = new Set(['uniq', 'uniqBy', 'sortBy', 'orderBy', 'shuffle', 'take', 'reject', 'without', 'difference', 'intersection']);

function inCase(value: Value, join: (words: string[]) => string): Value {
  const words = stringOf(value)?.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g);
  if (!words || value.kind !== 'constant') return tag(unknown(value.at), value);
  return { ...value, value: join(words.map((word) => word.toLowerCase())) };
}

function mappedValues(flow: Flow, object: Value, mapper: Lazy | undefined, site?: CallSite): Value {
  const slots = slotsOf(flow, object, site?.frame).map((slot) => ({
    ...slot,
    value: known(each(force(flow, mapper), (callback) => invoke(flow, callback, [slot.value, known([slot.key])], site))),
  }));
  return { kind: 'table', isMap: false, slots };
}

/** The functions that take objects apart and put them together. */
function objectCall(flow: Flow, name: string, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const arg = (index: number): Values => force(flow, args[index]);
  const all = (): Values => args.flatMap((given) => force(flow, given));
  const keys = (): (string | undefined)[] =>
    args
      .slice(1)
      .flatMap((given) => each(force(flow, given), (key) => (key.kind === 'array' ? elementsOf(flow, key) : [key])))
      .map(stringOf);
  const fieldOrResult = (item: Value): Values =>
    each(arg(1), (by) => (by.kind === 'function' ? invoke(flow, by, [known([item])], site) : lookUp(flow, item, by)));
  switch (name) {
    case 'merge':
      return [mergedObjects(flow, all(), true, site?.frame)];
    case 'defaults':
    case 'defaultsDeep':
      return [mergedObjects(flow, all().toReversed(), name !== 'defaults', site?.frame)];
    case 'get':
      return withFallback(
        each(arg(1), (path) => (path.kind === 'constant' ? valuesAtPath(flow, arg(0), String(path.value)) : [tag(unknown(path.at), path)])),
        'undefined',
        () => arg(2),
      );
    case 'defaultTo':
      return withFallback(arg(0), 'nullish', () => arg(1));
    case 'pick':
    case 'omit':
      return arg(0).map((object) =>
        tableOf(slotsOf(flow, object).filter(({ key }) => key.kind !== 'constant' || keys().includes(stringOf(key)) === (name === 'pick'))),
      );
    case 'keyBy':
      return [
        tableOf(
          each(arg(0), (list) => elementsOf(flow, list)).flatMap((item) =>
            fieldOrResult(item).map((key) => ({ key, value: known([item]) })),
          ),
        ),
      ];
    case 'groupBy':
      return [groupedBy(flow, arg(0), fieldOrResult)];
    case 'zipObject': {
      const [names, values] = [0, 1].map((index) => arg(index).flatMap((list) => itemsOf(flow, list).items));
      return [
        tableOf((names ?? []).flatMap((key, index) => force(flow, key).map((one) => ({ key: one, value: values?.[index] ?? known([]) })))),
      ];
    }
    case 'upperFirst':
      return arg(0).map((text) =>
        text.kind === 'constant' ? { ...text, value: capitalised(String(text.value)) } : tag(unknown(text.at), text),
      );
    case 'partial':
      return arg(0).map((callee) =>
        callee.kind === 'function' ? { ...callee, bound: [...(callee.bound ?? []), ...args.slice(1)] } : unknown(callee.at),
      );
    default:
      return undefined;
  }
}

function nameOf({ package: from, path, last }: ApiNode): string {
  if (MERGING.test(from) && !last) return 'merge';
  return from === 'defu' && /^(defu)?$/.test(path) ? 'defaultsDeep' : (CALLED.exec(`${from} ${path}`)?.[1] ?? '');
}

/** What `_.forEach(table, (value, key) => …)` and its like pass to their callback. Undefined for any other call. */
export function lodashCallbackParameter(
  flow: Flow,
  callee: ApiNode,
  args: readonly Lazy[],
  site: CallSite,
  index: number,
): Values | undefined {
  if (!/^(each|forEach|forOwn|map|mapValues)$/.test(nameOf(callee))) return undefined;
  return each(force(flow, args[0]), (table) => entryParameter(flow, table, site, index));
}

/** The functions of lodash and its like that names, jobs and options pass through. Undefined for all others. */
export function lodashCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const name = nameOf(callee);
  const [first] = args;
  const join = CASES.get(name);
  const path = GLOBALS.get(name);
  if (!first) return undefined;
  if (join) return force(flow, first).map((value) => inCase(value, join));
  if (path) return callGlobal(flow, { ...callee, path }, args, site);
  if (name === 'mapValues') return each(force(flow, first), (object) => [mappedValues(flow, object, args[1], site)]);
  if (name === 'chunk') return [listOf([first], false)];
  const asMethod = (method: string, given: readonly Lazy[], at: CallSite): Values =>
    each(force(flow, first), (subject) => {
      const list =
        subject.kind === 'object'
          ? listOf(
              slotsOf(flow, subject).map(({ value }) => value),
              false,
            )
          : subject;
      return callMethod(flow, list, method, given, at) ?? [tag(unknown(subject.at), subject)];
    });
  const method = METHODS.get(name);
  // A callback that takes the key too is not one that a list's method could run.
  const takesItem = (by: Value): boolean => by.kind === 'function' && by.fn.parameters.length <= (name === 'reduce' ? 2 : 1);
  if (site && method && (!args[1] || force(flow, args[1]).every(takesItem))) return asMethod(method, args.slice(1), site);
  if (site && name === 'compact') return asMethod('filter', [BOOLEAN], site);
  return site && KEEPING.has(name) ? asMethod('slice', [], site) : objectCall(flow, name, args, site);
}
