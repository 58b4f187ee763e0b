import { uniqueBy } from '../order';
import { isAck } from './acknowledgements';
import { canFollow, isOnFailure } from './control';
import { dropOver, settlesItself } from './dropped';
import { namedCall } from './effects';
import type { Settling } from './facts';
import { type Reach, stepsOf } from './reach';
import { type ReachedCall, type Work, writes } from './work';

/** The acknowledgements that come before the job's work has started, or while nothing waits for it. */
export function earlyAcksIn(reach: Reach, work: Work, library: string): Settling['earlyAcks'] {
  const acks = stepsOf(reach, 'call').filter((call) => isAck(call.step, library) && !call.possible && !isOnFailure(call));
  const isUnfinished = (call: ReachedCall): boolean => {
    const drop = dropOver(call);
    return drop !== undefined && !settlesItself(drop, reach, library);
  };
  return uniqueBy(acks, ({ step }) => step.op).flatMap((ack) => {
    const done = work.calls.filter(
      (call) => (writes(call) || work.principal.includes(call)) && call.order < ack.order && canFollow(call, ack),
    );
    const pending =
      done.length > 0
        ? done.every(isUnfinished)
          ? done[0]
          : undefined
        : work.principal.find((call) => !call.possible && canFollow(ack, call));
    return pending ? [{ ...namedCall(ack), work: namedCall(pending) }] : [];
  });
}
