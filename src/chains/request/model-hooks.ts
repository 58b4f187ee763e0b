import type { Flow } from '../../flow';
import { filesCallingOn } from '../../index/side-searches';
import { MODEL_HOOK } from '../../libraries/transactions';
import type { Place } from '../../model/place';
import { subexpressionsOf } from '../../syntax/expressions';
import { nameOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAmong } from '../../syntax/public-names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { memberOfClass } from './routes';

const calledOn = ({ callee }: Call): string | undefined => (callee.kind === 'member' ? nameOf(callee.object) : undefined);
const decoratorName = (expr: Expr): string => (expr.kind === 'call' ? expr.name : (nameOf(expr) ?? ''));

/** The hook that a function is, and its model's name: by a call on the model, an entry under `hooks`, a decorator or a subscriber's method. */
function hookOf(fn: Fn): { hook: string; model?: string } | undefined {
  const { call, path = [] } = fn.passedTo ?? {};
  const [first] = call?.args ?? [];
  const added = call?.name === 'addHook' && first?.kind === 'literal' ? String(first.value) : undefined;
  const member = memberOfClass(fn);
  const names = [added, path.at(-1), call?.name, member?.name, ...(member?.decorators.map(decoratorName) ?? [])];
  const hook = names.find((name) => name !== undefined && MODEL_HOOK.test(name));
  const model = fn.owner?.kind === 'class' ? fn.owner.name : call && (call.name === 'define' ? call.home?.name : calledOn(call));
  return hook === undefined ? undefined : { hook, model };
}

/** Where a function is a hook that runs in a transaction. TypeORM opens one for each `save`; Sequelize has one only if the write is given it. */
export function hookTransaction(flow: Flow, fn: Fn): Place | undefined {
  const { hook, model } = hookOf(fn) ?? {};
  if (hook === undefined) return undefined;
  const writes = /create/i.test(hook) ? ['create', 'bulkCreate'] : /destroy/i.test(hook) ? ['destroy'] : ['create', 'update', 'upsert'];
  // `bulkCreate` runs a hook of its own, and those of single rows only on request.
  const runsHook = (call: Call, options: readonly string[]): boolean =>
    /bulk/i.test(hook) === (call.name === 'bulkCreate') || options.includes('individualHooks');
  const opensIt = (call: Call): boolean => {
    const options = namesAmong(subexpressionsOf(...call.args));
    return writes.includes(call.name) && options.includes('transaction') && runsHook(call, options);
  };
  const isGivenOne = (name: string): boolean =>
    filesCallingOn(flow, name, writes)
      .flatMap((file) => flow.module(file)?.calls ?? [])
      .some((call) => calledOn(call) === name && opensIt(call));
  const isOpen = fn.module.imports.some(({ specifier }) => specifier === 'typeorm') || (model !== undefined && isGivenOne(model));
  return isOpen ? placeOf(fn.module, fn.head) : undefined;
}
