import {
  construct,
  elementArguments,
  enter,
  evaluate,
  force,
  invocationsOf,
  isOfPackage,
  isSubstantial,
  memberOf,
  targetsOf,
  waitsForIo,
  type ApiNode,
  type Flow,
  type Frame,
  type Target,
} from '../../flow';
import { changesData, isOnlyBookkeeping } from '../../heuristics/bookkeeping';
import { isLogMethod, looksLikeLogging, namesLogger } from '../../heuristics/log-method';
import { buildsSettings, namesSettings } from '../../heuristics/settings-name';
import { hasWord } from '../../heuristics/words';
import { LIBRARIES } from '../../libraries';
import {
  addsHooks,
  hooksOfQuery,
  isDurableWait,
  isFromContainer,
  isKnownPackage,
  mayBeModelMethod,
  mayHaveEffect,
  packageBehind,
  wrapsClient,
} from '../../libraries/effects';
import { isOwnGlobal } from '../../libraries/globals';
import { onlyRecords } from '../../libraries/logging';
import { uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import { CONDITION_STEPS, LIMITS } from '../../query/limits';
import { assignedTo, parameterAt } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { isWaitedFor } from '../../syntax/uses';
import { agentRuns } from './agent-runs';
import { asked, withinBudget } from './budget';
import { guessedEffect, isIdle, isOfRecord, packageEffect } from './call-effects';
import { functionsAmong, makingOf } from './callees';
import { isResultless, isStored, transmits } from './commands';
import { withConstants } from './constant-arguments';
import { handedTargets } from './handed-functions';
import { emits, listenerRuns, listensBeyondJob } from './listeners';
import { isMatchBranch } from './matches';
import { isBuiltIn, isGiven, isWorkingData } from './plain-data';
import { gatheredBy, isAwaitedLater } from './promise-uses';
import { isParsed, runOf, sharedFrame } from './runs';
import { schemaFunctionRuns } from './schema-functions';
import { mayAskStore, serviceEffect, unlistedRequest } from './service-calls';
import { soleMethodRuns } from './sole-method';
import type { CallStep, Run } from './step';
import { modelBehind, refinedTargets } from './targets';

export const PROMISE_METHOD = /^(then|catch|finally)$/;

/** The last call of the chain that a call is in. Its `use` is what becomes of the promise. */
export const chainEnd = (call: Call): Call => (call.use === 'chained' && call.then ? chainEnd(call.then) : call);

/** The methods of a model that its ORM runs for a query: Objection's `$afterFind` and the like. */
function modelHooks(flow: Flow, { callee }: Call, frame: Frame, { external, effect }: Partial<CallStep>): Run[] {
  const names = effect && external?.package === 'objection' ? hooksOfQuery(external.path, effect.writes) : [];
  const model = names.length > 0 && callee.kind === 'member' ? modelBehind(flow, callee.object, frame, 1) : undefined;
  return (model ? names.flatMap((name) => memberOf(flow, construct(model, undefined), name)) : []).flatMap((hook) =>
    hook.kind === 'function' ? [{ frame: sharedFrame(flow, hook), possible: false, isCallback: false }] : [],
  );
}

/** A function that builds the configuration is not followed: only the fields that are then read count. */
function buildsConfig(flow: Flow, call: Call, frame: Frame, { reads, isAsync }: Fn): boolean {
  if (isAsync || call.use === 'awaited' || call.argumentOf || call.args.some(({ kind }) => kind === 'literal')) return false;
  const name = publicCallName(call);
  const mayBuild =
    name === '' ? call.args.length === 0 && reads.some(({ expr }) => namesAlong(expr).some(namesSettings)) : buildsSettings(name);
  return (
    mayBuild &&
    (flow.attempt(LIMITS.summarySteps, () => evaluate(flow, call, frame)) ?? []).some(
      (value) => value.kind === 'object' || isParsed(value) || (value.kind === 'instance' && name !== ''),
    )
  );
}

/** A call that can only be there to make a callback: `rows.map(formatter(locale))`, `request.use(withAuth(key))`. */
const isMadeFor = (call: Call, arg: Call): boolean =>
  /^(map|flatMap|forEach|then|catch|use)$/.test(call.name) &&
  arg === call.args[0] &&
  !arg.isNew &&
  arg.callee.kind === 'ref' &&
  arg.callee.binding !== undefined;

/** A call of a function that returns a closure, as an argument of what is waited for: `await parse(file, onRow(batch))`. */
function makesClosure(flow: Flow, call: Call, arg: Call, frame: Frame): boolean {
  if (arg.isNew || arg.use !== 'value' || !isAwaited(call) || isBuiltIn(arg)) return false;
  const makers = asked(flow, arg.callee, frame);
  return makers.some((maker) => maker.kind === 'function' && maker.fn.returns.some(({ value }) => uncast(value).kind === 'function'));
}

/** The functions of the package `async` that run each function of a list or table. */
const RUNS_TASKS = /^(series|parallel(Limit)?|waterfall|auto)$/;

function callbacksIn(flow: Flow, written: Expr, call: Call, frame: Frame, depth = 0): Frame[] {
  const expr = uncast(written);
  if (expr.kind === 'function') return [frame.descend(expr)];
  if (expr.kind === 'object' || expr.kind === 'array') {
    const parts = expr.kind === 'array' ? expr.elements : expr.properties.map(({ value }) => value);
    const isTask = ({ kind }: Expr): boolean => kind === 'function' || RUNS_TASKS.test(call.name);
    return depth < 2 ? parts.filter(isTask).flatMap((part) => callbacksIn(flow, part, call, frame, depth + 1)) : [];
  }
  const isLocal = expr.kind === 'ref' && expr.binding?.definitions[0]?.value.kind === 'function';
  const isNamed =
    isLocal ||
    (expr.kind === 'call'
      ? expr.name === 'bind' || isMadeFor(call, expr) || makesClosure(flow, call, expr, frame)
      : (expr.kind === 'ref' || expr.kind === 'member') && isGiven(expr, frame));
  const callees = isNamed
    ? withinBudget(flow, frame.at(expr), () => evaluate(flow, expr, frame), []).filter((value) => value.kind === 'function')
    : [];
  return callees.slice(0, 1).map((callee) => {
    const args = /^(map|forEach|flatMap)$/.test(call.name)
      ? flow.attempt(CONDITION_STEPS, () => elementArguments(flow, frame, call))
      : undefined;
    return args ? enter(callee, args, { call, frame }) : sharedFrame(flow, callee);
  });
}

function callbackRuns(flow: Flow, call: Call, frame: Frame): Run[] {
  const runs: Run[] = [];
  if (call.name === 'bind' || call.name === 'setInterval') return runs;
  for (const arg of call.args)
    for (const callback of callbacksIn(flow, arg, call, frame)) runs.push({ frame: callback, possible: false, isCallback: true });
  return runs;
}

const STEP_METHOD = /^(run|sleep|sleepUntil|waitForEvent|waitForSignal|invoke|sendEvent|fetch|infer|wrap)$/;

/** The method that a call takes of the `step` tools that come with a job. */
function stepMethod(call: Call, targets: readonly Target[]): string | undefined {
  const paths = targets.flatMap(({ callee }) => (callee.kind === 'job' || callee.kind === 'external' ? [callee.path.split('.')] : []));
  const isOfTools = (names: readonly string[]): boolean =>
    STEP_METHOD.test(names.at(-1) ?? '') && (names.at(-2) === 'ai' || hasWord(names.at(-2) ?? '', ['step']));
  return [...paths, namesAlong(call.callee)].find(isOfTools)?.at(-1);
}

/** The function hands a callback that it is given to `step.run`. */
const wrapsStep = ({ calls }: Fn): boolean =>
  calls.some((call) => call.name === 'run' && stepMethod(call, []) !== undefined && call.args.slice(1).some((arg) => parameterAt(arg)));

const isQueuePackage = (name: string): boolean => LIBRARIES.some(({ packages }) => isOfPackage(name, packages));

const isUnknownPackage = ({ package: name }: ApiNode): boolean => name !== 'global' && !isKnownPackage(name) && !isQueuePackage(name);

const MANAGES =
  /^(query|describe|terminate|cancel|getJobs?|getJobCounts|get(Failed|Active|Waiting|Delayed|Completed)\w*|remove\w*|drain|obliterate|clean|promote|pause|resume|finished|waitUntilFinished)$/;

/** It asks a queue's server about other jobs, waits for them, or changes them. */
const managesJobs = ({ package: name }: ApiNode, call: Call): boolean => MANAGES.test(call.name) && isQueuePackage(name);

const REGISTERS = /^(process|work|define|consume|on|once)$/;

/** The call, or one that it is an argument of, gives a queue library a function to run for other jobs. */
function registersHandler(flow: Flow, call: Call, frame: Frame): boolean {
  const callees = call.isNew || REGISTERS.test(call.name) ? asked(flow, call.callee, frame) : [];
  if (callees.some((callee) => callee.kind === 'external' && isQueuePackage(callee.package))) return true;
  return call.argumentOf !== undefined && call.use === 'value' && registersHandler(flow, call.argumentOf, frame);
}

/** The function is async, or is the callback of a call that is waited for. */
const givesPromise = ({ isAsync, passedTo }: Fn): boolean =>
  isAsync || (passedTo?.path.length === 0 && !isBuiltIn(passedTo.call) && isWaitedFor(passedTo.call));

/** Something waits for its result: an `await`, a `Promise.all`, or the caller of an async function. */
export const isAwaited = (call: Call): boolean =>
  chainEnd(call).use === 'awaited' || (call.use === 'returned' && givesPromise(call.fn)) || gatheredBy(call) !== undefined;

/** It is written as Node's older functions are called, with a callback after its other arguments. */
const takesCallback = ({ name, args, use }: Call): boolean =>
  use === 'dropped' && args.length > 1 && args.at(-1)?.kind === 'function' && !/^(on|once|off|(add|remove)\w*Listener|set)$/.test(name);

/** It is a method of what a call gave, and so may only work on that data. A `new` gives no mere data. */
function isOnResult({ callee }: Call): boolean {
  const root = rootOf(callee);
  return callee.kind === 'member' && [uncast(callee.object), ...assignedTo(root)].some((one) => one.kind === 'call' && !one.isNew);
}

/** A method of the job object, and not of its payload: the library's `moveToDelayed`, or one that the application has added. */
const isOnJob = (call: Call, targets: readonly Target[]): boolean =>
  call.callee.kind === 'member' && targets.length > 0 && targets.every(({ callee }) => callee.kind === 'job' && callee.path === call.name);

/** Nothing takes its result, so it is there for what it does. */
function isCommand(call: Call): boolean {
  const { name, callee } = call;
  // A function in a local variable is mostly a promise's `resolve`, kept for later.
  const isLocal = callee.kind === 'ref' && callee.binding?.topLevel === false;
  return isResultless(call) && !isLocal && (!changesData(name) || transmits(call)) && !isLogMethod(name);
}

/** Why nothing is known of a call that runs no function of the application and has no known effect. */
function whyUnfollowed(call: Call, targets: readonly Target[], externals: readonly ApiNode[], isLost: boolean): CallStep['unfollowed'] {
  if (/^(toJSON|toObject)$/.test(call.name)) return undefined;
  const hooked = externals.find((external) => addsHooks(external.package, external.path));
  if (hooked) return { package: hooked.package, reason: message('worker.serviceHooks') };
  if (
    call.isNew ||
    call.callee.kind === 'super' ||
    externals.some(onlyRecords) ||
    (call.use === 'chained' && !PROMISE_METHOD.test(call.then?.name ?? ''))
  )
    return undefined;
  const isPromise = isAwaited(call) || isAwaitedLater(call) || chainEnd(call) !== call || call.use === 'void';
  if (externals.some((external) => emits(call, external))) return { reason: message('worker.listeners') };
  // What is read out of a package's result is only data.
  const unknown = externals.find((external) => isUnknownPackage(external) && (isPromise || external.last?.call?.use !== 'awaited'));
  if (unknown) return { package: unknown.package, reason: message('worker.unknownPackage', { package: unknown.package }) };
  const unlisted = externals.find(
    (external) =>
      (/^(https?|http2|net|tls|dgram)$/.test(external.package) && transmits(call)) ||
      (isAwaited(call) && (mayHaveEffect(external.package, call.name) || mayAskStore(call, external))) ||
      ((isPromise || isCommand(call)) && managesJobs(external, call)),
  );
  if (unlisted) return { package: unlisted.package, reason: message('worker.unknownMethod', { package: unlisted.package }) };
  if (isLost && targets.some(({ callee }) => callee.kind === 'unknown' && callee.why === 'import') && (isPromise || !isOnResult(call)))
    return { reason: message('worker.missingModule') };
  // A function that is handed in is followed at the call that hands it in.
  const isHandedIn = parameterAt(call.callee) !== undefined;
  if (isHandedIn || isOnlyBookkeeping(publicCallName(call)) || !(isPromise || takesCallback(call) || isCommand(call))) return undefined;
  if (isOnJob(call, targets)) return { reason: message('worker.jobMethod') };
  return isLost ? { reason: message('worker.unknownCallee') } : undefined;
}

/** What `promisify` makes of a package's function does what that function does, and so does a client inside a package's wrapper. */
function unwrapped(flow: Flow, callee: ApiNode): readonly ApiNode[] {
  const making = callee.path === 'promisify()' ? callee.last : wrapsClient(callee.package) ? invocationsOf(callee).at(-1) : undefined;
  const inner = making?.args ? force(flow, making.args[0]).filter((value) => value.kind === 'external') : [];
  const rest = callee.path.slice(making?.path.length);
  return inner.length > 0
    ? inner.map((one) => ({ ...one, path: one.path + rest }))
    : [{ ...callee, package: packageBehind(callee.package, callee.path) }];
}

/** An object of a class that a helper package has put together, as lodash's `flow` does with mixins. Its methods are the application's. */
const isOfComposedClass = (callee: ApiNode): boolean =>
  /^(lodash|ramda|remeda|underscore)\b/.test(callee.package) && invocationsOf(callee).some(({ call, previous }) => call?.isNew && previous);

const MAX_CLIENTS = 4;

/** What a call does by itself, where it runs no function of the application. */
function outcomeOf(flow: Flow, call: Call, frame: Frame, targets: readonly Target[], runsCode: boolean): Partial<CallStep> {
  const all = targets.flatMap(({ callee }) => (callee.kind === 'external' ? unwrapped(flow, callee) : []));
  const externals = uniqueBy(all, (external) => `${external.package} ${external.path}`);
  const [external] = externals;
  const isLost = targets.every(
    ({ callee }) =>
      !isSubstantial(callee) ||
      callee.kind === 'typed' ||
      (callee.kind === 'external' &&
        (isFromContainer(callee.package, callee.path) || isOfRecord(callee) || isOwnGlobal(callee) || isOfComposedClass(callee))),
  );
  const method = runsCode ? undefined : stepMethod(call, targets);
  if (method) return { external, isDurable: true, waits: /^(sleep|wait)/.test(method) };
  if (externals.some((one) => isDurableWait(one.package, one.path))) return { external, waits: true };
  for (const one of externals) {
    const effect = packageEffect(flow, call, frame, one);
    if (!effect) continue;
    const clients = uniqueBy([one, ...all.filter((other) => other.package === one.package)], makingOf);
    const unfollowed = mayBeModelMethod(effect, one.path) ? { reason: message('worker.modelMethod', { package: one.package }) } : undefined;
    return { external: one, others: clients.slice(1, MAX_CLIENTS), effect, unfollowed };
  }
  if (runsCode || (external && externals.every((one) => isIdle(flow, one)))) return { external };
  if (isLost ? isLogMethod(call.name) && call.callee.kind === 'member' : externals.length > 0 && externals.every(onlyRecords))
    return { external, logs: true };
  const strange = externals.find(isUnknownPackage);
  const effect = isLost || strange ? guessedEffect(flow, call, frame, strange) : undefined;
  if (effect) return { external, effect };
  const request = strange ? serviceEffect(flow, call, frame, strange) : unlistedRequest(call, externals);
  return { external, effect: request, unfollowed: whyUnfollowed(call, targets, externals, isLost) };
}

/** `alerts.error(…)` or `await trail.log(…)` of the application's own, which is async and so does more than a logger does. */
function sendsReport(flow: Flow, { callee, use }: Call, frame: Frame): boolean {
  if (callee.kind !== 'member') return false;
  const isImported = !namesLogger(callee.object) && assignedTo(callee.object).some((one) => rootOf(one).kind === 'import');
  if (use !== 'awaited' && !isImported) return false;
  return asked(flow, callee, frame).some((value) => value.kind === 'function' && value.fn.isAsync);
}

/** It gives one of the promises that a `Promise.all` waits for: `channels.map((channel) => channel.send())`. */
const isGatheredRound = ({ use, fn: { passedTo } }: Call): boolean =>
  use === 'returned' && passedTo !== undefined && gatheredBy(passedTo.call) !== undefined;

/** A command to an element of a stored collection: `Object.values(viewers).forEach((one) => one.notify())`. */
const commandsStored = (call: Call): boolean => call.callee.kind === 'member' && isCommand(call) && isStored(call.callee.object);

/** What is waited for is no mere data, even where it came out of a list or a map that the function fills. */
const worksOnData = (call: Call, frame: Frame): boolean =>
  call.callee.kind === 'member' &&
  isWorkingData(call.callee.object, frame) &&
  !isGatheredRound(call) &&
  !commandsStored(call) &&
  !(isAwaited(call) && (call.use === 'awaited' || assignedTo(call.callee.object).some(({ kind }) => kind === 'element')));

/** A function that is not async may return a promise all the same. Only its callers tell, so the walk picks between the two steps. */
function withAwaitedForm(flow: Flow, step: CallStep, targets: readonly Target[]): CallStep {
  const { op, frame, effect, unfollowed, logs, runs } = step;
  if (op.use !== 'returned' || isAwaited(op) || effect || unfollowed || logs || runs.some(({ isCallback }) => !isCallback)) return step;
  const outcome = outcomeOf(flow, { ...op, use: 'awaited' }, frame, targets, false);
  return (outcome.effect ?? outcome.unfollowed) ? { ...step, whenAwaited: { ...step, ...outcome } } : step;
}

/** What a call runs, and what it does outside the process. */
export function callStep(flow: Flow, call: Call, frame: Frame): CallStep {
  if (looksLikeLogging(call) && !sendsReport(flow, call, frame)) return { kind: 'call', op: call, frame, runs: [], logs: true };
  const isPlain = isBuiltIn(call) || PROMISE_METHOD.test(call.name) || worksOnData(call, frame);
  if (isPlain) return { kind: 'call', op: call, frame, runs: callbackRuns(flow, call, frame) };
  const found = flow.attempt(LIMITS.summarySteps, () => targetsOf(flow, call, frame), waitsForIo(call.callee) ? 'near' : 'wiring');
  if (!found) {
    const unfollowed = { reason: message('worker.tooCostly', { limit: LIMITS.summarySteps }) };
    return { kind: 'call', op: call, frame, runs: callbackRuns(flow, call, frame), unfollowed };
  }
  const own = schemaFunctionRuns(flow, call, found);
  if (own.length > 0) return { kind: 'call', op: call, frame, runs: [...own, ...callbackRuns(flow, call, frame)] };
  const targets = handedTargets(flow, call, frame, refinedTargets(flow, call, frame, found));
  const functions = functionsAmong(flow, targets, frame);
  const outcome = outcomeOf(flow, call, frame, targets, functions.length > 0 || targets.some(({ callee }) => callee.kind === 'class'));
  const isTooWide = functions.length > LIMITS.targets;
  if (isTooWide) outcome.unfollowed = { reason: message('worker.manyTargets', { n: functions.length, limit: LIMITS.targets }) };
  const [picker] = functions.length === 1 ? (functions[0]?.callee.env ?? []) : [];
  if (picker !== undefined && picker !== 'NODE_ENV' && isWaitedFor(call))
    outcome.unfollowed = { reason: message('worker.otherDrivers', { name: picker }) };
  // Some of the objects in a list may be known and others not.
  if (functions.length > 0 && isGatheredRound(call) && targets.some(({ callee }) => callee.kind === 'unknown' || callee.kind === 'typed'))
    outcome.unfollowed ??= { reason: message('worker.someTargets') };
  const followed = isTooWide || (functions[0] && buildsConfig(flow, call, frame, functions[0].callee.fn)) ? [] : functions;
  const runs = followed.map((target) =>
    withConstants(flow, {
      frame: runOf(flow, target.callee, target.args, { call, frame }),
      possible: followed.length > 1,
      isCallback: false,
      target,
    }),
  );
  if (functions.length === 0 && outcome.unfollowed && !outcome.unfollowed.package) runs.push(...soleMethodRuns(flow, call));
  const listeners = listenerRuns(flow, call, frame, outcome.external);
  if (listeners.length > 0) return { kind: 'call', op: call, frame, runs: listeners, external: outcome.external };
  const given = listensBeyondJob(call, outcome.external) ? [] : callbackRuns(flow, call, frame);
  if (isMatchBranch(call, outcome.external)) for (const run of given) run.possible = true;
  const callbacks = given.length > 0 && registersHandler(flow, call, frame) ? [] : given;
  if (callbacks.length > 0 && followed.some(({ callee }) => wrapsStep(callee.fn))) outcome.isDurable = true;
  // A tracer that is given a function runs it.
  const step: CallStep = {
    kind: 'call',
    op: call,
    frame,
    runs: [...runs, ...modelHooks(flow, call, frame, outcome), ...agentRuns(flow, call, frame, outcome.external), ...callbacks],
    ...outcome,
    logs: outcome.logs && callbacks.length === 0,
  };
  return functions.length > 0 ? step : withAwaitedForm(flow, step, targets);
}
