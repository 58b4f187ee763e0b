import { namesSuccess } from '../../heuristics/effect-words';
import { assignedTo, presenceTest } from '../../syntax/expressions';
import { regionsOf, rootOf, uncast } from '../../syntax/names';
import type { Expr, Region } from '../../syntax/tree';
import { canFollow, standsIn, testOf, within } from './control';
import { lineTo, type TraceStep } from './reach';
import { usesStore, writes, type ReachedCall, type Work } from './work';

/** The calls that give a tested value: `await post()` for `response.ok`. */
function callsBehind(subject: Expr): Expr[] {
  const root = uncast(rootOf(subject));
  return [uncast(subject), ...(root.kind === 'ref' && !root.binding?.topLevel ? assignedTo(root).map(uncast) : [])].flatMap((source) =>
    source.kind === 'call' ? [source] : source.kind === 'member' && source.object.kind === 'call' ? [source.object] : [],
  );
}

/** An earlier call runs whenever the job comes to `region`, which stands in the run of `at`. */
function surelyPrecedes(call: ReachedCall, at: TraceStep, region: Region): boolean {
  const around = lineTo(at).flatMap(({ step }) => regionsOf(step.op.region));
  const isSure = ({ step }: TraceStep): boolean =>
    regionsOf(step.op.region).every((one) => (!testOf(one) && one.kind !== 'loop') || (one !== region && around.includes(one)));
  return !call.possible && lineTo(call).every(isSure);
}

/**
 * The job passes `region` by only when it has had its effect: its message has gone out by then, or it leaves because an earlier call to a
 * service has come through. What stands in the region is then a follow-up or a fallback.
 */
export function isPassedAfterSuccess(region: Region, at: TraceStep, work: Work): boolean {
  if (region.kind !== 'if') return false;
  const isEarlier = (call: ReachedCall): boolean => call.order < at.order && !standsIn(call, at, region);
  const sent = work.principal.filter((call) => call.step.effect?.once && isEarlier(call));
  if (sent.some((call) => canFollow(call, at) && surelyPrecedes(call, at, region))) return true;
  const { subject, ifPresent } = presenceTest(region.test);
  const field = uncast(subject);
  const saysSuccess = field.kind !== 'member' || namesSuccess(field.name ?? '');
  if (region.holds === ifPresent || !saysSuccess) return false;
  const sources = callsBehind(subject).filter((source) => within(source, at.step.op.fn));
  return work.calls.some(
    (call) => call.order < at.order && writes(call) && !usesStore(call) && sources.some((source) => standsIn(call, at, source)),
  );
}
