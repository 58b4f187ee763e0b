// What makes a retry have a message or a payment a second time.
import { saysDone } from '../../heuristics/done-check';
import { subexpressionsOf } from '../../syntax/expressions';
import { namesAmong, stringsAmong } from '../../syntax/public-names';
import type { Fn } from '../../syntax/tree';
import { canFollow, isContained, loopOver, standsIn, testOf } from './control';
import type { EffectFacts } from './facts';
import { calleeName, is, lineTo, placeOfStep, type TraceStep } from './reach';
import { failsByValue } from './unread-errors';
import { hasEffect, type ReachedCall, type Work } from './work';

function asksIfDone({ regions }: Fn): boolean {
  const parts = subexpressionsOf(...regions.flatMap((region) => testOf(region) ?? []));
  return saysDone([...namesAmong(parts), ...stringsAmong(parts)]);
}

/** `run(key, callback)` of the application's own, which skips a callback that is done, or may, as it cannot be followed. */
function mayRememberKey({ step: { op, runs, external } }: ReachedCall): boolean {
  const [key, callback] = op.args;
  const isKeyed = (key?.kind === 'literal' || key?.kind === 'template') && callback?.kind === 'function';
  return isKeyed && op.use !== 'dropped' && !external && runs.every(({ frame, isCallback }) => isCallback || asksIfDone(frame.fn));
}

/** The step that a call is in. A step is retried by itself, so only what is in the same step can repeat an effect. */
const stepOver = (reached: TraceStep): ReachedCall | undefined =>
  lineTo(reached).findLast((at): at is ReachedCall => is(at, 'call') && (at.step.isDurable === true || mayRememberKey(at)));

/** Some clients hand a failure back as a value. It then fails the job only where the code goes on to throw. */
function canThrow(reached: ReachedCall): boolean {
  if (!failsByValue(reached)) return true;
  return lineTo(reached).some(({ step }) => step.op.fn.throws.some(({ start, region }) => start >= step.op.end && region?.kind === 'if'));
}

/** With `isBatchOfOne`, the loop over the handler's jobs has no later round. */
export function repeatOf(reached: ReachedCall, work: Work, isBatchOfOne: boolean): EffectFacts['repeatedBy'] {
  const step = stepOver(reached);
  const canFail = (other: ReachedCall): boolean => !other.possible && stepOver(other) === step && !isContained(other) && canThrow(other);
  const loop = loopOver(reached, isBatchOfOne);
  const isRepeated =
    loop && loop.at.order > (step?.order ?? -1) && work.calls.some((other) => standsIn(other, loop.at, loop.span) && canFail(other));
  if (isRepeated) return { ...placeOfStep(loop.at), name: '', loop: true };
  const later = work.calls.find(
    (other) =>
      other.order > reached.last && other.step.op !== reached.step.op && hasEffect(other) && canFollow(reached, other) && canFail(other),
  );
  return later && { ...placeOfStep(later), name: calleeName(later.step.op), loop: false };
}
