import { targetsOf, isOfPackage, type Flow } from '../../flow';
import type { Place } from '../../model/place';
import type { Retention, RetryPolicy, Setting } from '../../model/retry';
import type { ConsumerEndpoint, LinkedChain } from '../join';
import type { HandlerAnalysis } from './handler';
import { jobListeners } from './outer-effects';
import { isOnFailure, placeOfStep, reachOf, stepsOf, type Reach } from './reach';
import { sharedFrame } from './runs';
import type { ReachedCall } from './work';

// A job that the options keep may still be removed, by its own handler or by a listener for finished jobs.

const MAX_DEPTH = 2;

export interface Removals {
  completed?: Place;
  failed?: Place;
}

/** The calls under a function that remove a job. A listener's job often arrives untyped, so there what is not known to be something else counts. */
function removalsUnder(flow: Flow, reach: Reach, { site: { library } }: ConsumerEndpoint, isOwnJob: boolean): ReachedCall[] {
  const removes = ({ step: { op, frame } }: ReachedCall): boolean =>
    op.callee.kind === 'member' &&
    (op.name === 'remove' ? op.args.length === 0 || !isOwnJob : op.name === 'removeJob') &&
    flow
      .withoutCallerSearch(() => targetsOf(flow, op, frame))
      .some(({ callee }) =>
        isOwnJob
          ? callee.kind === 'job' && callee.path === 'remove'
          : (callee.kind === 'unknown' && op.args.length === 0) ||
            (callee.kind === 'external' && isOfPackage(callee.package, library.packages)),
      );
  return stepsOf(reach, 'call').filter(removes);
}

/** Where a chain's own code removes its finished jobs. */
export function removalsOf(flow: Flow, { consumers, behaviour }: LinkedChain, handlers: readonly HandlerAnalysis[]): Removals {
  if (!behaviour.cleanUp) return {};
  const heard = (outcome: 'failure' | 'completion'): ReachedCall[] =>
    consumers.flatMap((end) =>
      jobListeners(end, outcome).flatMap((listener) =>
        removalsUnder(flow, reachOf(flow, sharedFrame(flow, listener), { maxDepth: MAX_DEPTH }), end, false),
      ),
    );
  // Where a running job is locked, its handler cannot remove it.
  const isLocked = behaviour.movesJob?.remove !== undefined;
  const own = consumers.flatMap((end, index) =>
    handlers[index] && !isLocked ? removalsUnder(flow, handlers[index].reach, end, true) : [],
  );
  const [completed] = [...own.filter((call) => !isOnFailure(call)), ...heard('completion')];
  const [failed] = [...own.filter(isOnFailure), ...heard('failure')];
  return { completed: completed && placeOfStep(completed), failed: failed && placeOfStep(failed) };
}

export function withRemovals(policy: RetryPolicy, { completed, failed }: Removals): RetryPolicy {
  const removed = (kept: Setting<Retention> | undefined, removedAt: Place | undefined): Setting<Retention> | undefined =>
    removedAt && kept?.value && kept.value.keep !== 'never' ? { ...kept, value: { ...kept.value, removedAt } } : kept;
  return (completed ?? failed)
    ? { ...policy, keepCompleted: removed(policy.keepCompleted, completed), keepFailed: removed(policy.keepFailed, failed) }
    : policy;
}
