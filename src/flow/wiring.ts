import { nameOf } from '../syntax/names';
import type { Call, Expr } from '../syntax/tree';

const MAX_DEPTH = 12;
const PASSES_ON = /^(entries|values|keys|bind)$/;
const HANDLER = /handler|processor|callback|listener|^fn$/i;

const startsEmpty = (expr: Expr): boolean =>
  (expr.kind === 'object' && expr.properties.length === 0) || (expr.kind === 'array' && expr.elements.length === 0);
const wraps = ({ args }: Call): boolean => args.some((arg) => HANDLER.test(nameOf(arg) ?? ''));

/** Whether a stored value is put together from arguments, functions and classes as they are, with nothing worked out on the way. */
export function isWiring(expr: Expr, depth = 0): boolean {
  const inner = (part: Expr): boolean => isWiring(part, depth + 1);
  if (depth > MAX_DEPTH) return false;
  switch (expr.kind) {
    case 'parameter':
    case 'literal':
    case 'function':
    case 'class':
    case 'this':
      return true;
    case 'ref':
      return expr.binding?.topLevel !== false || expr.binding.definitions.every(({ value }) => !startsEmpty(value) && inner(value));
    case 'member':
      return expr.name !== undefined && inner(expr.object);
    case 'cast':
    case 'default':
    case 'element':
    case 'rest':
    case 'spread':
      return inner(expr.value);
    case 'binary':
      return /^(\?\?|\|\|)$/.test(expr.operator) && inner(expr.left);
    case 'object':
      return expr.properties.every(({ value }) => inner(value));
    case 'array':
      return expr.elements.every(inner);
    case 'call':
      return expr.isNew || wraps(expr) || (PASSES_ON.test(expr.name) && inner(expr.callee) && expr.args.every(inner));
    default:
      return false;
  }
}
