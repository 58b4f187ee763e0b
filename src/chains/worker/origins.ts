import type { Frame } from '../../flow';
import { uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';

function partsOf(expr: Expr): Expr[] {
  switch (expr.kind) {
    case 'ref':
      return expr.binding?.topLevel === false ? expr.binding.definitions.map(({ value }) => value) : [];
    case 'default':
      return [expr.value];
    case 'template':
      return expr.parts;
    case 'binary':
      if (expr.operator === '+') return [expr.left, expr.right];
      return expr.operator === '??' || expr.operator === '||' ? [expr.left] : [];
    default:
      return [];
  }
}

/** The expressions that a value comes from by other names: variables, and the arguments of wrappers. */
export function originsOf(written: Expr, frame: Frame, depth = 0): { expr: Expr; frame: Frame }[] {
  const expr = uncast(written);
  const arg = expr.kind === 'parameter' ? frame.of(expr.fn)?.args?.[expr.index] : undefined;
  const further = arg && 'expr' in arg ? [arg] : partsOf(expr).map((part) => ({ expr: part, frame }));
  return [{ expr, frame }, ...(depth < 6 ? further.flatMap((origin) => originsOf(origin.expr, origin.frame, depth + 1)) : [])];
}
