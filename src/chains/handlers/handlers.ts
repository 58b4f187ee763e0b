import {
  callersOf,
  enter,
  exportValues,
  fileAt,
  isNullish,
  known,
  tag,
  unknown,
  wrappedFunctions,
  type CallSite,
  type Flow,
  type Frame,
  type FunctionValue,
  type JobPart,
  type Lazy,
  type Value,
  type Values,
} from '../../flow';
import type { JobShape } from '../../libraries/library';
import { LIMITS } from '../../query/limits';
import { thisOwner } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { chooseHandler, isPickedByJob, isSharedByCases } from './choose';
import { handOffsFrom, type HandOff } from './hand-offs';
import { jobFrom, jobPartsIn, jobValue } from './job-parts';
import { isAtOrUnder, isWhole, JobTracker, layoutOf, pathsIn, type Carried, type JobLayout } from './job-tracker';

/** A registered function, and the run of the function behind its wrappers. */
export interface Handler {
  callee: FunctionValue;
  /** Its run, with the job as the library or the wrappers pass it. */
  frame: Frame;
  /** The runs of the wrappers around it, outermost first. */
  wrappers: readonly Frame[];
}

/** How a function came to be a handler. */
export interface Registration {
  file: string;
  shape: JobShape;
  /** Where jobs are not delivered: the call that asks for them, its run, and the path of one job in its result. */
  fetch?: { call: Call; frame: Frame; path: string };
  /** Where the registration serves any queue: the files of the code that is the same for all of them. */
  genericIn?: readonly string[];
  /** The job goes by the registered function's name. */
  isNamed?: boolean;
}

/** A handler, or what stands in the way of finding one. */
type Behind = Handler | Value;

/** A method is as sure as the object that it was found on. */
const guessOfObject = (callee: Value): Value['guess'] => (callee.kind === 'function' ? callee.self?.[0]?.guess : undefined);

const isHandler = (found: Behind): found is Handler => !('kind' in found);

/** How a function is called: with these arguments, of which the tracker knows this, below these wrappers. */
interface Arrival {
  args: readonly Lazy[];
  carried: readonly (Carried | undefined)[];
  layout: JobLayout;
  wrappers: readonly Frame[];
  site?: CallSite;
}

const ONLY_THE_JOB: readonly Carried[] = [{ path: '' }];

/** Follows a job from the function that a library calls, through each layer that only hands it on. */
class Unwrapper {
  constructor(
    private readonly flow: Flow,
    private readonly registration: Registration,
    private readonly job: JobPart,
  ) {}

  registered(value: Value): Behind[] {
    const { fetch, shape } = this.registration;
    if (fetch && value.kind === 'function')
      return this.fetched({ callee: value, frame: fetch.frame, wrappers: [] }, fetch.call, { path: '' }, layoutOf(shape, fetch.path));
    const args = [known([this.job]), known([shape.getsEnvironment ? { kind: 'environment' } : unknown()]), known([unknown()])];
    return this.value(value, { args, carried: ONLY_THE_JOB, layout: layoutOf(shape), wrappers: [] });
  }

  /** A value that is run for a job may be a function, what a package made of one, a module or the path of a sandbox's file. */
  private value(value: Value, arrival: Arrival): Behind[] {
    const { flow } = this;
    if (value.kind === 'function') {
      const handler = { callee: value, frame: enter(value, arrival.args, arrival.site), wrappers: arrival.wrappers };
      return this.run(handler, new JobTracker(value.fn, new Map(), arrival.layout).into(value.fn, arrival.carried));
    }
    const file = value.kind === 'module' ? value.file : value.kind === 'constant' ? fileAt(flow, value, this.registration.file) : undefined;
    const inner =
      value.kind === 'external'
        ? wrappedFunctions(flow, value)
        : file
          ? exportValues(flow, file, 'default').filter(({ kind }) => kind !== 'module')
          : [];
    if (inner.length > 0) return inner.flatMap((next) => this.value(next, arrival));
    return [value.kind === 'external' || value.kind === 'constant' ? tag(unknown(value.at), value) : value];
  }

  run(handler: Handler, job: JobTracker, isFetching = false): Behind[] {
    const { flow } = this;
    const { frame, wrappers } = handler;
    const search = {
      genericIn: this.genericCodeOf(frame) ?? (isFetching ? [] : undefined),
      withOwn: isFetching,
      isNamed: this.registration.isNamed === true && wrappers.length === 0 && frame.fn.home !== undefined,
    };
    const given = new Set(isFetching ? frame.fn.parameters.keys() : []);
    const found = handOffsFrom(flow, { frame, job, given, through: [] }, search);
    const { handOffs: chosen, guess } = chooseHandler(flow, found, search);
    // Where a poller's own function holds the dispatch, that function is the handler.
    const leadsToDispatch = ({ call, supply }: HandOff): boolean =>
      supply === 'own' && chosen.some((other) => isPickedByJob(other) && other.run.through[0]?.call === call);
    const handOffs = found.handOffs.some(leadsToDispatch) ? found.handOffs.filter(leadsToDispatch) : chosen;
    const [first] = handOffs;
    // A caller may supply a table whose entries come before the function's own.
    if (handOffs.some(isPickedByJob))
      return [handler, ...handOffs.flatMap(({ targets }) => targets.map(({ callee }) => callee)).filter(({ kind }) => kind === 'unknown')];
    if (!first || isSharedByCases(handOffs, job) || !flow.allows('handOffs', wrappers.length + 1, first.frame.at(first.call)))
      return [handler];
    return handOffs.flatMap((handOff) => {
      const arrival = this.arrivalAt(handOff, [...wrappers, frame, ...handOff.run.through.map(({ run }) => run)]);
      const told = (args: readonly Lazy[]): readonly Lazy[] => this.argumentsAt(handOff, args, arrival.layout, isFetching);
      const isAgain = (callee: Value): boolean =>
        callee.kind === 'function' && arrival.wrappers.some(({ fn, parent }) => fn === callee.fn && parent === callee.closure);
      return handOff.targets
        .filter(({ callee }) => !isAgain(callee))
        .flatMap(({ callee, args }) => this.value(tag(callee, { guess: guess ?? guessOfObject(callee) }), { ...arrival, args: told(args) }))
        .flatMap((behind) => (isHandler(behind) ? [behind] : [behind, handler]));
    });
  }

  private arrivalAt({ call, frame, run: { job }, args }: HandOff, wrappers: readonly Frame[]): Omit<Arrival, 'args'> {
    // What a layer takes out of its envelope is the next one's payload.
    const opened = args.flatMap(pathsIn).filter((path) => job.extentOfPath(path) === 'field');
    const layout = { ...job.layout, payloads: [...job.layout.payloads, ...(isWhole(job.extentOf(...args)) ? [] : opened)] };
    return { carried: args, layout, wrappers, site: { call, frame } };
  }

  /** The evaluator knows nothing of what a library returns, or gives a function that it is passed, so it is told what the tracker knows. */
  private argumentsAt({ call, callee, args }: HandOff, written: readonly Lazy[], layout: JobLayout, isFetching: boolean): readonly Lazy[] {
    const isPassed = call.args.includes(callee);
    if (!isFetching && !isPassed) return written;
    return args.map((carried, index) => (carried || isPassed ? undefined : written[index]) ?? known(jobFrom(carried, layout, this.job)));
  }

  /** The files of the generic worker that a run is part of: one that is told its queue, or a base class. */
  private genericCodeOf({ fn, self }: Frame): readonly string[] | undefined {
    const { genericIn } = this.registration;
    const { owner } = thisOwner(fn);
    const isInherited =
      owner?.kind === 'class' &&
      self?.some((value) => (value.kind === 'instance' ? value.of.node !== owner : value.kind === 'class' && value.node !== owner));
    return genericIn?.includes(fn.module.file) ? genericIn : isInherited ? [fn.module.file] : undefined;
  }

  /** A poller that does the work itself has the job in its own variables. */
  private withJobs(frame: Frame, tracker: JobTracker): Frame {
    const told = tracker.jobVariables().map(([binding, carried]) => [binding, jobFrom(carried, tracker.layout, this.job)] as const);
    return told.length > 0 ? frame.knowing(new Map(told)) : frame;
  }

  /** A function that only fetches and returns the jobs leaves the work to its caller. */
  private fetched(fetching: Handler, source: Call, result: Carried, layout: JobLayout, hops = 0): Behind[] {
    const { flow } = this;
    const { frame } = fetching;
    const job = new JobTracker(frame.fn, new Map([[source, result]]), layout);
    const returned = frame.fn.returns.map(({ value }) => job.carriedBy(value)).find((carried) => isWhole(job.extentOf(carried)));
    const found = this.run(fetching, job, true);
    const caller = returned && found.length === 1 && found[0] === fetching && hops < LIMITS.handOffs ? callerOf(flow, frame) : undefined;
    if (!returned || !caller) return found.map((item) => (item === fetching ? { ...fetching, frame: this.withJobs(frame, job) } : item));
    const callee: FunctionValue = {
      kind: 'function',
      fn: caller.frame.fn,
      closure: caller.frame.parent ?? caller.frame,
      self: caller.frame.self,
    };
    return this.fetched({ callee, frame: caller.frame, wrappers: [] }, caller.call, returned, layout, hops + 1);
  }
}

/** The call that a run was made by, or else the only one that its function has. */
function callerOf(flow: Flow, frame: Frame): CallSite | undefined {
  const { fn, call, caller, parent, self } = frame;
  if (call && caller) return { call, frame: caller };
  if (fn.passedTo && parent) return { call: fn.passedTo.call, frame: parent };
  const [only, ...others] = callersOf(flow, fn);
  if (!only || !parent || others.length > 0 || only.fn === fn) return undefined;
  const method = thisOwner(only.fn);
  const isBeside = method.parent === fn.parent && method.owner === fn.owner;
  return {
    call: only,
    frame: isBeside ? enter({ kind: 'function', fn: method, closure: parent, self }, undefined).descend(only.fn) : flow.open(only.fn),
  };
}

export interface Handlers {
  handlers: Handler[];
  /** The functions, or what stands in their way. */
  values: Values;
}

/** The functions behind a registered value: without the layers that only hand the job on, and inside a sandbox's file. */
export function handlersOf(flow: Flow, registered: Values, job: JobPart, registration: Registration): Handlers {
  const unwrapper = new Unwrapper(flow, registration, job);
  const found = registered.filter((value) => !isNullish(value)).flatMap((value) => unwrapper.registered(value));
  const handlers = [...new Map(found.filter(isHandler).map((handler) => [handler.callee.fn, handler])).values()];
  const open = found.filter((item): item is Value => !isHandler(item));
  return {
    handlers,
    values: open.some(({ dependsOn }) => dependsOn) || handlers.length === 0 ? open : handlers.map(({ callee }) => callee),
  };
}

/** The tracker for a run whose arguments the evaluator knows. Where none is a part of the job, the first is taken to stand for it. */
export function trackerOf(flow: Flow, frame: Frame, shape: JobShape): JobTracker {
  const paths = (frame.args ?? []).map((arg) => jobPartsIn(flow, [arg])[0]?.path);
  const { payloads } = layoutOf(shape);
  const given = paths.flatMap((path) => (path !== undefined && payloads.some((payload) => isAtOrUnder(path, payload)) ? [path] : []));
  const carried = paths.some((path) => path !== undefined)
    ? paths.map((path) => (path === undefined ? undefined : { path }))
    : ONLY_THE_JOB;
  return new JobTracker(frame.fn, new Map(), { job: '', payloads: [...payloads, ...given] }).into(frame.fn, carried);
}

/** The function behind the layers around one that a dispatch picked. */
export function behindWrappers(flow: Flow, run: Omit<Handler, 'wrappers'>, { file, shape }: Registration): Handler {
  const handler = { ...run, wrappers: [] };
  return new Unwrapper(flow, { file, shape }, jobValue()).run(handler, trackerOf(flow, run.frame, shape)).find(isHandler) ?? handler;
}
