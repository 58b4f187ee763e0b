import { force, waitsForIo, type Flow, type JobPart, type Lazy } from '../../flow';
import type { Expr } from '../../syntax/tree';

export const jobValue = (facts: JobPart['facts'] = new Map()): JobPart => ({ kind: 'job', path: '', facts });

/** Whether an expression may hand on a parameter, or a part of one. Evaluating any other would only parse the files behind it. */
function passesOn(expr: Expr, depth = 0): boolean {
  const inner = (part: Expr): boolean => depth > 12 || passesOn(part, depth + 1);
  switch (expr.kind) {
    case 'literal':
    case 'template':
    case 'regexp':
    case 'import':
    case 'opaque':
      return false;
    case 'ref':
      return expr.binding?.definitions.some(({ value, fn }) => fn.parent !== undefined && inner(value)) ?? false;
    case 'member':
      return inner(expr.object);
    case 'call':
      return inner(expr.callee) || expr.args.some(inner);
    case 'binary':
      return /^(\?\?|\|\||&&)$/.test(expr.operator) && (inner(expr.left) || inner(expr.right));
    default:
      return true;
  }
}

export function mayBeJobPart(expr: Expr): boolean {
  return expr.kind !== 'object' && expr.kind !== 'function' && !waitsForIo(expr) && passesOn(expr);
}

export function jobPartsIn(flow: Flow, args: readonly Lazy[]): JobPart[] {
  return args
    .filter((arg) => !('expr' in arg) || mayBeJobPart(arg.expr))
    .flatMap((arg) => flow.withoutCallerSearch(() => force(flow, arg)))
    .filter((value) => value.kind === 'job');
}
