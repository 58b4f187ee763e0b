import { userOf } from '../../syntax/expressions';
import { nameOf, rootOf, uncast, withNested } from '../../syntax/names';
import type { Call, Fn, Read } from '../../syntax/tree';
import { contains, isOnlyTested, readsOfResult } from '../../syntax/uses';
import { remember } from '../../workspace/remember';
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

/** It is waited for, and nothing looks at what it gives. */
export function isUnread(call: Call): boolean {
  const isHandedOn = call.argumentOf ?? userOf(call, call.fn) ?? call.fn.returns.find(({ value }) => contains(value, call));
  return call.use === 'awaited' && !isHandedOn && !isOnlyTested(call) && readsOfResult(call).length === 0;
}

const gatherers = new WeakMap<Fn, readonly Call[]>();

/** The `Promise.all` that gathers a call's promise: directly, through a variable, or through a list that it is pushed to. */
export function gatheredBy(call: Call): Call | undefined {
  const { argumentOf, home, fn } = chainEnd(call);
  if (argumentOf && GATHERS.test(argumentOf.name)) return argumentOf;
  const pushedTo = argumentOf?.name === 'push' && argumentOf.callee.kind === 'member' ? nameOf(argumentOf.callee.object) : undefined;
  const name = pushedTo ?? (home?.kind === 'variable' ? home.name : undefined);
  if (name === undefined) return undefined;
  const gathering = remember(gatherers, fn, () => fn.calls.filter((other) => GATHERS.test(other.name)));
  return gathering.findLast(({ args }) => args.some((arg) => arg.kind === 'ref' && arg.name === name));
}

const WAITS_FOR_ARGUMENT = /^(race|any|firstValueFrom|lastValueFrom)$/;

/** The `await` of the name that a call's result gets. */
export function laterAwaitOf(call: Call): Read | undefined {
  const { use, argumentOf, home, fn } = chainEnd(call);
  if (use !== 'value' || argumentOf || home?.kind !== 'variable') return undefined;
  // The lowered form keeps an `await` only on calls, so that before a name is looked for in the text.
  return fn.reads.find(({ expr, start }) => expr.kind === 'ref' && expr.name === home.name && fn.module.text.endsWith('await', start));
}

/** Its result is waited for in another place: under the name that it gets, or by what it is given to. */
export function isAwaitedLater(call: Call): boolean {
  const { argumentOf } = chainEnd(call);
  return argumentOf ? WAITS_FOR_ARGUMENT.test(argumentOf.name) : laterAwaitOf(call) !== undefined;
}

/** What waits for a call's promise, where that is not the call's own `await`. A failure comes out there. */
export function waiterOf(call: Call): Call | Read | undefined {
  const { use, argumentOf } = chainEnd(call);
  if (use === 'awaited') return undefined;
  return gatheredBy(call) ?? (argumentOf && WAITS_FOR_ARGUMENT.test(argumentOf.name) ? argumentOf : laterAwaitOf(call));
}
