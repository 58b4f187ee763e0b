import { decideRegion, runs, type Flow, type Frame, type Verdict } from '../../flow';
import { uniqueBy } from '../../model/lists';
import type { Exit } from '../../model/worker';
import { isLogical, parameterAt, presenceTest } from '../../syntax/expressions';
import { regionsOf, thisOwner, uncast, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Module, Region } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { placeKey } from '../order';
import { acksIn } from './acknowledgements';
import { asked } from './budget';
import { passedOnBy, stepsInCatch } from './catch-paths';
import { caughtExits } from './caught';
import { keptThrowExits } from './caught-classes';
import { frameOfChoice } from './choices';
import {
  allOf,
  canFollow,
  conditionOf,
  fallOf,
  isContained,
  isOfWrapper,
  isRepeatedRun,
  isWritten,
  loopsAround,
  oppositeOf,
  standsIn,
  testOf,
  within,
  type Catch,
} from './control';
import { driverRead, idleDriverGates } from './drivers';
import { skippedThrough } from './exclusive-tests';
import type { Gate } from './facts';
import { failsIn } from './failing-calls';
import { testsLentObject } from './lent-objects';
import { idleBranches } from './matches';
import { nestedReturns } from './nested-returns';
import { calleeName, lineTo, regionsOver, reported, stepsOf, type Reach, type TraceStep } from './reach';
import { refusedRequests } from './refused-requests';
import { failsCaller } from './returned-errors';
import { verdictOfSets } from './set-tests';
import { isPassedAfterSuccess } from './success-paths';
import { completesJob, isDealtWith } from './swallowed';
import { unreadErrors } from './unread-errors';
import { unwrittenExits } from './unwritten-conditions';
import { furtherWork, hasEffect, MANY_WRITES, namedCall, writes, type ReachedCall, type Work } from './work';

const MAX_PRINCIPAL = 6;

export interface Exits {
  exits: Exit[];
  gates: Gate[];
}

export function verdictOn(flow: Flow, region: Region, frame: Frame): Verdict {
  const verdict = flow.query(() => decideRegion(flow, region, frame));
  if (verdict.holds === undefined) return { ...verdict, holds: flow.query(() => verdictOfSets(flow, region, frame)) };
  return !verdict.env && testsLentObject(region) ? { holds: undefined } : verdict;
}

/** The same for a region around a step, with what the step's callers have settled. */
export const verdictAt = (flow: Flow, region: Region, { step, run }: TraceStep): Verdict =>
  run?.ruledIn?.has(region) ? { holds: true } : verdictOn(flow, region, step.frame);

/** A gate that is closed where `region` runs, or with `closedIf` false where it does not. */
function gateAt(flow: Flow, frame: Frame, region: Region, closedIf: boolean, effect: ReachedCall, throws: boolean): Gate[] {
  const { fn } = frame;
  const { env, holds } = verdictOn(flow, region, frame);
  const test = testOf(region);
  if (!env || !test) return [];
  const known = new Map<string, boolean | undefined>();
  const holdsWith = (values: ReadonlyMap<string, string>): boolean | undefined => {
    const key = JSON.stringify([...values]);
    const other = known.has(key) ? undefined : flow.assuming(values);
    if (other) known.set(key, other.query(() => decideRegion(other, region, frameOfChoice(other, fn))).holds);
    return known.get(key);
  };
  const closes: Gate['closes'] = (values) => {
    const outcome = values.size === 0 ? holds : holdsWith(values);
    return outcome === undefined ? undefined : outcome === closedIf;
  };
  return [
    {
      place: placeOf(fn.module, test),
      condition: conditionOf(fn, region, closedIf),
      env,
      throws,
      effect: calleeName(effect.step.op),
      closes,
    },
  ];
}

/** A chat message that a helper sends before the job has begun its many writes announces the job, and is not its purpose. */
function isNotice(effect: ReachedCall, work: Work): boolean {
  if (effect.step.effect?.kind !== 'http' || !effect.step.effect.once || !effect.via) return false;
  return work.stored.filter((call) => call.order > effect.order && writes(call) && canFollow(effect, call)).length >= MANY_WRITES;
}

/** It only asks whether there is a job at all. There is one whenever the handler runs for it. */
export function asksForJob(flow: Flow, test: Expr, frame: Frame): boolean {
  if (isLogical(test)) return asksForJob(flow, test.left, frame) && asksForJob(flow, test.right, frame);
  const subject = uncast(presenceTest(test).subject);
  const values = subject.kind === 'ref' && parameterAt(subject) ? asked(flow, subject, frame) : [];
  return values.length > 0 && values.every((value) => value.kind === 'job' && value.path === '');
}

/** The job may do its work without this branch: the other one waits for a helper, or work that is not known follows a mere write. */
function hasOtherWork(effect: ReachedCall, at: TraceStep, region: Region, work: Work): boolean {
  const { fn } = at.step.op;
  const other = oppositeOf(fn, region);
  const isHelper = ({ callee, use, region: own }: Call): boolean =>
    use === 'awaited' && callee.kind === 'ref' && other !== undefined && regionsOf(own).includes(other);
  const follows = (call: ReachedCall): boolean => !hasEffect(call) && !standsIn(call, at, region) && canFollow(at, call);
  return fn.calls.some(isHelper) || (!effect.step.effect?.once && work.calls.some(follows));
}

/** No other case of its `switch` does any work, or throws. */
function isOnlyWorkingCase(region: Region, at: TraceStep, work: Work): boolean {
  const { regions, throws } = at.step.op.fn;
  const others = regions.filter((other) => other !== region && testOf(other) === testOf(region));
  const isBusy = (other: Region): boolean => throws.some((op) => within(op, other)) || work.calls.some((call) => standsIn(call, at, other));
  // A case that runs on into this one has its labels among this one's too.
  return region.kind === 'case' && !(region.isDefault && others.length === 0) && !others.some(isBusy);
}

/** The conditions that stand between the handler's start and its principal effect. */
function exitsBefore(flow: Flow, effect: ReachedCall, work: Work, reach: Reach, end: ConsumerEndpoint): Exits[] {
  if (isNotice(effect, work)) return [];
  const acks = end.site.spec.fetches === undefined ? [] : acksIn(reach, end.behaviour);
  const { batches } = end.behaviour;
  const inOrder = regionsOver(effect).sort((a, b) => a.at.order - b.at.order || a.region.start - b.region.start);
  return inOrder.flatMap(({ region, at }): Exits[] => {
    const test = testOf(region);
    if (!test) return [];
    const {
      frame,
      op: { fn },
    } = at.step;
    // Before a poller has asked for messages, there is no job to complete.
    if (end.site.spec.fetches !== undefined && end.site.run?.call.fn === fn && regionsOf(end.site.run.call.region).includes(region))
      return [];
    if (!end.site.shape.payload.includes('') && flow.query(() => asksForJob(flow, test, frame))) return [];
    const { env, holds } = verdictAt(flow, region, at);
    const other = oppositeOf(fn, region);
    const isAlternative = other !== undefined && work.principal.some((call) => standsIn(call, at, other));
    if ((holds && !env) || isAlternative || (!env && isPassedAfterSuccess(region, at, work))) return [];
    const throws = other !== undefined && fn.throws.some((op) => op.region === other);
    const isEarly = region.kind === 'if' && region.afterExit === true;
    const covers = (calls: readonly ReachedCall[]): number => calls.filter((call) => standsIn(call, at, region)).length / calls.length;
    const isMain =
      env !== undefined &&
      covers(work.principal) === 1 &&
      (effect.step.effect?.once !== undefined || covers(work.calls.filter(writes(effect) ? writes : hasEffect)) > 0.5);
    // Leaving a helper, or one round of a loop, is no end of the job where its work goes on afterwards.
    const later = furtherWork(effect, work);
    const result = fn.returns.find((op) => other !== undefined && op.region === other);
    const skipped = result && isEarly ? fn : region;
    const goesOn = later.some(
      (call) => call.order > effect.order && !standsIn(call, at, skipped) && canFollow(at, call) && !isOfWrapper(call, at),
    );
    const isInLoop = loopsAround(at, batches).some((loop) => regionsOf(region).includes(loop));
    // A poller that passes a message by gets it again, unless it deletes it on that way too.
    const comesBack = acks.length > 0 && acks.every((ack) => standsIn(ack, at, region));
    const skipsRound = env === undefined && (comesBack || isRepeatedRun(at, batches) || (isInLoop && !result));
    const isSkip =
      (region.kind === 'if' || isOnlyWorkingCase(region, at, work)) &&
      !isEarly &&
      !isMain &&
      writes(effect) &&
      !isInLoop &&
      covers(work.principal) === 1 &&
      work.calls.filter((call) => writes(call) && !standsIn(call, at, region)).length < MANY_WRITES &&
      !work.calls.some((call) => other !== undefined && !hasEffect(call) && standsIn(call, at, other)) &&
      !hasOtherWork(effect, at, region, work);
    const fails =
      throws || (result !== undefined && failsCaller(result, at, end)) || (other !== undefined && failsIn(other, at, reach, end));
    const leaves = result ?? (isEarly ? other : undefined) ?? test;
    // A return inside a branch that the job may pass by is taken only under that branch's condition too.
    const isPassedBy = (outer: Region): boolean => later.some((call) => !standsIn(call, at, outer) && standsIn(call, at, fn));
    const around = result && isEarly ? regionsOf(region.parent).filter((outer) => isWritten(outer) && isPassedBy(outer)) : [];
    const leftOut = isEarly && other ? skippedThrough([other], at, effect, work) : effect;
    const exit: Exit = {
      ...reported(at),
      ...placeOf(fn.module, leaves),
      kind: 'return',
      skips: isSkip || undefined,
      skipped: leftOut && namedCall(leftOut),
      condition: allOf([...around.toReversed().map((outer) => conditionOf(fn, outer)), conditionOf(fn, region, false)]),
      env: env && [...env],
      byDefault: env && holds === false && around.length === 0 ? true : undefined,
    };
    return [
      {
        exits: !fails && (((isEarly || isSkip) && !goesOn && !skipsRound) || isMain) ? [exit] : [],
        gates: isMain && !effect.possible ? gateAt(flow, frame, region, false, effect, throws) : [],
      },
    ];
  });
}

/** Where config picks an implementation: the region in which it is written, or named. */
function choiceOf(flow: Flow, frame: Frame, modules: ReadonlySet<Module>): { fn: Fn; region: Region } | undefined {
  const made = thisOwner(frame.fn).owner ?? frame.fn.owner ?? frame.fn;
  const name = made.kind === 'class' ? made.name : made.home?.name;
  const near = new Set([...(frame.self ?? []).flatMap(({ at }) => at?.module ?? []), frame.fn.module, ...modules]);
  const knowsIt = (module: Module): boolean => module === frame.fn.module || module.bindings.some((binding) => binding.name === name);
  for (const fn of [...near].filter(knowsIt).flatMap(({ main }) => withNested(main))) {
    const named = fn.reads.filter(({ expr }) => expr.kind === 'ref' && expr.name === name).map(({ region }) => region);
    const written = fn.module === frame.fn.module ? fn.regions.findLast((region) => within(made, region)) : undefined;
    const isChoice = (region: Region): boolean =>
      testOf(region) !== undefined && verdictOn(flow, region, frameOfChoice(flow, fn)).env !== undefined;
    const region = [...named, written].flatMap(regionsOf).find(isChoice);
    if (region) return { fn, region };
  }
  return undefined;
}

/** The other targets of a call on the way to the effect that do no work: a mail driver that only logs. */
function idleImplementations(flow: Flow, effect: ReachedCall, work: Work, reach: Reach): Exits[] {
  return lineTo(effect).flatMap(({ via, run }) =>
    via && run?.possible
      ? via.step.runs.flatMap((other): Exits[] => {
          const own = reach.steps.slice(via.order + 1, via.last + 1).filter((step) => step.via === via && step.run === other);
          const isIdle =
            other.possible &&
            (own.length > 0 || other.frame.fn.calls.length === 0) &&
            !work.calls.some((call) => lineTo(call).some((at) => own.includes(at)));
          const choice =
            isIdle && other.frame.fn.throws.length === 0
              ? choiceOf(flow, other.frame, new Set(lineTo(effect).map(({ step }) => step.op.fn.module)))
              : undefined;
          if (!choice) return [];
          const { fn, region } = choice;
          const { env, holds } = flow.query(() => runs(flow, region, frameOfChoice(flow, fn)));
          const place = placeOf(other.frame.fn.module, other.frame.fn.head);
          const exit: Exit = {
            ...reported(via),
            ...place,
            kind: 'implementation',
            skipped: namedCall(effect),
            condition: conditionOf(fn, region),
            env: env && [...env],
            byDefault: holds === true || undefined,
          };
          const isOnlyChoice = regionsOf(region).filter(testOf).length === 1;
          const gates = isOnlyChoice && !via.possible ? gateAt(flow, frameOfChoice(flow, fn), region, true, effect, false) : [];
          const reads = env?.map((name) => driverRead(via, name, { module: fn.module, span: testOf(region) ?? region }));
          return [{ exits: [exit], gates: gates.map((gate) => ({ ...gate, reads })) }];
        })
      : [],
  );
}

/** Throws before the effect that only variables decide, also in a function that is called to check them. */
function throwingGates(flow: Flow, effect: ReachedCall, reach: Reach): Gate[] {
  const isSure = (reached: TraceStep): boolean =>
    regionsOver(reached).every(
      ({ region }) => region === reached.step.op.region || region.kind === 'try' || (region.kind === 'if' && region.afterExit),
    );
  return stepsOf(reach, 'throw')
    .filter((reached) => reached.order < effect.order && !reached.possible && isSure(reached) && !isContained(reached))
    .flatMap(
      ({
        step: {
          frame,
          op: { region },
        },
      }) => (region ? gateAt(flow, frame, region, true, effect, true) : []),
    );
}

/** The catch, or the `Promise.allSettled`, that takes an effect's failure and ends normally, if it stands over all of `main`. */
function takerOf(
  effect: ReachedCall,
  main: readonly ReachedCall[],
  reach: Reach,
  end: ConsumerEndpoint,
): Pick<Catch, 'at' | 'span'> | undefined {
  const { catches, lostAt, settledBy } = fallOf(effect);
  const found = catches.find((one) => !isDealtWith(one, reach));
  if (found) return main.every((call) => standsIn(call, found.at, found.guarded)) && completesJob(found, reach, end) ? found : undefined;
  const throwsAgain = (one: Catch): boolean => passedOnBy(one, stepsInCatch(one, reach)) !== 'none';
  const isSettled = lostAt && settledBy && catches.every(throwsAgain) && main.every((call) => fallOf(call).settledBy === settledBy);
  return isSettled ? { at: lostAt, span: settledBy } : undefined;
}

/** A failure of the job's last write that does not fail the job. A write that nothing waits for is a finding, and no exit. */
function caughtFailure(work: Work, reach: Reach, end: ConsumerEndpoint): Exit[] {
  const isWaitedFor = (call: ReachedCall): boolean => {
    const { lostAt, settledBy, catches } = fallOf(call);
    return !lostAt || settledBy !== undefined || catches.length > 0;
  };
  const main = work.principal.slice(-MAX_PRINCIPAL * 4).filter(isWaitedFor);
  const candidates = [...work.calls.filter(writes).slice(-MAX_PRINCIPAL), ...main.filter(writes).slice(-1)].reverse();
  for (const effect of candidates) {
    const found = takerOf(effect, main.length > 0 ? main : candidates.filter(isWaitedFor), reach, end);
    if (found)
      return [
        {
          ...reported(found.at),
          ...placeOf(found.at.step.op.fn.module, found.span),
          kind: 'failure',
          condition: calleeName(effect.step.op),
        },
      ];
  }
  return [];
}

/** The ways in which a job ends without its principal effect, and those of them that variables decide. */
export function exitsOf(flow: Flow, reach: Reach, work: Work, end: ConsumerEndpoint): Exits {
  const effects = work.principal.slice(0, MAX_PRINCIPAL);
  const found = [
    {
      exits: effects.slice(0, 1).flatMap((effect) => (isNotice(effect, work) ? [] : nestedReturns(flow, effect, work, reach, end))),
      gates: [],
    },
    ...effects.flatMap((effect) => [
      ...exitsBefore(flow, effect, work, reach, end),
      ...idleImplementations(flow, effect, work, reach),
      ...idleBranches(flow, effect, work.principal),
    ]),
    {
      exits: [
        ...unwrittenExits(flow, work, end.behaviour.batches),
        ...unreadErrors(effects),
        ...refusedRequests(effects, reach, end),
        ...caughtExits(reach, work, end),
        ...keptThrowExits(flow, reach, work, end),
        ...caughtFailure(work, reach, end),
      ],
      gates: idleDriverGates(flow, reach),
    },
  ];
  return {
    exits: uniqueBy(
      found.flatMap(({ exits }) => exits),
      placeKey,
    ),
    gates: uniqueBy(
      [...found.flatMap(({ gates }) => gates), ...effects.slice(0, 1).flatMap((effect) => throwingGates(flow, effect, reach))],
      ({ place }) => placeKey(place),
    ),
  };
}
