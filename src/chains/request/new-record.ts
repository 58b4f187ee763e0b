import type { Flow } from '../../flow';
import { createsRecord } from '../../heuristics/record-key';
import { defineQuery } from '../../query/define';
import { assignedTo } from '../../syntax/expressions';
import { regionsOf, rootOf, withNested } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr } from '../../syntax/tree';

function isMade(expr: Expr, depth: number): boolean {
  if (depth > 8) return false;
  switch (expr.kind) {
    case 'ref':
      return expr.binding?.topLevel === false && expr.binding.definitions.some(({ value }) => isMade(value, depth + 1));
    case 'member':
      return isMade(expr.object, depth + 1);
    case 'cast':
    case 'element':
      return isMade(expr.value, depth + 1);
    case 'literal':
      return typeof expr.value === 'string' && /^\s*insert\s+into\b(?![^]*on conflict)/i.test(expr.value);
    case 'template':
      return expr.parts.slice(0, 1).some((part) => isMade(part, depth + 1));
    case 'object':
      return expr.properties.some(({ name, value }) => /id$/i.test(name ?? '') && value.kind === 'call' && isMade(value, depth + 1));
    case 'function':
      return expr.returns.some(({ value }) => isMade(value, depth + 1));
    case 'call': {
      // What is given a new id, an INSERT or a transaction that makes one gives the new record back.
      const isWrapper = expr.use === 'awaited';
      return (
        createsRecord(publicCallName(expr)) ||
        assignedTo(expr.callee).some((callee) => callee.kind === 'function' && isMade(callee, depth + 1)) ||
        (isWrapper && expr.args.some((arg) => isMade(arg, depth + 1))) ||
        (expr.callee.kind === 'member' && expr.callee.object.kind === 'call' && isMade(expr.callee.object, depth + 1))
      );
    }
    default:
      return false;
  }
}

/** Whether a call's arguments use the result of an insert, or an id made on the spot. */
export const passesNewRecord = defineQuery({ onCycle: false }, (_flow: Flow, { fn, args, callee, end }: Call): boolean => {
  const given = args.some(({ kind }) => kind === 'function')
    ? []
    : withNested(fn)
        .flatMap(({ reads }) => reads)
        .filter((read) => read.start >= callee.end && read.end <= end);
  return given.some(({ expr }) => isMade(rootOf(expr), 0));
});

/** The inserts that a function makes before one of its calls, as they are spelled: `db.email.create`. */
export const insertsBefore = defineQuery({ onCycle: [] }, (_flow: Flow, { fn, start, region }: Call): readonly string[] => {
  const around = regionsOf(region);
  const isOnTheWay = (call: Call): boolean =>
    regionsOf(call.region).every((one) => one.kind !== 'if' || one.afterExit === true || around.includes(one)) &&
    (call.fn === fn || call.fn.passedTo === undefined || isOnTheWay(call.fn.passedTo.call));
  return withNested(fn)
    .flatMap(({ calls }) => calls)
    .filter((call) => call.end <= start && createsRecord(publicCallName(call)) && isOnTheWay(call))
    .map(({ callee }) => namesAlong(callee).join('.'));
});
