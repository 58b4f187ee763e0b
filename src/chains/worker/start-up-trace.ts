// Start-up hands things down through factories and constructors: `start({ settings, stores })`. Under the handler such a value is a
// part of a parameter that nobody in the walk gives, so it is traced back by its keys.
import { callersOf, importerCount, type Flow, type Frame } from '../../flow';
import { uncast } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';

export const MAX_HOPS = 24;
export const MAX_KEYS = 6;
/** A function with more callers is a tool for many, and no step of start-up. */
const MAX_CALLERS = 4;
/** Each of those callers may import it through a barrel. */
const MAX_IMPORTERS = 2 * MAX_CALLERS;

export type Keys = readonly string[];

/** What lies under `keys` in an expression. */
export interface Trace {
  expr: Expr;
  frame: Frame;
  keys: Keys;
}

/** The one place that it comes from, where the form of the code tells: a field, a local variable, a known argument, a written object. */
export function stepBack(flow: Flow, { expr: written, frame, keys }: Trace): Trace | undefined {
  const expr = uncast(written);
  switch (expr.kind) {
    case 'member':
      return expr.name === undefined ? undefined : { expr: expr.object, frame, keys: [expr.name, ...keys] };
    case 'ref': {
      const [only, other] = expr.binding?.topLevel === false ? expr.binding.definitions : [];
      return only && !other ? { expr: only.value, frame: frame.of(only.fn) ?? flow.open(only.fn), keys } : undefined;
    }
    case 'parameter': {
      const arg = frame.of(expr.fn)?.args?.[expr.index];
      return arg && 'expr' in arg ? { ...arg, keys } : undefined;
    }
    case 'object': {
      const named = keys.length > 0 ? expr.properties.findLast(({ name }) => name === keys[0]) : undefined;
      return named && { expr: named.value, frame, keys: keys.slice(1) };
    }
    default:
      return undefined;
  }
}

/** The calls of a function, if they are as few as those of a step of start-up. */
export function startUpCallers(flow: Flow, fn: Fn): readonly Call[] {
  const calls = fn.passedTo || importerCount(flow, fn) > MAX_IMPORTERS ? [] : callersOf(flow, fn);
  return calls.length > MAX_CALLERS ? [] : calls;
}
