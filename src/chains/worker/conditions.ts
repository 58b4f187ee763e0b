// The conditions that stand over a call: in its own function, and in the callers that alone lead to it.
import { callersOf, decideRegion, type Flow } from '../../flow';
import type { Condition } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import { CONDITION_STEPS, LISTED_CONDITIONS } from '../../query/limits';
import { holderOf, regionsOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Fn, Region } from '../../syntax/tree';
import { placeKey } from '../order';
import { quoteOf } from '../quote';
import { conditionOf, oppositeOf, testOf, within } from './control';
import { decidingVariables } from './deciding-variables';
import { variablesTracedFrom } from './handed-settings';

const MAX_LEVELS = 8;
/** A test of something that many variables went into asks whether it was built. */
const MAX_VARIABLES = 4;

export interface Branch {
  fn: Fn;
  region: Region;
  /** The variables that decide it. */
  env: readonly string[];
}

/** A framework calls a method that it was told of by a decorator. */
export const isDecorated = (fn: Fn): boolean =>
  fn.owner?.kind === 'class' && fn.owner.members.some((member) => member.fn === fn && member.decorators.length > 0);

/** Not among them are those that always hold, those that only keep tests out, and checks that throw. */
function branchAt(flow: Flow, fn: Fn, region: Region, isStartUp: boolean): Branch[] {
  const test = testOf(region);
  const other = oppositeOf(fn, region);
  if (!test || (other && fn.throws.some((op) => op.region === other))) return [];
  const frame = flow.open(fn);
  const { env, holds } = flow.attempt(CONDITION_STEPS, () => decideRegion(flow, region, frame)) ?? {};
  if (holds === true && (env ?? []).every((name) => name === 'NODE_ENV')) return [];
  const reads = !env && isStartUp ? fn.reads.filter((read) => read.use !== 'called' && within(read, test)) : [];
  const traced = env ?? distinct(reads.flatMap(({ expr }) => variablesTracedFrom(flow, expr, frame).map(({ name }) => name)));
  const names = traced.length === 0 && isStartUp ? decidingVariables(flow, test, fn) : traced;
  return [
    {
      fn,
      region,
      env: names.length > MAX_VARIABLES ? [] : names.filter((name) => !name.startsWith('NEXT_') || name.startsWith('NEXT_PUBLIC')),
    },
  ];
}

/** The branches around a call, and around the callbacks that it stands in. With `isStartUp`, settings are traced back to their variables. */
export function branchesAround(flow: Flow, { fn, region }: Pick<Call, 'fn' | 'region'>, isStartUp = false): Branch[] {
  const outer = fn.passedTo && fn.parent ? branchesAround(flow, { fn: fn.parent, region: fn.region }, isStartUp) : [];
  const own = regionsOf(region).flatMap((around) => branchAt(flow, fn, around, isStartUp));
  return [...outer, ...own.toReversed()];
}

/** The calls on the way to a call of start-up, outermost first. `calls` lead down to it from its outermost wrapper. */
export function startLine(flow: Flow, calls: readonly Call[]): Call[] {
  const line = [...calls];
  for (let [call] = line; call && line.length < MAX_LEVELS;) {
    const holder = holderOf(call.fn);
    const callers: readonly Call[] = holder.parent && !isDecorated(holder) ? callersOf(flow, holder) : [];
    call = callers.length === 1 ? callers.find((caller) => !line.includes(caller)) : undefined;
    if (call) line.unshift(call);
  }
  return line;
}

/** The branches on that way that variables decide. */
export const startBranches = (flow: Flow, calls: readonly Call[]): Branch[] =>
  startLine(flow, calls)
    .flatMap((call) => branchesAround(flow, call, true))
    .filter(({ env }) => env.length > 0);

/** The lists that a call is made for each item of, where variables decide what is on them. Each reads as a test of that list. */
export function listsAround(flow: Flow, { fn, region }: Pick<Call, 'fn' | 'region'>): Condition[] {
  const callee = fn.passedTo && /^(forEach|map|flatMap)$/.test(fn.passedTo.call.name) ? fn.passedTo.call.callee : undefined;
  const lists = [
    ...regionsOf(region).flatMap((one) => (one.kind === 'loop' && one.over ? [{ list: one.over, holder: fn }] : [])),
    ...(callee?.kind === 'member' && fn.parent ? [{ list: callee.object, holder: fn.parent }] : []),
  ];
  const own = lists.flatMap(({ list, holder }) => {
    const env = decidingVariables(flow, list, holder);
    const code = `${quoteOf(fn.module, list, 100)}.includes(…)`;
    return env.length > 0 && env.length <= MAX_VARIABLES ? [{ ...placeOf(fn.module, list), code, env }] : [];
  });
  return fn.passedTo && fn.parent ? [...listsAround(flow, { fn: fn.parent, region: fn.region }), ...own] : own;
}

export const conditionAt = ({ fn, region, env }: Branch): Condition => ({
  ...placeOf(fn.module, testOf(region) ?? region),
  code: conditionOf(fn, region),
  env: env.length > 0 ? [...env] : undefined,
});

/** Branches as the report has them. */
export function conditionsOf(branches: readonly Branch[]): Condition[] | undefined {
  const conditions = branches.map(conditionAt);
  return conditions.length > 0 ? uniqueBy(conditions, placeKey).slice(0, LISTED_CONDITIONS) : undefined;
}
