import type { Flow, Frame, Source, Watched } from '../../flow';
import type { Guess } from '../../model/guess';
import { groupBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import { LIMITS, WALK_STEPS } from '../../query/limits';
import { assignedTo } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import { codeOf, placeOf, positionOf, startOf } from '../../syntax/place';
import type { Call, Expr, Fn, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { chainEnd, isAwaited, PROMISE_METHOD } from './call-steps';
import { withCheckedValues } from './checked-values';
import { staysInside } from './computing';
import { followsTakenCase, withDecided } from './decided';
import { withKnownFields } from './known-fields';
import { withArguments } from './lost-arguments';
import { branchesWithout } from './missing-handler';
import { runsForBranch } from './own-arm';
import { withPassedConstants } from './passed-constants';
import { onlyComputes } from './plain-data';
import { gatheredBy } from './promise-uses';
import { computesVariable } from './runs';
import { runsStatement } from './statements';
import type { CallStep, Run, Step } from './step';
import { summaryOf } from './summary';

/** How often one walk goes through a function that has effects, or that gets other arguments. */
const MAX_VISITS = 4;
/** A small helper with effects is gone through for further callers too, up to this many steps, while the walk is short. */
const MAX_REPEATED_STEPS = 400;
const MAX_STEPS_TO_REPEAT = 2_000;
const MAX_PATH = 6;
const MAX_THIN_CALLS = 6;
const MAX_WRAPPER_CALLS = 20;

/** A step as one walk meets it. */
export interface TraceStep<S extends Step = Step> {
  step: S;
  /** The call that runs the step's function, and how it does. Both are absent in the function where the walk starts. */
  via: TraceStep<CallStep> | undefined;
  run: Run | undefined;
  /** A call on the way has several possible targets. */
  possible: boolean;
  /** Its index in the walk. The steps under a call are those after it, up to and including `last`. */
  order: number;
  last: number;
  /** How many named calls lead to it. */
  depth: number;
  /** The call is one of the walk's enqueues. */
  enqueues: boolean;
}

export interface Reach {
  /** In the order in which they run. A callback runs at the call that it is given to. */
  steps: readonly TraceStep[];
  functions: ReadonlySet<Fn>;
}

export interface ReachOptions {
  /** The calls that enqueue. The walk goes into those that map to true, which are wrappers with work of their own. */
  enqueues?: Watched<boolean>;
  /** The calls that start another job's worker. The walk does not go into them. */
  registrations?: Watched<boolean>;
  /** Where the job lands in a handler that serves several. */
  branch?: Source;
  /** The function that a dispatch picks for the job. */
  picked?: Fn;
  maxDepth?: number;
}

interface Visits {
  count: number;
  /** The steps of its longest visit. */
  size: number;
  definite: boolean;
  /** Every visit so far came after a failure. */
  onlyOnFailure?: boolean;
  hasEffects: boolean;
  frames: Frame[];
  active: boolean;
}

/** The call that made a closure and was given a function for it. */
function makerOf({ parent }: Frame): Call | undefined {
  if (!parent) return undefined;
  const wraps = parent.call?.use !== 'awaited' && !parent.fn.isAsync && parent.fn.returns.some(({ value }) => givesFunction(value));
  return wraps && parent.call && parent.args?.length ? parent.call : makerOf(parent);
}

const givesFunction = (expr: Expr): boolean =>
  [uncast(expr), ...assignedTo(uncast(expr))].some((one) => one.kind === 'function' || (one.kind === 'call' && one.name === 'assign'));

/** Something waits for what a run returns. The library does for the run where the walk starts. */
function isResultAwaited(via: TraceStep<CallStep> | undefined, run: Run | undefined): boolean {
  if (!via) return true;
  const { op } = via.step;
  // A list of promises is waited for only by what gathers it. What any other callback returns may be a part of a query.
  if (run?.isCallback) return PROMISE_METHOD.test(op.name) || (/^(map|flatMap)$/.test(op.name) && gatheredBy(op) !== undefined);
  if (op.use === 'chained') return PROMISE_METHOD.test(op.then?.name ?? '');
  return isAwaited(op) || (op.use === 'returned' && isResultAwaited(via.via, via.run));
}

/**
 * A pool or limiter stores the callbacks of all its callers, and takes one out to run it. This job's own is among them, and runs
 * at the call that hands it in. The others are no part of this job.
 */
function ownRuns({ step: { runs }, via }: TraceStep<CallStep>): readonly Run[] {
  const stored = runs.filter(({ possible, isCallback }) => possible && !isCallback);
  for (let at = stored.length > 1 ? via : undefined; at; at = at.via) {
    const isHandedIn = ({ frame, isCallback }: Run): boolean => isCallback && stored.some((run) => run.frame.fn === frame.fn);
    if (at.step.runs.some(isHandedIn)) return runs.filter((run) => !stored.includes(run));
  }
  return runs;
}

class Walk {
  readonly steps: TraceStep[] = [];
  readonly functions = new Set<Fn>();
  private readonly visits = new Map<Fn, Visits>();
  /** The functions that a higher-order one made, by the call that made each: `cached(loadUser)` and `cached(loadTeam)` share their code only. */
  private readonly products = new Map<Call, Map<Fn, Visits>>();
  /** For each function, where in the walk it was last called by name, and surely. */
  private readonly lastSureRuns = new Map<Fn, number>();
  private effects = 0;
  private isCut = false;

  constructor(
    private readonly flow: Flow,
    private readonly options: ReachOptions,
  ) {}

  visit(frame: Frame, via: TraceStep<CallStep> | undefined, run: Run | undefined, depth: number, computing = 0): void {
    const possible = via?.possible === true || run?.possible === true;
    const maker = makerOf(frame);
    const visits = maker ? remember(this.products, maker, () => new Map<Fn, Visits>()) : this.visits;
    const seen = visits.get(frame.fn) ?? { count: 0, size: 0, definite: false, hasEffects: false, frames: [], active: false };
    const ruledOut = run?.ruledOut;
    // A visit that left branches out does not stand for a later one.
    const isNew = !seen.frames.includes(frame);
    // A helper that is handed a variable's name reads another variable each time, and one on another object may.
    const limit =
      isNew && (frame.fn.calls.length <= 6 || runsStatement(frame) || computesVariable(frame.fn))
        ? MAX_VISITS * (frame.args ? 16 : 4)
        : MAX_VISITS;
    const onFailure = seen.onlyOnFailure !== false && via !== undefined && isOnFailure(via);
    const isWanted =
      (seen.onlyOnFailure === true && seen.hasEffects && !onFailure) ||
      (!possible && !seen.definite && (!ruledOut || seen.count < MAX_VISITS * 4)) ||
      ((isNew || seen.hasEffects) && seen.count < limit) ||
      (seen.hasEffects && seen.count * seen.size < MAX_REPEATED_STEPS && this.steps.length < MAX_STEPS_TO_REPEAT);
    if (seen.hasEffects) this.effects += 1;
    if (!isWanted || seen.active || !this.hasRoom(via, depth)) return;
    this.functions.add(frame.fn);
    seen.onlyOnFailure = onFailure;
    if (run && !run.isCallback && !run.possible) this.lastSureRuns.set(frame.fn, this.steps.length);
    visits.set(frame.fn, Object.assign(seen, { count: seen.count + 1, definite: seen.definite || (!possible && !ruledOut), active: true }));
    if (isNew && !ruledOut) seen.frames.push(frame);
    const [before, start] = [this.effects, this.steps.length];
    const summary = summaryOf(this.flow, frame);
    const { picked } = this.options;
    const unused = picked && !this.functions.has(picked) ? branchesWithout(picked, summary) : [];
    const isCutOff = run?.ruledIn && followsTakenCase(frame.fn, (region) => run.ruledIn?.has(region) === true);
    for (const written of summary) {
      if (isCutOff?.(written.op)) continue;
      if (unused.length > 0 && regionsOf(written.op.region).some((region) => unused.includes(region))) continue;
      if (ruledOut && regionsOf(written.op.region).some((region) => ruledOut.has(region))) continue;
      const step = written.kind === 'call' && written.whenAwaited && isResultAwaited(via, run) ? written.whenAwaited : written;
      const reached: TraceStep = { step, via, run, possible, order: this.steps.length, last: this.steps.length, depth, enqueues: false };
      this.steps.push(reached);
      if (is(reached, 'call')) this.follow(reached, depth, computing);
    }
    seen.hasEffects ||= this.effects > before;
    seen.size = Math.max(seen.size, this.steps.length - start);
    seen.active = false;
  }

  /** A depth that the asker chose is no limit to report. */
  private hasRoom(via: TraceStep<CallStep> | undefined, depth: number): boolean {
    const { maxDepth } = this.options;
    if (maxDepth !== undefined && depth > maxDepth) return false;
    const hasRoom = depth <= LIMITS.walk && this.steps.length <= WALK_STEPS;
    if (!hasRoom && via && !this.isCut) this.flow.giveUp(via.step.frame.at(via.step.op), 'walk');
    this.isCut ||= !hasRoom;
    return hasRoom;
  }

  /**
   * The walk does not go into a thin wrapper around an enqueue, but the job needs the variables that the wrapper itself reads. The
   * branches of a longer one may be for other queues.
   */
  private noteVariables(via: TraceStep<CallStep>, depth: number): void {
    for (const run of via.step.runs.filter(({ frame, isCallback }) => !isCallback && frame.fn.calls.length <= MAX_WRAPPER_CALLS)) {
      const possible = via.possible || run.possible;
      const counts = ({ op }: Step): boolean =>
        op.fn.calls.length <= MAX_THIN_CALLS ||
        regionsOf(op.region).every((one) => one.kind === 'try' || (one.kind === 'if' && one.afterExit));
      for (const step of summaryOf(this.flow, run.frame).filter((one) => one.kind === 'config' && (!one.at || one.demanded) && counts(one)))
        this.steps.push({ step, via, run, possible, order: this.steps.length, last: this.steps.length, depth: depth + 1, enqueues: false });
    }
  }

  /** A run with all that the way to it decides. A closure shares what is known of the run that made it. */
  private narrowed(reached: TraceStep<CallStep>, run: Run): Run {
    const { parent } = run.frame.fn;
    const inherited = withDecided(run, parent?.parent && run.isCallback ? runOver(reached, parent)?.run : undefined);
    return withKnownFields(reached, withCheckedValues(reached, withPassedConstants(this.flow, reached, inherited)));
  }

  /** `computing` counts the synchronous calls in a row that lead here. */
  private follow(reached: TraceStep<CallStep>, depth: number, computing: number): void {
    const { op, runs, effect } = reached.step;
    const goesOn = this.options.enqueues?.get(op);
    if (goesOn !== undefined) reached.enqueues = true;
    if (effect || reached.enqueues) this.effects += 1;
    if (goesOn === false) this.noteVariables(reached, depth);
    const stops = goesOn === false || (runs.length > 0 && this.options.registrations?.has(op));
    for (const run of stops ? [] : runsForBranch(reached.step, ownRuns(reached), this.options.branch)) {
      const { fn, args } = run.frame;
      // Where the callee was seen to call its callback, that is where the callback runs.
      if (run.isCallback && (this.lastSureRuns.get(fn) ?? -1) > reached.order && !reached.step.isDurable) continue;
      const givesPromise =
        fn.isAsync ||
        chainEnd(op).use === 'awaited' ||
        (computing === 0 && (chainEnd(op).use !== 'value' || op.argumentOf?.name === 'all'));
      const next = givesPromise ? 0 : run.isCallback ? computing : computing + 1;
      const isPure = next > 0 && depth > 0 && !args && !run.isCallback && staysInside(this.flow, fn, next);
      // A function that was written out in a call is as near to the handler as that call, wherever it is run.
      const own = run.isCallback ? depth : reached.via?.step.op.args.includes(fn) ? reached.via.depth : depth + 1;
      if (isPure || onlyComputes(fn)) continue;
      const informed = this.narrowed(reached, givesPromise ? withArguments(this.flow, reached.step, run) : run);
      this.visit(informed.frame, reached, informed, own, next);
    }
    reached.last = this.steps.length - 1;
  }
}

/** Everything that a run does, through the functions that it really calls. For any call of a function, start at `flow.open(fn)`. */
export function reachOf(flow: Flow, frame: Frame, options: ReachOptions = {}): Reach {
  const walk = new Walk(flow, options);
  walk.visit(frame, undefined, undefined, 0);
  return { steps: walk.steps, functions: walk.functions };
}

export function is<K extends Step['kind']>(reached: TraceStep, kind: K): reached is TraceStep<Step & { kind: K }> {
  return reached.step.kind === kind;
}

const byKind = new WeakMap<readonly TraceStep[], Map<string, readonly TraceStep[]>>();

export function stepsOf<K extends Step['kind']>({ steps }: Pick<Reach, 'steps'>, kind: K): readonly TraceStep<Step & { kind: K }>[] {
  const kinds = remember(byKind, steps, () => groupBy(steps, ({ step }) => step.kind));
  return (kinds.get(kind) ?? []) as readonly TraceStep<Step & { kind: K }>[];
}

/** A step at the start of a walk, or outside any. */
export function alone<S extends Step>(step: S): TraceStep<S> {
  return { step, via: undefined, run: undefined, possible: false, order: 0, last: 0, depth: 0, enqueues: false };
}

/** The calls that lead to a step, outermost first, and then the step. */
export function lineTo(reached: TraceStep): TraceStep[] {
  const line: TraceStep[] = [];
  for (let at: TraceStep | undefined = reached; at; at = at.via) line.push(at);
  return line.reverse();
}

/** The nearest step, this one or a call on the way to it, that stands in `fn`. */
export function runOver(reached: TraceStep, fn: Fn): TraceStep | undefined {
  let at: TraceStep | undefined = reached;
  while (at && at.step.op.fn !== fn) at = at.via;
  return at;
}

/** `.catch(…)`, RxJS's `catchError(…)`, or a listener for `error`. */
export const takesFailure = ({ name, args: [event] }: Call): boolean =>
  name === 'catch' || name === 'catchError' || ((name === 'on' || name === 'once') && event?.kind === 'literal' && event.value === 'error');

const isForFailure = (call: Call, callback: Fn): boolean => takesFailure(call) || (call.name === 'then' && call.args[1] === callback);

/** It runs only after something has failed. */
export function isOnFailure(reached: TraceStep): boolean {
  const { step, via, run } = reached;
  for (let { region } = step.op; region; region = region.parent) if (region.kind === 'catch') return true;
  return via !== undefined && ((run?.isCallback === true && isForFailure(via.step.op, run.frame.fn)) || isOnFailure(via));
}

/** The guess by which the walk came to a step, if it took one. */
export const guessOver = ({ possible, run, via }: TraceStep): Guess | undefined =>
  possible ? (run?.guess ?? (via && guessOver(via))) : undefined;

/** The regions around a step and around each call that leads to it, each with the step that stands in it. */
export function regionsOver(reached: TraceStep): { region: Region; at: TraceStep }[] {
  const over: { region: Region; at: TraceStep }[] = [];
  for (const at of lineTo(reached)) for (let { region } = at.step.op; region; region = region.parent) over.push({ region, at });
  return over;
}

export function placeOfStep({ step }: TraceStep): Place {
  if (step.kind === 'config' && step.place) return step.place;
  const { module, span } = (step.kind === 'config' ? step.at : undefined) ?? step.frame.at(step.op);
  return placeOf(module, span);
}

/** A callee as the code spells it, without `this` and without the arguments of chained calls. */
export function calleeName(call: Call): string {
  const written = codeOf(call.fn.module, call.callee, 400);
  const made = /^new\s/.test(written) ? 'new ' : '';
  const code = written.slice(made.length).replace(/^this\.|[\s?!]/g, '');
  if (/^[\w$.#]{1,60}$/.test(code)) return made + code;
  const start = /^[\w$.#]*/.exec(code)?.[0] ?? '';
  // Of a long path with no call in it, the last two names say most.
  return start === code ? `…${code.split('.').slice(-2).join('.')}` : `${made}${start}…${call.name}`;
}

const pathSteps = new WeakMap<Call, NamedPlace>();

/** Thousands of paths go through the same calls. */
function pathStep(call: Call): NamedPlace {
  return remember(pathSteps, call, () => {
    const { module } = call.fn;
    const { line, column } = positionOf(module, startOf(module, call));
    return { file: module.file, line, column, name: call.name };
  });
}

/** A step as the report has it: its place, and the named calls that lead to it. A long path keeps its two ends. */
export function reported(reached: TraceStep, limit = MAX_PATH): Place & { path: NamedPlace[]; possible?: boolean } {
  const calls: Call[] = [];
  for (let at = reached; at.via; at = at.via) if (!at.run?.isCallback) calls.unshift(at.via.step.op);
  if (calls.length > limit) calls.splice(limit - 1, calls.length - limit);
  const { file, line, column, endLine, endColumn } = placeOfStep(reached);
  return { file, line, column, endLine, endColumn, path: calls.map(pathStep), possible: reached.possible || undefined };
}
