import { constant, decideRegion, enter, known, unknown, type Flow, type FunctionValue, type Lazy } from '../../flow';
import { ingredientsOf, isLogical, parameterAt } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr, Fn, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { testOf, within } from './control';

// A function's summary is shared by all of its callers. What one caller's constants turn off is worked out here, with nothing else evaluated.

/** A branch, and a condition that must hold for it to run. */
interface Choice {
  branch: Region;
  needs: Region;
}

const choices = new WeakMap<Fn, readonly Choice[]>();

/** What a branch needs: its test, or each side of an `&&` by itself. */
function needsOf(region: Region): Region[] {
  if (region.kind !== 'if' || !isLogical(region.test) || region.test.operator !== (region.holds ? '&&' : '||')) return [region];
  return [region.test.left, region.test.right].flatMap((test) => needsOf({ ...region, test }));
}

/** The branches of a function that are chosen by its parameters, and by nothing that takes a call to learn. */
function choicesIn(fn: Fn): readonly Choice[] {
  const isOwnParameter = (expr: Expr): boolean => expr.kind === 'parameter' && expr.fn === fn;
  const find = (): Choice[] => {
    const changed = new Set(fn.module.writes.flatMap(({ target }) => (within(target, fn) ? (parameterAt(target)?.index ?? []) : [])));
    const isChanged = (expr: Expr): boolean => expr.kind === 'parameter' && changed.has(expr.index);
    const isChoice = (test: Expr): boolean => {
      const parts = ingredientsOf(test).filter((part) => within(part, fn));
      return parts.some(isOwnParameter) && !parts.some((part) => part.kind === 'call' || part.kind === 'this' || isChanged(part));
    };
    const verdicts = new Map<Expr, boolean>();
    return fn.regions
      .flatMap((branch) => needsOf(branch).map((needs) => ({ branch, needs })))
      .filter(({ needs }) => {
        const test = testOf(needs);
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
  const chosen = choicesIn(callee.fn);
  const given = chosen.length > 0 ? args.map(constantPart) : [];
  if (chosen.length === 0 || (given.length >= callee.fn.parameters.length && given.every((arg) => arg === ANYTHING))) return undefined;
  const frame = enter(callee, given);
  const ruledOut = chosen.filter(({ needs }) => {
    const { holds, env } = decideRegion(flow, needs, frame);
    return holds === false && !env;
  });
  return ruledOut.length > 0 ? new Set(ruledOut.map(({ branch }) => branch)) : undefined;
}
