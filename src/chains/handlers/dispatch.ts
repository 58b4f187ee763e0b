import { decideRegion, directCall, enter, isRuledOut, leavesOf, stringOf, targetsOf, type Flow, type Frame, type Source } from '../../flow';
import { isLogMethod } from '../../heuristics/log-method';
import type { JobShape, Library } from '../../libraries/library';
import { distinct } from '../../model/lists';
import { assignedTo } from '../../syntax/expressions';
import { nameOf, regionsOf, uncast } from '../../syntax/names';
import type { Call, Expr, Fn, Operation, Read, Region } from '../../syntax/tree';
import { callsWithin, contains, givesPromise, isOffMainPath, isStatement, isWaitedFor, mainCalls, readsOfResult } from '../../syntax/uses';
import type { WorkTest } from './does-work';
import { fieldsHandedIn, jobPartsIn } from './job-parts';
import { isAtOrUnder } from './job-tracker';
import { lookUpsIn, type LookUp } from './look-ups';

export interface Branch {
  job: string;
  /** The branch, or the table's entry. */
  at: Source;
  /** The entry holds only data, such as a job's texts, so the job's code is elsewhere. */
  isData?: boolean;
  /** Where the job's name is written, for each test that names it. */
  labels: Source[];
}

/** How a handler picks the code for a job. */
export interface Dispatch {
  /** The part of the job that it looks at. */
  path: string;
  /** The function that looks at it. */
  in?: Fn;
  branches: Branch[];
  /** Where the jobs that no branch names are worked on, if they are. */
  rest?: Source;
  /** The branches pick a function, which is called afterwards. */
  picksFunction: boolean;
  /** The test stands in a loop, which puts it to each of several handlers. */
  triesEach?: boolean;
  /** A branch counts only for a job that something sends, and every other job is the whole handler's. */
  isLoose?: boolean;
}

/** What the search for a dispatch needs to know of the library. */
export interface DispatchSearch {
  shape: JobShape;
  onPayload: Library['dispatchesOnPayload'];
  doesWork: WorkTest;
  /** The run knows its job's queue, so that only the branch for that one counts. */
  knowsQueue?: boolean;
}

/** What a call is given. A method also has what its object was just made with: `new Task(job).run()`. */
function argumentsWith({ callee, args }: Call): readonly Expr[] {
  const made = (callee.kind === 'member' ? [callee.object, ...assignedTo(callee.object)] : []).map(uncast);
  const isForThisRun = (expr: Expr): expr is Call => expr.kind === 'call' && expr.isNew && expr.fn.parent !== undefined;
  return args.length > 0 ? args : (made.find(isForThisRun)?.args ?? []);
}

/** The calls of a run, asked about by what they do with the job. */
class RunCalls {
  constructor(
    private readonly flow: Flow,
    readonly frame: Frame,
    private readonly search: DispatchSearch,
  ) {}

  /** Whether the run may get to something, by what it knows of its job. */
  reaches({ fn, region }: Pick<LookUp, 'fn' | 'region'>): boolean {
    return !this.search.knowsQueue || !isRuledOut(this.flow, region, this.frame.descend(fn));
  }

  isConditional({ fn, region }: Call): boolean {
    const isOpen = (around: Region): boolean =>
      !this.search.knowsQueue || decideRegion(this.flow, around, this.frame.descend(fn)).holds !== true;
    return regionsOf(region).some((around) => (around.kind === 'case' || (around.kind === 'if' && !around.afterExit)) && isOpen(around));
  }

  isWork(call: Call): boolean {
    return this.search.doesWork(call, this.frame.descend(call.fn));
  }

  /** The paths of the parts of the job that a call is given, also inside an object that is written there. */
  pathsPassed(call: Call): string[] {
    const frame = this.frame.descend(call.fn);
    const exprs = argumentsWith(call)
      .flatMap(leavesOf)
      .map((expr) => (expr.kind === 'spread' ? expr.value : expr));
    const args = exprs.map((expr) => ({ expr, frame }));
    return jobPartsIn(this.flow, [...args, ...args.flatMap((arg) => fieldsHandedIn(this.flow, arg))]).map(({ path }) => path);
  }

  /** Whether a value is worked out from a part of the job, as by `job.name.split('.')` or `camelCase(job.name)`. */
  worksWith(path: string): boolean {
    return mainCalls(this.frame.fn).some((call) => {
      const isVerdict = /^(find|filter|some)$/.test(call.fn.passedTo?.call.name ?? '');
      const isLoading = call.name === 'import' || call.name === 'require';
      if (isLogMethod(call.name) || (isStatement(call) && !isVerdict && !isLoading)) return false;
      const frame = this.frame.descend(call.fn);
      const exprs = [...(call.callee.kind === 'member' ? [call.callee.object] : []), ...call.args];
      const operands = exprs.filter((expr) => nameOf(expr) !== undefined).map((expr) => ({ expr, frame }));
      return jobPartsIn(this.flow, operands).some((part) => part.path === path);
    });
  }

  isInPayload(path: string): boolean {
    return this.search.shape.payload.some((payload) => path !== payload && isAtOrUnder(path, payload));
  }

  getsPayload(call: Call): boolean {
    return this.pathsPassed(call).some((path) => this.search.shape.payload.some((payload) => isAtOrUnder(payload, path)));
  }

  getsField(call: Call): boolean {
    return this.pathsPassed(call).some((path) => this.isInPayload(path));
  }

  /** `const job = await load(data.name)`, whose result is then called with more of the payload. */
  loadsHandler(call: Call): boolean {
    const reads = readsOfResult(call).filter(({ use }) => use === 'called');
    return (
      call.use === 'awaited' && call.fn.calls.some((later) => reads.some(({ expr }) => expr === later.callee) && this.getsField(later))
    );
  }

  /** `await container.get(type).run(job)`, for the read of `type`. */
  private runsWithJob(call: Call, read: Read): boolean {
    const receivers = call.callee.kind === 'member' ? [call.callee.object, ...assignedTo(call.callee.object)] : [];
    const isMadeOf = (receiver: Expr): boolean => receiver.kind === 'call' && receiver.args.some((arg) => contains(arg, read));
    return isWaitedFor(call) && receivers.map(uncast).some(isMadeOf) && (this.getsPayload(call) || this.getsField(call));
  }

  /** A call such as `const body = render(data)`, whose result the work then uses. What it picks by the payload is a detail of that work. */
  makesData(call: Call): boolean {
    const reads = readsOfResult(call);
    const isRun = (read: Read): boolean =>
      read.use === 'called' || (call.use === 'value' && call.fn.calls.some((later) => this.runsWithJob(later, read)));
    if (reads.some(isRun)) return false;
    if (!isWaitedFor(call) && call.use !== 'dropped' && call.use !== 'void' && call.then?.callee !== call && !givesPromise(call))
      return !call.fn.returns.some(({ value }) => reads.some(({ expr }) => expr === value));
    const isUser = (later: Call): boolean =>
      later.start > call.start && later.args.some((arg) => reads.some((read) => contains(arg, read)));
    return call.argumentOf?.use === 'awaited' && call.use === 'awaited'
      ? true
      : mainCalls(call.fn).some((later) => isUser(later) && givesPromise(later) && this.isWork(later));
  }
}

const isInside = (operation: Pick<Operation, 'region'>, outer: Region | undefined): boolean =>
  outer !== undefined && regionsOf(operation.region).includes(outer);

const leaves = ({ fn, region }: LookUp): boolean => [...fn.returns, ...fn.throws].some((operation) => operation.region === region);

/** The calls of the look-ups' function that stand in none of their branches, after the last. */
function callsAfter(lookUps: readonly LookUp[], { fn, region }: LookUp & { region: Region }): Call[] {
  const named = new Set(lookUps.flatMap((lookUp) => (lookUp.jobs.length > 0 ? (lookUp.region ?? []) : [])));
  return fn.calls.filter(
    (call) => call.start >= region.end && !isOffMainPath(call, fn) && !regionsOf(call.region).some((around) => named.has(around)),
  );
}

const hasRegion = (lookUp: LookUp | undefined): lookUp is LookUp & { region: Region } => lookUp?.region !== undefined;

/** The `else` that is written after a branch. */
const elseOf = ({ fn, region }: LookUp): Region | undefined =>
  region?.kind === 'if' && region.holds
    ? fn.regions.find((other) => other.kind === 'if' && other.test === region.test && !other.holds && !other.afterExit)
    : undefined;

/** The code that runs for a job that no branch names, if it does more than log or throw. */
function restOf(lookUps: readonly LookUp[], calls: RunCalls): Source | undefined {
  const last = lookUps.at(-1);
  if (!hasRegion(last)) return undefined;
  const { fn } = last;
  const fallback = lookUps.find(({ region }) => region?.kind === 'case' && region.isDefault)?.region;
  // What follows a switch is the last step of its cases, unless none of them gets there.
  const after =
    last.kind !== 'switch' || lookUps.every(leaves) || lookUps.length === 1
      ? callsAfter(lookUps, last).filter(({ use }) => use !== 'dropped')
      : [];
  const work = (fallback ? fn.calls.filter((call) => isInside(call, fallback)) : after).find((call) => calls.isWork(call));
  return work && { module: fn.module, span: fallback ?? { start: work.start, end: fn.end } };
}

/** Whether branches on a payload field are the job's work, and no test in the middle of it. */
function areTheWork(branches: readonly LookUp[], calls: RunCalls): boolean {
  const last = branches.at(-1);
  if (!hasRegion(last)) return true;
  const named = branches.filter(({ jobs }) => jobs.length > 0);
  const staying = named.filter((branch) => !leaves(branch) && !(branch.region?.kind === 'if' && branch.region.afterExit));
  const otherwise = elseOf(last);
  const isAfter = (call: Call): boolean => !isInside(call, otherwise) && isWaitedFor(call) && calls.isWork(call);
  const after = staying.length > 0 ? callsAfter(branches, last).filter(isAfter) : [];
  const callsIn = (branch: LookUp): Call[] => callsWithin(branch.at.module, branch.at.span);
  const workIn = (branch: LookUp): Call[] => callsIn(branch).filter((call) => calls.isWork(call) && !calls.makesData(call));
  if (after.length === 0) return named.some((branch) => workIn(branch).length > 0 || callsIn(branch).length === 0);
  // Where work follows, it is an epilogue only if there are several branches, which do their own, and the payload does not go on.
  const working = named.filter((branch) => workIn(branch).length > 0);
  const goesOn = (call: Call): boolean =>
    calls.pathsPassed(call).some((path) => path !== '') && (calls.getsPayload(call) || (last.kind === 'if' && calls.getsField(call)));
  return working.length > 1 && !after.some(goesOn);
}

/** A switch or table says more of where the work is than an `if` beside it, but a table of data says the least. */
const byKind = (lookUps: readonly LookUp[], path: string): LookUp[][] =>
  ['table', 'switch', 'if']
    .map((kind) => lookUps.filter((lookUp) => lookUp.path === path && lookUp.kind === kind))
    .filter((group) => group.length > 0)
    .sort((a, b) => Number(a.every(({ isData }) => isData)) - Number(b.every(({ isData }) => isData)));

function dispatchAmong(lookUps: readonly LookUp[], path: string, calls: RunCalls): Dispatch {
  const ranked = byKind(lookUps, path);
  const branches = new Map<string, Branch>();
  for (const { jobs, at, isData } of ranked.flatMap((group) => group.toSorted((a, b) => a.jobs.length - b.jobs.length))) {
    for (const job of jobs) if (!branches.has(job)) branches.set(job, { job, at, isData, labels: [] });
  }
  for (const label of ranked.flat().flatMap(({ labels = [] }) => labels)) {
    if (label.at) branches.get(stringOf(label) ?? '')?.labels.push(label.at);
  }
  const [main = []] = ranked;
  const otherwise = lookUps.find(
    (lookUp) => lookUp.as === 'otherwise' && path.startsWith(lookUp.path) && lookUp.fn.calls.some((call) => calls.isWork(call)),
  );
  return {
    path,
    in: main[0]?.fn,
    branches: [...branches.values()],
    rest: otherwise?.at ?? restOf(main, calls),
    picksFunction: main[0]?.kind === 'table',
    triesEach: main.length === 1 && main[0]?.kind === 'if' && regionsOf(main[0].region).some(({ kind }) => kind === 'loop'),
    isLoose: main[0]?.as === 'method',
  };
}

const loosened = (dispatch: Dispatch, isLoose: boolean): Dispatch => (isLoose ? { ...dispatch, isLoose } : dispatch);

/** Which look-ups on the payload count in a run: all while its call is the only work of those above, or only tables of functions, or none. */
type OnPayload = 'all' | 'tables' | 'none';

class DispatchFinder {
  /** The labels of tests on the payload that were found to be no dispatch. */
  readonly tested = new Set<string>();
  /** Some function on the way takes the job's name or topic apart, or hands it to another than a logger. */
  usesName = false;
  private readonly entered = new Set<Fn>();

  constructor(
    private readonly flow: Flow,
    private readonly search: DispatchSearch,
  ) {}

  find(frame: Frame, onPayload: OnPayload, depth: number): Dispatch | undefined {
    const { shape } = this.search;
    const calls = new RunCalls(this.flow, frame, this.search);
    const lookUps = lookUpsIn(this.flow, frame).filter((lookUp) => calls.reaches(lookUp));
    this.entered.add(frame.fn);
    const name = shape.name ?? shape.queue ?? shape.key;
    this.usesName ||= name !== undefined && calls.worksWith(name);
    const [onName] = name === undefined ? [] : byKind(lookUps, name);
    if (name !== undefined && onName?.some(({ jobs }) => jobs.length > 0) && this.dividesByName(onName, calls, depth))
      return loosened(dispatchAmong(lookUps, name, calls), name === shape.key);
    const fields =
      onPayload === 'none' ? [] : lookUps.toSorted((a, b) => Number(a.kind === 'if') - Number(b.kind === 'if')).map(({ path }) => path);
    const field = distinct(fields).find(
      (path) =>
        (calls.isInPayload(path) || shape.headers?.some((headers) => path.startsWith(`${headers}.`))) &&
        this.dividesByField(byKind(lookUps, path)[0] ?? [], calls, depth > 0 && this.isDetail(path) ? 'tables' : onPayload),
    );
    if (field !== undefined) return loosened(dispatchAmong(lookUps, field, calls), depth > 0 || this.search.onPayload === 'loosely');
    for (const { path, jobs } of lookUps) if (calls.isInPayload(path)) for (const job of jobs) this.tested.add(job);
    return this.below(calls, name, onPayload, depth);
  }

  /** Far down, a test of the name that picks no work is a label for a log or a metric. */
  private dividesByName(branches: readonly LookUp[], calls: RunCalls, depth: number): boolean {
    return (
      depth === 0 ||
      branches.some(
        ({ region, fn }) =>
          !region ||
          fn.returns.some((result) => isInside(result, region) && result.value.kind !== 'literal') ||
          fn.calls.some((call) => isInside(call, region) && calls.isWork(call)),
      )
    );
  }

  /** Where a job has a name already, a field inside an object of its payload describes that object, and not the job. */
  private isDetail(path: string): boolean {
    const { name, payload } = this.search.shape;
    return name !== undefined && payload.every((prefix) => path.slice(prefix.length + 1).includes('.'));
  }

  private dividesByField(branches: readonly LookUp[], calls: RunCalls, onPayload: OnPayload): boolean {
    const jobs = new Set(branches.flatMap((branch) => branch.jobs));
    if (branches[0]?.kind === 'table') return jobs.size > 0 && branches.some(({ as }) => as !== 'template');
    // One `if` is a choice between jobs only with an `else` that works too, and where no work comes before the two.
    const isChoice = (branch: LookUp): boolean => {
      const working = branch.fn.calls.filter((call) => isWaitedFor(call) && calls.isWork(call));
      const sides = [branch.region, elseOf(branch)];
      return (
        sides.every((side) => working.some((call) => isInside(call, side))) &&
        working.every((call) => sides.some((side) => isInside(call, side)))
      );
    };
    const isOnlyTest = jobs.size === 1 && branches[0]?.kind === 'if' && !isChoice(branches[0]);
    return onPayload === 'all' && jobs.size > 0 && !isOnlyTest && areTheWork(branches, calls);
  }

  private below(calls: RunCalls, name: string | undefined, onPayload: OnPayload, depth: number): Dispatch | undefined {
    const { flow } = this;
    const passing = mainCalls(calls.frame.fn)
      .map((call) => directCall(flow, call, calls.frame.descend(call.fn)) ?? call)
      .filter((call) => argumentsWith(call).length > 0 && !isLogMethod(call.name) && calls.reaches(call));
    const getsName = (call: Call): boolean => name !== undefined && calls.pathsPassed(call).some((path) => isAtOrUnder(name, path));
    const carrying =
      onPayload === 'none' ? [] : passing.filter((call) => (calls.getsPayload(call) || calls.getsField(call)) && !calls.makesData(call));
    const working = carrying.filter((call) => !isStatement(call) || calls.isWork(call));
    const onPayloadIn = (call: Call): OnPayload => {
      if (carrying.includes(call) && calls.loadsHandler(call)) return 'tables';
      if (!working.includes(call)) return 'none';
      // What comes later with a field or two, such as marking the job done, is an epilogue.
      const isRival = (other: Call): boolean =>
        other !== call && isStatement(other) && (other.start < call.start || calls.getsPayload(other));
      const isAlone = (among: readonly Call[]): boolean =>
        !calls.isConditional(call) && !among.some(isRival) && (calls.getsPayload(call) || among.filter(isStatement).length <= 1);
      if (isAlone(working)) return onPayload;
      // What may follow under a condition, such as putting the message back, leaves a table of functions the job's dispatch.
      const isFirst = isAlone(working.filter((other) => other.start <= call.start || !calls.isConditional(other)));
      return calls.getsPayload(call) || isFirst ? 'tables' : 'none';
    };
    for (const call of passing) {
      const inner = onPayloadIn(call);
      if (inner === 'none' && !getsName(call)) continue;
      const frame = calls.frame.descend(call.fn);
      for (const { callee, args } of targetsOf(flow, call, frame)) {
        if (callee.kind !== 'function' || this.entered.has(callee.fn) || !flow.allows('handOffs', depth + 1, frame.at(call))) continue;
        const found = this.find(enter(callee, args, { call, frame }), inner, depth + 1);
        if (found) return { ...found, picksFunction: true };
      }
    }
    return undefined;
  }
}

/** The first choice by the job's name, else by a field of its payload, in a handler or in the functions that it hands the job to. */
export function dispatchIn(flow: Flow, frame: Frame, search: DispatchSearch): { dispatch?: Dispatch; tested: string[]; usesName: boolean } {
  const finder = new DispatchFinder(flow, search);
  const dispatch = finder.find(frame, search.onPayload ? 'all' : 'none', 0);
  return { dispatch, tested: search.onPayload ? [...finder.tested] : [], usesName: finder.usesName };
}
