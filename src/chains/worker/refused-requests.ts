// `fetch` does not throw where the service refuses: `if (!answer.ok) log.error(…)` completes the job.
import { answersWithStatus } from '../../libraries/effects';
import type { Exit } from '../../model/worker';
import { presenceTest } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Region } from '../../syntax/tree';
import { readsOfResult } from '../../syntax/uses';
import type { ConsumerEndpoint } from '../join';
import { refusesJob } from './catch-paths';
import { canFollow, loopOver, standsIn, within } from './control';
import { failsIn } from './failing-calls';
import { isUnread } from './promise-uses';
import { calleeName, is, reported, type Reach, type TraceStep } from './reach';
import { completesJob } from './swallowed';
import { writes, type ReachedCall } from './work';

/** The branch that is taken where a request's answer is not `ok`. */
function refusalOf({ step: { op } }: ReachedCall): Region | undefined {
  const reads = readsOfResult(op).map(({ expr }) => expr);
  return op.fn.regions.find((region) => {
    if (region.kind !== 'if' || region.afterExit) return false;
    const { subject, ifPresent } = presenceTest(region.test);
    const field = uncast(subject);
    return region.holds !== ifPresent && field.kind === 'member' && field.name === 'ok' && reads.includes(field);
  });
}

/** The requests among `effects` whose refusal is noticed, and then neither fails the job nor leads to another try. */
export function refusedRequests(effects: readonly ReachedCall[], reach: Reach, end: ConsumerEndpoint): Exit[] {
  return effects.flatMap((effect): Exit[] => {
    const { op, external } = effect.step;
    const refusal = external && answersWithStatus(external.package) && writes(effect) ? refusalOf(effect) : undefined;
    if (!refusal || op.fn.throws.some(({ start }) => start >= op.end) || failsIn(refusal, effect, reach, end)) return [];
    const reacts = (other: TraceStep): boolean =>
      other.order > effect.order &&
      (standsIn(other, effect, refusal)
        ? other.enqueues || is(other, 'throw') || refusesJob(other) || (is(other, 'call') && other.step.effect?.kind === 'http')
        : // A caller may fail the job for what it is told.
          is(other, 'throw') && effect.via !== undefined && !isUnread(effect.via.step.op) && canFollow(effect, other));
    const triesAgain =
      op.fn.regions.some((region) => region.kind === 'loop' && !region.over && within(op, region)) ||
      op.fn.calls.some((call) => within(call, refusal) && call.name === op.fn.home?.name);
    if (triesAgain || reach.steps.some(reacts) || !completesJob({ at: effect, span: refusal, guarded: op }, reach, end)) return [];
    const inLoop = loopOver(effect, end.behaviour.batches) && true;
    return [{ ...reported(effect), ...placeOf(op.fn.module, refusal), kind: 'failure', condition: calleeName(op), refused: true, inLoop }];
  });
}
