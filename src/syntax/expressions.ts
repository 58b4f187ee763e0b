import { remember } from '../workspace/remember';
import { rootOf, uncast, withNested } from './names';
import type { Expr, Fn } from './tree';

// Questions about an expression's shape. None of the answers changes with a comment, or with the name of a local variable.

/** The expressions that one is directly made of. A function's body is no part of it. */
export function childrenOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case 'member':
      return expr.name === undefined ? [expr.object, expr.key] : [expr.object];
    case 'call':
      return [expr.callee, ...expr.args];
    case 'object':
      return expr.properties.map(({ value }) => value);
    case 'array':
      return expr.elements;
    case 'template':
      return expr.parts;
    case 'binary':
      return [expr.left, expr.right];
    case 'unary':
      return [expr.operand];
    case 'conditional':
      return [expr.test, expr.whenTrue, expr.whenFalse];
    case 'default':
      return [expr.value, expr.fallback];
    case 'cast':
    case 'spread':
    case 'element':
    case 'key':
    case 'rest':
      return [expr.value];
    default:
      return [];
  }
}

function closureOf(start: readonly Expr[], next: (expr: Expr) => readonly Expr[]): Expr[] {
  const found = new Set(start);
  for (const expr of found) for (const further of next(expr)) found.add(further);
  return [...found];
}

/** These expressions, and all that is written inside them. */
export const subexpressionsOf = (...exprs: readonly Expr[]): Expr[] => closureOf(exprs, childrenOf);

export const assignedTo = (expr: Expr): Expr[] => (expr.kind === 'ref' ? (expr.binding?.definitions.map(({ value }) => value) ?? []) : []);

/** Whether a function is what the one around it returns: as it is, by its name, or with members put on it by `Object.assign`. */
export function isResultOfParent(fn: Fn): boolean {
  const given = (expr: Expr): Expr => (expr.kind === 'call' && expr.name === 'assign' ? uncast(expr.args[0] ?? expr) : expr);
  const isIt = (result: Expr): boolean => [result, ...assignedTo(result)].some((made) => uncast(made) === fn);
  return (fn.isReturned === true && !fn.home) || (fn.parent?.returns.some(({ value }) => isIt(given(uncast(value)))) ?? false);
}

/** Like `subexpressionsOf`, and on through what the variables in them were set to. What an awaited call was given is not in its result. */
export function ingredientsOf(...exprs: readonly Expr[]): Expr[] {
  return closureOf(exprs, (expr) => {
    if (expr.kind === 'ref') return assignedTo(expr);
    return expr.kind === 'call' && expr.use === 'awaited' && !exprs.includes(expr) ? [expr.callee] : childrenOf(expr);
  });
}

const users = new WeakMap<Fn, ReadonlyMap<Expr, Expr>>();

function usersIn(fn: Fn): Map<Expr, Expr> {
  const variables = withNested(fn).flatMap(({ reads }) => reads.flatMap(({ expr }) => assignedTo(rootOf(expr))));
  const roots = [
    ...fn.calls,
    ...[...fn.returns, ...fn.throws, ...fn.module.writes.filter((write) => write.fn === fn)].map(({ value }) => value),
    ...fn.regions.flatMap((region) => (region.kind === 'if' ? [region.test] : region.kind === 'case' ? [region.subject] : [])),
    ...fn.reads.map(({ expr }) => expr),
    ...variables.filter(({ start, end }) => start >= fn.start && end <= fn.end),
  ];
  const found = new Map<Expr, Expr>();
  for (const user of closureOf(roots, childrenOf)) for (const operand of childrenOf(user)) found.set(operand, user);
  return found;
}

/** The expression of `fn` that this one is directly a part of, casts aside. */
export function userOf(expr: Expr, fn: Fn): Expr | undefined {
  const user = remember(users, fn, () => usersIn(fn)).get(expr);
  return user?.kind === 'cast' ? userOf(user, fn) : user;
}

type Binary<Operator> = Expr & { kind: 'binary'; operator: Operator };

export const isEquality = (expr: Expr | undefined): expr is Binary<'===' | '!==' | '==' | '!='> =>
  expr?.kind === 'binary' && ['===', '!==', '==', '!='].includes(expr.operator);

export const isLogical = (expr: Expr | undefined): expr is Binary<'&&' | '||' | '??'> =>
  expr?.kind === 'binary' && ['&&', '||', '??'].includes(expr.operator);

/** `null` or `undefined`, written out. */
export const isNullLiteral = (expr: Expr): boolean => expr.kind === 'literal' && (expr.value ?? null) === null;

/** What a test asks about, and whether the test holds when that is there. `x === undefined` is `!x`. */
export function presenceTest(written: Expr): { subject: Expr; ifPresent: boolean } {
  const test = uncast(written);
  const opposite = (inner: Expr, isOpposite: boolean): ReturnType<typeof presenceTest> => {
    const { subject, ifPresent } = presenceTest(inner);
    return { subject, ifPresent: ifPresent !== isOpposite };
  };
  if (test.kind === 'unary' && test.operator === '!') return opposite(test.operand, true);
  if (isEquality(test) && isNullLiteral(test.right)) return opposite(test.left, test.operator.startsWith('='));
  return { subject: test, ifPresent: true };
}

/** The parameter that an expression is, under whatever name. */
export function parameterAt(written: Expr): (Expr & { kind: 'parameter' }) | undefined {
  const [source = written] = assignedTo(uncast(written));
  const value = source.kind === 'default' ? source.value : source;
  return value.kind === 'parameter' ? value : undefined;
}
