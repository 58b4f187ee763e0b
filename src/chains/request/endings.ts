import { callsAt, isOfPackage, targetsOf, type Flow } from '../../flow';
import { onlyCleansUp } from '../../heuristics/function-role';
import { looksLikeLogging } from '../../heuristics/log-method';
import { filesImportingPackage } from '../../index/module-graph';
import { filesCalling, filesSpelling } from '../../index/searches';
import { filesListeningForFailure, filesSpellingAll, isSpelled } from '../../index/side-searches';
import { isWaived } from '../../libraries/behaviour';
import { isPlain } from '../../libraries/ignored-options';
import type { Library } from '../../libraries/library';
import type { Place } from '../../model/place';
import type { RetryPolicy } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { assignedTo, ingredientsOf, isLogical, parameterAt } from '../../syntax/expressions';
import { regionsOf, uncast, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { publicCallName, stringsAmong } from '../../syntax/public-names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import type { ChainFacts } from '../analyse';
import type { ConsumerEndpoint, ProducerEndpoint } from '../join';
import { isOnFailure, stepsOf, type Reach } from '../worker/reach';
import { optionSite } from './options';

// What becomes of finished and failed jobs, beyond what the retry policy says.

/** Dashboards, and the calls by which code looks at stored jobs. */
const WATCHES = ['createBullBoard', 'BullBoardModule', 'getFailed', 'getFailedCount', 'getJobCounts', 'agendash', 'bull-arena'];
const OTHER_STATES = ['failed', 'delayed', 'wait', 'waiting', 'paused', 'active'];

type FinalState = 'completed' | 'failed';

/** `clean` takes completed jobs unless it is told another state. */
function cleans(flow: Flow, place: Place, wanted: FinalState): boolean {
  const states = stringsAmong(ingredientsOf(...callsAt(flow, place).flatMap(({ args }) => args)));
  return states.includes(wanted) || (wanted === 'completed' && !states.some((state) => OTHER_STATES.includes(state)));
}

/** Whether any code removes a library's jobs by itself. A job often arrives untyped, so what is not known to be something else counts. */
const removesJobs = defineQuery({ onCycle: false }, (flow: Flow, library: Library): boolean => {
  const { methods = [], signs = [] } = library.cleanUp ?? {};
  if (signs.some((words) => filesSpellingAll(flow, words).length > 0)) return true;
  const near = new Set([
    ...library.packages.flatMap((name) => filesImportingPackage(flow, name)),
    ...['getJob', 'getJobs', 'getCompleted', 'agenda', 'removeJob'].flatMap((word) => filesSpelling(flow, word)),
  ]);
  const mayRemove = (call: Call): boolean =>
    call.callee.kind === 'member' &&
    (call.name === 'remove' ? call.args.length === 0 : methods.includes(call.name)) &&
    flow
      .withoutCallerSearch(() => targetsOf(flow, call, flow.open(call.fn)))
      .some(({ callee }) => callee.kind === 'unknown' || (callee.kind === 'external' && isOfPackage(callee.package, library.packages)));
  return ['remove', ...methods]
    .flatMap((method) => filesCalling(flow, method))
    .some((file) => near.has(file) && flow.module(file)?.calls.some(mayRemove));
});

/** Whether some code may remove a producer's jobs that have ended in this state. */
function mayBeRemoved(flow: Flow, { around, queue, site }: ProducerEndpoint, state: FinalState): boolean {
  const cleanings = [...around.setups('clean', queue), ...around.setups('clean').filter(({ name }) => name.patterns.includes('*'))];
  return cleanings.some(({ place }) => cleans(flow, place, state)) || removesJobs(flow, site.library);
}

/** The options keep such jobs forever, and neither the handler nor a listener removes them. */
export const staysForever = (kept: RetryPolicy['keepFailed']): boolean => kept?.value?.keep === 'forever' && !kept.value.removedAt;

/** A policy that says "forever" only of jobs that no code may remove. */
export function withCleanUp(flow: Flow, end: ProducerEndpoint, policy: RetryPolicy): RetryPolicy {
  const marked = (kept: RetryPolicy['keepFailed'], state: FinalState): RetryPolicy['keepFailed'] =>
    kept?.value && staysForever(kept) && mayBeRemoved(flow, end, state) ? { ...kept, value: { ...kept.value, mayBeRemoved: true } } : kept;
  return end.behaviour.cleanUp
    ? { ...policy, keepCompleted: marked(policy.keepCompleted, 'completed'), keepFailed: marked(policy.keepFailed, 'failed') }
    : policy;
}

/** Where to say that nothing removes a producer's finished jobs: where its queue is made. Undefined where something may. */
export function unboundedAt(flow: Flow, end: ProducerEndpoint): Place | undefined {
  const {
    around,
    queue,
    site: { spec },
    behaviour,
  } = end;

  if (!behaviour.cleanUp || mayBeRemoved(flow, end, 'completed')) return undefined;
  const setups = [...around.setups('created', queue), ...around.setups('queue', queue)];
  const given = [
    spec.options,
    ...[...setups, ...around.setups('root')].map(({ options }) => (options?.isObject ? options.get('defaultJobOptions') : undefined)),
  ];
  if (given.some((options) => !isPlain(options, 'removeOnComplete'))) return undefined;
  const made = optionSite(flow, end).handle.madeBy(/^(Queue(Pro)?|Agenda)?\(\)$/) as Call | undefined;
  return made ? placeOf(made.fn.module, made) : (setups[0]?.place ?? end.place);
}

/** An event that starts no function may still cancel or resume one. */
export function isWaitedFor(flow: Flow, { chain: { queue, consumers }, linked }: ChainFacts): boolean {
  return consumers.length === 0 && (linked.behaviour.awaitedBy ?? []).some((word) => filesSpellingAll(flow, [word, queue]).length > 0);
}

/** `handlers[name] ?? handleAny`, where the fallback is no function that only throws or logs. */
function hasFallback(fn: Fn): boolean {
  const isLookUp = (expr: Expr): boolean =>
    expr.kind === 'member' ? expr.name === undefined : expr.kind === 'call' && expr.name === 'get';
  const isIdle = (expr: Expr): boolean =>
    expr.kind === 'literal' || (expr.kind === 'function' && (expr.throws.length > 0 || expr.calls.every(looksLikeLogging)));
  return ingredientsOf(...withNested(fn).flatMap(({ calls }) => calls.map(({ callee }) => callee))).some(
    (expr) =>
      isLogical(expr) && expr.operator !== '&&' && isLookUp(uncast(expr.left)) && ![expr.right, ...assignedTo(expr.right)].some(isIdle),
  );
}

/** A handler that does its work first, and more for some names in an `if`, takes every name. So does a table with a fallback. */
export function worksBeforeBranching({ work: { handler, branch } }: ConsumerEndpoint): boolean {
  const { calls, regions, throws } = handler.callee.fn;
  if (hasFallback(handler.callee.fn)) return true;
  const isIf = regions.some((region) => region === branch?.span && region.kind === 'if');
  const isWork = (call: Call): boolean =>
    call.use === 'awaited' && !call.home && !looksLikeLogging(call) && regionsOf(call.region).every(({ kind }) => kind === 'try');
  return isIf && throws.length === 0 && calls.some((call) => isWork(call) && call.args.length > 0 && call.name !== 'updateProgress');
}

export interface FailureFacts {
  /** The handler or a wrapper of it catches errors, and logs or records them. */
  reports: boolean;
  /** The broker drops a message that fails: it is taken without acknowledgement, or refused without requeueing. */
  discards: boolean;
  /** A listener is there whose queue could not be told. */
  mayBeHeard: boolean;
  /** A dashboard or some code looks at stored jobs. */
  isWatched: boolean;
}

const SETTLES = /^(nack|reject|ack)$/;

function reportsErrors(fn: Fn): boolean {
  const isReport = (call: Call): boolean =>
    !call.isNew &&
    !SETTLES.test(call.name) &&
    !parameterAt(call.callee) &&
    (call.use !== 'value' || looksLikeLogging(call)) &&
    ![publicCallName(call), ...stringsAmong(call.args.slice(0, looksLikeLogging(call) ? 0 : 1))].some(onlyCleansUp);
  return withNested(fn).some(
    ({ regions, calls, passedTo }) =>
      (passedTo?.call.name === 'catch' && calls.some(isReport)) ||
      calls.some((call) => call.name === 'catch' && call.args[0]?.kind !== 'function') ||
      regions.some(
        ({ kind, start, end }) => kind === 'catch' && calls.some((call) => call.start >= start && call.end <= end && isReport(call)),
      ),
  );
}

function refusesForGood({ name, args }: Call): boolean {
  const requeue = args[{ nack: 2, reject: 1, Nack: 0 }[name] ?? -1];
  return (requeue?.kind === 'literal' && requeue.value === false) || (name === 'Nack' && args.length === 0);
}

export const failureFactsOf = defineQuery(
  { onCycle: undefined },
  (flow: Flow, end: ConsumerEndpoint, reach: Reach): FailureFacts | undefined => flow.query(() => failureFacts(flow, end, reach)),
);

function failureFacts(flow: Flow, end: ConsumerEndpoint, reach: Reach): FailureFacts {
  const {
    work: { handler, picked },
    site,
    around,
  } = end;

  const calls = stepsOf(reach, 'call');
  // A handler that only hands the job on leaves the catching to its callee.
  const below = calls
    .filter((call) => call.depth === 0 || (call.depth <= 2 && call.step.op.use === 'returned'))
    .flatMap(({ step }) => step.runs.map(({ frame }) => frame.fn));
  const own = [handler.callee.fn, ...handler.wrappers.map(({ fn }) => fn), ...(picked ? [picked.callee.fn] : []), ...below];
  const isRaw = site.library.redelivery?.by === 'refusal';
  const listeners = around.setups('failure');
  const hasPolicy = isSpelled(flow, 'dead-letter') || isSpelled(flow, 'deadLetterExchange');
  return {
    reports: own.some(reportsErrors),
    discards:
      isRaw &&
      (isWaived(site.library, site.spec) || (!hasPolicy && calls.some((call) => refusesForGood(call.step.op) && isOnFailure(call)))),
    mayBeHeard:
      end.behaviour.redelivery?.by !== 'refusal' &&
      (listeners.some(({ name }) => name.patterns.includes('*')) ||
        filesListeningForFailure(flow).some((file) => !listeners.some(({ place }) => place.file === file))),
    isWatched: WATCHES.some((word) => isSpelled(flow, word)),
  };
}
