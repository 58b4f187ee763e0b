import { constant, decideRegion, enter, known, unknown, type Flow, type FunctionValue, type Lazy } from '../../flow';
import { ingredientsOf, parameterAt } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr, Fn, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { testOf, within } from './control';

// A function's summary is shared by all of its callers. What one caller's constants turn off is worked out here, with nothing else evaluated.

const choices = new WeakMap<Fn, readonly Region[]>();

/** The branches of a function that are chosen by its parameters, and by nothing that takes a call to learn. */
function choicesIn(fn: Fn): readonly Region[] {
  const isOwnParameter = (expr: Expr): boolean => expr.kind === 'parameter' && expr.fn === fn;
  const find = (): Region[] => {
    const changed = new Set(fn.module.writes.flatMap(({ target }) => (within(target, fn) ? (parameterAt(target)?.index ?? []) : [])));
    const isChanged = (expr: Expr): boolean => expr.kind === 'parameter' && changed.has(expr.index);
    const isChoice = (test: Expr): boolean => {
      const parts = ingredientsOf(test).filter((part) => within(part, fn));
      return parts.some(isOwnParameter) && !parts.some((part) => part.kind === 'call' || part.kind === 'this' || isChanged(part));
    };
    const verdicts = new Map<Expr, boolean>();
    return fn.regions.filter((region) => {
      const test = testOf(region);
      return test !== undefined && remember(verdicts, test, () => isChoice(test));
    });
  };
  return fn.parameters.length === 0 || fn.regions.length === 0 ? [] : remember(choices, fn, find);
}

const ANYTHING = known([unknown()]);

/** As much of an argument as is written out: a literal, a member of an enum, or such fields of an object. */
function constantPart(arg: Lazy): Lazy {
  if (!('expr' in arg)) return ANYTHING;
  const expr = uncast(arg.expr);
  const isEnumMember =
    expr.kind === 'member' && expr.object.kind === 'ref' && expr.object.binding?.topLevel && /^[A-Z]/.test(expr.name ?? '');
  if (expr.kind === 'literal' || isEnumMember) return arg;
  if (expr.kind !== 'object' || expr.properties.some(({ name }) => name === undefined)) return ANYTHING;
  const slots = expr.properties.map(({ name, value }) => ({ key: constant(name), value: constantPart({ expr: value, frame: arg.frame }) }));
  return known([{ kind: 'table', isMap: false, slots }]);
}

/** The branches of a callee that these arguments rule out, where there are any. */
export function branchesRuledOut(flow: Flow, callee: FunctionValue, args: readonly Lazy[]): ReadonlySet<Region> | undefined {
  const regions = choicesIn(callee.fn);
  const given = regions.length > 0 ? args.map(constantPart) : [];
  if (regions.length === 0 || (given.length >= callee.fn.parameters.length && given.every((arg) => arg === ANYTHING))) return undefined;
  const frame = enter(callee, given);
  const ruledOut = regions.filter((region) => {
    const { holds, env } = decideRegion(flow, region, frame);
    return holds === false && !env;
  });
  return ruledOut.length > 0 ? new Set(ruledOut) : undefined;
}
