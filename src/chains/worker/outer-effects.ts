// What is done for each job outside its handler: by the wrappers around it, and by the listeners for failed and completed jobs.
import type { Flow, FunctionValue } from '../../flow';
import { groupBy, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { OuterEffect, UnfollowedCall } from '../../model/worker';
import { LISTED_OUTER_EFFECTS } from '../../query/limits';
import { failureListeners, type ConsumerEndpoint } from '../join';
import { placeKey } from '../order';
import { conditionsOver } from './branches';
import { best, unfollowedIn } from './effects';
import { stopsOf, type Enqueues } from './enqueues';
import type { HandlerAnalysis } from './handler';
import { reachOf, stepsOf } from './reach';
import { sharedFrame } from './runs';
import { effectAt, writes, type ReachedCall } from './work';

/** The functions that are told when one of a consumer's jobs has failed or has completed, or as a `wrapper` that it starts. */
export function jobListeners(end: ConsumerEndpoint, outcome: OuterEffect['by']): FunctionValue[] {
  if (outcome === 'failure') return failureListeners(end).flatMap(({ listener }) => listener ?? []);
  return [...end.around.setups(outcome, end.queue).map(({ handler }) => handler), ...(end.site.spec.hooks?.[outcome] ?? [])]
    .flatMap((handler) => handler?.values ?? [])
    .filter((value) => value.kind === 'function');
}

/** Only writes are listed, the nearest first where there are many. */
export function outerEffectsOf(
  flow: Flow,
  consumers: readonly ConsumerEndpoint[],
  handlers: readonly HandlerAnalysis[],
  enqueues: Enqueues,
): OuterEffect[] | undefined {
  const listed = (calls: readonly ReachedCall[], by: OuterEffect['by']): OuterEffect[] => {
    const ways = [...groupBy(calls, ({ step }) => step.op).values()];
    return best(ways, LISTED_OUTER_EFFECTS, ([{ depth }]) => depth).map((all) => ({
      ...effectAt(all[0]),
      ...conditionsOver(flow, all, []),
      by,
    }));
  };
  const heard = (outcome: OuterEffect['by']): OuterEffect[] =>
    consumers
      .flatMap((end) => flow.query(() => jobListeners(end, outcome)))
      .flatMap((listener) =>
        listed(stepsOf(reachOf(flow, sharedFrame(flow, listener), stopsOf(enqueues)), 'call').filter(writes), outcome),
      );
  const all = [
    ...handlers.flatMap(({ around }) => listed(around, 'wrapper')),
    ...heard('wrapper'),
    ...heard('failure'),
    ...heard('completion'),
  ];
  return all.length > 0 ? uniqueBy(all, (effect) => `${effect.by} ${placeKey(effect)}`) : undefined;
}

const MAX_LISTENER_GAPS = 4;

/** The listeners' calls whose effects are not known. What they ask of the queue's own library, such as removing the job, has its own rows. */
export function listenerGaps(flow: Flow, consumers: readonly ConsumerEndpoint[], enqueues: Enqueues): UnfollowedCall[] {
  const listeners = consumers.flatMap((end) => flow.query(() => [...jobListeners(end, 'completion'), ...jobListeners(end, 'failure')]));
  const gaps = listeners
    .flatMap((listener) => unfollowedIn(reachOf(flow, sharedFrame(flow, listener), stopsOf(enqueues))).items)
    .filter(({ reason }) => reason.key !== 'worker.unknownMethod' && reason.key !== 'worker.jobMethod');
  return uniqueBy(gaps, placeKey)
    .slice(0, MAX_LISTENER_GAPS)
    .map((gap) => ({ ...gap, reason: message('worker.inListener') }));
}
