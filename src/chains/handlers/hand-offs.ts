import {
  classValue,
  directCall,
  enter,
  evaluate,
  known,
  leavesOf,
  lineageOf,
  targetsOf,
  waitsForIo,
  wrappedFunctions,
  type Flow,
  type Frame,
  type FunctionValue,
  type ParameterDependency,
  type Target,
  type Value,
} from '../../flow';
import { EMITS } from '../../libraries/emitters';
import { assignedTo } from '../../syntax/expressions';
import { encloses, isArrowField, nameOf, rootOf, thisOwner, uncast, withNested } from '../../syntax/names';
import type { Call, ClassMember, Expr, Fn } from '../../syntax/tree';
import { contains, isStatement, isWaitedFor, mainCalls } from '../../syntax/uses';
import { listenersRunBy } from './emitted';
import { takersRunBy } from './in-process';
import { jobFrom } from './job-parts';
import { isAtOrUnder, isWhole, pathsIn, type Carried, type Extent, type JobTracker } from './job-tracker';

// The calls by which a function passes its job to code that is not its own to choose.

/** One run of a function that has the job. */
export interface JobRun {
  frame: Frame;
  job: JobTracker;
  /** The positions of its parameters that hold something supplied from outside. */
  given: ReadonlySet<number>;
  /** The calls that led here from the function that the search began in, each with its run. */
  through: readonly { call: Call; run: Frame }[];
}

/**
 * How a callee got to its call. `function`: as an argument, an element or a field. `override`: by the object's class.
 * `method`: on an object that was supplied. `picked`: by a look-up that the job decides. `own`: it is written out.
 * `listener`: it listens for the event that the call emits, or takes from the subject or queue in memory that the call feeds.
 */
export type Supply = 'function' | 'override' | 'method' | 'picked' | 'own' | 'listener';

export interface HandOff {
  call: Call;
  frame: Frame;
  run: JobRun;
  supply: Supply;
  /** The callee as it is written. It is an argument of `call` where that call runs it, as `messages.map(handler)` does. */
  callee: Expr;
  targets: Target[];
  args: (Carried | undefined)[];
  /** A base class has a body for it, so that a subclass need not. */
  isHook?: boolean;
}

export interface Search {
  /** Where the code serves any queue: its files. All that varies there counts as supplied. */
  genericIn?: readonly string[];
  /** Look for the call of what a dispatch picked, and for no other. */
  forPicked?: boolean;
  /** A poller's own functions count too. */
  withOwn?: boolean;
  /** The job goes by this function's name, so the services that it calls are no handlers. */
  isNamed?: boolean;
}

export interface HandOffs {
  handOffs: HandOff[];
  /** The calls that are waited for on the way, each with how much of the job it gets. */
  waited: { call: Call; run: JobRun; gets: Extent | undefined }[];
}

/** Whether an expression is, or is a part of, an argument or element of the code around a run, or one of the run's given parameters. */
function isGiven(expr: Expr, run: JobRun, seen = new Set<Expr>()): boolean {
  const root = rootOf(expr);
  const { fn } = run.frame;
  if (seen.size === seen.add(root).size) return false;
  if (root.kind === 'element') return contains(fn, root) ? isGiven(root.value, run, seen) : true;
  if (root.kind === 'binary') return [root.left, root.right].some((side) => isGiven(side, run, seen));
  if (root.kind === 'ref')
    return root.binding?.topLevel === false && root.binding.definitions.some(({ value }) => isGiven(value, run, seen));
  if (root.kind !== 'parameter') return false;
  if (root.fn === fn) return run.given.has(root.index);
  if (!encloses(fn, root.fn)) return true;
  const list = root.fn.passedTo?.call.callee;
  return list?.kind === 'member' && isGiven(list.object, run, seen);
}

/** The function that a call runs, as it is written: `handler` in `handler.call(this, job)`. */
const writtenCallee = ({ callee, name }: Call): Expr =>
  uncast(callee.kind === 'member' && (name === 'call' || name === 'apply') ? callee.object : callee);

const listed = (arg: Expr): Expr[] => (arg.kind === 'array' ? arg.elements : [arg]);

/** The declaration of `this.name`, as the class that holds the call sees it. */
function declarationOfOwn(flow: Flow, callee: Expr, fn: Fn): { member?: ClassMember } | undefined {
  const { owner } = thisOwner(fn);
  if (callee.kind !== 'member' || uncast(callee.object).kind !== 'this' || callee.name === undefined || owner?.kind !== 'class')
    return undefined;
  const members = lineageOf(flow, classValue(flow, owner)).classes.flatMap(({ node }) => node.members);
  return { member: members.find(({ name }) => name === callee.name) };
}

const isAbstract = ({ fn }: ClassMember): boolean => !fn || (fn.returns.length === 0 && fn.throws.some(({ region }) => !region));

const isMethod = ({ kind, fn }: ClassMember): boolean => kind === 'method' || (fn?.children.some(isArrowField) ?? false);

class HandOffFinder {
  readonly found: HandOffs = { handOffs: [], waited: [] };
  private readonly entered = new Set<Fn>();

  constructor(
    private readonly flow: Flow,
    private readonly search: Search,
  ) {}

  visit(run: JobRun): void {
    this.entered.add(run.frame.fn);
    for (const call of mainCalls(run.frame.fn)) {
      const frame = run.frame.descend(call.fn);
      const baseOf = (one: Call): Base => ({ call: one, frame, run, args: run.job.argumentsOf(one), callee: writtenCallee(one) });
      const base = baseOf(call);
      const direct = directCall(this.flow, call, frame);
      const meant = direct ? baseOf(direct) : base;
      const handOff = this.search.forPicked
        ? this.picked(meant)
        : (this.announced(base) ?? this.supplied(base) ?? this.passed(base) ?? this.nextStep(base, meant));
      if (handOff) this.found.handOffs.push(handOff);
      else if (this.relays(meant, run.job.extentOf(...meant.args))) continue;
      if (isWaitedFor(call)) this.found.waited.push({ call, run, gets: run.job.extentOf(...base.args) });
    }
  }

  /** A supplied function that a callback leads on to with the whole job, as in a waterfall. */
  private nextStep(written: Base, meant: Base): HandOff | undefined {
    const isCallback = meant !== written && written.callee.kind === 'ref';
    return isCallback && isWhole(meant.run.job.extentOf(...meant.args)) ? this.supplied(meant) : undefined;
  }

  /** Whether what an expression gives differs from one caller or object to the next. */
  private isOpen(expr: Expr, call: Call, run: JobRun): boolean {
    if (!this.search.genericIn || run.job.carriedBy(expr) || waitsForIo(expr)) return false;
    const values = this.flow.withoutCallerSearch(() => evaluate(this.flow, expr, this.flow.open(call.fn)));
    const isOutside = ({ fn, self }: ParameterDependency): boolean => self || !encloses(run.frame.fn, fn) || run.given.size > 0;
    const functions = new Set(values.flatMap((value) => (value.kind === 'function' ? [value.fn] : [])));
    return (
      functions.size > 1 ||
      values.some(({ kind, dependsOn, ambiguous }) => kind !== 'external' && (ambiguous === true || dependsOn?.some(isOutside)))
    );
  }

  private supplyOf({ call, callee, run }: Base): Pick<HandOff, 'supply' | 'isHook'> | undefined {
    const own = declarationOfOwn(this.flow, callee, call.fn);
    if (own?.member && isMethod(own.member)) {
      if (isAbstract(own.member)) return { supply: 'override' };
      return this.isOpen(callee, call, run) ? { supply: 'override', isHook: true } : undefined;
    }
    if (own) return { supply: own.member?.fn || !own.member ? 'override' : 'function' };
    if (
      !isGiven(callee, run) &&
      !this.wrapsGiven(callee, run) &&
      !this.isOfGivenClass(callee, call, run) &&
      !this.isOpen(callee, call, run)
    )
      return undefined;
    return { supply: callee.kind === 'member' && callee.name !== undefined ? 'method' : 'function' };
  }

  /** A function that the code around the run made of a supplied one: `const traced = withContext(handler)`, or of its own object's method. */
  private wrapsGiven(callee: Expr, run: JobRun): boolean {
    const { binding } = callee.kind === 'ref' ? callee : {};
    const around = binding?.topLevel === false && !encloses(run.frame.fn, binding.fn) ? run.frame.of(binding.fn) : undefined;
    const [made] = assignedTo(callee).map(uncast);
    return (
      around !== undefined &&
      made?.kind === 'call' &&
      ((made.name === 'bind' && rootOf(made).kind === 'this') ||
        made.args.flatMap(listed).some((arg) => arg.kind === 'ref' && isGiven(arg, run) && this.mayBeFunction(arg, around)))
    );
  }

  /** A method of what a container made of a supplied class: `(await box.resolve(type)).perform`. */
  private isOfGivenClass(callee: Expr, call: Call, run: JobRun): boolean {
    const object = callee.kind === 'member' ? [callee.object, ...assignedTo(callee.object)].map(uncast) : [];
    const isClass = (arg: Expr): boolean =>
      this.flow.withoutCallerSearch(() => evaluate(this.flow, arg, run.frame.descend(call.fn))).some(({ kind }) => kind === 'class');
    return object.some((made) => made.kind === 'call' && made.args.some((arg) => arg.kind === 'ref' && isGiven(arg, run) && isClass(arg)));
  }

  private mayRun(callee: Value): boolean {
    if (callee.kind === 'external') return wrappedFunctions(this.flow, callee).length > 0;
    return callee.kind === 'function' || callee.dependsOn !== undefined;
  }

  private supplied(base: Base): HandOff | undefined {
    const supply = this.supplyOf(base);
    const targets = supply ? targetsOf(this.flow, base.call, base.frame).filter(({ callee }) => this.mayRun(callee)) : [];
    const isMiddleware = ({ callee }: Target): boolean => callee.kind === 'function' && this.callsBack(callee.fn, base);
    const inner = targets.filter((target) => !isMiddleware(target));
    return supply && inner.length > 0 ? { ...base, ...supply, targets: inner } : undefined;
  }

  private announced(base: Base): HandOff | undefined {
    const { call, frame, run } = base;
    const [args, runBy] = EMITS.test(call.name) ? [base.args.slice(1), listenersRunBy] : [base.args, takersRunBy];
    const targets = isWhole(run.job.extentOf(...args)) ? runBy(this.flow, call, frame) : [];
    return targets.length > 0 ? { ...base, supply: 'listener', targets, args } : undefined;
  }

  /** Middleware is handed the rest of the line as a function, and calls that. A `done` that the library supplies is no such thing. */
  private callsBack(fn: Fn, { call, frame }: Base): boolean {
    const isCalled = (index: number): boolean =>
      withNested(fn).some(({ calls }) =>
        calls.some(
          ({ callee }) =>
            callee.kind === 'ref' &&
            callee.binding?.fn === fn &&
            callee.name === fn.parameters[index]?.name &&
            callee.binding.definitions[0]?.value.kind === 'parameter',
        ),
      );
    const leadsOn = (arg: Expr): boolean => this.functionsIn(arg, frame).some(({ fn: next }) => next.returns.length > 0 || next.isAsync);
    return call.args.some((arg, index) => isCalled(index) && leadsOn(arg));
  }

  private mayBeFunction(expr: Expr, frame: Frame): boolean {
    const values = waitsForIo(expr) ? [] : this.flow.withoutCallerSearch(() => evaluate(this.flow, expr, frame));
    return values.some(
      (value) =>
        value.kind === 'function' ||
        (value.kind === 'typed' ? value.type.kind === 'function' : value.kind === 'unknown' && value.why === 'parameter'),
    );
  }

  private functionsIn(expr: Expr, frame: Frame): FunctionValue[] {
    const values = waitsForIo(expr) ? [] : this.flow.withoutCallerSearch(() => evaluate(this.flow, expr, frame));
    return values.filter((value) => value.kind === 'function');
  }

  /** A supplied function that is given to another call together with the job: `messages.map(handler)`, `limit(handler, job)`. */
  private passed(base: Base): HandOff | undefined {
    const { call, frame, run } = base;
    const carried = run.job.givenToCallback(call, 0);
    // A reviver or replacer is given the job's fields, not the job.
    if (!isWhole(run.job.extentOf(carried)) || nameOf(rootOf(call.callee)) === 'JSON') return undefined;
    const isNamed = (arg: Expr): boolean => nameOf(arg) !== undefined && !run.job.carriedBy(arg);
    const isSupplied = (arg: Expr): boolean => isGiven(arg, run) || this.isOpen(arg, call, run);
    const callee = call.args
      .filter(isNamed)
      .find((arg) => (this.search.withOwn === true || isSupplied(arg)) && this.functionsIn(arg, frame).length > 0);
    if (!callee || this.ownCallee(base)) return undefined;
    const args = [known(jobFrom(carried, run.job.layout))];
    const targets = this.functionsIn(callee, frame).map((value) => ({ callee: value, args }));
    return { ...base, callee, supply: isSupplied(callee) ? 'function' : 'own', targets, args: [carried] };
  }

  private picked(base: Base): HandOff | undefined {
    const { call, frame, run, args } = base;
    if (!isStatement(call) && !run.job.extentOf(...args)) return undefined;
    const targets = targetsOf(this.flow, call, frame).filter(({ callee }) => callee.kind === 'function');
    return targets.some(({ callee }) => callee.ambiguous) ? { ...base, supply: 'picked', targets } : undefined;
  }

  private ownCallee({ call, frame }: Base): (Target & { callee: FunctionValue }) | undefined {
    const [target, ...others] = this.flow.withoutCallerSearch(() => targetsOf(this.flow, call, frame));
    return target?.callee.kind === 'function' && others.length === 0 ? { ...target, callee: target.callee } : undefined;
  }

  /** Goes on into a function of the worker's own, or one that is handed something supplied. False where the call runs no such one. */
  private relays(base: Base, gets: Extent | undefined): boolean {
    const { call, frame, run, args } = base;
    const { genericIn, forPicked, withOwn } = this.search;
    const isSupplied = (arg: Expr): boolean => nameOf(arg) !== undefined && (isGiven(arg, run) || this.isOpen(arg, call, run));
    const holdsSupplied = (arg: Expr): boolean =>
      leavesOf(arg).some((leaf) => isSupplied(leaf) && (genericIn !== undefined || this.mayBeFunction(leaf, frame)));
    const mayBeOwn = genericIn !== undefined && (gets !== undefined || isWaitedFor(call));
    if (!mayBeOwn && !isWhole(gets) && !(forPicked && gets)) return false;
    const given = new Set(call.args.flatMap((arg, index) => (!forPicked && holdsSupplied(arg) ? [index] : [])));
    const target = mayBeOwn || given.size > 0 || forPicked || withOwn ? this.ownCallee(base) : undefined;
    if (!target || encloses(run.frame.fn, target.callee.fn)) return false;
    const { fn } = target.callee;
    const isOwn =
      genericIn !== undefined &&
      (fn.module === call.fn.module || genericIn.includes(fn.module.file) || rootOf(base.callee).kind === 'super');
    const getsOne = args.flatMap(pathsIn).some((path) => isAtOrUnder(path, run.job.layout.job) && isWhole(run.job.extentOfPath(path)));
    if (withOwn && getsOne && run.through.every(({ call: outer }) => !this.found.handOffs.some((other) => other.call === outer)))
      this.found.handOffs.push({ ...base, supply: 'own', targets: [target] });
    const isOnWay = forPicked === true || isOwn || (isWhole(gets) && (given.size > 0 || (withOwn === true && !getsOne)));
    if (!isOnWay || this.entered.has(fn) || !this.flow.allows('handOffs', run.through.length + 1, frame.at(call))) return false;
    const inner = enter(target.callee, target.args, { call, frame });
    const before = this.found.handOffs.length;
    this.visit({ frame: inner, job: run.job.into(fn, args), given, through: [...run.through, { call, run: inner }] });
    return this.found.handOffs.length > before;
  }
}

type Base = Pick<HandOff, 'call' | 'frame' | 'run' | 'args' | 'callee'>;

export function handOffsFrom(flow: Flow, run: JobRun, search: Search): HandOffs {
  const finder = new HandOffFinder(flow, search);
  finder.visit(run);
  return finder.found;
}
