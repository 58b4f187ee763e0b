import { evaluate, type Flow } from '../../flow';
import { setsUp } from '../../heuristics/function-role';
import { libraryNamed } from '../../libraries';
import type { Trigger } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import { isEquality } from '../../syntax/expressions';
import { calledName, functionName, regionsOf, stemOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAlong, publicFunctionName, stringsAmong } from '../../syntax/public-names';
import type { Call, Fn } from '../../syntax/tree';
import type { ProducerEndpoint } from '../join';
import { comparePlaces, compareText, placeKey } from '../order';
import { quoteOf } from '../quote';
import { calleeName } from '../worker/reach';
import { callPathsTo, type Way } from './call-paths';
import { hopsAround, type Hop } from './incoming-calls';
import type { Jobs } from './jobs';
import { EMITS } from './loose-calls';
import { droppedOn, promiseOf } from './promises';
import { joinsTransaction, transactionOn } from './transactions';
import { isMentioned, needsCaller } from './trigger-conditions';

const KINDS: readonly Trigger['kind'][] = ['route', 'schedule', 'job', 'call'];

/** A trigger with the calls behind its path, the producer's own last. */
export interface TriggerFacts {
  trigger: Trigger;
  hops: readonly Hop[];
  /** The name of the call whose promise is dropped. */
  dropped?: string;
  /** The search for callers ended at a bound, and not at the outermost one. */
  isCut?: boolean;
  /** The calls that set the timer which it is. */
  registration?: readonly Call[];
}

export function pathOf(hops: readonly Hop[]): NamedPlace[] {
  return hops
    .filter(({ call, isCallback }) => !isCallback || EMITS.test(call.name))
    .map(({ call }) => {
      const { file, line, column } = placeOf(call.fn.module, call);
      return { file, line, column, name: call.name };
    });
}

type Start = Pick<Trigger, 'kind' | 'name' | 'schedule' | 'transaction' | 'uncalled' | 'prefixUnknown'> & Place;

/** One handler for every method tells them apart itself: `if (req.method === 'POST')`. */
function methodAt({ region }: Call): string | undefined {
  return regionsOf(region)
    .map((one) => {
      const label = one.kind === 'case' && one.tests.length === 1 ? one.tests[0] : undefined;
      if (one.kind === 'case')
        return namesAlong(one.subject).at(-1) === 'method' && label?.kind === 'literal' ? String(label.value) : undefined;
      if (one.kind !== 'if' || !isEquality(one.test) || one.holds !== one.test.operator.startsWith('=')) return undefined;
      return namesAlong(one.test.left).at(-1) === 'method' ? stringsAmong([one.test.right])[0] : undefined;
    })
    .find(Boolean);
}

/** A listener goes by its event. The function that adds it does not run it. */
function listenerName({ passedTo, module }: Fn): string | undefined {
  const [event, listener] = passedTo && /^(on|once|addListener|addEventListener)$/.test(passedTo.call.name) ? passedTo.call.args : [];
  return passedTo && event && listener && `${calleeName(passedTo.call)}(${quoteOf(module, event, 40)})`;
}

function startOf(flow: Flow, { top, hops, route, isCut }: Way, own: Call): Start {
  const method = route?.name.startsWith('/') ? methodAt(hops[0]?.call ?? own) : undefined;
  if (route)
    return {
      ...route.place,
      kind: 'route',
      name: method ? `${method} ${route.name}` : route.name,
      transaction: route.transaction,
      prefixUnknown: route.prefixUnknown,
    };
  const timer = hops.findLast(({ call, isCallback }) => isCallback && call.name === 'setInterval')?.call;
  const name =
    (timer ? undefined : listenerName(top)) ?? functionName(timer?.fn ?? top) ?? functionName(hops[1]?.call.fn) ?? stemOf(top.module.file);
  const uncalled = (!isCut && needsCaller(top) && !isMentioned(flow, top)) || undefined;
  if (!timer) return { ...placeOf(top.module, top.parent || !hops[0] ? top.head : calledName(hops[0].call)), kind: 'call', name, uncalled };
  const [every] = timer.args[1] ? flow.query(() => evaluate(flow, timer.args[1] ?? timer, flow.open(timer.fn))) : [];
  const everyMs = every?.kind === 'constant' && typeof every.value === 'number' ? every.value : undefined;
  return { ...placeOf(timer.fn.module, timer.callee), kind: 'schedule', name, schedule: { everyMs } };
}

/** The routes, schedules, jobs and other outermost callers that lead to a producer by definite calls. `onGap` is told where there may be more. */
export function triggersOf(flow: Flow, end: ProducerEndpoint, jobs: Jobs, onGap: () => void): TriggerFacts[] {
  const [own] = end.calls;
  if (!own || own.decorates || end.behaviour.isTimer) return [];
  const below = [{ call: own, isCallback: false }, ...end.calls.slice(1).flatMap(hopsAround)];
  const promise = promiseOf(end);
  const faultsOn = (hops: readonly Hop[], outer?: Place): { dropped?: Call; transaction?: Place } => ({
    dropped: droppedOn([...hops, ...below.slice(0, -1)], promise),
    transaction: joinsTransaction(flow, end, [...hops, ...below]) ? undefined : transactionOn(flow, [...hops, ...below], outer),
  });
  const describe = (start: Start, hops: readonly Hop[]): TriggerFacts => {
    const { dropped, transaction } = faultsOn(hops, start.transaction);
    const notAwaited = dropped && placeOf(dropped.fn.module, dropped);
    return {
      trigger: { ...start, path: pathOf(hops), notAwaited, transaction },
      hops: [...hops, { call: own, isCallback: false }],
      dropped: dropped?.name,
    };
  };
  const difference = (hops: readonly Hop[]): string => {
    const { dropped, transaction } = faultsOn(hops);
    return `${dropped?.start ?? ''} ${transaction?.line ?? ''}`;
  };
  const byJobs = (jobs.enqueuedBy.get(own) ?? []).map(({ chain, place, hops, registration }): TriggerFacts => {
    const schedule = libraryNamed(chain.library).isTimer ? chain.producers[0]?.schedule : undefined;
    return schedule
      ? { ...describe({ ...place, kind: 'schedule', name: chain.queue, schedule }, hops), registration }
      : describe({ ...place, kind: 'job', name: chain.id }, hops);
  });
  // The first request may be what runs the set-up, but it is not what the job is about.
  const isStartUp = (fn: Fn): boolean =>
    fn.home?.name === 'getInstance' || (end.site.spec.schedule !== undefined && setsUp(publicFunctionName(fn)));
  const climbed = callPathsTo(flow, own, { stops: jobs.stops, difference, isStartUp, onGap }).filter(
    ({ route, top }) => route ?? !jobs.functions.has(top),
  );
  // Code that has the function's name may call it in a way that was not seen.
  if (climbed.some(({ top, route, isCut }) => !route && !isCut && needsCaller(top) && isMentioned(flow, top))) onGap();
  const faults = ({ trigger }: TriggerFacts): number =>
    Number(trigger.transaction !== undefined) + Number(trigger.notAwaited !== undefined);
  return [...climbed.map((way) => ({ ...describe(startOf(flow, way, own), way.hops), isCut: way.isCut })), ...byJobs].sort(
    (a, b) =>
      KINDS.indexOf(a.trigger.kind) - KINDS.indexOf(b.trigger.kind) ||
      comparePlaces(a.trigger, b.trigger) ||
      compareText(a.trigger.name, b.trigger.name) ||
      faults(b) - faults(a),
  );
}

/** One path for each trigger, a faulty one where there is one. The function that holds the producer is no trigger of it. */
export function shownTriggers(all: readonly TriggerFacts[]): TriggerFacts[] {
  const leading = all.filter(
    ({ trigger, isCut }) => trigger.kind !== 'call' || (trigger.path.length > 0 && (!isCut || all[0]?.trigger.kind === 'call')),
  );
  return uniqueBy(leading, ({ trigger }) => `${placeKey(trigger)} ${trigger.name}`);
}
