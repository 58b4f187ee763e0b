import { evaluate, type Flow } from '../../flow';
import { isBookkeeping } from '../../heuristics/bookkeeping';
import { groupBy, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Exit, UnfollowedCall } from '../../model/worker';
import { LIMITS, LISTED } from '../../query/limits';
import { parameterAt } from '../../syntax/expressions';
import { publicCallName } from '../../syntax/public-names';
import type { Call } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { registrationOfEnd } from '../misuse/job-uses';
import { placeKey } from '../order';
import { conditionOver, conditionsOver } from './branches';
import { chainEnd } from './call-steps';
import { canFollow } from './control';
import type { Enqueues } from './enqueues';
import type { EffectFacts, Listed } from './facts';
import { folderOf } from './folders';
import { guardOf } from './idempotency';
import { calleeName, isOnFailure, lineTo, placeOfStep, reported, stepsOf, type Reach, type TraceStep } from './reach';
import { repeatOf } from './repeats';
import { softeningOf } from './softened-errors';
import type { CallStep } from './step';
import { isKeptForGood } from './thrown-later';
import { effectAt, hasEffect, writes, type ReachedCall, type Work } from './work';

/** In a list that is cut, this many ways to one effect rank as the effect does. */
const FIRST_WAYS = 2;

/** Keeps the first `limit` items, those that `ranks` low before the others, in their own order. */
export function best<T>(items: readonly T[], limit: number, rank: (item: T) => number): T[] {
  if (items.length <= limit) return [...items];
  const kept = new Set(
    items
      .map((item) => ({ item, rank: rank(item) }))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, limit)
      .map(({ item }) => item),
  );
  return items.filter((item) => kept.has(item));
}

const stepOver = (reached: TraceStep): ReachedCall | undefined =>
  lineTo(reached).findLast((at): at is ReachedCall => at.step.kind === 'call' && at.step.isDurable === true);

function folderAt(flow: Flow, { step: { op, frame } }: ReachedCall): string | undefined {
  const [arg] = op.args;
  const values = arg ? flow.withoutCallerSearch(() => evaluate(flow, arg, frame)) : [];
  return folderOf(flow, values, op.fn.module.file);
}

/** The same for all the ways to one effect. */
const keyOf = ({ step: { op, effect } }: ReachedCall): string => `${op.fn.module.file} ${op.end} ${effect?.target} ${effect?.writes}`;

/** One helper makes all of a client's requests, so it is its caller that tells one request from another. */
const requestOf = ({ step, via }: ReachedCall): string =>
  step.effect?.kind === 'http' && via ? `${via.step.op.fn.module.file} ${via.step.op.end}` : '';

/**
 * Gives the same key to the ways to one effect that part only deep under the handler. One item stands for them all. A database write
 * after the job's last call to the outside is kept apart, since it is the one that records the outcome.
 */
function rowsAmong(all: readonly ReachedCall[]): (reached: ReachedCall) => string {
  const isStored = (call: ReachedCall): boolean => writes(call) && call.step.effect?.kind === 'database';
  const lastSend = all.findLast((call) => writes(call) && !isStored(call) && call.step.effect?.kind !== 'cache' && !isOnFailure(call));
  return (reached) => {
    const under = (reached.via?.via ? lineTo(reached)[1] : reached.via)?.order ?? '';
    const recordsOutcome = lastSend !== undefined && isStored(reached) && reached.order > lastSend.order;
    return `${keyOf(reached)} ${under} ${isOnFailure(reached)} ${requestOf(reached)} ${recordsOutcome}`;
  };
}

/** Undefined where the library does not say. */
const batchSizeOf = (flow: Flow, end: ConsumerEndpoint): number | undefined =>
  flow.query(() => end.site.library.batch?.(registrationOfEnd(end)))?.size;

/** The effects in the order in which they run. Of very many, the writes and the nearest are kept. */
export function effectsOf(
  flow: Flow,
  reach: Reach,
  work: Work,
  enqueues: Enqueues,
  end: ConsumerEndpoint,
  exits: readonly Exit[],
): Listed<EffectFacts> {
  const { batches = false } = end.behaviour;
  const isBatchOfOne = batches && batchSizeOf(flow, end) === 1;
  const calls = stepsOf(reach, 'call');
  const lastStep = calls.findLast(({ step }) => step.isDurable);
  const all = calls.filter(
    (reached) =>
      (hasEffect(reached) || reached.step.waits) && !lineTo(reached).some((at) => at !== reached && at.enqueues && reached.enqueues),
  );
  const rowOf = rowsAmong(all);
  const distinct = uniqueBy(all, rowOf);
  const rows = groupBy(all, rowOf);
  const ways = groupBy(all, keyOf);
  const usual = new Set(distinct.filter((reached) => !isOnFailure(reached)).map(({ step }) => step.op));
  // Many ways to one helper must not crowd out the calls that would then have no row at all.
  const surplus = new Set(
    [...groupBy(distinct, keyOf).values()].flatMap((same) =>
      same.toSorted((a, b) => Number(a.possible) - Number(b.possible)).slice(FIRST_WAYS),
    ),
  );
  const rank = (reached: ReachedCall): number =>
    (surplus.has(reached) ? 50 : 0) +
    (reached.step.effect?.once ? 0 : writes(reached) ? 20 : 40) +
    (reached.possible ? 10 : 0) +
    (isOnFailure(reached) && usual.has(reached.step.op) ? 100 : 0) +
    lineTo(reached).length;
  // Each kind keeps its first, or a job with many queries would seem to make no other call.
  const firsts = new Set(
    uniqueBy(
      distinct.toSorted((a, b) => rank(a) - rank(b)),
      ({ step }) => `${step.effect?.kind} ${step.effect?.writes}`,
    ),
  );
  const items = best(distinct, LISTED.effects, (reached) => (firsts.has(reached) ? -1 : rank(reached))).map((reached): EffectFacts => {
    const { effect } = reached.step;
    const inStep = stepOver(reached) !== undefined;
    const plain = effectAt(reached, batches);
    if (plain.contained && !isKeptForGood(reached, reach)) plain.contained = undefined;
    if (!plain.contained) Object.assign(plain, softeningOf(reached, reach));
    return {
      effect: Object.assign(plain, conditionsOver(flow, rows.get(rowOf(reached)) ?? [], exits), {
        condition: conditionOver(flow, ways.get(keyOf(reached)) ?? [], work),
      }),
      entry: placeOfStep(lineTo(reached)[0] ?? reached),
      once: effect?.once,
      mayOnlyRead: effect?.mayOnlyRead,
      repeatable: effect?.repeatable,
      guard: writes(reached) ? guardOf(flow, reached, work, enqueues) : undefined,
      onFailure: isOnFailure(reached),
      repeatedBy: effect?.once ? repeatOf(reached, work, isBatchOfOne) : undefined,
      step: inStep ? 'inside' : lastStep && (lastStep.order > reached.order && canFollow(reached, lastStep) ? 'before' : 'after'),
      path: effect?.kind === 'file' ? folderAt(flow, reached) : undefined,
    };
  });
  const placeOfCall = ({ step: { op } }: ReachedCall): Call => op;
  return { items, omitted: uniqueBy(distinct, placeOfCall).length - uniqueBy(items, ({ effect }) => placeKey(effect)).length };
}

/** A function that is handed in is followed at the call that hands it in. Where no call on the way is seen to, it is lost. */
function callsLostParameter(reached: ReachedCall): boolean {
  const { op, runs, effect, isDurable, waits, logs } = reached.step;
  if (runs.length > 0 || effect || isDurable || waits || logs || op.use !== 'awaited') return false;
  const owner = op.callee.kind === 'ref' ? parameterAt(op.callee)?.fn : undefined;
  // What a library gives its own callback, such as `heartbeat`, is no code of the application.
  if (!owner || owner.passedTo || isBookkeeping(publicCallName(op))) return false;
  return !lineTo(reached).some(({ via, run }) => via?.step.runs.some((other) => other.isCallback && other !== run));
}

const whyUnknown = (reached: ReachedCall): CallStep['unfollowed'] =>
  reached.step.unfollowed ?? (callsLostParameter(reached) ? { reason: message('worker.unknownCallee') } : undefined);

/** The calls whose effects are not known, one for each method of a package. Of very many, the nearest that are waited for are kept. */
export function unfollowedIn(reach: Reach, further: readonly UnfollowedCall[] = []): Listed<UnfollowedCall> {
  const calls = uniqueBy(
    stepsOf(reach, 'call').filter((call) => !call.enqueues && whyUnknown(call)),
    ({ step: { op, unfollowed } }) => `${unfollowed?.package} ${calleeName(op)}`,
  );
  const kept = best(calls, LISTED.notFollowed, ({ depth, step }) => depth + (chainEnd(step.op).use === 'value' ? LIMITS.walk : 0));
  const items = kept.flatMap((call) => {
    const why = whyUnknown(call);
    return why ? [{ ...reported(call), name: calleeName(call.step.op), ...why }] : [];
  });
  const listed = [...items, ...further].slice(0, LISTED.notFollowed);
  return { items: listed, omitted: calls.length + further.length - listed.length };
}
