import { subexpressionsOf } from '../../syntax/expressions';
import { nameOf, regionsOf } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { writesTo } from '../heap/stores';

/** The collections that a call is made for each element of. */
function collectionsAround({ region, fn }: Call): Expr[] {
  const looped = regionsOf(region).flatMap((around) => (around.kind === 'loop' ? (around.over ?? []) : []));
  const { name, callee } = fn.passedTo?.call ?? {};
  return callee?.kind === 'member' && (name === 'forEach' || name === 'map') ? [...looped, callee.object] : looped;
}

/**
 * A function may note each of its calls in a list, and be called again for each entry, as after a reconnection.
 * That tells nothing which its first callers do not, and would mix their arguments.
 */
export function isReplay(call: Call, target: Fn): boolean {
  if (call.fn.module !== target.module) return false;
  return subexpressionsOf(...collectionsAround(call)).some((collection) => {
    const writes = writesTo(target.module, nameOf(collection) ?? '\0').filter(({ how }) => how !== 'merge');
    return writes.length > 0 && writes.every(({ fn }) => fn === target);
  });
}
