import type { Chain } from '../../model/chain';
import type { NamedPlace, Place } from '../../model/place';
import type { Effect, Throw } from '../../model/worker';
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { regionsOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Operation, Region, Span } from '../../syntax/tree';
import { canFailJob, type WorkerStep } from '../digest/steps';
import { alwaysThrows, callsTo, handlersOver, isInCatch, reachesLibrary, throwAt, type Site } from './catches';
import type { CodeTree } from './code-tree';
import { surroundingsOf } from './criteria';

type Step = NamedPlace & { path: NamedPlace[] };

const testOf = (region: Region): Expr | undefined =>
  region.kind === 'if' ? region.test : region.kind === 'case' ? region.subject : undefined;

/** The calls at which the ways to two steps part. */
export function forkOf(first: Step, second: Step, tree: CodeTree): [Site, Site] | undefined {
  const [ours, theirs] = [callsTo(first, tree), callsTo(second, tree)];
  const fork = ours.findIndex(({ call }, depth) => call !== theirs[depth]?.call);
  const [left, right] = [ours[fork], theirs[fork]];
  return left && right && [left, right];
}

/** Whether one run can make both calls: they are in no two branches of one choice, and nothing returns in between. */
export function canFollow(first: Effect, later: Step, tree: CodeTree): boolean {
  const [left, right] = forkOf(first, later, tree)?.map(({ call }) => call) ?? [];
  return left !== undefined && right !== undefined && leadsOnTo(left, right);
}

/** Whether a run that has made the effect can come to the throw. One that tests the effect's own result says that the effect failed. */
export function throwsAfter(effect: Effect, thrown: Throw, tree: CodeTree): boolean {
  const own = throwAt(thrown, tree);
  const theirs = [...thrown.path.map((site) => tree.callAt(site)), own];
  const ours = callsTo(effect, tree).map(({ call }) => call);
  const fork = ours.findIndex((call, depth) => call !== theirs[depth]);
  const [left, right] = [ours[fork], theirs[fork]];
  const tested = own?.region?.kind === 'if' ? subexpressionsOf(own.region.test) : [];
  const values = tested.flatMap((part) => (part.kind === 'ref' ? assignedTo(part) : part));
  return left !== undefined && right !== undefined && leadsOnTo(left, right) && !subexpressionsOf(...values).includes(left);
}

function leadsOnTo(left: Call, right: Operation & Span): boolean {
  const levels = surroundingsOf(right);
  const shared = surroundingsOf(left).find(({ fn }) => levels.some((level) => level.fn === fn));
  if (!shared) return false;
  const around = regionsOf(levels.find(({ fn }) => fn === shared.fn)?.region);
  const own = regionsOf(shared.region).filter((region) => !around.includes(region));
  const isOtherBranch = (region: Region): boolean => testOf(region) !== undefined && around.some((one) => testOf(one) === testOf(region));
  const leaves = [...shared.fn.returns, ...shared.fn.throws].some(
    ({ region, end }) => left.end <= end && end <= right.start && region !== undefined && own.includes(region),
  );
  return !leaves && !own.some(isOtherBranch);
}

/** The first step after an effect whose failure fails the job, so that a retry repeats the effect. */
export function failingAfter(effect: Effect, { effects }: Chain, tree: CodeTree): Effect | undefined {
  return effects.find((later) => later.order > effect.order && canFailJob(later) && canFollow(effect, later, tree));
}

const passesErrorOn = (call: Call): boolean => ['awaited', 'returned'].includes(call.use) && handlersOver(call).every(alwaysThrows);

/** An enqueue whose queue is not known is no effect of the chain, and can fail it all the same. These are the later calls that are one, or whose function makes one. */
function laterUnresolved(effect: Effect, enqueues: readonly Place[], tree: CodeTree): Site[] {
  const ours = callsTo(effect, tree);
  const isEnqueue = (call: Call): boolean =>
    passesErrorOn(call) && enqueues.some((site) => site.file === call.fn.module.file && tree.callAt(site) === call);
  const makesOne = ({ callee, fn }: Call): boolean => {
    const target = tree.definitionOf({ expr: callee, fn })?.expr;
    return target?.kind === 'function' && target.calls.some(isEnqueue);
  };
  return ours.flatMap(({ call: own }, depth) => {
    const above = ours.slice(0, depth);
    if (!above.every(({ call }) => passesErrorOn(call))) return [];
    return own.fn.calls
      .filter((call) => call.start >= own.end && passesErrorOn(call) && (isEnqueue(call) || makesOne(call)))
      .map((call) => ({ call, site: { ...placeOf(call.fn.module, call), name: call.name } }))
      .filter(({ site }) => canFollow(effect, { ...site, path: above.map((step) => step.site) }, tree));
  });
}

/** The calls after an effect that can fail the job, by a step or a throw under them. Each is where its way parts from the effect's. */
export function failingCallsAfter(effect: Effect, { effects, throws = [] }: Chain, unresolved: readonly Place[], tree: CodeTree): Site[] {
  const ours = callsTo(effect, tree);
  const isLater = (step: WorkerStep): boolean => step.order > effect.order && !step.possible && canFollow(effect, step, tree);
  const forkIn = (sites: readonly Site[]): Site[] => sites.filter(({ call }, depth) => call !== ours[depth]?.call).slice(0, 1);
  return [
    ...effects.filter((step) => canFailJob(step) && isLater(step)).flatMap((step) => forkIn(callsTo(step, tree))),
    ...throws
      .filter((step) => isLater(step) && !step.final && reachesLibrary(step, tree))
      .flatMap((step) => forkIn(callsTo(step, tree).slice(0, step.path.length))),
    ...(unresolved.length > 0 ? laterUnresolved(effect, unresolved, tree) : []),
  ].filter(({ call }) => !isInCatch(call));
}
