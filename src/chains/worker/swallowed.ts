import type { Behaviour } from '../../libraries/behaviour';
import { uniqueBy } from '../../model/lists';
import { codeOf, placeOf } from '../../syntax/place';
import type { ConsumerEndpoint } from '../join';
import { acksIn } from './acknowledgements';
import { catchesOver, isDropped, loopOver, passesOn, standsIn, type Catch } from './control';
import type { Named } from './facts';
import { calleeName, is, lineTo, type Reach, type TraceStep } from './reach';
import { hasEffect, isStep, writes, type ReachedCall, type Work } from './work';

/** It only notes how far the job has come. */
function tracksProgress({ step: { op, effect } }: ReachedCall): boolean {
  return (
    effect?.kind === 'database' &&
    /\b(status|state)"?\s*[:=]\s*[\w.]*['"]?(running|processing|started|in.?progress|done|complete|finished|ready|sent)|\b(sent|emailed|notified)_?At"?\s*[:=]/i.test(
      codeOf(op.fn.module, op, 400),
    )
  );
}

/** The catch guards what the job is there for, and not a step beside it or one item of many. */
function guardsMainWork({ at, guarded }: Catch, work: Work, behaviour: Behaviour): boolean {
  const isInside = (call: TraceStep): boolean => standsIn(call, at, guarded);
  const weighed = work.calls.filter((call) => work.principal.includes(call) || writes(call) || !hasEffect(call));
  const inside = weighed.filter(isInside);
  const outside = weighed.filter((call) => !isInside(call) && !tracksProgress(call));
  const loop = loopOver(at);
  const isPerItem =
    loop !== undefined && !(behaviour.batches && /Records|messages|jobs/.test(codeOf(loop.at.step.op.fn.module, loop.span, 80)));
  return work.principal.every(isInside) && !isPerItem && inside.length > outside.length;
}

/** The failure is dealt with after all: thrown later, thrown by something that the catch calls, enqueued again or reported to Lambda. */
function isDealtWith(found: Catch, reach: Reach): boolean {
  const { at, span } = found;
  const line = lineTo(at);
  const failsJob = (reached: TraceStep): boolean =>
    is(reached, 'throw') || (is(reached, 'call') && /^(nack|reject|moveToFailed|fail)$/.test(reached.step.op.name));
  return (
    passesOn(found) ||
    /[fF]ail\w*\.push\(|itemIdentifier|\bjob\s*\.(schedule|moveToWait)\(/.test(codeOf(at.step.op.fn.module, span, 2000)) ||
    reach.steps.slice(at.order).some((reached) => {
      if (
        standsIn(reached, at, span) ||
        lineTo(reached).some(({ via, run }) => run?.isCallback && via?.step.op.args.some((arg) => arg === span))
      )
        return failsJob(reached) || reached.enqueues;
      const isAfter = line.some(
        (outer) => outer.step.frame === reached.step.frame && reached.step.op.start >= (outer === at ? span.end : outer.step.op.end),
      );
      return isAfter && failsJob(reached) && !lineTo(reached).some(({ step }) => step.op.region?.kind === 'catch');
    })
  );
}

/** Where a message must be acknowledged, a catch loses it only if an acknowledgement follows. */
function completesJob({ at, span, guarded }: Catch, reach: Reach, { behaviour, site, around }: ConsumerEndpoint): boolean {
  const acks = acksIn(reach, behaviour);
  if (acks.length > 0 && !behaviour.acknowledgement?.optional)
    return acks.some((ack) => ack.order > at.order && !standsIn(ack, at, guarded));
  const completion = behaviour.acknowledgement?.completion?.({ spec: site.spec, method: site.run?.call.name, around }) ?? 'return';
  const { module, end } = at.step.op.fn;
  return completion === 'return a value' ? /\breturn\s+\w/.test(module.text.slice(span.start, end)) : completion === 'return';
}

/** The catches around the handler's main work that end normally, so that a failed job counts as done. */
export function swallowedIn(reach: Reach, work: Work, end: ConsumerEndpoint): Named[] {
  const [first] = work.principal;
  if (!first || first.possible) return [];
  const isLoose = ({ at }: Catch): boolean =>
    lineTo(at).some((outer) => is(outer, 'call') && outer.step.runs.some(({ frame }) => frame.fn.isAsync) && isDropped(outer.step.op));
  // A step throws to its caller only after its last try.
  const step = end.behaviour.steps ? lineTo(first).findLast((at) => is(at, 'call') && isStep(at.step.op)) : undefined;
  const catches = uniqueBy(catchesOver(first), ({ span }) => span).filter(({ at }) => !step || at.order > step.order);
  const found = catches.find((candidate) => !isDealtWith(candidate, reach));
  if (!found || !guardsMainWork(found, work, end.behaviour) || isLoose(found) || !completesJob(found, reach, end)) return [];
  return [{ ...placeOf(found.at.step.op.fn.module, found.span), name: calleeName(first.step.op) }];
}
