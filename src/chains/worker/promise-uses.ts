import { nameOf, rootOf, uncast, withNested } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { chainEnd } from './call-steps';

// What becomes of a call's promise, as far as its own function shows.

const GATHERS = /^(all|allSettled)$/;

/** Nothing takes a call's result. */
export const isDropped = (call: Call): boolean => chainEnd(call).use === 'dropped' || chainEnd(call).use === 'void';

/** It is pushed to a list of its function's own, with which nothing else is ever done. */
function isShelved({ argumentOf }: Call): boolean {
  const list = argumentOf?.name === 'push' && argumentOf.callee.kind === 'member' ? uncast(argumentOf.callee.object) : undefined;
  const binding = list?.kind === 'ref' ? list.binding : undefined;
  if (!binding || binding.topLevel || !binding.definitions.every(({ value }) => uncast(value).kind === 'array')) return false;
  return withNested(binding.fn).every(({ reads }) =>
    reads.every(({ expr }) => {
      const root = rootOf(expr);
      return root.kind !== 'ref' || root.binding !== binding || (expr.kind === 'member' && /^(push|length)$/.test(expr.name ?? ''));
    }),
  );
}

/** Its result gets a name, or a place in a list, that nothing reads. */
export function isUnused(call: Call): boolean {
  const end = chainEnd(call);
  const { use, home, fn, argumentOf } = end;
  if (use !== 'value') return false;
  if (argumentOf) return isShelved(end);
  return (
    home?.kind === 'variable' &&
    !fn.module.bindings.some(({ name }) => name === home.name) &&
    !withNested(fn).some(({ reads }) => reads.some(({ expr }) => nameOf(rootOf(expr)) === home.name))
  );
}

/** The `Promise.all` that gathers a call's promise: directly, through a variable, or through a list that it is pushed to. */
export function gatheredBy(call: Call): Call | undefined {
  const { argumentOf, home, fn } = chainEnd(call);
  if (argumentOf && GATHERS.test(argumentOf.name)) return argumentOf;
  const pushedTo = argumentOf?.name === 'push' && argumentOf.callee.kind === 'member' ? nameOf(argumentOf.callee.object) : undefined;
  const name = pushedTo ?? (home?.kind === 'variable' ? home.name : undefined);
  return name === undefined
    ? undefined
    : fn.calls.findLast((other) => GATHERS.test(other.name) && other.args.some((arg) => arg.kind === 'ref' && arg.name === name));
}
