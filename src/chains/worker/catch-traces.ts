// Later code can fail a job for a caught error only if something tells it of that error. A catch that just logs tells it nothing.
import { ingredientsOf, parameterAt } from '../../syntax/expressions';
import { regionsOf, rootOf, withNested } from '../../syntax/names';
import type { Expr, Operation } from '../../syntax/tree';
import { testOf, within, type Catch } from './control';

const isSame = (a: Expr, b: Expr): boolean =>
  a.kind === 'ref' && b.kind === 'ref' ? a.binding !== undefined && a.binding === b.binding : a.kind === 'this' && b.kind === 'this';

/** Whether what follows a catch, in its function or through its result, may differ for a failure. */
export function leavesTrace({ at, span, guarded }: Catch): boolean {
  const { fn, region } = at.step.op;
  const isInside = (op: Operation): boolean => within(op, { start: guarded.start, end: span.end });
  if (
    fn.returns.some((result) => isInside(result) || within(span, result)) ||
    regionsOf(region).some((one) => one.kind === 'loop' && one.endsInTry)
  )
    return true;
  const used = withNested(fn).flatMap(({ reads }) => reads.filter((read) => within(read, span)));
  // A function of the same closure may set any of its variables.
  if (used.some(({ expr, use }) => (use === 'called' || expr === span) && expr.kind === 'ref' && expr.binding?.topLevel === false))
    return true;
  const touched = [...used.map(({ expr }) => expr), ...fn.module.writes.filter(isInside).map(({ target }) => target)].map(rootOf);
  const isWritten = (part: Expr): boolean => fn.module.writes.some((write) => isInside(write) && isSame(rootOf(write.target), part));
  const isTrace = (part: Expr): boolean =>
    (part.kind === 'call' && within(span, part)) ||
    (part.kind === 'ref' && part.binding?.definitions.some(isInside) === true) ||
    (parameterAt(part) ? isWritten(part) : touched.some((root) => isSame(root, part)));
  // The list of a callback's failures is checked by the function around it.
  const later = [fn, ...(fn.passedTo && fn.parent ? [fn.parent] : [])].flatMap(({ returns, regions }) => [
    ...returns.map(({ value }) => value),
    ...regions.flatMap((one) => testOf(one) ?? []),
  ]);
  return ingredientsOf(...later.filter(({ end }) => end >= span.end)).some(isTrace);
}
