import { LIMITS } from '../../query/limits';
import type { Primitive } from '../../syntax/tree';
import { invoke, type CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import {
  constant,
  cutBy,
  known,
  listOf,
  onlyString,
  stringOf,
  tag,
  type Constant,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';

// The methods of strings, run on the names that are known.

const PLAIN_STRING_METHODS = new Set([
  'toLowerCase',
  'toUpperCase',
  'trim',
  'toString',
  'replace',
  'replaceAll',
  'split',
  'slice',
  'substring',
  'startsWith',
  'endsWith',
  'includes',
  'indexOf',
  'concat',
  'padStart',
  'padEnd',
  'trimStart',
  'trimEnd',
  'normalize',
  'at',
  'match',
  'charAt',
  'lastIndexOf',
  'substr',
  'toLocaleLowerCase',
  'toLocaleUpperCase',
]);

/** A pattern with one repetition at most, outside any group, takes no time to speak of on a name. No other is matched. */
function simplePattern({ source: literal }: Value & { kind: 'regexp' }): RegExp | undefined {
  const close = literal.lastIndexOf('/');
  const [source, flags] = [literal.slice(1, close), literal.slice(close + 1)];
  const bare = source.replace(/\\[^1-9k]|\[(\\.|[^\]])*\]/g, 'x');
  if (source.length > 60 || /\\|\)[*+{]|\(\?/.test(bare) || (bare.match(/[*+{]/g)?.length ?? 0) > 1) return undefined;
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

const operandOf = ([only, ...others]: Values, text: string): Primitive | RegExp =>
  others.length > 0
    ? undefined
    : only?.kind === 'constant'
      ? only.value
      : only?.kind === 'regexp' && text.length <= LIMITS.nameLength
        ? simplePattern(only)
        : undefined;

export function patternTest(pattern: Value, text: Value): Value | undefined {
  const subject = text.env ? undefined : stringOf(text);
  const compiled = subject === undefined ? undefined : operandOf([pattern], subject);
  return compiled instanceof RegExp ? tag(constant(compiled.test(subject ?? '')), text) : undefined;
}

/** `name.replace(/[A-Z]/g, (letter) => …)`, where the callback gives one text for each match. */
function replacedBy(flow: Flow, text: Constant, pattern: string | RegExp, replacer: Value, site?: CallSite): Value | undefined {
  let isKnown = true;
  const value = String(text.value).replace(pattern, (...found: Primitive[]) => {
    const given = found.map((part) => known([constant(part)]));
    const made = onlyString(invoke(flow, replacer, given, site));
    isKnown &&= made !== undefined;
    return made ?? '';
  });
  return isKnown ? { ...text, value } : undefined;
}

/** Runs a string method on literal arguments. */
export function stringMethod(flow: Flow, text: Constant, name: string, args: readonly Lazy[], site?: CallSite): Value | undefined {
  if (!PLAIN_STRING_METHODS.has(name)) return undefined;
  const operands = args.map((arg) => operandOf(force(flow, arg), String(text.value)));
  const [pattern] = operands;
  const isPattern = pattern instanceof RegExp;
  const [replacer] = name === 'replace' ? force(flow, args[1]) : [];
  if (replacer?.kind === 'function')
    return isPattern || typeof pattern === 'string' ? replacedBy(flow, text, pattern, replacer, site) : undefined;
  const takesPattern = ['replace', 'split', 'match'].includes(name) || (name === 'replaceAll' && isPattern && pattern.global);
  const isPadded = name.startsWith('pad') && Number(pattern) > LIMITS.nameLength;
  const isTooLong = String(text.value).length > LIMITS.nameLength && force(flow, args[0]).some(({ kind }) => kind === 'regexp');
  if (isPadded || isTooLong) return tag(cutBy('nameLength', site?.frame.at(site.call)), text);
  // `match` would make a pattern of any text.
  if (operands.includes(undefined) || (isPattern ? !takesPattern : name === 'match')) return undefined;
  const result: unknown = Reflect.apply(Reflect.get(String.prototype, name) as () => unknown, String(text.value), operands);
  return Array.isArray(result)
    ? {
        ...listOf(
          result.map((part: string) => known([{ ...text, value: part }])),
          true,
        ),
        env: text.env,
      }
    : { ...text, value: result as string };
}

/** A method that changes each character by itself, as `replace(/:/g, '-')` does, is run on the known parts of a string with holes. */
export function textMethod(flow: Flow, text: Value & { kind: 'text' }, name: string, args: readonly Lazy[]): Value | undefined {
  const isOfOneCharacter = (pattern: Value): boolean =>
    pattern.kind === 'regexp' ? /^\/(\\?.|\[[^\]]+\])\/g$/.test(pattern.source) : name === 'replaceAll' && stringOf(pattern)?.length === 1;
  if (!/^to(Lower|Upper)Case$/.test(name) && !(name.startsWith('replace') && force(flow, args[0]).every(isOfOneCharacter)))
    return undefined;
  const parts = text.parts.map((part) => (typeof part === 'string' ? stringOf(stringMethod(flow, constant(part), name, args)) : part));
  return parts.every((part) => part !== undefined) ? { ...text, parts } : undefined;
}
