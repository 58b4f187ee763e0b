import { assignedTo, childrenOf } from '../../syntax/expressions';
import { leadsTo, type Step } from '../../syntax/leads-to';
import { rootOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';

const PASSES_ON = /^(entries|values|keys|bind)$/;

const startsEmpty = (expr: Expr): boolean =>
  (expr.kind === 'object' && expr.properties.length === 0) || (expr.kind === 'array' && expr.elements.length === 0);
const isParameter = (expr: Expr): boolean => expr.kind === 'ref' && expr.binding?.definitions[0]?.value.kind === 'parameter';
/** `traced(handler)`: a plain function is given an argument as it came, and nobody waits for the result. */
const wraps = ({ callee, args, use }: Call): boolean =>
  use !== 'awaited' && (callee.kind === 'ref' ? callee.binding !== undefined : rootOf(callee).kind === 'this') && args.some(isParameter);

/** Whether a stored value is put together from arguments, functions and classes as they are, with nothing worked out on the way. */
export const isWiring = (expr: Expr): boolean => !leadsTo(expr, towardsWork, true);

function towardsWork(expr: Expr): Step {
  switch (expr.kind) {
    case 'parameter':
    case 'literal':
    case 'function':
    case 'class':
    case 'this':
      return false;
    case 'ref':
      return expr.binding?.topLevel === false && (assignedTo(expr).some(startsEmpty) || assignedTo(expr));
    case 'member':
      return expr.name === undefined || [expr.object];
    case 'cast':
    case 'default':
    case 'element':
    case 'rest':
    case 'spread':
      return [expr.value];
    case 'binary':
      return !/^(\?\?|\|\|)$/.test(expr.operator) || [expr.left];
    case 'object':
    case 'array':
      return childrenOf(expr);
    case 'call':
      return !expr.isNew && !wraps(expr) && (!PASSES_ON.test(expr.name) || childrenOf(expr));
    default:
      return true;
  }
}

/** Whether a value is only taken from one collection to another. Nothing is made for each element, so a loop need not be run for each. */
export const isMovedOn = (expr: Expr): boolean => !leadsTo(expr, towardsMaking, true);

function towardsMaking(expr: Expr): Step {
  switch (expr.kind) {
    case 'element':
    case 'spread':
      return false;
    case 'ref':
      return !expr.binding || assignedTo(expr);
    case 'member':
      return [expr.object];
    case 'call':
      return expr.name !== 'slice';
    default:
      return true;
  }
}
