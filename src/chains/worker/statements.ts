// An application often sends all of its SQL through one function of its own. What that function does is then told by each caller.
import type { Frame } from '../../flow';
import { isStatement } from '../../libraries/effects';
import { assignedTo, childrenOf, parameterAt } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';

/** A string as it is written, with `*` for what is put into it. */
export function spelling(expr: Expr): string {
  if (expr.kind === 'literal') return typeof expr.value === 'string' ? expr.value : '*';
  const parts = expr.kind === 'template' || (expr.kind === 'binary' && expr.operator === '+') ? childrenOf(expr) : undefined;
  return parts?.map(spelling).join('') ?? '*';
}

/** The argument is SQL that is written out, there or in a variable, and which the callee may hand on to a database. */
export function givesStatement(expr: Expr, frame: Frame): boolean {
  const source = parameterAt(expr);
  const handed = source && frame.of(source.fn)?.args?.[source.index];
  if (handed) return 'expr' in handed && givesStatement(uncast(handed.expr), handed.frame);
  return [expr, ...assignedTo(expr)].some((one) => isStatement(spelling(one)));
}

/** The run is of a function that is handed a statement, such as the application's own `query(text, values)`. */
export const runsStatement = ({ args = [] }: Frame): boolean =>
  args.some((arg) => 'expr' in arg && givesStatement(uncast(arg.expr), arg.frame));
