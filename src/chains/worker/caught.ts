// The catches after which a job completes without its effect.
import { uniqueBy } from '../../model/lists';
import type { Exit } from '../../model/worker';
import { parameterAt } from '../../syntax/expressions';
import { regionsOf } from '../../syntax/names';
import { codeOf, placeOf } from '../../syntax/place';
import type { Span } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { placeKey } from '../order';
import { isAwaited } from './call-steps';
import { failedLaterFor, passedOnBy, stepsInCatch } from './catch-paths';
import { canFollow, catchesOver, isRepeatedRun, loopsAround, standsIn, within, type Catch } from './control';
import { calleeName, is, isOnFailure, lineTo, placeOfStep, reported, stepsOf, type Reach, type TraceStep } from './reach';
import { completesJob } from './swallowed';
import { hasEffect, isInFinally, usesStore, writes, type ReachedCall, type Work } from './work';

const MAX_EFFECTS = 24;
const MAX_CODE = 400;
/** The share of a job's calls that may come before a `try` which counts as guarding its work. */
const PRELUDE = 1 / 4;

/** What a catch does with the errors that reach it. */
interface Outcome {
  keeps: 'all' | 'some' | 'none';
  /** The job completes after an error that it keeps. */
  completes: boolean;
  /** For how many of those a caller fails the job after all. Absent where none looks at the result. */
  failedLater?: 'all' | 'some' | 'none';
  inside: readonly TraceStep[];
}

/** It puts a message on a queue. */
const sends = (reached: TraceStep): boolean =>
  reached.enqueues ||
  (is(reached, 'call') && /^amqp/.test(reached.step.external?.package ?? '') && /^(sendToQueue|publish)$/.test(reached.step.op.name));

/** Two ways to one call part where a helper is given different things: `setState('done')`, and `setState('failed')`. */
function partWithOtherArguments(first: TraceStep, second: TraceStep): boolean {
  const [a, b] = [lineTo(first), lineTo(second)];
  const fork = a.findIndex((at, index) => at !== b[index]);
  const argumentsAt = (at: TraceStep | undefined): string | undefined =>
    at && is(at, 'call') ? at.step.op.args.map((arg) => codeOf(at.step.op.fn.module, arg, MAX_CODE)).join() : undefined;
  return argumentsAt(a[fork]) !== argumentsAt(b[fork]);
}

/** The catch has another go at the effect: by the same call, by running its own function again, or through another provider. */
function makesUpFor(effect: ReachedCall, { at }: Catch, inside: readonly TraceStep[]): boolean {
  const { op, effect: own } = effect.step;
  // A request with other arguments may go to a second address. A record that is written with others notes the failure.
  const isSame = (other: ReachedCall): boolean =>
    other.step.op === op &&
    !(effect.enqueues && effect.possible) &&
    !((effect.enqueues || usesStore(effect)) && partWithOtherArguments(effect, other));
  return inside.some(
    (other) =>
      is(other, 'call') &&
      (isSame(other) ||
        other.step.runs.some(({ frame }) => frame.fn === at.step.op.fn) ||
        (own?.once !== undefined && other.step.effect?.kind === own.kind && other.step.effect.once === own.once)),
  );
}

/** The `try` stands in a loop, and not around it. */
function isPerItem({ at, guarded }: Catch, { behaviour: { batches } }: ConsumerEndpoint): boolean {
  return isRepeatedRun(at, batches) || loopsAround(at, batches).some((loop) => within(guarded, loop));
}

class Catches {
  private readonly outcomes = new Map<Span, Outcome>();

  constructor(
    private readonly reach: Reach,
    private readonly work: Work,
    private readonly end: ConsumerEndpoint,
  ) {}

  private outcomeOf(found: Catch): Outcome {
    return remember(this.outcomes, found.span, () => {
      const inside = stepsInCatch(found, this.reach);
      const keeps = ({ all: 'none', some: 'some', none: 'all' } as const)[passedOnBy(found, inside)];
      const failedLater = keeps !== 'none' ? failedLaterFor(found, this.reach) : undefined;
      return {
        keeps,
        inside,
        failedLater,
        completes: keeps !== 'none' && failedLater !== 'all' && completesJob(found, this.reach, this.end),
      };
    });
  }

  /** Another call is spelled the same, and this catch does not take its failure. */
  private hasNamesake({ step: { op } }: ReachedCall, { at, guarded }: Catch): boolean {
    return this.work.calls.some(
      (call) =>
        call.step.op !== op && call.step.op.name === op.name && calleeName(call.step.op) === calleeName(op) && !standsIn(call, at, guarded),
    );
  }

  /** Its `try` holds all the work, but for a much smaller part that comes before it, such as a note that the job has begun. */
  private guardsWork({ at, guarded }: Catch): boolean {
    const { calls } = this.work;
    const first = calls.findIndex((call) => standsIn(call, at, guarded));
    return (
      calls.length === 0 ||
      (first >= 0 && first <= calls.length * PRELUDE && calls.slice(first).every((call) => standsIn(call, at, guarded)))
    );
  }

  private exitAt(found: Catch, failing: ReachedCall): Exit {
    const { at, span } = found;
    const { keeps, inside, failedLater } = this.outcomeOf(found);
    const inLoop = isPerItem(found, this.end);
    const isWhole = keeps === 'all' && !failedLater && !inLoop && this.guardsWork(found);
    // A helper that the catch shares with the work may enqueue for reasons of its own.
    const isUsualWork = ({ step }: TraceStep): boolean => step.op.fn !== at.step.op.fn && step.op === failing.step.op;
    return {
      ...reported(at),
      ...placeOf(at.step.op.fn.module, span),
      kind: 'failure',
      condition: calleeName(failing.step.op),
      failing: this.hasNamesake(failing, found) ? placeOfStep(failing) : undefined,
      someErrors: keeps === 'some' || failedLater === 'some' || undefined,
      inLoop: inLoop || undefined,
      allWork: isWhole || undefined,
      resends: inside.some((step) => sends(step) && !isUsualWork(step)) || undefined,
    };
  }

  /** The catches around an effect. Past the one that keeps its failure, they still take that of what comes before it. */
  around(effect: ReachedCall): Exit[] {
    const exits: Exit[] = [];
    let keeper: Catch | undefined;
    for (const found of catchesOver(effect)) {
      const { keeps, completes, inside } = this.outcomeOf(found);
      const inner = keeper;
      // The inner catch may leave its error for later code to throw.
      const isThrownOn = inner !== undefined && /all|some/.test(this.outcomeOf(inner).failedLater ?? '');
      const reachesIt = (other: TraceStep): boolean =>
        (other.order < effect.order || (isThrownOn && is(other, 'throw'))) &&
        standsIn(other, found.at, found.guarded) &&
        !(inner && standsIn(other, inner.at, inner.guarded));
      const isReached = !inner || this.work.calls.some(reachesIt) || stepsOf(this.reach, 'throw').some(reachesIt);
      const failing = inner ? (this.work.calls.find(reachesIt) ?? (is(found.at, 'call') ? found.at : effect)) : effect;
      if (completes && isReached && !makesUpFor(effect, found, inside)) exits.push(this.exitAt(found, failing));
      if (keeps === 'all') keeper = found;
    }
    return exits;
  }

  /** The catches of a helper that is handed the work as a function: `quietly(() => send(mail))`. */
  inHelpers(effect: ReachedCall): Exit[] {
    return lineTo(effect).flatMap(({ via, run }) => {
      const index = via && run?.isCallback && via.step.runs.length > 1 ? via.step.op.args.indexOf(run.frame.fn) : -1;
      if (!via || index < 0) return [];
      const callsIt = (step: TraceStep): step is ReachedCall =>
        is(step, 'call') && step.via === via && !step.run?.isCallback && parameterAt(step.step.op.callee)?.index === index;
      const call = this.reach.steps.slice(via.order + 1, via.last + 1).find(callsIt);
      const found = call && catchesOver(call).find((one) => one.at === call && this.outcomeOf(one).completes);
      return found ? [{ ...this.exitAt(found, effect), ...placeOfStep(via), path: reported(via).path }] : [];
    });
  }

  /** The catches on the way to an effect that return before it: `try { await checkQuota(); } catch { return; }`. */
  before(effect: ReachedCall): Exit[] {
    return lineTo(effect).flatMap((at) => {
      const { op, frame } = at.step;
      const tries = op.fn.regions.flatMap((guarded) => {
        const span = guarded.kind === 'try' ? guarded.handler : undefined;
        return span && span.end <= op.start && op.fn.returns.some((result) => within(result, span)) ? [{ span, guarded }] : [];
      });
      const goesOn = (): boolean => this.work.principal.some((call) => call.order > at.order && !standsIn(call, at, op.fn));
      if (tries.length === 0 || isRepeatedRun(at, this.end.behaviour.batches) || goesOn()) return [];
      return tries.flatMap(({ span, guarded }) => {
        const calls = stepsOf(this.reach, 'call').filter(
          (call) => call.via === at.via && call.step.frame === frame && !call.step.logs && regionsOf(call.step.op.region).includes(guarded),
        );
        const first = calls.find(({ step }) => step.op.use === 'awaited') ?? calls[0];
        if (!first || isOnFailure(first) || !canFollow(first, effect)) return [];
        const found = { at: first, span, guarded };
        return this.outcomeOf(found).completes ? [this.exitAt(found, first)] : [];
      });
    });
  }
}

/** Removing a file, or anything in a `finally`, tidies up after the work. */
const tidiesUp = (call: ReachedCall): boolean =>
  (call.step.effect?.kind === 'file' && /^(rm|unlink|remove)/.test(call.step.op.name)) || isInFinally(call);

/** Where no write is known, a call that could not be followed may be what the job is for. Beside mere records, a package's may. */
function mainCallsOf({ principal, calls }: Work): ReachedCall[] {
  const mayBeOutward = ({ step: { effect, unfollowed } }: ReachedCall): boolean =>
    unfollowed?.package !== undefined && (!effect || (effect.kind === 'http' && effect.mayWrite === true));
  const requests = principal.every(usesStore) ? calls.filter(mayBeOutward) : [];
  const all = [...principal, ...(principal.some(writes) ? requests : calls.filter((call) => !hasEffect(call)))];
  const main = calls.filter(writes).every(tidiesUp) ? all : all.filter((call) => !tidiesUp(call));
  return main.sort((a, b) => a.depth - b.depth || b.order - a.order).slice(0, MAX_EFFECTS);
}

/** It waits for a commit, a rollback or another job. If that fails, the work before it has not taken effect. */
const concludesWork = (call: ReachedCall): boolean =>
  /^(commit(Transaction)?|rollback(Transaction)?|finished|waitUntilFinished)$/.test(call.step.op.name) &&
  call.step.op.callee.kind === 'member' &&
  isAwaited(call.step.op) &&
  !isOnFailure(call);

export function caughtExits(reach: Reach, work: Work, end: ConsumerEndpoint): Exit[] {
  const catches = new Catches(reach, work, end);
  const main = [...mainCallsOf(work), ...stepsOf(reach, 'call').filter(concludesWork).slice(0, MAX_EFFECTS)];
  const around = main.flatMap((effect) => [...catches.around(effect), ...catches.inHelpers(effect)]);
  return uniqueBy([...around, ...work.principal.slice(0, 1).flatMap((effect) => catches.before(effect))], placeKey);
}

/** The catches that a wrapper has around the handler. `reach` starts at the wrapper. */
export function wrapperExits(reach: Reach, work: Work, end: ConsumerEndpoint): Exit[] {
  const call = reach.steps.find(({ step }) => step.op.fn === end.work.handler.frame.fn)?.via;
  return call ? new Catches(reach, work, end).around(call) : [];
}
