import {
  each,
  elementsOf,
  enter,
  evaluate,
  force,
  lineageOf,
  slotsOf,
  stringOf,
  targetsOf,
  type Flow,
  type Frame,
  type FunctionValue,
  type JobPart,
  type Source,
  type Values,
} from '../../flow';
import type { JobShape, Library } from '../../libraries/library';
import { nameOf, regionsOf, rootOf, withNested } from '../../syntax/names';
import type { Call, Expr, Fn, Region } from '../../syntax/tree';
import { isHandlingName, type Handler } from './handlers';
import { jobPartsIn, mayBeJobPart } from './job-parts';
import { isOnMainPath } from './supplied';

const MAX_DEPTH = 3;
const MAX_PAYLOAD_DEPTH = 2;
/** Below the handler, only a field with such a name tells jobs apart; any other is the business of the code there. */
const KIND_FIELD = /(type|kind|event|action|command|task|job|operation)(_?name)?$/i;

export interface Branch {
  job: string;
  /** The branch, or the table's entry. */
  at: Source;
}

/** How a handler picks the code for a job. */
export interface Dispatch {
  /** The part of the job that it looks at. */
  path: string;
  branches: Branch[];
  /** Where the jobs that no branch names are worked on, if they are. */
  rest?: Source;
  /** The branches pick a function, which is called afterwards. */
  picksFunction: boolean;
  /** A branch counts only for a job that something sends, and every other job is the whole handler's. */
  isLoose?: boolean;
}

interface LookUp {
  path: string;
  kind: 'switch' | 'if' | 'table';
  jobs: string[];
  at: Source;
  fn: Fn;
  region?: Region;
  /** `method`: one of an object's methods, few of which may be jobs. `otherwise`: the last arm of a `match`. */
  as?: 'method' | 'otherwise';
}

const stringsIn = (values: Values): string[] => values.flatMap((value) => stringOf(value) ?? []);
const isLogging = ({ callee, name }: Call): boolean =>
  /^(log|info|warn|error|debug|trace|verbose|captureException|captureMessage|done)$/.test(name) ||
  /log|console|metric/i.test(nameOf(rootOf(callee)) ?? '');
const isWork = (call: Call): boolean =>
  !call.isNew &&
  !isLogging(call) &&
  !call.argumentOf &&
  call.use !== 'value' &&
  !/^(resolve|reject|assert\w*|exhaustive\w*|\w*[uU]nreachable)$/.test(call.name);

/** A switch with one label and no default, after which the work goes on, is an `if`. */
function isAside(region: Region & { kind: 'case' }, fn: Fn): boolean {
  const isAlone =
    region.all.length === 1 && !fn.regions.some((other) => other.kind === 'case' && other.all === region.all && other.isDefault);
  return isAlone && fn.calls.some((call) => call.start >= region.end && call.use === 'awaited' && isWork(call));
}

class LookUps {
  constructor(
    private readonly flow: Flow,
    private readonly frame: Frame,
  ) {}

  private pathOf(expr: Expr): string | undefined {
    if (!mayBeJobPart(expr)) return undefined;
    return this.flow.withoutCallerSearch(() => evaluate(this.flow, expr, this.frame)).find((value) => value.kind === 'job')?.path;
  }

  /** The jobs for which a test has this outcome, where it compares a part of the job with constants. */
  compared(test: Expr, holds: boolean): { path: string; jobs: string[] } | undefined {
    const { flow, frame } = this;
    if (test.kind === 'unary' && test.operator === '!') return this.compared(test.operand, !holds);
    if (
      test.kind === 'call' &&
      (test.name === 'includes' || test.name === 'has') &&
      test.callee.kind === 'member' &&
      test.args[0] &&
      holds
    ) {
      const path = this.pathOf(test.args[0]);
      return path === undefined
        ? undefined
        : { path, jobs: stringsIn(each(evaluate(flow, test.callee.object, frame), (list) => elementsOf(flow, list))) };
    }
    if (test.kind !== 'binary') return undefined;
    if (test.operator === '||' || test.operator === '&&') {
      const [left, right] = [this.compared(test.left, holds), this.compared(test.right, holds)];
      if ((test.operator === '&&') === holds) return left ?? right;
      return left && left.path === right?.path ? { path: left.path, jobs: [...left.jobs, ...right.jobs] } : undefined;
    }
    if (!/^[=!]==?$/.test(test.operator) || test.operator.startsWith('=') !== holds) return undefined;
    const [path, other] =
      [[this.pathOf(test.left), test.right] as const, [this.pathOf(test.right), test.left] as const].find(
        ([found]) => found !== undefined,
      ) ?? [];
    return path === undefined || !other ? undefined : { path, jobs: stringsIn(evaluate(flow, other, frame)) };
  }

  private inRegion(region: Region): LookUp[] {
    const { flow, frame } = this;
    const base = { at: frame.at(region), fn: frame.fn, region };
    if (region.kind === 'case') {
      const path = this.pathOf(region.subject);
      return path === undefined
        ? []
        : [
            {
              ...base,
              path,
              kind: isAside(region, frame.fn) ? 'if' : 'switch',
              jobs: region.tests.flatMap((test) => stringsIn(evaluate(flow, test, frame))),
            },
          ];
    }
    const found = region.kind === 'if' ? this.compared(region.test, region.holds) : undefined;
    return found?.jobs.length ? [{ ...base, ...found, kind: 'if' }] : [];
  }

  private inTable(table: Expr, key: Expr | undefined): LookUp[] {
    const { flow, frame } = this;
    const path = key && this.pathOf(key);
    if (path === undefined) return [];
    const tables = evaluate(flow, table, frame);
    const methods = tables
      .flatMap((value) => (value.kind === 'instance' ? lineageOf(flow, value.of).classes : []))
      .flatMap(({ node }) => node.members)
      .flatMap(({ name, fn, isStatic }): LookUp[] =>
        fn && !isStatic
          ? [{ path, kind: 'table', as: 'method', jobs: [name], at: { module: fn.module, span: fn.head }, fn: frame.fn }]
          : [],
      );
    return methods.length > 0
      ? methods
      : tables
          .flatMap((value) => slotsOf(flow, value, frame))
          .flatMap((slot): LookUp[] => {
            const isCode = force(flow, slot.value).some(({ kind }) => ['function', 'class', 'instance', 'object', 'module'].includes(kind));
            return isCode ? [{ path, kind: 'table', jobs: stringsIn([slot.key]), at: slot.at ?? frame.at(table), fn: frame.fn }] : [];
          });
  }

  /** This function as an arm of ts-pattern's `match(job.name).with('a', …)` or `match(job.data).with({ type: 'a' }, …)`. */
  private asArm(): LookUp[] {
    const {
      flow,
      frame,
      frame: { fn, parent },
    } = this;
    const { call, index } = fn.passedTo ?? {};
    if (!call || !parent || (call.name !== 'with' && call.name !== 'otherwise') || index !== call.args.length - 1) return [];
    let first = call;
    while (first.callee.kind === 'member' && first.callee.object.kind === 'call') first = first.callee.object;
    const subject = first.name === 'match' && first.args[0] ? this.pathOf(first.args[0]) : undefined;
    if (subject === undefined) return [];
    const base = { kind: 'switch' as const, at: frame.at(fn.head), fn };
    const inPattern = (pattern: Expr, path: string): LookUp[] => {
      if (pattern.kind === 'object')
        return pattern.properties.flatMap(({ name, value }) =>
          name === undefined ? [] : inPattern(value, path ? `${path}.${name}` : name),
        );
      const options = pattern.kind === 'call' && pattern.name === 'union' ? pattern.args : [pattern];
      return [{ ...base, path, jobs: options.flatMap((option) => stringsIn(evaluate(flow, option, parent))) }];
    };
    return call.name === 'with'
      ? call.args.slice(0, -1).flatMap((pattern) => inPattern(pattern, subject))
      : [{ ...base, path: subject, jobs: [], as: 'otherwise' }];
  }

  all(): LookUp[] {
    const { fn } = this.frame;
    const members = (expr: Expr): LookUp[] =>
      expr.kind === 'member'
        ? [...(expr.name === undefined ? this.inTable(expr.object, expr.key) : []), ...members(expr.object)]
        : expr.kind === 'cast'
          ? members(expr.value)
          : [];
    const found = fn.passedTo?.call.name === 'find' && fn.returns[0] ? this.compared(fn.returns[0].value, true) : undefined;
    return [
      ...fn.regions.flatMap((region) => this.inRegion(region)),
      ...this.asArm(),
      ...fn.reads.flatMap(({ expr }) => members(expr)),
      ...fn.calls.flatMap(({ name, callee, args }) =>
        name === 'get' && callee.kind === 'member' ? this.inTable(callee.object, args[0]) : [],
      ),
      ...(found ? [{ ...found, kind: 'table' as const, at: this.frame.at(fn), fn }] : []),
    ];
  }
}

/** The code that runs for a job that no branch names, if it does more than log or throw. */
function restOf(lookUps: readonly LookUp[]): Source | undefined {
  const last = lookUps.at(-1);
  if (!last?.region) return undefined;
  const { fn, region } = last;
  const inside = (call: Call, outer: Region | undefined): boolean => outer !== undefined && regionsOf(call.region).includes(outer);
  const isUnnamed = (call: Call): boolean => !lookUps.some((lookUp) => lookUp.jobs.length > 0 && inside(call, lookUp.region));
  const fallback = lookUps.find((lookUp) => lookUp.region?.kind === 'case' && lookUp.region.isDefault)?.region;
  const isAfter = (call: Call): boolean =>
    call.start >= region.end &&
    call.use !== 'dropped' &&
    isUnnamed(call) &&
    !regionsOf(call.region).some(({ kind }) => kind === 'catch' || kind === 'finally');
  const leaves = ({ region: branch }: LookUp): boolean => [...fn.returns, ...fn.throws].some((op) => op.region === branch);
  // What follows a switch is the last step of its cases, unless none of them gets there.
  const isRest = (call: Call): boolean =>
    fallback ? inside(call, fallback) : (last.kind !== 'switch' || lookUps.every(leaves)) && isAfter(call);
  const work = fn.calls.find((call) => isWork(call) && isRest(call));
  return work && { module: fn.module, span: fallback ?? { start: work.start, end: fn.end } };
}

function dispatchAmong(lookUps: readonly LookUp[], path: string): Dispatch {
  const onPath = lookUps.filter((lookUp) => lookUp.path === path);
  // A switch or table says more of where the work is than an `if` beside it.
  const ranked = ['table', 'switch', 'if'].map((kind) => onPath.filter((lookUp) => lookUp.kind === kind));
  const branches = new Map<string, Branch>();
  for (const { jobs, at } of ranked.flatMap((group) => group.toSorted((a, b) => a.jobs.length - b.jobs.length))) {
    for (const job of jobs) if (!branches.has(job)) branches.set(job, { job, at });
  }
  const main = ranked.find((group) => group.length > 0) ?? [];
  const otherwise = lookUps.find((lookUp) => lookUp.as === 'otherwise' && path.startsWith(lookUp.path) && lookUp.fn.calls.some(isWork));
  const [first] = main;
  return {
    path,
    branches: [...branches.values()],
    rest: otherwise?.at ?? restOf(main),
    picksFunction: first?.kind === 'table',
    isLoose: first?.as === 'method',
  };
}

const loosened = (dispatch: Dispatch, isLoose: boolean): Dispatch => (isLoose ? { ...dispatch, isLoose } : dispatch);

/** A call such as `const body = render(data)`, whose result the work then uses. What it picks by the payload is a detail of that work. */
function makesData({ name, home, fn, use }: Call): boolean {
  const isResult = (expr: Expr): boolean => nameOf(rootOf(expr)) === home?.name;
  if (!home || withNested(fn).some(({ calls }) => calls.some(({ callee }) => isResult(callee)))) return false;
  if (use !== 'awaited') return !fn.returns.some(({ value }) => isResult(value));
  const isUsed = fn.calls.some((later) => later.use === 'awaited' && later.args.some(isResult));
  return isUsed && /^(render|build|make|format|parse|map|to|get|create|generate|prepare|load)([A-Z]|$)/.test(name);
}

/** The parts of the job that a call is given, also inside an object that is written there. */
function partsPassed(flow: Flow, call: Call, frame: Frame): JobPart[] {
  const exprs = call.args.flatMap((arg) => (arg.kind === 'object' ? arg.properties.map(({ value }) => value) : [arg]));
  return jobPartsIn(
    flow,
    exprs.map((expr) => ({ expr: expr.kind === 'spread' ? expr.value : expr, frame })),
  );
}

function jobCalls(
  flow: Flow,
  frame: Frame,
  isWanted: (path: string) => boolean = () => true,
): { call: Call; frame: Frame; callee: FunctionValue; args: Frame['args'] & object }[] {
  return withNested(frame.fn)
    .flatMap(({ calls }) => calls)
    .filter((call) => call.args.length > 0 && !call.isNew && !isLogging(call))
    .flatMap((call) => {
      const inner = frame.descend(call.fn);
      if (!partsPassed(flow, call, inner).some(({ path }) => isWanted(path))) return [];
      return targetsOf(flow, call, inner).flatMap(({ callee, args }) =>
        callee.kind === 'function' ? [{ call, frame: inner, callee, args }] : [],
      );
    });
}

/** The first look-up on the job's name, also in functions that are handed it; else the first on a payload field. */
export function dispatchIn(
  flow: Flow,
  frame: Frame,
  shape: JobShape,
  onPayload: Library['dispatchesOnPayload'],
  depth = 0,
): Dispatch | undefined {
  const lookUps = withNested(frame.fn).flatMap((fn) => new LookUps(flow, frame.descend(fn)).all());
  const named = (path: string | undefined): LookUp[] => lookUps.filter((lookUp) => lookUp.path === path && lookUp.jobs.length > 0);
  const name = shape.name ?? shape.queue ?? shape.key;
  if (name !== undefined && named(name).length > 0) return loosened(dispatchAmong(lookUps, name), name === shape.key);
  // Where jobs have names, only a table of handlers below the handler is reason enough to rename them.
  const isTelling = (path: string, kind: LookUp['kind']): boolean =>
    kind === 'table' ? KIND_FIELD.test(path) || /\bname$/.test(path) : shape.name === undefined && KIND_FIELD.test(path);
  const isDispatch = ({ path, kind }: LookUp): boolean =>
    shape.payload.some((payload) => payload === '' || path.startsWith(`${payload}.`)) &&
    (depth === 0 || isTelling(path, kind)) &&
    (kind !== 'if' ? named(path).length > 0 : new Set(named(path).flatMap(({ jobs }) => jobs)).size > 1);
  const first = onPayload ? lookUps.toSorted((a, b) => Number(a.kind === 'if') - Number(b.kind === 'if')).find(isDispatch) : undefined;
  if (first) return loosened(dispatchAmong(lookUps, first.path), depth > 0 || onPayload === 'loosely');
  const onPayloadBelow = depth < MAX_PAYLOAD_DEPTH && onPayload;
  if ((name === undefined && !onPayloadBelow) || depth >= MAX_DEPTH) return undefined;
  const isCarrier = (path: string): boolean =>
    shape.payload.some((payload) => `${payload}.`.startsWith(`${path}.`)) || KIND_FIELD.test(path);
  const mayTell = (path: string): boolean => path === '' || path === name || (Boolean(onPayloadBelow) && isCarrier(path));
  for (const { callee, args, ...site } of jobCalls(flow, frame, mayTell)) {
    const found = dispatchIn(flow, enter(callee, args, site), shape, onPayloadBelow && !makesData(site.call) && onPayload, depth + 1);
    if (found) return { ...found, picksFunction: true };
  }
  return undefined;
}

/** The call of whatever a dispatch picked, as the calls that lead to it from the handler. */
export function pickedCall(flow: Flow, frame: Frame, depth = 0): Call[] | undefined {
  const isPicked = (call: Call): boolean =>
    targetsOf(flow, call, frame.descend(call.fn)).some(({ callee }) => callee.kind === 'function' && callee.ambiguous);
  const passing = jobCalls(flow, frame);
  const picked = passing.filter(({ callee }) => callee.ambiguous).map(({ call }) => call);
  const direct =
    picked.find((call) => isOnMainPath(call) && isHandlingName(call.name)) ??
    picked.find(isOnMainPath) ??
    frame.fn.calls.find((call) => isWork(call) && !call.isNew && isPicked(call));
  if (direct || depth >= MAX_DEPTH) return direct && [direct];
  for (const { callee, args, ...site } of passing) {
    const below = pickedCall(flow, enter(callee, args, site), depth + 1);
    if (below) return [site.call, ...below];
  }
  return undefined;
}

type Run = Pick<Handler, 'callee' | 'frame'>;

/** The runs of the functions that the picked call may call, in a handler's run. */
export function pickedAmong(flow: Flow, handler: Frame, calls: readonly Call[]): Run[] {
  let runs: Run[] = [];
  for (const call of calls) {
    const frame = (runs[0]?.frame ?? handler).descend(call.fn);
    runs = targetsOf(flow, call, frame).flatMap(({ callee, args }) =>
      callee.kind === 'function' ? [{ callee, frame: enter(callee, args, { call, frame }) }] : [],
    );
    if (runs.length === 0) break;
  }
  return runs;
}

/** The run that one job picks among `choices`. Where knowing the job rules none out, something else picks there. */
export function pickedRun(flow: Flow, handler: Frame, calls: readonly Call[], choices: number): Run | undefined {
  const runs = pickedAmong(flow, handler, calls);
  return runs.length === 1 || runs.length < choices ? runs[0] : undefined;
}
