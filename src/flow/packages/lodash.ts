import { type CallSite, invoke } from '../eval/calls';
import { slotsOf } from '../heap/collections';
import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { type ApiNode, type Lazy, type Value, type Values, each, known, listOf, stringOf, tag, unknown } from '../values/value';
import { callGlobal } from '../builtins/globals';
import { callMethod, entryParameter } from '../builtins/methods';

const CALLED = /^(?:lodash(?:-es)?|es-toolkit|remeda|change-case)[ /.](\w+) ?$/;

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const CASES = new Map<string, (words: string[]) => string>([
  ['snakeCase', (words) => words.join('_')],
  ['kebabCase', (words) => words.join('-')],
  ['paramCase', (words) => words.join('-')],
  ['constantCase', (words) => words.join('_').toUpperCase()],
  ['camelCase', (words) => words.map((word, index) => (index > 0 ? capitalised(word) : word)).join('')],
]);

const GLOBALS = new Map([
  ['merge', 'Object.assign'],
  ['assign', 'Object.assign'],
  ['extend', 'Object.assign'],
  ['keys', 'Object.keys'],
  ['values', 'Object.values'],
  ['entries', 'Object.entries'],
  ['toPairs', 'Object.entries'],
  ['clone', 'structuredClone'],
  ['cloneDeep', 'structuredClone'],
]);

/** These give some of a list's elements, in any order. */
const KEEPING = new Set(['compact', 'uniq', 'uniqBy', 'sortBy', 'orderBy', 'shuffle', 'take']);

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

const nameOf = (callee: ApiNode): string => CALLED.exec(`${callee.package} ${callee.path}`)?.[1] ?? '';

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
  if (!site || !KEEPING.has(name)) return undefined;
  return each(force(flow, first), (list) => callMethod(flow, list, 'slice', [], site) ?? [unknown(list.at)]);
}
