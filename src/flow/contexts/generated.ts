import { uncast } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { isRepeated } from '../heap/allocation-sites';
import { computedSlots } from '../heap/stores';
import { stringOf } from '../values/value';

// Functions that are written once and made for each of many names: in a loop, or by a Proxy.

/** The `new Proxy` whose `get` trap returns this function. */
export function proxyGiving({ isReturned, parent }: Fn): Call | undefined {
  const call = isReturned && parent?.home?.name === 'get' ? parent.passedTo?.call : undefined;
  return call?.name === 'Proxy' ? call : undefined;
}

/** Whether a function is made anew for each name, and is left for others to call. */
export function isGenerated(fn: Fn): boolean {
  const { parent, region, passedTo } = fn;
  return parent !== undefined && (proxyGiving(fn) !== undefined || (passedTo?.path.length !== 0 && isRepeated({ fn: parent, region })));
}

/** The key beside a function in `[key, fn]` and in `{ [key]: fn }`. */
function keyBeside(expr: Expr, fn: Fn): Expr | undefined {
  const made = uncast(expr);
  if (made.kind === 'array') return made.elements[1] === fn ? made.elements[0] : undefined;
  return made.kind === 'object' ? made.properties.find(({ value }) => value === fn)?.key : undefined;
}

/** The names that a function with none of its own is put under: `senders[name] = (data) => …`. */
export function computedNames(flow: Flow, fn: Fn): string[] {
  const { parent, module, home, passedTo } = fn;
  if (!parent || home || passedTo) return [];
  const writes = module.writes.filter(({ value }) => value === fn);
  const paired = parent.returns.flatMap(({ value }) => keyBeside(value, fn) ?? []);
  return [
    ...computedSlots(flow, writes, { home: flow.open(module.main) }).map(({ key }) => key),
    ...paired.flatMap((key) => evaluate(flow, key, flow.open(parent))),
  ].flatMap((key) => stringOf(key) ?? []);
}
