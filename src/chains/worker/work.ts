import { isBookkeeping } from '../../heuristics/bookkeeping';
import { isWritingMethod, onlyComputesIn, type EffectMatch } from '../../libraries/effects';
import type { Effect } from '../../model/worker';
import { parameterAt } from '../../syntax/expressions';
import { namesAmong, publicCallName, stringsAmong } from '../../syntax/public-names';
import type { Call } from '../../syntax/tree';
import { isAlert } from './alerts';
import { chainEnd, PROMISE_METHOD } from './call-steps';
import { canBothRun, isContained, loopOver } from './control';
import type { Named } from './facts';
import { isBuiltIn } from './plain-data';
import { gatheredBy } from './promise-uses';
import {
  calleeName,
  guessOver,
  is,
  isOnFailure,
  lineTo,
  placeOfStep,
  regionsOver,
  reported,
  stepsOf,
  type Reach,
  type TraceStep,
} from './reach';
import { signInsAmong } from './sign-ins';
import type { CallStep } from './step';

export type ReachedCall = TraceStep<CallStep>;

/** An effect this many calls below the job's nearest write belongs to some shared service, and is not what the job is for. */
const MAX_FURTHER = 4;
const MAX_WRAPPERS = 3;
/** A job with this many writes has done work, whatever else it leaves out. */
export const MANY_WRITES = 4;
/** A client's `request` often stands under several layers that add a token or try again. */
const MAX_LAYERS = 6;

export const hasEffect = ({ step, enqueues }: ReachedCall): boolean => step.effect !== undefined || enqueues;

export const namedCall = (reached: ReachedCall): Named => ({ ...placeOfStep(reached), name: calleeName(reached.step.op) });

export const usesStore = ({ step: { effect } }: ReachedCall): boolean => effect?.kind === 'database' || effect?.kind === 'cache';

/** An HTTP call that only passes its options on, where one of the nearest callers names a method that writes. */
function writesByCaller(reached: ReachedCall): boolean {
  const passesOn = ({ args }: Call): boolean =>
    args.slice(-2).some((arg) => arg.kind === 'ref' || (arg.kind === 'object' && arg.properties.some(({ key }) => !key)));
  for (let at = reached, depth = 0; at.via && depth < MAX_WRAPPERS && passesOn(at.step.op); at = at.via, depth += 1) {
    const options = at.via.step.op.args.flatMap((arg) => (arg.kind === 'object' ? arg.properties : []));
    const methods = options.filter(({ name }) => name === 'method').map(({ value }) => value);
    if ([...stringsAmong(methods), ...namesAmong(methods)].some(isWritingMethod)) return true;
  }
  return false;
}

/** For an HTTP call whose method is handed in: the method that one of the nearest callers spells out. */
function methodByCaller(reached: ReachedCall): string | undefined {
  const { effect } = reached.step;
  if (effect?.kind !== 'http' || !effect.mayWrite) return undefined;
  const callers = lineTo(reached)
    .slice(-MAX_LAYERS - 1, -1)
    .toReversed();
  const given = callers.flatMap((at) => (is(at, 'call') ? at.step.op.args : []));
  const methods = given.flatMap((arg) =>
    arg.kind === 'object' ? arg.properties.flatMap(({ name, value }) => (name === 'method' ? [value] : [])) : [arg],
  );
  return stringsAmong(methods).find((text) => isWritingMethod(text) || /^(get|head)$/i.test(text));
}

export function writes(reached: ReachedCall): boolean {
  const { effect } = reached.step;
  if (reached.enqueues) return true;
  return (
    effect !== undefined &&
    effect.kind !== 'cache' &&
    !effect.neverWrites &&
    (effect.writes || (effect.kind === 'http' && (writesByCaller(reached) || isWritingMethod(methodByCaller(reached) ?? ''))))
  );
}

/** Something is waited for that the catalogue does not know. */
function isUnknownWork({ step: { op, runs, logs, external, isDurable, waits } }: ReachedCall): boolean {
  const isAwaited = chainEnd(op).use === 'awaited' && (op.use !== 'chained' || PROMISE_METHOD.test(op.then?.name ?? ''));
  return (
    isAwaited &&
    runs.length === 0 &&
    !logs &&
    !op.isNew &&
    !isBuiltIn(op) &&
    !isBookkeeping(publicCallName(op)) &&
    !(op.args.length === 0 && parameterAt(op.callee)) &&
    !PROMISE_METHOD.test(op.name) &&
    external?.package !== 'global' &&
    !(external && (onlyComputesIn(external.package) || external.package === '@aws-sdk/client-sqs')) &&
    !isDurable &&
    !waits
  );
}

/** The weights of a write to the database, and of any other write. */
const [RECORD, OUTWARD] = [3, 4];

/** How much an effect is what a job is there for. */
function weightOf(reached: ReachedCall): number {
  const { effect } = reached.step;
  if (effect?.once) return 5;
  if (effect?.incidental) return 2;
  if (!writes(reached)) return effect?.kind === 'cache' && !effect.writes ? 0 : effect ? 2 : 1;
  return effect?.kind === 'database' ? RECORD : OUTWARD;
}

export const isInFinally = (call: TraceStep): boolean => regionsOver(call).some(({ region }) => region.kind === 'finally');

/** The calls under a handler that do its job, leaving out those that only run after a failure. */
export interface Work {
  calls: readonly ReachedCall[];
  /** Those that read or write a database or cache. */
  stored: readonly ReachedCall[];
  /** Those of the weightiest sort: a message or payment, else other writes, else reads. */
  principal: readonly ReachedCall[];
}

export function workOf(reach: Reach): Work {
  const usual = (isWork: (reached: ReachedCall) => boolean): ReachedCall[] =>
    stepsOf(reach, 'call').filter((reached) => isWork(reached) && !isOnFailure(reached));
  const known = usual((reached) => hasEffect(reached) || isUnknownWork(reached));
  // A handler that does nothing else is there for the calls into unknown packages that it makes and does not wait for.
  const calls = known.length > 0 ? known : usual(({ step }) => step.unfollowed?.package !== undefined && step.op.use === 'dropped');
  const signIns = signInsAmong(calls);
  const own = signIns.size > 0 ? calls.filter((reached) => !lineTo(reached).some((at) => signIns.has(at))) : calls;
  const nearest = own.filter(writes).reduce((least, reached) => Math.min(least, reached.depth), Infinity);
  const close = own.filter((reached) => reached.depth <= nearest + MAX_FURTHER && !isAlert(reached, own));
  // What a `finally` does to tidy up is not what the job is for, where the job writes anything else.
  const proper = close.filter((reached) => reached.step.effect?.once !== undefined || !isInFinally(reached));
  const near = proper.some(writes) ? proper : close;
  const top = near.reduce((most, reached) => Math.max(most, weightOf(reached)), 0);
  const stored = calls.filter(usesStore);
  const weightiest = near.filter((reached) => weightOf(reached) === top);
  // A call whose failure is ignored, beside more writes whose failure is not, is a side step.
  const records =
    top === OUTWARD && weightiest.every(isContained) ? near.filter((reached) => weightOf(reached) === RECORD && !isContained(reached)) : [];
  // A write that stands in for the call, to note why it is not made, is not beside it.
  const beside = records.filter((record) => weightiest.some((call) => canBothRun(record, call)));
  return { calls, stored, principal: beside.length > weightiest.length + 1 ? records : weightiest };
}

/** The calls that keep a job from counting as ended where it has left `effect` out. Only another message makes up for a message. */
export const furtherWork = (effect: ReachedCall, { calls, principal }: Work): readonly ReachedCall[] =>
  effect.step.effect?.once ? principal : calls.filter((call) => writes(call) || principal.includes(call));

/** With `batches`, the handler is given a list of jobs. */
export function effectAt(reached: ReachedCall, batches = false): Effect {
  const { op, effect, waits } = reached.step;
  const own: EffectMatch = waits ? { kind: 'wait', writes: false } : { kind: 'enqueue', writes: true };
  const { kind, writes: changes, mayWrite, target, guess } = (reached.enqueues ? undefined : effect) ?? own;
  return Object.assign(reported(reached), {
    kind,
    name: calleeName(op),
    target,
    guess: guess ?? guessOver(reached),
    writes: changes || writes(reached),
    mayWrite: (mayWrite && !writes(reached) && methodByCaller(reached) === undefined) || undefined,
    order: reached.order,
    inLoop: loopOver(reached, batches) ? true : undefined,
    inParallel: lineTo(reached).some((at) => is(at, 'call') && gatheredBy(at.step.op) !== undefined) || undefined,
    onFailure: isOnFailure(reached) || undefined,
    contained: isContained(reached) || undefined,
  });
}
