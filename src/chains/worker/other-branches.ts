// A setting is evaluated with no variable set. A variable that only another branch of its definition reads, such as the one for
// production, would then be missed: `isProduction ? process.env.SITE_URL : 'http://localhost'`.
import { enter, targetsOf, type Flow, type Frame, type Values } from '../../flow';
import { CONDITION_STEPS } from '../../query/limits';
import { isLogical } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { asked } from './budget';
import { variablesOf, type Variable } from './config-steps';
import { definitionOf } from './constants';

const MAX_NESTING = 4;
const MAX_RETURNS = 6;

/** The variables in each of the values that an expression chooses among. */
function inBranches(flow: Flow, written: Expr, frame: Frame, depth: number): Variable[] {
  const expr = uncast(written);
  const inEach = (branches: readonly Expr[], at = frame): Variable[] =>
    branches.flatMap((branch) => [...variablesOf(asked(flow, branch, at)), ...inBranches(flow, branch, at, depth + 1)]);
  if (depth > MAX_NESTING) return [];
  if (expr.kind === 'conditional') return inEach([expr.whenTrue, expr.whenFalse]);
  if (isLogical(expr)) return inBranches(flow, expr.right, frame, depth + 1);
  // A function that is given arguments may choose by those, and its other branches are then for other callers.
  if (expr.kind !== 'call' || expr.args.length > 0) return [];
  const [target, other] = flow.attempt(CONDITION_STEPS, () => targetsOf(flow, expr, frame)) ?? [];
  if (target?.callee.kind !== 'function' || other) return [];
  const results = target.callee.fn.returns.slice(0, MAX_RETURNS).map(({ value }) => value);
  return inEach(results, enter(target.callee, [], { call: expr, frame }));
}

/** The further variables of a setting whose `values` other variables have chosen. None is needed in every case. */
export function variablesOfOtherBranches(flow: Flow, setting: Expr, reader: Frame, values: Values): Variable[] {
  const isChosen = values.some(({ kind, env }) => env && (kind === 'constant' || kind === 'text'));
  const { expr, frame } = (isChosen ? definitionOf(flow, setting, reader) : undefined) ?? {};
  if (!expr || !frame) return [];
  const find = (): string[] => inBranches(flow, expr, frame, 0).map(({ name }) => name);
  return [...new Set(flow.db.memo<unknown, string[]>(frame.memos, `branches ${expr.start} ${expr.end}`, find, []))]
    .filter((name) => !values.some(({ env }) => env?.includes(name)))
    .map((name) => ({ name, bare: false }));
}
