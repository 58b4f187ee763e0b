import {
  construct,
  elementArguments,
  enter,
  evaluate,
  force,
  isOfPackage,
  isSubstantial,
  memberOf,
  targetsOf,
  waitsForIo,
  type ApiNode,
  type ClassValue,
  type Flow,
  type Frame,
  type Target,
} from '../../flow';
import { isBookkeeping } from '../../heuristics/bookkeeping';
import { isLogMethod, looksLikeLogging } from '../../heuristics/log-method';
import { buildsSettings, namesSettings } from '../../heuristics/settings-name';
import { hasWord } from '../../heuristics/words';
import { LIBRARIES } from '../../libraries';
import { hooksOfQuery, isDurableWait, isFromContainer, isKnownPackage, mayHaveEffect } from '../../libraries/effects';
import { onlyRecords } from '../../libraries/logging';
import { uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import { CONDITION_STEPS, LIMITS } from '../../query/limits';
import { parameterAt } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { isWaitedFor } from '../../syntax/uses';
import { withinBudget } from './budget';
import { guessedEffect, isIdle, isOfRecord, packageEffect } from './call-effects';
import { functionsAmong } from './callees';
import { branchesRuledOut } from './constant-arguments';
import { isBuiltIn, isGiven, isWorkingData } from './plain-data';
import { runOf, sharedFrame } from './runs';
import { schemaFunctionRuns } from './schema-functions';
import type { CallStep, Run } from './step';

export const PROMISE_METHOD = /^(then|catch|finally)$/;

/** The last call of the chain that a call is in. Its `use` is what becomes of the promise. */
export const chainEnd = (call: Call): Call => (call.use === 'chained' && call.then ? chainEnd(call.then) : call);

/** The class whose static query a record comes from: `User` for `await User.query().findById(id)`. */
function modelBehind(flow: Flow, expr: Expr, frame: Frame, depth = 0): ClassValue | undefined {
  const root = rootOf(expr);
  const binding = root.kind === 'ref' ? root.binding : undefined;
  if (binding?.topLevel) return depth > 0 ? evaluate(flow, root, frame).find((value) => value.kind === 'class') : undefined;
  const source = root.kind === 'element' ? root.value : uncast(expr) === root ? binding?.definitions[0]?.value : undefined;
  return source && depth < 3 ? modelBehind(flow, source, frame, depth + 1) : undefined;
}

/** An ORM hands back instances of the application's model, whose own methods the evaluator takes for the package's. */
function modelTargets(flow: Flow, { callee, name }: Call, frame: Frame, found: readonly Target[]): readonly Target[] {
  const [first] = found;
  const isRecord =
    first?.callee.kind === 'external' && /^(objection|sequelize|typeorm)/.test(first.callee.package) && callee.kind === 'member';
  const model = isRecord ? modelBehind(flow, callee.object, frame) : undefined;
  const methods = model ? memberOf(flow, construct(model, undefined), name).filter(({ kind }) => kind === 'function') : [];
  return first && methods.length > 0 ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

/** `client[method](…)`, where the key is known only at run time, may run any method that the object's class shows. */
function computedTargets(flow: Flow, { callee }: Call, frame: Frame, found: readonly Target[]): readonly Target[] {
  const [first] = found;
  if (!first || callee.kind !== 'member' || callee.name !== undefined || callee.object.kind === 'this') return found;
  if (found.some((target) => isSubstantial(target.callee))) return found;
  const methods = flow.withoutCallerSearch(() =>
    evaluate(flow, callee.object, frame).flatMap((object) =>
      (object.kind === 'instance' ? object.of.node.members : [])
        .filter(({ kind, isStatic, isPrivate }) => kind === 'method' && !isStatic && !isPrivate)
        .flatMap(({ name }) => memberOf(flow, object, name)),
    ),
  );
  return methods.length > 0 ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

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
      ({ kind }) => kind === 'object' || (kind === 'instance' && name !== ''),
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

function callbacksIn(flow: Flow, written: Expr, call: Call, frame: Frame, depth = 0): Frame[] {
  const expr = uncast(written);
  if (expr.kind === 'function') return [frame.descend(expr)];
  if (expr.kind === 'object')
    return depth < 2
      ? expr.properties.flatMap(({ value }) => (value.kind === 'function' ? callbacksIn(flow, value, call, frame, depth + 1) : []))
      : [];
  const isLocal = expr.kind === 'ref' && expr.binding?.definitions[0]?.value.kind === 'function';
  const isNamed =
    isLocal ||
    (expr.kind === 'call'
      ? expr.name === 'bind' || isMadeFor(call, expr)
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

const MANAGES = /^(query|describe|terminate|cancel|getJobs?|getJobCounts|remove\w*|drain|obliterate|clean|promote|pause|resume)$/;

/** It asks a queue's server about other jobs, or changes them. */
const managesJobs = ({ package: name }: ApiNode, call: Call): boolean => MANAGES.test(call.name) && isQueuePackage(name);

const REGISTERS = /^(process|work|define|consume|on|once)$/;

/** The call, or one that it is an argument of, gives a queue library a function to run for other jobs. */
function registersHandler(flow: Flow, call: Call, frame: Frame): boolean {
  const callees = call.isNew || REGISTERS.test(call.name) ? flow.attempt(CONDITION_STEPS, () => evaluate(flow, call.callee, frame)) : [];
  if (callees?.some((callee) => callee.kind === 'external' && isQueuePackage(callee.package))) return true;
  return call.argumentOf !== undefined && call.use === 'value' && registersHandler(flow, call.argumentOf, frame);
}

/** The function is async, or is the callback of a call that is waited for. */
const givesPromise = ({ isAsync, passedTo }: Fn): boolean =>
  isAsync || (passedTo?.path.length === 0 && !isBuiltIn(passedTo.call) && isWaitedFor(passedTo.call));

/** Why nothing is known of a call that runs no function of the application and has no known effect. */
function whyUnfollowed(call: Call, externals: readonly ApiNode[], isLost: boolean): CallStep['unfollowed'] {
  if (/^(toJSON|toObject)$/.test(call.name)) return undefined;
  if (
    call.isNew ||
    call.callee.kind === 'super' ||
    externals.some(onlyRecords) ||
    (call.use === 'chained' && !PROMISE_METHOD.test(call.then?.name ?? ''))
  )
    return undefined;
  const isPromise = chainEnd(call).use === 'awaited' || chainEnd(call) !== call || (call.use === 'returned' && givesPromise(call.fn));
  // What is read out of a package's result is only data.
  const unknown = externals.find((external) => isUnknownPackage(external) && (isPromise || external.last?.call?.use !== 'awaited'));
  if (unknown) return { package: unknown.package, reason: message('worker.unknownPackage', { package: unknown.package }) };
  if (call.name === 'emit' && externals.some((external) => external.package === 'events')) return { reason: message('worker.listeners') };
  const unlisted =
    chainEnd(call).use === 'awaited'
      ? externals.find((external) => mayHaveEffect(external.package, call.name) || managesJobs(external, call))
      : undefined;
  if (unlisted) return { package: unlisted.package, reason: message('worker.unknownMethod', { package: unlisted.package }) };
  // A function that is handed in is followed at the call that hands it in.
  const isHandedIn = parameterAt(call.callee) !== undefined;
  return isLost && isPromise && !isHandedIn && !isBookkeeping(publicCallName(call))
    ? { reason: message('worker.unknownCallee') }
    : undefined;
}

/** What `promisify` makes of a package's function does what that function does. */
function behindPromisify(flow: Flow, callee: ApiNode): readonly ApiNode[] {
  const inner = callee.path === 'promisify()' ? force(flow, callee.last?.args?.[0]).filter((value) => value.kind === 'external') : [];
  return inner.length > 0 ? inner : [callee];
}

/** What a call does by itself, where it runs no function of the application. */
function outcomeOf(flow: Flow, call: Call, frame: Frame, targets: readonly Target[], runsCode: boolean): Partial<CallStep> {
  const externals = uniqueBy(
    targets.flatMap(({ callee }) => (callee.kind === 'external' ? behindPromisify(flow, callee) : [])),
    (external) => `${external.package} ${external.path}`,
  );
  const [external] = externals;
  const isLost = targets.every(
    ({ callee }) =>
      !isSubstantial(callee) ||
      callee.kind === 'typed' ||
      (callee.kind === 'external' && (isFromContainer(callee.package, callee.path) || isOfRecord(callee))),
  );
  const method = runsCode ? undefined : stepMethod(call, targets);
  if (method) return { external, isDurable: true, waits: /^(sleep|wait)/.test(method) };
  if (externals.some((one) => isDurableWait(one.package, one.path))) return { external, waits: true };
  for (const one of externals) {
    const effect = packageEffect(flow, call, frame, one);
    if (effect) return { external: one, effect };
  }
  if (runsCode || (external && externals.every((one) => isIdle(flow, one)))) return { external };
  if (isLost ? isLogMethod(call.name) && call.callee.kind === 'member' : externals.length > 0 && externals.every(onlyRecords))
    return { external, logs: true };
  const effect = isLost || externals.some(isUnknownPackage) ? guessedEffect(flow, call, frame) : undefined;
  return { external, effect, unfollowed: effect ? undefined : whyUnfollowed(call, externals, isLost) };
}

/** What a call runs, and what it does outside the process. */
export function callStep(flow: Flow, call: Call, frame: Frame): CallStep {
  if (looksLikeLogging(call)) return { kind: 'call', op: call, frame, runs: [], logs: true };
  const isPlain =
    isBuiltIn(call) || PROMISE_METHOD.test(call.name) || (call.callee.kind === 'member' && isWorkingData(call.callee.object, frame));
  if (isPlain) return { kind: 'call', op: call, frame, runs: callbackRuns(flow, call, frame) };
  const found = flow.attempt(LIMITS.summarySteps, () => targetsOf(flow, call, frame), waitsForIo(call.callee) ? 'near' : 'wiring');
  if (!found) {
    const unfollowed = { reason: message('worker.tooCostly', { limit: LIMITS.summarySteps }) };
    return { kind: 'call', op: call, frame, runs: callbackRuns(flow, call, frame), unfollowed };
  }
  const own = schemaFunctionRuns(flow, call, found);
  if (own.length > 0) return { kind: 'call', op: call, frame, runs: [...own, ...callbackRuns(flow, call, frame)] };
  const targets = computedTargets(flow, call, frame, modelTargets(flow, call, frame, found));
  const functions = functionsAmong(flow, targets, frame);
  const outcome = outcomeOf(flow, call, frame, targets, functions.length > 0 || targets.some(({ callee }) => callee.kind === 'class'));
  const isTooWide = functions.length > LIMITS.targets;
  if (isTooWide) outcome.unfollowed = { reason: message('worker.manyTargets', { n: functions.length, limit: LIMITS.targets }) };
  const followed = isTooWide || (functions[0] && buildsConfig(flow, call, frame, functions[0].callee.fn)) ? [] : functions;
  const runs = followed.map(({ callee, args }): Run => {
    const run = runOf(flow, callee, args, { call, frame });
    const ruledOut = run.args || callee.bound ? undefined : branchesRuledOut(flow, callee, args);
    return { frame: run, possible: followed.length > 1, isCallback: false, ruledOut };
  });
  const given = callbackRuns(flow, call, frame);
  const callbacks = given.length > 0 && registersHandler(flow, call, frame) ? [] : given;
  if (callbacks.length > 0 && followed.some(({ callee }) => wrapsStep(callee.fn))) outcome.isDurable = true;
  // A tracer that is given a function runs it.
  return {
    kind: 'call',
    op: call,
    frame,
    runs: [...runs, ...modelHooks(flow, call, frame, outcome), ...callbacks],
    ...outcome,
    logs: outcome.logs && callbacks.length === 0,
  };
}
