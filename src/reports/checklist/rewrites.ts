import { childrenOf } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import type { CodeTree, Written } from './code-tree';
import type { Side } from './edited-code';
import { spelling } from './expression-keys';

/** A value that an expression is made from. Two of one `family` are known to differ: two literals, or two members of one enum. */
interface Operand {
  key: string;
  family?: string;
}

const isFixed = (expr: Expr): boolean => expr.kind === 'literal' || (expr.kind === 'binary' && isFixed(expr.left) && isFixed(expr.right));

function operandsOf({ expr: written, fn }: Written, tree: CodeTree): Operand[] {
  const expr = uncast(written);
  const value = tree.definitionOf({ expr, fn })?.expr ?? expr;
  if (isFixed(value)) return [{ key: spelling(value), family: 'literal' }];
  if (expr.kind === 'ref' || (expr.kind === 'member' && ['ref', 'this'].includes(rootOf(expr).kind))) {
    const holder = expr.kind === 'member' && expr.object.kind === 'ref' ? expr.object.name : '';
    return [{ key: spelling(expr), family: /^[A-Z]/.test(holder) ? holder : undefined }];
  }
  const parts = expr.kind === 'function' ? expr.returns.map(({ value: result }) => result) : childrenOf(expr);
  return parts.flatMap((part) => operandsOf({ expr: part, fn }, tree));
}

/**
 * Whether each version rests on a value that the other does not. The two may then well mean the same, as after a rename or with a helper.
 * Where a test only gains or loses a part, or has another operator or literal, it surely means something else.
 */
export function restsOnOtherValues(from: Written, to: Written, trees: Record<Side, CodeTree>): boolean {
  // One function that is asked with other arguments has most likely had its signature changed.
  const [was, is] = [uncast(from.expr), uncast(to.expr)];
  if (was.kind === 'call' && is.kind === 'call' && was.name === is.name && was.args.length !== is.args.length) return true;
  const [old, now] = [operandsOf(from, trees.before), operandsOf(to, trees.after)];
  const only = (these: Operand[], those: Operand[]): Operand[] => these.filter(({ key }) => !those.some((other) => other.key === key));
  const [lost, gained] = [only(old, now), only(now, old)];
  const isRetuned = lost.every(({ family }) => family !== undefined && gained.some((other) => other.family === family));
  return gained.length > 0 && !isRetuned;
}
