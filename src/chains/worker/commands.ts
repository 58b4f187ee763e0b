// A call whose result nothing takes is there for what it does, and so must be followed or listed, also in code that waits for nothing.
import { mayTransmit } from '../../heuristics/bookkeeping';
import { assignedTo } from '../../syntax/expressions';
import { rootOf, uncast, withNested } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { remember } from '../../workspace/remember';

const MAX_HOPS = 8;

/** `forEach` takes no result from its callback either. */
export const isResultless = ({ use, fn }: Call): boolean =>
  use === 'dropped' || (use === 'returned' && fn.passedTo?.call.name === 'forEach');

/** It comes out of something that outlives the job: a variable at the top of a file, or a field of an object. */
export function isStored(written: Expr, hops = 0): boolean {
  const expr = uncast(written);
  const inner = (part: Expr | undefined): boolean => part !== undefined && hops < MAX_HOPS && isStored(part, hops + 1);
  switch (expr.kind) {
    case 'this':
      return true;
    case 'ref':
      return expr.binding?.topLevel === true || assignedTo(expr).some(inner);
    case 'member':
      return inner(expr.object);
    case 'element':
    case 'spread':
      return inner(expr.value);
    case 'array':
      return expr.elements.some((one) => one.kind === 'spread' && inner(one));
    case 'binary':
      return inner(expr.left);
    case 'parameter':
      return inner(expr.fn.passedTo?.call.callee);
    case 'call': {
      // `Object.values(all)` and `Array.from(all)` give what is in their argument, and `all.get(id)` what is in its object.
      const root = rootOf(expr.callee);
      const isOfLanguage = root.kind === 'ref' && !root.binding && expr.callee.kind === 'member' && expr.callee.object === root;
      return isOfLanguage
        ? inner(expr.args[0])
        : expr.callee.kind === 'member' && /^(get|values|entries|filter|find|forEach|slice)$/.test(expr.name) && inner(expr.callee);
    }
    default:
      return false;
  }
}

/** A command to a stored object, by a name that may send something. */
export const transmits = (call: Call): boolean =>
  isResultless(call) && mayTransmit(call.name) && call.callee.kind === 'member' && isStored(call.callee.object);

const transmitters = new WeakMap<Fn, boolean>();

export const hasTransmission = (fn: Fn): boolean =>
  remember(transmitters, fn, () => withNested(fn).some(({ calls }) => calls.some(transmits)));
