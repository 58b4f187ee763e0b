import type { Source } from '../../flow';
import { isEquality, subexpressionsOf, userOf } from '../../syntax/expressions';
import { nameOf, uncast, withNested } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { within } from './control';

/** The last names of what an expression reads, apart from the objects that all variables are read from. */
const namesIn = (expr: Expr): string[] =>
  subexpressionsOf(expr)
    .flatMap((part) => (part.kind === 'ref' || part.kind === 'member' ? (nameOf(part) ?? []) : []))
    .filter((name) => name !== 'process' && name !== 'env');

/** `=== 'true'` and `!== 'false'` give a switch's own sense. Any other comparison gives the answer to another question. */
function keepsSense({ operator, left, right }: Expr & { kind: 'binary' }): boolean {
  const words = operator.startsWith('=') ? /^(true|1|yes|on)$/i : /^(false|0|no|off)$/i;
  return [left, right].map(uncast).some((side) => side.kind === 'literal' && words.test(String(side.value)));
}

/** Whether a value that a variable leads to while it is unset is its default, and not something worked out from it. `at` made the value. */
export function isOwnDefault(at: Source | undefined): boolean {
  if (!at || !('kind' in at.span)) return true;
  const expr = at.span as Expr;
  if (expr.kind === 'binary') return isEquality(expr) && keepsSense(expr);
  if (expr.kind !== 'literal') return expr.kind !== 'unary' && expr.kind !== 'template';
  const fn = withNested(at.module.main).findLast((one) => within(expr, one));
  const user = fn && userOf(expr, fn);
  if (user?.kind !== 'conditional') return true;
  // `PORT ? Number(PORT) : 80` gives the variable or its default. `VERBOSE ? 'debug' : LEVEL` only picks between other values.
  const tested = new Set(namesIn(user.test));
  return [user.whenTrue, user.whenFalse].flatMap(namesIn).some((name) => tested.has(name));
}
