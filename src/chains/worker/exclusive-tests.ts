// Two branches that stand one after the other may still exclude each other: `if (kind === 'paper') …; if (kind === 'online') …`.
import { isEquality, isLogical } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Expr, Region } from '../../syntax/tree';
import { lineTo, type TraceStep } from './reach';
import { writes, type ReachedCall, type Work } from './work';

/** The same variable, which is set once, or the same field of one. */
function isSame(a: Expr, b: Expr): boolean {
  if (a.kind === 'ref') return b.kind === 'ref' && a.binding === b.binding && a.binding?.definitions.length === 1;
  return (
    a.kind === 'member' && b.kind === 'member' && a.name !== undefined && a.name === b.name && isSame(uncast(a.object), uncast(b.object))
  );
}

/** The literals that some expressions must equal for a test to come out so. */
function equalities(written: Expr, holds: boolean): { subject: Expr; value: unknown }[] {
  const test = uncast(written);
  if (isLogical(test) && test.operator === (holds ? '&&' : '||')) return [test.left, test.right].flatMap((side) => equalities(side, holds));
  if (!isEquality(test) || test.operator.startsWith('=') !== holds || test.right.kind !== 'literal') return [];
  return [{ subject: uncast(test.left), value: test.right.value }];
}

const equalitiesOf = (regions: readonly Region[]): ReturnType<typeof equalities> =>
  regions.flatMap((region) => (region.kind === 'if' ? equalities(region.test, region.holds) : []));

/**
 * The call that a job goes without where it leaves through `branches`, which stand before `at`. That is `effect`, unless such a job
 * would have passed it by anyway.
 */
export function skippedThrough(branches: readonly Region[], at: TraceStep, effect: ReachedCall, work: Work): ReachedCall | undefined {
  const known = equalitiesOf(branches);
  const isExcluded = (call: ReachedCall): boolean =>
    equalitiesOf(lineTo(call).flatMap(({ step }) => (step.frame === at.step.frame ? regionsOf(step.op.region) : []))).some((needed) =>
      known.some(({ subject, value }) => value !== needed.value && isSame(subject, needed.subject)),
    );
  if (known.length === 0 || !isExcluded(effect)) return effect;
  const isLeftOut = (call: ReachedCall): boolean =>
    lineTo(call).some(
      ({ via, step }) => via === at.via && step.frame === at.step.frame && branches.every(({ end }) => step.op.start >= end),
    );
  return [...work.principal, ...work.calls.filter(writes)].find((call) => isLeftOut(call) && !isExcluded(call));
}
