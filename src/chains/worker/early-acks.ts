import type { Behaviour } from '../../libraries/behaviour';
import { uniqueBy } from '../../model/lists';
import { parameterAt, presenceTest } from '../../syntax/expressions';
import { regionsOf } from '../../syntax/names';
import type { Region } from '../../syntax/tree';
import { acksIn } from './acknowledgements';
import { canFollow } from './control';
import { dropOver, settlesItself } from './dropped';
import type { Settling } from './facts';
import { isOnFailure, lineTo, placeOfStep, regionsOver, type Reach, type TraceStep } from './reach';
import { namedCall, hasEffect, writes, type ReachedCall, type Work } from './work';

/** A function that is given a callback runs it when it likes, so nothing is known of the order of the two. */
function isUnordered(a: TraceStep, b: TraceStep): boolean {
  const [left, right] = [lineTo(a), lineTo(b)];
  const fork = left.findIndex((at, index) => at !== right[index]);
  return left[fork]?.run?.isCallback !== right[fork]?.run?.isCallback;
}

/** The test only asks whether there is a message at all. */
const asksForMessage = (region: Region): boolean => region.kind === 'if' && Boolean(parameterAt(presenceTest(region.test).subject));

/** A helper acknowledges under a condition of its own, such as a message's age, and its caller then leaves. */
function isSortedOut(ack: TraceStep, work: TraceStep): boolean {
  const shared = new Set(lineTo(work).map(({ step }) => step.frame));
  const isOwnTest = (region: Region): boolean => region.kind === 'if' && !region.afterExit && !asksForMessage(region);
  return regionsOver(ack).some(({ region, at }) => !shared.has(at.step.frame) && isOwnTest(region));
}

/** `ack(); continue;` gives up one message of a batch. The work that follows is for the others. */
function skipsOne({ step: { op } }: ReachedCall): boolean {
  const { region } = op;
  const leaves =
    region?.kind === 'if' && op.fn.regions.some((other) => other.kind === 'if' && other.afterExit && other.test === region.test);
  return leaves && regionsOf(region).some(({ kind }) => kind === 'loop');
}

/** The acknowledgements that come before the job's work has started, or while nothing waits for it. */
export function earlyAcksIn(reach: Reach, work: Work, behaviour: Behaviour): Settling['earlyAcks'] {
  const acks = acksIn(reach, behaviour).filter((call) => !call.possible && !isOnFailure(call) && !skipsOne(call));
  const isUnfinished = (call: ReachedCall): boolean => {
    const drop = dropOver(call);
    return drop !== undefined && !settlesItself(drop, reach, behaviour);
  };
  return uniqueBy(acks, ({ step }) => step.op).flatMap((ack) => {
    const done = work.calls.filter(
      (call) => (writes(call) || work.principal.includes(call)) && call.order < ack.order && canFollow(call, ack),
    );
    // Beside work that was waited for, a dropped call is a side step.
    const hasWorked = work.calls.some((call) => !hasEffect(call) && call.order < ack.order && canFollow(call, ack) && !isUnfinished(call));
    const pending =
      done.length > 0
        ? !hasWorked && done.every(isUnfinished)
          ? done[0]
          : undefined
        : work.principal.find((call) => !call.possible && canFollow(ack, call) && !isUnordered(ack, call) && !isSortedOut(ack, call));
    return pending ? [{ ...namedCall(ack), work: namedCall(pending) }] : [];
  });
}

/** The acknowledgement that every message gets before any of the work, so that the broker brings none back. */
export function firstAckIn(reach: Reach, work: Work, behaviour: Behaviour): Settling['discardedAt'] {
  if (behaviour.redelivery?.by !== 'refusal' || work.principal.length === 0) return undefined;
  const first = acksIn(reach, behaviour).find(
    (ack) =>
      !ack.possible &&
      !isOnFailure(ack) &&
      regionsOver(ack).every(({ region }) => region.kind === 'try' || asksForMessage(region)) &&
      work.calls.every((call) => call === ack || (call.order > ack.order && !isUnordered(ack, call))),
  );
  return first && { ...placeOfStep(first), acknowledged: true };
}
