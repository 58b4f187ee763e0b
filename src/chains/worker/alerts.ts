// A job may tell its operators of something odd on the way. That message is not what the job is for:
//   if (shortfall > 0) await alertQuietly('Credit is short');
import { canBothRun, isContained, isWritten, standsIn } from './control';
import { regionsOver } from './reach';
import type { ReachedCall } from './work';

const MANY_WRITES = 4;

/**
 * A chat message whose failure is ignored, in a branch without which the job still takes a payment or makes many writes.
 * `calls` are the job's work.
 */
export function isAlert(call: ReachedCall, calls: readonly ReachedCall[]): boolean {
  const { effect } = call.step;
  if (effect?.kind !== 'http' || effect.once !== 'message' || !isContained(call)) return false;
  // The branches inside the helper that sends it only ask whether messages are on.
  const branches = regionsOver(call).filter(({ region, at }) => isWritten(region) && (at !== call || !call.via));
  const records = calls.filter(({ step }) => step.effect?.writes && (step.effect.kind === 'database' || step.effect.once === 'payment'));
  return branches.some(({ region, at }) => {
    const others = records.filter((other) => !standsIn(other, at, region) && canBothRun(other, call));
    return others.some(({ step }) => step.effect?.once) || others.filter((other) => !isContained(other)).length >= MANY_WRITES;
  });
}
