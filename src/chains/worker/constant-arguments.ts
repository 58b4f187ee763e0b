import { constant, decideRegion, enter, known, unknown, type Flow, type FunctionValue, type Lazy } from '../../flow';
import { ingredientsOf, isLogical, parameterAt } from '../../syntax/expressions';
import { uncast, withNested } from '../../syntax/names';
import type { Expr, Fn, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { testOf, within } from './control';
import { withDecided } from './decided';
import type { Decided, Run } from './step';

// A function's summary is shared by all of its callers. What one caller's constants turn off is worked out here, with nothing else evaluated.

/** A branch, and the conditions on parameters that must hold for it to run. With `isAll`, it needs no other. */
interface Choice {
  branch: Region;
  needs: readonly Region[];
  isAll: boolean;
}

const choices = new WeakMap<Fn, readonly Choice[]>();
const changes = new WeakMap<Fn, ReadonlySet<number>>();

/** What a branch needs: its test, or each side of an `&&` by itself. */
function needsOf(region: Region): Region[] {
  if (region.kind !== 'if' || !isLogical(region.test) || region.test.operator !== (region.holds ? '&&' : '||')) return [region];
  return [region.test.left, region.test.right].flatMap((test) => needsOf({ ...region, test }));
}

/** The parameters whose members a function writes to. */
export const changedParameters = (fn: Fn): ReadonlySet<number> =>
  remember(
    changes,
    fn,
    () => new Set(fn.module.writes.flatMap(({ target }) => (within(target, fn) ? (parameterAt(target)?.index ?? []) : []))),
  );

/** The branches of a function, and of those inside it, that are chosen by its parameters, and by nothing that takes a call to learn. */
export function choicesIn(fn: Fn): readonly Choice[] {
  const isOwnParameter = (expr: Expr): boolean => expr.kind === 'parameter' && expr.fn === fn;
  const isOpen = (part: Expr): boolean =>
    part.kind === 'call' ||
    part.kind === 'this' ||
    (part.kind === 'parameter' && changedParameters(fn).has(part.index)) ||
    (part.kind === 'ref' && part.binding !== undefined && part.binding.fn !== fn && within(part.binding.fn, fn) && !part.binding.topLevel);
  const isChoice = (test: Expr): boolean => {
    const parts = ingredientsOf(test).filter((part) => within(part, fn));
    return parts.some(isOwnParameter) && !parts.some(isOpen);
  };
  const find = (): Choice[] => {
    const verdicts = new Map<Expr, boolean>();
    const isChosen = (needs: Region): boolean => {
      const test = testOf(needs);
      return test !== undefined && remember(verdicts, test, () => isChoice(test));
    };
    return withNested(fn)
      .flatMap(({ regions }) => regions)
      .flatMap((branch) => {
        const all = needsOf(branch);
        const needs = all.filter(isChosen);
        return needs.length > 0 ? [{ branch, needs, isAll: needs.length === all.length }] : [];
      });
  };
  return fn.parameters.length === 0 ? [] : remember(choices, fn, find);
}

export const ANYTHING = known([unknown()]);

/** As much of an argument as is written out: a literal, a member of an enum, or such fields of an object. `otherwise` is asked for the rest. */
export function constantPart(arg: Lazy, otherwise?: (expr: Expr) => Lazy): Lazy {
  if (!('expr' in arg)) return ANYTHING;
  const expr = uncast(arg.expr);
  const isEnumMember =
    expr.kind === 'member' && expr.object.kind === 'ref' && expr.object.binding?.topLevel && /^[A-Z]/.test(expr.name ?? '');
  if (expr.kind === 'literal' || isEnumMember) return arg;
  if (expr.kind !== 'object') return otherwise?.(expr) ?? ANYTHING;
  if (expr.properties.some(({ name }) => name === undefined)) return ANYTHING;
  const slots = expr.properties.map(({ name, value }) => ({
    key: constant(name),
    value: constantPart({ expr: value, frame: arg.frame }, otherwise),
  }));
  return known([{ kind: 'table', isMap: false, slots }]);
}

/** The branches of a callee that the constant parts of its arguments decide. */
export function decidedBy(flow: Flow, callee: FunctionValue, given: readonly Lazy[]): Decided | undefined {
  if (given.length >= callee.fn.parameters.length && given.every((arg) => arg === ANYTHING)) return undefined;
  const frame = enter(callee, given);
  const [ruledOut, ruledIn] = [new Set<Region>(), new Set<Region>()];
  for (const { branch, needs, isAll } of choicesIn(callee.fn)) {
    const truths = needs.map((one) => decideRegion(flow, one, frame)).map(({ holds, env }) => (env ? undefined : holds));
    if (truths.includes(false)) ruledOut.add(branch);
    else if (isAll && !truths.includes(undefined)) ruledIn.add(branch);
  }
  return { ruledOut, ruledIn };
}

/** The run, with the branches decided that the constants written in its own call settle. */
export function withConstants(flow: Flow, run: Run): Run {
  const { callee, args = [] } = run.target ?? {};
  if (!callee || callee.bound || choicesIn(callee.fn).length === 0) return run;
  const given = args.map((arg) => constantPart(arg));
  return withDecided(run, decidedBy(flow, callee, given));
}
