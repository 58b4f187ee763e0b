// A schema may only be tried on a payload, and then demands nothing of it:
//   const photo = Photo.safeParse(job.data); if (photo.success) return resize(photo.data); await encode(Video.parse(job.data));
import { uniqueBy } from '../../model/lists';
import { assignedTo, isEquality, presenceTest, subexpressionsOf } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Expr, Operation, Region } from '../../syntax/tree';
import { catchesOver, failsJob, isWritten, oppositeOf, standsIn, within } from './control';
import { lineTo, stepsOf, type Reach, type TraceStep } from './reach';
import { failsCaller } from './returned-errors';
import type { FieldStep } from './step';
import { combined } from './truth';
import type { Work } from './work';

const MAX_ALIASES = 4;
/** Whether each member of a validator's answer is set for a payload that fits. */
const SET_IF_VALID = new Map([
  ['success', true],
  ['data', true],
  ['error', false],
]);

/** What a variable that is set once stands for. */
function resolved(written: Expr, depth = 0): Expr {
  const expr = uncast(written);
  const [value, other] = assignedTo(expr);
  return value && !other && depth < MAX_ALIASES ? resolved(value, depth + 1) : expr;
}

/** What a test gives where the schema that `check` applies fits, or does not. Undefined where that does not decide it. */
function outcomeOf(written: Expr, check: Operation, fits: boolean, depth = 0): boolean | undefined {
  if (depth > 2 * MAX_ALIASES) return undefined;
  const inner = (part: Expr, isSame = true): boolean | undefined => {
    const outcome = outcomeOf(part, check, fits, depth + 1);
    return outcome === undefined ? undefined : outcome === isSame;
  };
  const test = resolved(written);
  const { subject, ifPresent } = presenceTest(test);
  if (subject !== test) return inner(subject, ifPresent);
  if (test.kind === 'member') {
    const isSet = SET_IF_VALID.get(test.name ?? '');
    const answer = resolved(test.object);
    return isSet !== undefined && answer.kind === 'call' && answer === check ? isSet === fits : undefined;
  }
  if (test.kind !== 'binary') return undefined;
  const { operator, left, right } = test;
  if (operator === '&&' || operator === '||') return combined(operator, [inner(left), inner(right)]);
  const isFlag = isEquality(test) && right.kind === 'literal' && typeof right.value === 'boolean';
  return isFlag ? inner(left, right.value === operator.startsWith('=')) : undefined;
}

const isRuledOut = (region: Region, check: Operation, fits: boolean): boolean =>
  region.kind === 'if' && outcomeOf(region.test, check, fits) === !region.holds;

/** The branches whose tests ask whether the schema fits. */
const branchesOn = (check: Operation): Region[] =>
  check.fn.regions.filter(
    (region) => region.kind === 'if' && subexpressionsOf(region.test).some((part) => outcomeOf(part, check, true) !== undefined),
  );

/** The schemas that a handler applies to its payload, and what follows where one does not fit. */
export class Schemas {
  private readonly checks: readonly TraceStep<FieldStep>[];

  constructor(
    private readonly reach: Reach,
    private readonly work: Work,
  ) {
    const validated = stepsOf(reach, 'field').filter(({ step }) => step.validated);
    this.checks = uniqueBy(validated, ({ step: { op } }) => op);
  }

  /** Only a payload that some schema does not fit gets into this region. */
  isForMisfits(region: Region): boolean {
    return this.checks.some(({ step }) => isRuledOut(region, step.op, true));
  }

  /** Where the schema does not fit, the handler leaves with no throw, so the job completes. */
  dropsMisfits(at: TraceStep<FieldStep>): boolean {
    const check = at.step.op;
    const misfit = branchesOn(check).filter((region) => isRuledOut(region, check, true));
    const isInMisfit = (step: TraceStep): boolean => misfit.some((region) => standsIn(step, at, region));
    const fails =
      stepsOf(this.reach, 'throw').some(isInMisfit) ||
      stepsOf(this.reach, 'call').some((call) => failsJob(call.step.op) && isInMisfit(call));
    const returned = check.fn.returns.filter((result) => misfit.some((region) => within(result, region)));
    return branchesOn(check).length > 0 && !fails && !returned.some((result) => failsCaller(result, at));
  }

  /** It is one of several schemas of which any may fit, or the job does its work even where it does not. */
  isOnlyTried(at: TraceStep<FieldStep>): boolean {
    const check = at.step.op;
    const others = this.checks.filter(({ step }) => step.op !== check);
    if (catchesOver(at).some((found) => others.some((other) => standsIn(other, found.at, found.span)))) return true;
    const branches = branchesOn(check);
    if (branches.length === 0) return false;

    const misfit = branches.filter((region) => isRuledOut(region, check, true));
    const isIn = (step: TraceStep, regions: readonly Region[]): boolean =>
      lineTo(step).some((outer) => outer.via === at.via && regionsOf(outer.step.op.region).some((region) => regions.includes(region)));
    const isAskedAfter = (later: Operation, earlier: Operation): boolean =>
      branchesOn(later).some(({ parent }) => regionsOf(parent).some((outer) => isRuledOut(outer, earlier, true)));
    if (others.some((other) => isIn(other, misfit) || isAskedAfter(other.step.op, check) || isAskedAfter(check, other.step.op)))
      return true;

    // A branch that every misfit takes refuses it by a throw, or by leaving. What it does before that only records the refusal.
    const taken = misfit.filter((region) => region.kind === 'if' && outcomeOf(region.test, check, false) === region.holds);
    const lastBranchTo = (step: TraceStep): Region | undefined =>
      lineTo(step).findLast((outer) => outer.step.op.region !== undefined)?.step.op.region;
    if (stepsOf(this.reach, 'throw').some((thrown) => taken.some((region) => region === lastBranchTo(thrown)))) return false;
    const refusing = taken.filter((region) => {
      const opposite = oppositeOf(check.fn, region);
      return opposite !== undefined && !isWritten(opposite);
    });
    const fitting = branches.filter((region) => isRuledOut(region, check, false));
    const rest = { start: check.end, end: check.fn.end };
    return this.work.calls.some((call) => standsIn(call, at, rest) && !isIn(call, [...fitting, ...refusing]));
  }
}
