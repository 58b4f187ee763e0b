import { rootOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';

const MAX_DEPTH = 12;
const PASSES_ON = /^(entries|values|keys|bind)$/;

const startsEmpty = (expr: Expr): boolean =>
  (expr.kind === 'object' && expr.properties.length === 0) || (expr.kind === 'array' && expr.elements.length === 0);
const isParameter = (expr: Expr): boolean => expr.kind === 'ref' && expr.binding?.definitions[0]?.value.kind === 'parameter';
/** `traced(handler)`: a plain function is given an argument as it came, and nobody waits for the result. */
const wraps = ({ callee, args, use }: Call): boolean =>
  use !== 'awaited' && (callee.kind === 'ref' ? callee.binding !== undefined : rootOf(callee).kind === 'this') && args.some(isParameter);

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

/** Whether a value is only taken from one collection to another. Nothing is made for each element, so a loop need not be run for each. */
export function isMovedOn(expr: Expr, depth = 0): boolean {
  const inner = (part: Expr): boolean => depth < MAX_DEPTH && isMovedOn(part, depth + 1);
  switch (expr.kind) {
    case 'element':
    case 'spread':
      return true;
    case 'ref':
      return expr.binding?.definitions.every(({ value }) => inner(value)) ?? false;
    case 'member':
      return inner(expr.object);
    case 'call':
      return expr.name === 'slice';
    default:
      return false;
  }
}
