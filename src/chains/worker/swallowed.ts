import { notesProgress } from '../../heuristics/bookkeeping';
import type { Behaviour } from '../../libraries/behaviour';
import { uniqueBy } from '../../model/lists';
import { ingredientsOf, subexpressionsOf } from '../../syntax/expressions';
import { regionsOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAmong, stringsAmong } from '../../syntax/public-names';
import type { Definition, Fn, Span } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { acksIn } from './acknowledgements';
import { refusesJob, stepsInCatch } from './catch-paths';
import { catchesOver, fallOf, loopOver, passesOn, standsIn, within, type Catch } from './control';
import type { Named } from './facts';
import { isDropped } from './promise-uses';
import { calleeName, is, lineTo, type Reach, type TraceStep } from './reach';
import { hasEffect, writes, type ReachedCall, type Work } from './work';

/** It only notes how far the job has come. */
function tracksProgress({ step: { op, effect } }: ReachedCall): boolean {
  const parts = effect?.kind === 'database' ? subexpressionsOf(op) : [];
  const assigned = stringsAmong(parts).flatMap((sql) => [...sql.matchAll(/(\w+)"?\s*=\s*'?(\w*)/g)]);
  return (
    assigned.some(([, column = '', value = '']) => notesProgress(column, [value])) ||
    parts
      .flatMap((part) => (part.kind === 'object' ? part.properties : []))
      .some(({ name = '', value }) => notesProgress(name, [...stringsAmong([value]), ...namesAmong([value])]))
  );
}

/** The catch collects the failure for someone else, or has the job run again. */
function recordsFailure({ at, span }: Catch): boolean {
  const calls = withNested(at.step.op.fn).flatMap((fn) => fn.calls.filter((call) => within(call, span)));
  const returned = withNested(at.step.op.fn).flatMap((fn) => fn.returns.filter((op) => within(op, span)).map(({ value }) => value));
  return (
    calls.some(({ name, callee }) => callee.kind === 'member' && ['push', 'schedule', 'moveToWait'].includes(name)) ||
    namesAmong(subexpressionsOf(...calls, ...returned)).includes('itemIdentifier')
  );
}

/** The catch guards what the job is there for, and not a step beside it or one item of many. */
function guardsMainWork({ at, guarded }: Catch, work: Work, behaviour: Behaviour): boolean {
  const isInside = (call: TraceStep): boolean => standsIn(call, at, guarded);
  const weighed = work.calls.filter((call) => work.principal.includes(call) || writes(call) || !hasEffect(call));
  const inside = weighed.filter(isInside);
  const outside = weighed.filter((call) => !isInside(call) && !tracksProgress(call));
  const isPerItem = loopOver(at, behaviour.batches) !== undefined;
  return work.principal.every(isInside) && !isPerItem && inside.length > outside.length;
}

const failsJob = (reached: TraceStep): boolean => is(reached, 'throw') || refusesJob(reached);

const failing = new WeakMap<Reach, readonly TraceStep[]>();

/** The few steps of a walk that fail the job or enqueue one. Each catch asks about them. */
const failuresAndEnqueues = (reach: Reach): readonly TraceStep[] =>
  remember(failing, reach, () => reach.steps.filter((reached) => reached.enqueues || failsJob(reached)));

/** The failure is dealt with after all: thrown later, thrown by something that the catch calls, enqueued again or reported to Lambda. */
export function isDealtWith(found: Catch, reach: Reach): boolean {
  const { at, span } = found;
  const line = lineTo(at);
  return (
    passesOn(found) ||
    recordsFailure(found) ||
    failuresAndEnqueues(reach).some((reached) => {
      if (reached.order < at.order) return false;
      if (
        standsIn(reached, at, span) ||
        lineTo(reached).some(({ via, run }) => run?.isCallback && via?.step.op.args.some((arg) => arg === span))
      )
        return true;
      const isAfter = line.some(
        (outer) => outer.step.frame === reached.step.frame && reached.step.op.start >= (outer === at ? span.end : outer.step.op.end),
      );
      return isAfter && failsJob(reached) && !lineTo(reached).some(({ step }) => step.op.region?.kind === 'catch');
    })
  );
}

/** A catch that makes an answer of its own is taken to give it an error's status. */
const mayAnswerWithError = (fn: Fn, span: Span): boolean =>
  fn.returns.some((result) => contains(span, result)) ||
  fn.calls.some((call) => contains(span, call) && /^(status|code|sendStatus|next)$/.test(call.name));

/** The catch returns, or goes on to its loop's next round, before a later step of the same function or round. */
function isPassedBy({ at, span }: Catch, later: TraceStep): boolean {
  const region = at.step.op.fn.regions.find((one) => one === span);
  const { op } = lineTo(later).find(({ via, step }) => via === at.via && step.frame === at.step.frame)?.step ?? {};
  if (region?.kind !== 'catch' || !region.exits || !op || op.start < span.end) return false;
  const loop = regionsOf(region).find(({ kind }) => kind === 'loop');
  return (!loop || within(op, loop)) && !regionsOf(op.region).some(({ kind }) => kind === 'finally');
}

/** Where a message must be acknowledged, a catch loses it only if an acknowledgement follows. */
export function completesJob({ at, span, guarded }: Catch, reach: Reach, { behaviour, site, around }: ConsumerEndpoint): boolean {
  if (behaviour.servesRequest && mayAnswerWithError(at.step.op.fn, span)) return false;
  const registration = { spec: site.spec, method: site.run?.call.name, around };
  if (behaviour.failsByResult?.(registration)) return false;
  const acks = acksIn(reach, behaviour);
  if (acks.length > 0 && !behaviour.acknowledgement?.optional)
    return acks.some((ack) => ack.order > at.order && !standsIn(ack, at, guarded) && !isPassedBy({ at, span, guarded }, ack));
  const completion = behaviour.acknowledgement?.completion?.(registration) ?? 'return';
  const givesValue = ({ end, value }: Definition): boolean => end > span.start && (value.kind !== 'literal' || value.value !== undefined);
  return completion === 'return a value' ? at.step.op.fn.returns.some(givesValue) : completion === 'return';
}

/** The catch writes the same record in another way: `try { await new Seat(row).save(); } catch { await Seat.updateOne(key, row); }`. */
function updatesInstead(found: Catch, { step: { op, effect } }: ReachedCall, reach: Reach): boolean {
  if (effect?.kind !== 'database' || !/^(save|create|insert)/.test(op.name)) return false;
  const added = new Set(ingredientsOf(op).flatMap((part) => (part.kind === 'ref' ? (part.binding ?? []) : [])));
  return stepsInCatch(found, reach).some((other) => {
    if (!is(other, 'call') || other.step.effect?.kind !== 'database' || !/^(update|replace)/.test(other.step.op.name)) return false;
    const [, values] = other.step.op.args;
    return values?.kind === 'ref' && values.binding !== undefined && added.has(values.binding);
  });
}

/** The catches around the handler's main work that end normally, so that a failed job counts as done. */
export function swallowedIn(reach: Reach, work: Work, end: ConsumerEndpoint): Named[] {
  // Where nothing waits for the principal effect, a catch can only take the failure of the other writes.
  const isWaitedFor = (call: ReachedCall): boolean => fallOf(call).lostAt === undefined;
  const [main] = work.principal;
  const first = !main || isWaitedFor(main) ? main : work.calls.find((call) => writes(call) && isWaitedFor(call));
  if (!first || first.possible) return [];
  const isLoose = ({ at }: Catch): boolean =>
    lineTo(at).some((outer) => is(outer, 'call') && outer.step.runs.some(({ frame }) => frame.fn.isAsync) && isDropped(outer.step.op));
  // A step throws to its caller only after its last try.
  const step = end.behaviour.steps ? lineTo(first).findLast((at) => is(at, 'call') && at.step.isDurable) : undefined;
  const catches = uniqueBy(catchesOver(first), ({ span }) => span).filter(({ at }) => !step || at.order > step.order);
  const found = catches.find((candidate) => !isDealtWith(candidate, reach) && !updatesInstead(candidate, first, reach));
  if (!found || !guardsMainWork(found, work, end.behaviour) || isLoose(found) || !completesJob(found, reach, end)) return [];
  return [{ ...placeOf(found.at.step.op.fn.module, found.span), name: calleeName(first.step.op) }];
}
