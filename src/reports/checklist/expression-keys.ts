import { looksLikeFlag } from '../../heuristics/flag-name';
import { wordsOf } from '../../heuristics/words';
import { assignedTo, childrenOf, isLogical, presenceTest, subexpressionsOf } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import type { CodeTree, Written } from './code-tree';
import type { Side } from './edited-code';

// Forms by which two versions of an expression are compared. Layout, casts and `?.` are no part of them.

const DEEPEST_NAME = 4;
const OPPOSITES: Record<string, string> = { '!==': '===', '!=': '==', '>=': '<', '<=': '>' };

const isNullish = (expr: Expr): boolean => (expr.kind === 'literal' ? (expr.value ?? null) === null : labelOf(expr) === 'undefined');

function labelOf(expr: Expr): string {
  if (expr.kind === 'literal') return `${typeof expr.value} ${String(expr.value)}`;
  if (expr.kind === 'regexp') return expr.source;
  if (expr.kind === 'object') return `{${expr.properties.map(({ name }) => name).join()}}`;
  if (expr.kind === 'parameter') return `$${expr.index}`;
  if (expr.kind === 'ref' || expr.kind === 'member') return expr.name ?? '[]';
  // A linter's `===` for `==` means the same, except beside `null` or `undefined`.
  if (expr.kind === 'binary' && /^[=!]=$/.test(expr.operator) && ![expr.left, expr.right].some(isNullish)) return `${expr.operator}=`;
  return 'operator' in expr ? expr.operator : expr.kind;
}

const partsOf = (expr: Expr): readonly Expr[] => (expr.kind === 'function' ? expr.returns.map(({ value }) => value) : childrenOf(expr));

/** The expression as it is spelt. */
export function spelling(written: Expr): string {
  const expr = uncast(written);
  return `${labelOf(expr)}(${partsOf(expr).map(spelling).join()})`;
}

const originOf = (value: Expr): string => (value.kind === 'ref' ? value.kind : labelOf(value));

/** The value of a sum or product of numbers, such as `24 * 60`. */
function numberOf({ expr: written, fn }: Written, tree: CodeTree, depth: number): number {
  const expr = uncast(written);
  if (expr.kind === 'literal') return typeof expr.value === 'number' ? expr.value : NaN;
  if (expr.kind !== 'binary') {
    const definition = depth < DEEPEST_NAME ? tree.definitionOf({ expr, fn }) : undefined;
    return definition ? numberOf(definition, tree, depth + 1) : NaN;
  }
  if (expr.operator !== '*' && expr.operator !== '+') return NaN;
  const [left = NaN, right = NaN] = [expr.left, expr.right].map((side) => numberOf({ expr: side, fn }, tree, depth));
  return expr.operator === '*' ? left * right : left + right;
}

/** The expression with what its names stand for in their place, so that it is the same after one is renamed or a constant is drawn out. */
export function meaning({ expr: written, fn }: Written, tree: CodeTree, depth = 0): string {
  const expr = uncast(written);
  const definition = depth < DEEPEST_NAME ? tree.definitionOf({ expr, fn }) : undefined;
  if (definition) return meaning(definition, tree, depth + 1);
  const number = numberOf({ expr, fn }, tree, depth);
  if (!Number.isNaN(number)) return `number ${number}()`;
  // A variable that is not looked into goes by how it is set, since its name may change.
  if (expr.kind === 'ref' && expr.binding) return `variable(${assignedTo(expr).map(originOf).join()})`;
  if (expr.kind === 'call' && expr.use === 'awaited' && depth > 0) return `await ${expr.name}`;
  const parts = partsOf(expr).map((part) => meaning({ expr: part, fn: expr.kind === 'function' ? expr : fn }, tree, depth));
  return `${labelOf(expr)}(${parts.join()})`;
}

/** Whether each part of the two has the same spelling, or stands for the same under another name. */
export function isRenamed(old: Written, now: Written, trees: Record<Side, CodeTree>): boolean {
  const [a, b] = [uncast(old.expr), uncast(now.expr)];
  if (spelling(a) === spelling(b) || meaning(old, trees.before) === meaning(now, trees.after)) return true;
  const [these, those] = [partsOf(a), partsOf(b)];
  const isSamePart = (expr: Expr, index: number): boolean => isRenamed({ ...old, expr }, { ...now, expr: those[index] ?? expr }, trees);
  return labelOf(a) === labelOf(b) && these.length === those.length && these.every(isSamePart);
}

function pathWords(written: Expr): string[] | undefined {
  const expr = uncast(written);
  if (expr.kind === 'ref') return wordsOf(expr.name);
  if (expr.kind === 'this') return [];
  const above = expr.kind === 'member' && expr.name !== undefined ? pathWords(expr.object) : undefined;
  return above && [...above, ...wordsOf(labelOf(expr))];
}

/** Whether two expressions differ only in the way to their values, as `order.id` and `job.data.orderId` do. That only holds a box back. */
export function isRespelt(first: Expr, second: Expr): boolean {
  const [a, b] = [uncast(first), uncast(second)];
  const [left, right] = [pathWords(a), pathWords(b)].map((words) => words && ` ${words.join(' ')}`);
  const isConstant = [a, b].some((expr) => /^[A-Z\d_]+$/.test(labelOf(expr)));
  if (left && right && !isConstant) return left.endsWith(right) || right.endsWith(left);
  const [these, those] = [partsOf(a), partsOf(b)];
  return labelOf(a) === labelOf(b) && these.length === those.length && these.every((part, index) => isRespelt(part, those[index] ?? part));
}

/** One thing that has to hold. */
export interface Clause {
  expr: Expr;
  holds: boolean;
}

/** All that has to hold for a test to come out so. Two `if`s and one with `&&` have the same clauses. */
export function clausesOf(test: Expr, holds: boolean): Clause[] {
  const expr = uncast(test);
  if (expr.kind === 'unary' && expr.operator === '!') return clausesOf(expr.operand, !holds);
  if (expr.kind !== 'binary') return [{ expr, holds }];
  if (expr.operator === (holds ? '&&' : '||')) return [...clausesOf(expr.left, holds), ...clausesOf(expr.right, holds)];
  const isTrue = expr.right.kind === 'literal' && expr.right.value === true;
  if (isTrue && /^[=!]==?$/.test(expr.operator)) return clausesOf(expr.left, holds === expr.operator.startsWith('='));
  const opposite = OPPOSITES[expr.operator];
  return [opposite ? { expr: { ...expr, operator: opposite }, holds: !holds } : { expr, holds }];
}

/** The clauses of a test, where a variable that holds a test counts as that test. */
export function unfolded({ expr, fn }: Written, holds: boolean, tree: CodeTree, depth = 0): Clause[] {
  return clausesOf(expr, holds).flatMap((clause) => {
    const named = clause.expr.kind === 'ref' && depth < DEEPEST_NAME ? tree.definitionOf({ expr: clause.expr, fn }) : undefined;
    const isTest = named?.fn.parent && named.fn.module === fn.module && ['unary', 'binary', 'ref'].includes(named.expr.kind);
    return isTest ? unfolded(named, clause.holds, tree, depth + 1) : clause;
  });
}

/** `order.owner &&` before `order.owner.age > 9` only keeps the read from throwing, as `?.` does. */
export function guardsRead({ expr, holds }: Clause, all: readonly Clause[]): boolean {
  const readsFrom = (part: Expr): boolean => part.kind === 'member' && spelling(part.object) === spelling(expr);
  return holds && all.some((other) => subexpressionsOf(other.expr).some(readsFrom));
}

/** The same for a test and for its opposite written the other way round. */
export function clauseKey({ expr, holds }: Clause, formOf: (expr: Expr) => string): string {
  if (!isLogical(expr) || expr.operator === '??') return `${holds} ${formOf(expr)}`;
  const alternatives = clausesOf(expr, !holds).map((clause) => clauseKey(clause, formOf));
  return `not(${alternatives.sort().join()})`;
}

/** It only asks that a record is there, or that a list is not empty. Work on nothing is no work lost. */
export function asksForPresence({ expr, holds }: Clause, { fn }: Pick<Written, 'fn'>, tree: CodeTree): boolean {
  if (isLogical(expr))
    return clausesOf(expr, !holds).every((part) => part.expr !== expr && asksForPresence({ ...part, holds: !part.holds }, { fn }, tree));
  const isCount = (part: Expr): boolean => part.kind === 'member' && ['length', 'size'].includes(part.name ?? '');
  if (isCount(expr)) return true;
  if (expr.kind === 'binary' && isCount(expr.left) && expr.right.kind === 'literal' && Number(expr.right.value) <= 1) return true;
  const { subject, ifPresent } = presenceTest(expr);
  const isHeld = subject.kind === 'ref' || (subject.kind === 'member' && subject.object.kind === 'this');
  if (!isHeld || ifPresent !== holds || looksLikeFlag(subject.name ?? '')) return false;
  // A flag that is worked out from other values is a test with a name.
  const value = tree.definitionOf({ expr: subject, fn })?.expr;
  const isComparison = (part: Expr): boolean => part.kind === 'binary' && /^[<>=!]/.test(part.operator);
  return !value || value.kind === 'call' || !(value.kind === 'literal' || subexpressionsOf(value).some(isComparison));
}

/** A count against zero, or a flag that the caller passes. To add or drop such a test says little; to rewrite one may. */
export function isRoutine({ expr }: Clause, { fn }: Pick<Written, 'fn'>, tree: CodeTree): boolean {
  if (expr.kind === 'binary') return expr.left.kind === 'ref' && expr.right.kind === 'literal' && expr.right.value === 0;
  const value = expr.kind === 'ref' ? tree.definitionOf({ expr, fn })?.expr : undefined;
  return value !== undefined && rootOf(value).kind === 'parameter' && value.kind !== 'call';
}
