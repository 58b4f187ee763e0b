// A catch that throws nothing itself may still fail the job: it leaves its error where later code throws for it.
import { presenceTest } from '../../syntax/expressions';
import { regionsOf, rootOf, uncast } from '../../syntax/names';
import type { Definition, Expr, Span } from '../../syntax/tree';
import { bindingAtRoot } from '../../syntax/uses';
import { remember } from '../../workspace/remember';
import { passedOnBy, returnsFrom, stepsInCatch } from './catch-paths';
import { fallOf, isContained, passesOn, within, type Catch } from './control';
import type { Reach, TraceStep } from './reach';
import { comesTo, failuresAfter, NOTHING, receiverOf } from './returned-errors';

/** What a test asks to be there: `errors` for `errors.length > 0`. */
function askedFor(test: Expr): Expr | undefined {
  const { subject, ifPresent } = presenceTest(test);
  const isAny =
    subject.kind === 'binary' && /^(>|!==?)$/.test(subject.operator) && subject.right.kind === 'literal' && subject.right.value === 0;
  return ifPresent ? rootOf(isAny ? subject.left : subject) : undefined;
}

/** It sets a variable or adds to a list that is then thrown or asked for, or leaves a variable unset that a later throw asks for. */
function storesError({ at, span, guarded }: Catch): boolean {
  const { fn } = at.step.op;
  const isSetInCatch = (expr: Expr | undefined): boolean =>
    expr?.kind === 'ref' &&
    expr.binding !== undefined &&
    (expr.binding.definitions.some((one) => within(one, span)) ||
      fn.module.writes.some((write) => write.how === 'push' && within(write, span) && bindingAtRoot(write.target) === expr.binding));
  // `let sent; try { sent = await send(); } catch { … } if (!sent) throw …`
  const asksForSuccess = (test: Expr): boolean => {
    const { subject, ifPresent } = presenceTest(test);
    const definitions = subject.kind === 'ref' && !ifPresent ? (subject.binding?.definitions ?? []) : [];
    const isSetAfter = (one: Definition): boolean => within(one, guarded) && one.end >= at.step.op.end;
    return (
      definitions.some(isSetAfter) && definitions.every((one) => isSetAfter(one) || (one.value.kind === 'literal' && !one.value.value))
    );
  };
  // The list of a callback's failures is checked by the function around it.
  return [fn, ...(fn.passedTo && fn.parent ? [fn.parent] : [])]
    .flatMap(({ throws }) => throws)
    .some(({ start, value, region }) => {
      const [test, other] = regionsOf(region).flatMap((one) => (one.kind === 'if' && !one.afterExit && !within(span, one) ? [one] : []));
      return (
        start >= span.end &&
        (isSetInCatch(uncast(value)) ||
          (test?.holds === true && !other && (isSetInCatch(askedFor(test.test)) || asksForSuccess(test.test))))
      );
    });
}

/** It returns a result for which the caller surely throws. A throw that comes whatever the result is says nothing of this error. */
function returnsError(found: Catch): boolean {
  const results = returnsFrom(found);
  const ofCall = regionsOf(receiverOf(found.at)?.step.op.region);
  const isForResult = ({ step: { op } }: TraceStep): boolean =>
    regionsOf(op.region).some((one) => one.kind === 'if' && !ofCall.includes(one));
  return results.length > 0 && results.every((result) => failuresAfter(result, found.at).some(isForResult));
}

/** `const sent = await send().catch(() => null); if (!sent) throw …` */
function givesRefusedValue({ at, span }: Catch): boolean {
  const { fn } = at.step.op;
  const callback = fn.children.find((child) => child === span);
  const call = callback?.passedTo?.call;
  if (!callback || call?.use !== 'awaited') return false;
  const results: Expr[] = callback.returns.length > 0 ? callback.returns.map(({ value }) => value) : [NOTHING];
  const asked = fn.throws.filter(({ start, region }) => start >= call.end && region !== call.region);
  return results.every((result) => asked.some((op) => comesTo(op, call, result) === true));
}

/** Many steps stand under one catch. */
const verdicts = new WeakMap<Reach, Map<Span, boolean>>();

/** The job completes although this step fails, whatever the catches over it go on to do. */
export function isKeptForGood(reached: TraceStep, reach: Reach): boolean {
  if (!isContained(reached)) return false;
  const { catches, lostAt } = fallOf(reached);
  const known = remember(verdicts, reach, () => new Map<Span, boolean>());
  const failsJob = (found: Catch): boolean =>
    passesOn(found) ||
    returnsError(found) ||
    remember(
      known,
      found.span,
      () => storesError(found) || givesRefusedValue(found) || passedOnBy(found, stepsInCatch(found, reach)) === 'all',
    );
  return lostAt !== undefined || !catches.every(failsJob);
}
