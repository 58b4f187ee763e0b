import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { constant, union, type ApiNode, type Values } from '../values/value';

// `storage.getStore()` gives what `storage.run(store, …)` was given, or nothing outside a run.

/** Only for a storage that its file keeps to itself, and runs with objects that it makes: any other may hold more. */
export function asyncStorageCall(flow: Flow, { package: from, path, last }: ApiNode): Values | undefined {
  const making = from === 'async_hooks' && path === 'AsyncLocalStorage().getStore' ? last?.call : undefined;
  const name = making?.home?.kind === 'variable' && !making.fn.parent ? making.home.name : undefined;
  if (!making || name === undefined) return undefined;
  const { calls, exports, assigned } = making.fn.module;
  if (exports.has(name) || assigned.length > 0) return undefined;
  const stores = calls.flatMap(({ name: method, callee, args: [store], fn }) => {
    const isOnIt = callee.kind === 'member' && callee.object.kind === 'ref' && callee.object.name === name;
    return isOnIt && store && /^(run|enterWith)$/.test(method) ? evaluate(flow, store, flow.open(fn)) : [];
  });
  return stores.length > 0 && stores.every(({ kind }) => kind === 'object') ? union([...stores, constant(undefined)]) : undefined;
}
