import { calleesPassedIn, evaluate, parameterBehind, waitsForIo, type Flow, type Values } from '../../flow';
import { guessHandler } from '../../heuristics/handler-name';
import { isLogMethod } from '../../heuristics/log-method';
import type { Guess } from '../../model/guess';
import { distinct } from '../../model/lists';
import { assignedTo, ingredientsOf } from '../../syntax/expressions';
import { encloses, nameOf, regionsOf, withNested } from '../../syntax/names';
import type { Expr, Fn, Read, Region } from '../../syntax/tree';
import { contains, givesPromise, isOnlyTested, isWaitedFor, readsOfResult } from '../../syntax/uses';
import type { HandOff, HandOffs, Search } from './hand-offs';
import { isWhole, pathsIn, type Extent, type JobTracker } from './job-tracker';

// Of the calls that hand a job on, the one that runs its handler. The others are hooks, filters and services.

const getsOf = ({ run, args }: HandOff): Extent | undefined => run.job.extentOf(...args);

const functionsOf = ({ targets }: HandOff): Fn[] => targets.flatMap(({ callee }) => (callee.kind === 'function' ? [callee.fn] : []));

/** The one function that the call runs was picked before any job came, as where a variable says which workers a process starts. */
function isPickedBeforehand(handOff: HandOff): boolean {
  const { callee, run } = handOff;
  const isOfRun = (part: Expr): boolean =>
    part.kind === 'this' || (part.kind === 'parameter' && encloses(run.frame.fn, part.fn)) || run.job.carriedBy(part) !== undefined;
  // One method that several classes inherit does something else on each of them.
  const selves = handOff.targets.flatMap((target) => (target.callee.kind === 'function' ? (target.callee.self ?? []) : []));
  const classes = distinct(selves.flatMap((self) => (self.kind === 'instance' ? [self.of.node] : [])));
  return distinct(functionsOf(handOff)).length === 1 && classes.length <= 1 && !ingredientsOf(callee).some(isOfRun);
}

/** What a look-up by the job picks is a dispatch, and not a wrapper. */
export const isPickedByJob = (handOff: HandOff): boolean =>
  handOff.targets.some(({ callee }) => callee.ambiguous && !callee.dependsOn) && !isPickedBeforehand(handOff);

/** Whether the call runs different functions for different callers, objects or elements. A handler does; a logger does not. */
function varies(flow: Flow, { call, callee }: HandOff): boolean {
  const count = (values: Values): number => new Set(values.flatMap((value) => (value.kind === 'function' ? [value.fn] : []))).size;
  return count(flow.withoutCallerSearch(() => evaluate(flow, callee, flow.open(call.fn)))) > 1 || count(calleesPassedIn(flow, call)) > 1;
}

/** The code is written to run without it: `hooks.onStart?.(job)`, or a filter whose answer is only tested. */
function isOptional({ call, callee, isHook }: HandOff): boolean {
  const name = nameOf(callee);
  const testsIt = (test: Expr): boolean =>
    test.kind === 'binary'
      ? testsIt(test.left)
      : test.kind === 'unary'
        ? testsIt(test.operand)
        : name !== undefined && nameOf(test) === name;
  const isGuarded = regionsOf(call.region).some(
    (region) => region.kind === 'if' && !region.afterExit && region.holds && testsIt(region.test),
  );
  return call.optional === true || isHook === true || isGuarded || isOnlyTested(call);
}

const isDropped = ({ call }: HandOff): boolean => !givesPromise(call) && (call.use === 'dropped' || call.use === 'void');

/** A factory's fallback for a dependency that nobody gives it, as in `send = given ?? sendMail`. */
function isFallback(flow: Flow, handOff: HandOff): boolean {
  const open = flow.withoutCallerSearch(() => evaluate(flow, handOff.callee, flow.open(handOff.call.fn)));
  const functions = functionsOf(handOff);
  return (
    open.some(({ dependsOn }) => dependsOn) &&
    functions.length > 0 &&
    functions.every((fn) => open.some((value) => value.kind === 'function' && value.fn === fn)) &&
    !varies(flow, handOff)
  );
}

/** What the function around a hand-off does beside it. */
interface Beside {
  /** The other calls that it waits for. */
  others: HandOffs['waited'];
  /** It works with the payload's fields. A layer serves any job, and so does not know what a payload holds. */
  knowsPayload: boolean;
}

function besideOf({ call, run, args }: HandOff, { waited }: HandOffs): Beside {
  const others = waited.filter((other) => !contains(other.call, call) && !contains(call, other.call) && other.call.name !== call.name);
  const fields =
    run.job.extentOf(...args) === 'field' ? args.flatMap(pathsIn).filter((path) => run.job.extentOfPath(path) === 'field') : [];
  return {
    others,
    knowsPayload: others.some(({ gets }) => gets === 'field') || new Set(fields).size > 1 || fields.some((path) => path.endsWith('*')),
  };
}

/** A layer around a schedule, or one that loads what the job stands for, hands on nothing of the job. */
function isBareLayer(flow: Flow, handOff: HandOff, { others, knowsPayload }: Beside): boolean {
  const { call, supply, run } = handOff;
  const isPassedOut = ({ expr }: Read): boolean =>
    call.fn.returns.some(({ value }) => value === expr) || call.fn.calls.some((log) => isLogMethod(log.name) && contains(log, expr));
  const isResultUsed = !readsOfResult(call).every(isPassedOut);
  if (!isWaitedFor(call) || isOptional(handOff) || knowsPayload || isResultUsed) return false;
  // Each entry of a table of schedules has a function of its own.
  if (supply === 'method')
    return others.length === 0 && functionsOf(handOff).every(({ owner }) => owner?.kind !== 'class') && varies(flow, handOff);
  return others.length === 0 || (supply === 'function' ? varies(flow, handOff) : run.job.layout.payloads.length === 0);
}

/** A method of something that was supplied is more often a service that the handler uses than the handler itself. */
function isHandlingMethod(flow: Flow, handOff: HandOff, { others }: Beside, isGeneric: boolean): boolean {
  const { call, run } = handOff;
  const gets = getsOf(handOff);
  // One that is still any of several in this run is a service with several implementations.
  const isOwnToEach = (): boolean => (new Set(functionsOf(handOff)).size <= 1 || isPickedByJob(handOff)) && varies(flow, handOff);
  // What is written in the call that makes a generic worker is that worker's to run.
  if (isGeneric && functionsOf(handOff).some(({ passedTo }) => passedTo)) return true;
  // A service gets, after other things, only what is made of the job: `search.remove(index, toRequest(job))`.
  const getsJobItself = call.args.some((arg, index) => (arg.kind !== 'call' || index === 0) && run.job.carriedBy(arg));
  if (!isGeneric && !getsJobItself && !isPickedByJob(handOff)) return false;
  if (!isWhole(gets)) return isGeneric && isOwnToEach();
  const readsFields = withNested(call.fn).some(({ reads }) =>
    reads.some(({ expr }) => run.job.extentOf(run.job.carriedBy(expr)) === 'field'),
  );
  return (!readsFields && (gets === 'job' || others.length === 0)) || isOwnToEach();
}

/** A `subscribe(handler)` that copies the payload's fields into a job of its own, and does nothing but run the handler with that. */
function isRepacked({ call, callee, args }: HandOff, { others }: Beside): boolean {
  const given = callee.kind === 'ref' ? parameterBehind(callee) : undefined;
  const isSubscribing = given !== undefined && given.fn === call.fn.passedTo?.call.fn && assignedTo(callee)[0] === given;
  return isSubscribing && others.length === 0 && args.length === 1 && args[0]?.fields !== undefined;
}

/** Whether the function that holds the call is a layer around what it calls, and not a handler that uses it. */
function isWrapperAround(flow: Flow, handOff: HandOff, found: HandOffs, search: Search): boolean {
  const { supply, run, isHook } = handOff;
  if (supply === 'picked') return true;
  if (supply === 'method' && search.isNamed) return false;
  const beside = besideOf(handOff, found);
  const { others, knowsPayload } = beside;
  // An event beside work of the function's own only tells of that work.
  if (supply === 'listener')
    return !knowsPayload && others.every(({ gets, call }) => gets !== 'payload' && call.start > handOff.call.start);
  // A function whose result the poller goes on with only decodes or checks the message.
  const isAsked = isOnlyTested(handOff.call) || readsOfResult(handOff.call).length > 0;
  if (supply === 'own' && !isWaitedFor(handOff.call) && !givesPromise(handOff.call) && isAsked) return false;
  if (supply === 'own')
    return others.every((other) => other.run !== run || (other.gets !== 'field' && other.gets !== 'payload')) && readsPayload(handOff);
  const isGeneric = search.genericIn !== undefined;
  if (supply === 'function' && !isGeneric && isFallback(flow, handOff)) return false;
  const gets = getsOf(handOff);
  // A function that is only asked for a value, while other work is waited for, describes the job and does not do it.
  const mayDescribe = isOptional(handOff) || (gets === 'field' && functionsOf(handOff).length > 0 && !isWaitedFor(handOff.call));
  if (mayDescribe && handOff.call.use === 'value' && others.length > 0 && !functionsOf(handOff).some(({ isAsync }) => isAsync))
    return false;
  if (!gets || gets === 'meta') return isBareLayer(flow, handOff, beside);
  const isAside = (isOptional(handOff) || isDropped(handOff)) && others.some((other) => other.gets && other.gets !== 'meta');
  if (isAside && !varies(flow, handOff)) return false;
  if (supply === 'function') return gets === 'job' || !knowsPayload || isRepacked(handOff, beside) || varies(flow, handOff);
  if (supply === 'override') return isWhole(gets) ? !(isHook && knowsPayload) : !knowsPayload && !isHook;
  return isHandlingMethod(flow, handOff, beside, isGeneric);
}

/** A poller's own function is a handler only if it looks at the payload, or passes it on. One that deletes the message does neither. */
function readsPayload({ run, args, targets }: HandOff): boolean {
  return targets.some(({ callee }) => {
    if (callee.kind !== 'function') return false;
    const job = run.job.into(callee.fn, args);
    const used = withNested(callee.fn).flatMap(({ reads }) => reads.map(({ expr }) => job.extentOf(job.carriedBy(expr))));
    return used.some((extent) => extent !== undefined && extent !== 'meta') || !used.includes('meta');
  });
}

/** The `case` on a field of the payload in which the way to a hand-off starts, where it leads through a function of the worker's own. */
function caseLeadingTo({ run }: HandOff, job: JobTracker): Region | undefined {
  return regionsOf(run.through[0]?.call.region).find(
    (region) => region.kind === 'case' && job.extentOf(job.carriedBy(region.subject)) === 'field',
  );
}

/** A method that several cases of a dispatch end in, each by its own function, is a service that those share. */
export function isSharedByCases(handOffs: readonly HandOff[], job: JobTracker): boolean {
  const cases = handOffs.map((handOff) => (handOff.supply === 'method' ? caseLeadingTo(handOff, job) : undefined));
  return !cases.includes(undefined) && distinct(cases).length > 1;
}

/**
 * A worker for any queue may load the record that a job stands for, and hand that on in place of the job. Its handler is then the one
 * thing that it is given with the queue and waits for, and which is another for each queue.
 */
function givenWithQueue(flow: Flow, { handOffs }: HandOffs): HandOff[] {
  const isOwnToQueue = (handOff: HandOff): boolean => {
    const [only, other] = distinct(functionsOf(handOff));
    const isGiven = handOff.supply === 'method' || handOff.supply === 'function';
    return isGiven && only?.isAsync === true && !other && isWaitedFor(handOff.call) && !isOptional(handOff) && varies(flow, handOff);
  };
  const found = handOffs.filter(isOwnToQueue);
  return found.length === 1 && found.every(({ call }) => call.args.some((arg) => waitsForIo(arg))) ? found : [];
}

/** What sets a handler apart from the other functions that get the job, the most telling first. */
const SIGNS: readonly ((handOff: HandOff, flow: Flow) => boolean)[] = [
  ({ supply }) => supply !== 'own',
  (handOff) => !isOptional(handOff),
  (handOff) => getsOf(handOff) !== undefined && getsOf(handOff) !== 'meta',
  (handOff) => !isDropped(handOff),
  (handOff) => givesPromise(handOff.call) || handOff.call.use === 'returned' || functionsOf(handOff).some(({ isAsync }) => isAsync),
  (handOff) => handOff.supply === 'function' && isPickedByJob(handOff),
  (handOff, flow) => handOff.supply === 'picked' || handOff.supply === 'own' || varies(flow, handOff),
  (handOff) => isWhole(getsOf(handOff)),
  (handOff) => handOff.supply !== 'method' || functionsOf(handOff).every(({ owner }) => owner?.kind !== 'class'),
];

export interface Choice {
  handOffs: HandOff[];
  guess?: Guess;
}

/** The calls that run the handler. There are none where the function that holds them is the handler itself. */
export function chooseHandler(flow: Flow, found: HandOffs, search: Search): Choice {
  const spelling = ({ callee, call }: HandOff): string => nameOf(callee) ?? call.name;
  const spellings = (handOffs: readonly HandOff[]): string[] => distinct(handOffs.map(spelling));
  let best = found.handOffs.filter((handOff) => isWrapperAround(flow, handOff, found, search));
  if (best.length === 0 && search.genericIn) return { handOffs: givenWithQueue(flow, found) };
  for (const isSign of SIGNS) {
    const showing = spellings(best).length > 1 ? best.filter((handOff) => isSign(handOff, flow)) : [];
    if (showing.length > 0) best = showing;
  }
  if (spellings(best).length <= 1) return { handOffs: best };
  // A function that calls the same few things for every job is their handler.
  if (
    !best.some(
      (handOff) => handOff.supply === 'picked' || (handOff.supply !== 'own' && (search.genericIn !== undefined || varies(flow, handOff))),
    )
  )
    return { handOffs: [] };
  const { name, guess } = guessHandler(spellings(best));
  return { handOffs: best.filter((handOff) => spelling(handOff) === name), guess };
}
