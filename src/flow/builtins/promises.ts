import { filesImporting } from '../../index/module-graph';
import { filesNaming } from '../../index/searches';
import { nameOf, withNested } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import type { CallSite } from '../eval/calls';
import { deferred, evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { orTyped } from '../types/types';
import { constant, known, union, unknown, type ApiNode, type Value, type Values } from '../values/value';
import { extend } from './externals';
import { tableOf } from './objects';

// A promise stands for its result: what is passed to its `resolve`.

/** What a promise's executor passes to `resolve`. */
export function resolvedBy(flow: Flow, executor: Value): Values {
  if (executor.kind !== 'function') return [unknown()];
  const { fn, closure } = executor;
  const isResolve = (expr: Expr): boolean => expr.kind === 'ref' && expr.binding?.fn === fn && expr.name === fn.parameters[0]?.name;
  const calls = withNested(fn)
    .flatMap((inner) => inner.calls)
    .filter(({ callee }) => isResolve(callee));
  const given = calls.flatMap(({ args: [value], fn: inner }) => (value ? evaluate(flow, value, closure.descend(inner)) : []));
  const chained = fn.calls.flatMap(({ name, callee, args: [first] }) =>
    name === 'then' && callee.kind === 'member' && first && isResolve(first) ? evaluate(flow, callee.object, closure.descend(fn)) : [],
  );
  const values = union([...given, ...chained]);
  return values.length > 0 ? values : [unknown()];
}

/** A promise whose `resolve` is kept for later gives what its type says. */
export const promised = (flow: Flow, values: Values, site?: CallSite): Values =>
  site ? orTyped(flow, values, site.call.typeArguments?.[0], site.frame) : values;

/** What is passed to the `resolve` that a call has made, in its file or in one that imports that. */
function passedToResolve(flow: Flow, { call: making, frame }: CallSite): Values {
  const { module } = making.fn;
  const names = ['resolve', ...(module.aliases.get('resolve') ?? []).map(({ name }) => name)];
  const naming = new Set(names.flatMap((name) => filesNaming(flow, name)));
  const users = filesImporting(flow, module.file).flatMap((file) => (naming.has(file) ? (flow.module(file) ?? []) : []));
  const isIt = (value: Value): boolean => value.kind === 'external' && value.last?.call === making && value.path.endsWith('.resolve');
  const passedBy = ({ name, callee, args: [first], fn }: Call): Values => {
    const [resolve, given] = name === 'then' && callee.kind === 'member' ? [first, callee.object] : [callee, first];
    if (!resolve || !given || !names.includes(nameOf(resolve) ?? '')) return [];
    const run = fn.module === module ? frame.descend(fn) : flow.open(fn);
    return evaluate(flow, resolve, run).some(isIt) ? evaluate(flow, given, run) : [];
  };
  const values = union([module, ...users].flatMap(({ calls }) => calls.flatMap(passedBy)));
  return values.length > 0 ? values : [unknown(frame.at(making))];
}

/** What `Promise.withResolvers()` gives. */
export function resolvers(flow: Flow, callee: ApiNode, site: CallSite): Value {
  const made = extend(callee, [], site);
  return tableOf([
    { key: constant('promise'), value: deferred(flow, site.frame, () => promised(flow, passedToResolve(flow, site), site)) },
    ...['resolve', 'reject'].map((name) => ({ key: constant(name), value: known([{ ...made, path: `${made.path}.${name}` }]) })),
  ]);
}
