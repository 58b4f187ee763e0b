// What the code around a handler does for each of its jobs.
import type { Flow } from '../../flow';
import { uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { ConfigRead, UnfollowedCall } from '../../model/worker';
import { regionsOf } from '../../syntax/names';
import type { Fn, Operation } from '../../syntax/tree';
import { isAwaited } from './call-steps';
import { configOf } from './config';
import { testOf } from './control';
import { calleeName, is, lineTo, reported, stepsOf, type Reach } from './reach';
import { writes, type ReachedCall } from './work';

const MAX_GAPS = 4;

/** The calls of the wrappers around a handler. */
export interface Surroundings {
  /** Those that lead to the handler, outermost first. */
  way: readonly ReachedCall[];
  /** The others. A branch that the handler does not stand in may be another job's, and is left out. */
  beside: readonly ReachedCall[];
}

/** `reach` starts at the outermost wrapper. */
export function surroundingsOf(reach: Reach | undefined, handler: Fn): Surroundings {
  const entry = reach?.steps.find(({ step }) => step.op.fn === handler)?.via;
  if (!reach || !entry) return { way: [], beside: [] };
  const way = lineTo(entry).filter((at) => is(at, 'call'));
  const shared = new Set(way.flatMap(({ step }) => regionsOf(step.op.region)));
  const isInHandler = (call: ReachedCall): boolean => lineTo(call).some(({ via, step }) => via === entry && step.op.fn === handler);
  const beside = stepsOf(reach, 'call').filter((call) => {
    if (call.possible || isInHandler(call)) return false;
    const parting = lineTo(call).find((at) => !way.some((one) => one === at));
    return (
      parting !== undefined &&
      regionsOf(parting.step.op.region).every((region) => shared.has(region) || (region.kind !== 'case' && !testOf(region)))
    );
  });
  return { way, beside };
}

/** Writes to a cache count here: that is how a wrapper takes a lock, for which the job may wait. */
export const writesAround = ({ beside }: Surroundings): ReachedCall[] =>
  beside.filter((call) => writes(call) || call.step.effect?.writes === true);

/** The variables that the clients of some calls of a walk are made with. */
export function configAround(flow: Flow, reach: Reach, calls: readonly ReachedCall[]): ConfigRead[] {
  const operations = new Set<Operation>(calls.map(({ step }) => step.op));
  const reads = stepsOf(reach, 'config').filter(({ step }) => operations.has(step.op));
  return calls.length > 0 ? configOf(flow, { ...reach, steps: [...calls, ...reads] }) : [];
}

/** The wrappers' writes, which are not among the steps, and the unknown packages that they wait for, which may hold a lock or a time limit. */
export function unfollowedAround({ way, beside }: Surroundings): UnfollowedCall[] {
  const listed = (calls: readonly ReachedCall[], as: (call: ReachedCall) => Pick<UnfollowedCall, 'package' | 'reason'>): UnfollowedCall[] =>
    uniqueBy(calls, ({ step }) => step.op).map((call) => ({ ...reported(call), name: calleeName(call.step.op), ...as(call) }));
  const unknown = [...way, ...beside].filter(({ step }) => step.unfollowed?.reason.key === 'worker.unknownPackage' && isAwaited(step.op));
  return [
    ...listed(beside.filter(writes), () => ({ reason: message('worker.inWrapper') })),
    ...listed(unknown, ({ step }) => ({
      package: step.unfollowed?.package,
      reason: message('worker.packageInWrapper', { package: step.unfollowed?.package ?? '' }),
    })).slice(0, MAX_GAPS),
  ];
}
