import { filesAssigning } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { evaluate, force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { isSubstantial, onlyString, union, type ApiNode, type Lazy, type Value, type Values } from '../values/value';

// An application of Express or Feathers keeps any value under a name: `app.set('jobs', queue)`, and later `app.get('jobs')`.

const isMethodOfApp = (callee: Value, method: string): boolean =>
  callee.kind === 'external' &&
  /^(express|@feathersjs\/(feathers|express|koa))$/.test(callee.package) &&
  /^(((feathers|koa)?\(\))|.*\.app)\.\w+$/.test(callee.path) &&
  callee.path.endsWith(`.${method}`);

const setUnder = defineQuery({ onCycle: [] }, (flow: Flow, name: string): Values => {
  const calls = filesAssigning(flow, name).flatMap((file) => flow.module(file)?.calls.filter((call) => call.name === 'set') ?? []);
  return union(
    calls.flatMap(({ callee, args: [key, value], fn }) => {
      if (key?.kind !== 'literal' || key.value !== name || !value) return [];
      const frame = flow.open(fn);
      return evaluate(flow, callee, frame).some((method) => isMethodOfApp(method, 'set')) ? evaluate(flow, value, frame) : [];
    }),
  ).filter(isSubstantial);
});

/** With more than one argument, `get` adds a route. */
export function appSettingCall(flow: Flow, callee: ApiNode, args: readonly Lazy[]): Values | undefined {
  const name = args.length === 1 && isMethodOfApp(callee, 'get') ? onlyString(force(flow, args[0])) : undefined;
  const values = name === undefined ? [] : setUnder(flow, name);
  return values.length > 0 ? values : undefined;
}
