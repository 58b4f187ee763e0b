import { distinct, groupBy } from '../../model/lists';
import { fingerprintOf, identityOf } from '../../query/fingerprint';
import type { Generations } from '../../query/generations';
import { LIMITS, REFINING_CALLERS, type Limit } from '../../query/limits';
import { assignedTo, isResultOfParent } from '../../syntax/expressions';
import { encloses, isArrowField, thisOwner } from '../../syntax/names';
import type { Call, Fn, Operation } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { enter } from '../eval/calls';
import { isRuledOut } from '../eval/conditions';
import type { Flow } from '../flow';
import { allocationSiteOf, areMadeApart, instancesMadeBy } from '../heap/allocation-sites';
import { loopsOverNothing } from '../heap/collections';
import { constructionOf, descendsFrom, lineageOf } from '../heap/classes';
import { isChainedSetter } from '../heap/setters';
import { possibleReceivers, subclassesOf } from '../types/hierarchy';
import { Frame, freshFrame, type CaseSplit, type Choice } from '../values/frame';
import { isSubstantial, tagAll, type ParameterDependency, type Tags, type Value, type Values } from '../values/value';
import { calledOnes, callersOf, runsIfSwappedIn, runsOf, type Effort } from './callers';
import { isGenerated } from './generated';
import { agree, bringsNames, FEW_QUEUES, imprecisionOf, narrows } from './precision';
import { isReplay } from './replays';

/** `call` runs `target`, which holds the next edge's call, or the site. */
export interface CallEdge {
  call: Call;
  target: Fn;
}

/** One way of getting to a site: through these callers, on this object, with these loop elements and branches. */
export interface CallContext {
  /** Outermost first. */
  edges: readonly CallEdge[];
  self?: Value;
  /** `self` is one of several. */
  selfChosen?: boolean;
  /** The callers through which `self` is constructed, where its arguments come from them. */
  allocatedThrough?: readonly CallEdge[];
  assumptions: CaseSplit['assumptions'];
}

/** What was read at a site. Lifting goes on until every field is as definite as it can be. */
export interface Reading {
  fields: readonly Values[];
  /** It is one of several that were read in the same run, which may not all belong to it. */
  isMixed?: boolean;
}

export interface Lifting<R extends Reading> {
  read(frame: Frame, context: CallContext): readonly R[];
  /** A frame that the site's function, or one around it, is known to run in. */
  home?: Frame;
  self?: Value;
  /** The limit on callers in a row. Where a further one could tell what is unknown, that is reported. */
  limit?: Limit;
  /** Callers in a row, where the asker loses no link by stopping there. */
  maxEdges?: number;
  /** Where `this` is not known, look at the classes before the callers. */
  receiversFirst?: boolean;
  /** The fields are names: callers count only if they bring a new one, or pick among those that a key selects from. */
  forNames?: boolean;
  /** It only matters what can arrive, and not by which way, so no call is gone through twice. */
  anyWay?: boolean;
  /** Look for callers with less effort. Without it, that is done only in a query that may not search far. */
  isQuick?: boolean;
  /** The site is in an implementation that configuration puts in the place of the one that its callers are seen to get. */
  isSwappedIn?: boolean;
  /** Go on from this context. */
  from?: CallContext;
  /** The readings of each context at the last time of asking. After an edit, only the contexts that it touches are read again. */
  memory?: Generations;
}

export interface Outcome<R> {
  context: CallContext;
  frame: Frame;
  reading: R;
  /** Its function has callers, and none of them knows more: between them they mean each of its names. */
  isForEach?: boolean;
  /** Its callers only confirm the names that it has, as where they leave a parameter to its default. This is how imprecise theirs are. */
  confirmed?: number;
}

/** One reading of a context. It has no outcomes where no run gets to the site. */
interface Attempt<R> {
  outcomes?: Outcome<R>[];
  choices: readonly Choice[];
  keys?: CaseSplit['keys'];
  isMixed?: boolean;
}

/** Contexts that may tell more than the one at hand. With `ifUnanimous`, they count only if they all tell the same. */
interface Way {
  contexts: () => CallContext[];
  ifUnanimous?: boolean;
  /** They count where each means fewer names than the one at hand, however definite those are. */
  ifNarrower?: boolean;
}

/** It is a method of an object, or a local function that is put into a field: `return { send }`, `task.send = send`. */
const isKeptInField = ({ home, module, parent }: Fn): boolean =>
  home?.kind === 'property' ||
  (home !== undefined && (module.aliases.get(home.name) ?? []).some(({ kind, fn }) => kind === 'property' && fn === parent));

const dependenciesOf = (outcomes: readonly Outcome<Reading>[]): ParameterDependency[] =>
  outcomes.flatMap(({ reading }) => reading.fields.flat().flatMap((value) => value.dependsOn ?? []));

const isLeftToCallers = ({ reading }: Outcome<Reading>): boolean =>
  reading.fields.flat().some(({ ambiguous, dependsOn }) => ambiguous && dependsOn);

const imprecisionAt = ({ reading, confirmed }: Outcome<Reading>): number => confirmed ?? imprecisionOf(reading);

const longerEdges = new WeakMap<object, WeakMap<Call, WeakMap<Fn, readonly CallEdge[]>>>();
const noEdges = new WeakMap<Operation, readonly CallEdge[]>();

/** The same calls to one site give the same array, also in another scan. */
function edgesFrom(call: Call, target: Fn, below: readonly CallEdge[]): readonly CallEdge[] {
  const byCall = remember(longerEdges, below, () => new WeakMap());
  return remember(
    remember(byCall, call, () => new WeakMap()),
    target,
    () => [{ call, target }, ...below],
  );
}

class Lifter<R extends Reading> {
  private contexts = 0;
  private isCut = false;
  /** The shortest context from which each call was taken. */
  private taken: Map<Call, number> | undefined;
  /** What came of each caller. Every receiver and allocation of a method leads on to the same ones. */
  private readonly ofCallers = new Map<readonly CallEdge[], Outcome<R>[] | undefined>();
  private readonly firstStep: number;
  private readonly maxSteps: number;

  constructor(
    private readonly flow: Flow,
    private readonly site: Operation,
    private readonly lifting: Lifting<R>,
  ) {
    this.firstStep = flow.allSteps;
    this.maxSteps = flow.allowance(LIMITS.contextSteps);
  }

  private hasRoom(contexts: number): boolean {
    const { flow, site } = this;
    const steps = flow.allSteps - this.firstStep;
    const limit = this.contexts + contexts > LIMITS.contexts ? 'contexts' : steps >= this.maxSteps ? 'contextSteps' : undefined;
    if (limit && !this.isCut) flow.giveUp({ module: site.fn.module, span: site }, limit, steps);
    this.isCut ||= limit !== undefined;
    return !limit && !flow.exhausted;
  }

  private get effort(): Effort {
    return !this.lifting.isQuick && this.flow.maySearch('far') ? 'thorough' : 'quick';
  }

  private allows(limit: Limit, count: number): boolean {
    return this.flow.allows(limit, count, { module: this.site.fn.module, span: this.site });
  }

  /** Whether to ask one more caller. The search goes on to the limit only while a name is wholly unknown. */
  private mayGoUp({ edges }: CallContext, outcomes: readonly Outcome<R>[]): boolean {
    const { limit, maxEdges, forNames } = this.lifting;
    if (edges.length < (limit ? LIMITS[limit] : (maxEdges ?? REFINING_CALLERS))) return true;
    const needs = outcomes
      .flatMap(({ reading }) => reading.fields.flat())
      .flatMap((value) => (value.kind === 'unknown' && value.dependsOn) || []);
    if (!limit) return maxEdges === undefined && forNames === true && needs.length > 0 && this.allows('wrappers', edges.length + 1);
    const isCut = needs.some(({ fn }) => encloses(fn, edges[0]?.call.fn) && callersOf(this.flow, fn, this.effort).length > 0);
    return isCut && this.allows(limit, edges.length + 1);
  }

  /** Undefined where no run of this context gets to the site. */
  follow(context: CallContext, asOneObject = false): Outcome<R>[] | undefined {
    if (context.self || context.assumptions.size > 0) return this.climb(context, asOneObject);
    if (!this.ofCallers.has(context.edges)) this.ofCallers.set(context.edges, this.climb(context, asOneObject));
    return this.ofCallers.get(context.edges);
  }

  private climb(context: CallContext, asOneObject: boolean): Outcome<R>[] | undefined {
    const attempt = this.attempt(context);
    const { outcomes } = attempt;
    if (!outcomes) return undefined;
    const need = this.innermostDependency(context, outcomes);
    const own = (): Outcome<R>[] => this.byKeys(context, attempt) ?? this.split(context, attempt);
    if (!this.mayGoUp(context, outcomes) || !this.hasRoom(0)) return own();
    const allocations = this.waysOfAllocating(context, outcomes);
    // What a factory makes is many objects, which only its callers tell apart.
    if (asOneObject && allocations.length > 0) return [];
    const candidates = [
      ...this.waysIntoGenerated(context, outcomes),
      ...(need ? this.waysUp(context, need, dependenciesOf(outcomes)) : []),
      ...allocations,
    ];
    if (candidates.length === 0) return own();
    const before = Math.max(...outcomes.map(({ reading }) => imprecisionOf(reading)));
    let isForEach = false;
    let confirmed = before;
    for (const { contexts, ifUnanimous, ifNarrower } of candidates) {
      const ways = contexts();
      if (!this.hasRoom(ways.length)) break;
      this.contexts += ways.length;
      const followed = ways.map((way) => this.follow(way, ifUnanimous));
      const lifted = distinct(followed.flatMap((found) => found ?? []));
      const byCaller = groupBy(lifted, ({ context: { edges, self } }) => (edges === context.edges ? self : edges));
      const isBetter = (outcome: Outcome<R>): boolean => {
        const { edges, self } = outcome.context;
        const ofCaller = byCaller.get(edges === context.edges ? self : edges) ?? [];
        return imprecisionAt(outcome) < before && (!this.lifting.forNames || bringsNames(outcomes, outcome.reading, ofCaller));
      };
      const isNarrowed = ifNarrower
        ? [0, 1].some((field) => narrows(outcomes, followed, field, 1))
        : this.lifting.forNames === true && ways[0]?.edges !== context.edges && narrows(outcomes, followed, 0, FEW_QUEUES);
      if ((isNarrowed || lifted.some(isBetter)) && (!ifUnanimous || agree(followed))) return lifted;
      if (ways.length > 0 && followed.every((found) => !found) && ways[0]?.edges !== context.edges) return undefined;
      if (lifted.length > 0 && !ifUnanimous) confirmed = Math.min(confirmed, ...lifted.map(imprecisionAt));
      isForEach ||= lifted.some(
        (outcome) => outcome.context.edges !== context.edges && (outcome.isForEach ?? dependenciesOf([outcome]).length === 0),
      );
    }
    const found = confirmed < before ? own().map((outcome) => ({ ...outcome, confirmed })) : own();
    return isForEach && outcomes.some(isLeftToCallers) ? found.map((outcome) => ({ ...outcome, isForEach })) : found;
  }

  private isNewWay(call: Call, { edges }: CallContext): boolean {
    if (!this.lifting.anyWay) return true;
    const isNew = edges.length < ((this.taken ??= new Map<Call, number>()).get(call) ?? Infinity);
    if (isNew) this.taken.set(call, edges.length);
    return isNew;
  }

  private outermost(context: CallContext): Fn {
    return (context.edges[0]?.call ?? this.site).fn;
  }

  private innermostDependency(context: CallContext, outcomes: readonly Outcome<R>[]): ParameterDependency | undefined {
    const dependsOn = dependenciesOf(outcomes);
    for (let fn: Fn | undefined = this.outermost(context); fn; fn = fn.parent) {
      if (this.lifting.home?.of(fn)) return undefined;
      const own = dependsOn.filter((need) => need.fn === fn);
      const need = own.find(({ self }) => !self) ?? (context.self ? undefined : own[0]);
      if (need && !this.flow.maySearch()) return undefined;
      if (need && (need.self || !fn.passedTo || callersOf(this.flow, fn, this.effort).length > 0)) return need;
    }
    return undefined;
  }

  /** Where `self` is made in a factory or a loop, it is another object for each caller and element. */
  private waysOfAllocating(context: CallContext, outcomes: readonly Outcome<R>[]): Way[] {
    const { flow } = this;
    const { self, allocatedThrough = [] } = context;
    const made = allocationSiteOf(self);
    if (!made || allocatedThrough.length >= REFINING_CALLERS) return [];
    const inside = (allocatedThrough[0]?.call ?? made).fn;
    const need = dependenciesOf(outcomes).find(({ fn }) => encloses(fn, inside));
    if (!need || !flow.maySearch()) return [];
    const contexts = (): CallContext[] =>
      callersOf(flow, need.fn, this.effort).flatMap((call) => {
        const edges = [{ call, target: need.fn }, ...allocatedThrough];
        return instancesMadeBy(flow, made, edges).map((instance) => ({
          ...context,
          self: instance,
          selfChosen: true,
          allocatedThrough: edges,
        }));
      });
    return [{ contexts }];
  }

  /** A context for each call of `target` that stands outside `outer`. */
  private byCallers(context: CallContext, target: Fn, outer = target): CallContext[] {
    return callersOf(this.flow, target, this.effort)
      .filter((call) => !context.edges.some((step) => step.call === call) && !encloses(outer, call.fn) && !isReplay(call, target))
      .filter((call) => this.isNewWay(call, context))
      .map((call) => ({ edges: edgesFrom(call, target, context.edges), assumptions: context.assumptions }));
  }

  /** A context for each call of a factory's closure by another one, which the factory hands out in a field. */
  private bySiblings(context: CallContext, target: Fn, factory: Fn): CallContext[] {
    return factory.children
      .filter((sibling) => sibling !== target && isKeptInField(sibling) && !context.edges.some((edge) => edge.target === sibling))
      .flatMap(({ calls }) => calls.filter(({ callee }) => assignedTo(callee).includes(target)))
      .map((call) => ({ edges: edgesFrom(call, target, context.edges), assumptions: context.assumptions }));
  }

  /** Where one function is made for each name, its callers say which they mean. */
  private waysIntoGenerated(context: CallContext, outcomes: readonly Outcome<R>[]): Way[] {
    const { forNames, receiversFirst } = this.lifting;
    const isOpen = ({ reading }: Outcome<R>): boolean => reading.fields.some((values) => values.length > 1 || values[0]?.dependsOn);
    if (!forNames || receiversFirst || (outcomes.length === 1 && !outcomes.some(isOpen))) return [];
    let fn: Fn | undefined = this.outermost(context);
    while (fn && !isGenerated(fn)) fn = fn.parent;
    return fn ? [{ contexts: this.byCallers.bind(this, context, fn), ifNarrower: true }] : [];
  }

  private waysUp(context: CallContext, { fn, self }: ParameterDependency, needs: readonly ParameterDependency[]): Way[] {
    const { flow, lifting } = this;
    const byCallersOf = (target: Fn): CallContext[] => this.byCallers(context, target, fn);
    const byCallers = (): CallContext[] => byCallersOf(fn);
    // Where a factory defines a job once, the calls of what it made are what enqueues.
    const closures: Fn[] = [];
    for (let inner = this.outermost(context); inner !== fn && inner.parent; inner = inner.parent)
      if (inner.home ?? isResultOfParent(inner)) closures.push(inner);
    const isDefinition = (inner: Fn): boolean =>
      inner.owner !== undefined ||
      isArrowField(inner) ||
      (fn.owner?.kind !== 'class' && (isKeptInField(inner) || this.bySiblings(context, inner, fn).length > 0)) ||
      callersOf(flow, fn, this.effort).some((call) => !call.fn.parent);
    const byClosure = (inner: Fn): CallContext[] => [...byCallersOf(inner), ...this.bySiblings(context, inner, fn)];
    const byClosures =
      lifting.forNames && !lifting.receiversFirst
        ? closures.filter(isDefinition).map((inner) => ({ contexts: (): CallContext[] => byClosure(inner) }))
        : [];
    const { owner } = fn;
    // A caller would tell the object too, and so seem to bring names that the method has by itself.
    const needsObjectToo =
      lifting.forNames && !lifting.receiversFirst && !context.self && needs.some((need) => need.fn === fn && need.self);
    if ((!self && !needsObjectToo) || owner?.kind !== 'class') return [...byClosures, { contexts: byCallers }];
    let receivers: Value[] | undefined;
    const all = (): Value[] => (receivers ??= possibleReceivers(flow, owner, Boolean(fn.isStatic)));
    const used = (): Value[] => (lifting.receiversFirst && all().length > 1 ? calledOnes(flow, fn, all(), this.effort) : all());
    const byReceivers = (): CallContext[] =>
      used().map((value) => ({ ...context, self: value, selfChosen: all().length > 1 || subclassesOf(flow, owner).length > 0 }));
    // What chained setters have stored is known only at the end of each chain.
    const isBuilder = owner.members.some((member) => member.fn && isChainedSetter(member.fn));
    if (lifting.receiversFirst && !isBuilder) return [{ contexts: byReceivers }, { contexts: byCallers }];
    // Where every instance of a class gives the same names, they are known in the method itself.
    const unanimous = subclassesOf(flow, owner).length === 0 ? [{ contexts: byReceivers, ifUnanimous: true }] : [];
    return self
      ? [...unanimous, ...byClosures, { contexts: byCallers }, { contexts: byReceivers }]
      : [...byClosures, ...unanimous, { contexts: byCallers }];
  }

  /** Only names must stay together. Other fields that stay mixed are merely less definite. */
  private maySplit({ assumptions: { size } }: CallContext): boolean {
    return this.lifting.forNames ? this.allows('caseSplits', size + 1) : size < LIMITS.caseSplits / 2;
  }

  /** Reads again with one choice fixed at a time, until no field mixes the values of several runs. */
  private split(context: CallContext, { outcomes = [], choices, isMixed: hasSeveralRuns }: Attempt<R>): Outcome<R>[] {
    const isMixed =
      hasSeveralRuns === true ||
      outcomes.some(({ reading }) => reading.isMixed === true || reading.fields.some((values) => values.filter(isSubstantial).length > 1));
    const choice = choices.find(({ key }) => !context.assumptions.has(key));
    if (!isMixed || !choice || !this.maySplit(context) || !this.hasRoom(choice.options.length)) return outcomes;
    this.contexts += choice.options.length;
    return choice.options.flatMap((option) => {
      const assumed = { ...context, assumptions: new Map(context.assumptions).set(choice.key, option) };
      return this.split(assumed, this.attempt(assumed));
    });
  }

  /** Where a registration's name is a variable that nothing tells, it is read for each key of the table that the variable picks from. */
  private byKeys(context: CallContext, { outcomes = [], keys = [] }: Attempt<R>): Outcome<R>[] | undefined {
    const isNamed = ({ reading }: Outcome<R>): boolean => reading.fields[0]?.some(({ kind }) => kind === 'constant') === true;
    const [open] = keys;
    if (!open || !this.lifting.receiversFirst || !this.lifting.forNames || outcomes.some(isNamed)) return undefined;
    const options = this.flow.within(open.options).filter(({ kind }) => kind === 'constant');
    if (!this.hasRoom(options.length)) return undefined;
    this.contexts += options.length;
    const found = options.flatMap((option) => {
      const assumed = { ...context, assumptions: new Map(context.assumptions).set(open.key, option) };
      return this.split(assumed, this.attempt(assumed));
    });
    return found.length > 0 && found.every(isNamed) ? found : undefined;
  }

  private attempt(context: CallContext): Attempt<R> {
    const { flow, lifting } = this;
    const read = (): Attempt<R> => flow.within(() => this.read(context));
    if (!lifting.memory) return read();
    const { edges, ...rest } = context;
    const key = `${identityOf(edges)} ${fingerprintOf(rest)}${lifting.isSwappedIn ? ' swapped' : ''}`;
    return flow.db.memo(lifting.memory, key, read, { choices: [] });
  }

  private read(context: CallContext): Attempt<R> {
    const split: CaseSplit = { assumptions: context.assumptions, choices: [], keys: [] };
    const read = this.framesOf(context, split).map((run) => ({ ...run, readings: this.lifting.read(run.frame, context) }));
    // The conditions are looked at last, so that only choices that the fields rest on are offered.
    const choices = [...split.choices];
    // In the outermost function nothing is known that could rule a branch out, unless a choice is fixed.
    const skipped = context.assumptions.size > 0 || context.self ? 0 : 1;
    const live = read.filter(({ passed }) => passed.slice(skipped).every(([operation, frame]) => this.canRun(operation, frame)));
    if (live.length === 0) return { choices };
    return {
      outcomes: live.flatMap(({ frame, readings, pickedBy }) =>
        readings.map((reading) => ({
          context,
          frame,
          reading: pickedBy ? { ...reading, fields: reading.fields.map((values) => tagAll(values, pickedBy)) } : reading,
        })),
      ),
      choices,
      keys: split.keys,
      isMixed: read.length > 1,
    };
  }

  private canRun(operation: Operation | Fn, frame: Frame): boolean {
    if (isRuledOut(this.flow, operation.region, frame) || loopsOverNothing(this.flow, operation.region, frame)) return false;
    return !frame.parent?.split || frame.args !== undefined || this.canRun(frame.fn, frame.parent);
  }

  private startFrame(context: CallContext, split: CaseSplit): Frame {
    const { flow, lifting } = this;
    const fn = this.outermost(context);
    const method = thisOwner(fn);
    const self = context.self ?? lifting.self;
    const of = self?.kind === 'instance' ? self.of : self?.kind === 'class' ? self : undefined;
    const isOwn =
      self &&
      (of
        ? method.owner?.kind === 'class' && descendsFrom(flow, of, method.owner) && Boolean(method.isStatic) === (self.kind === 'class')
        : method.owner);
    const constructing = isOwn && self.kind === 'instance' && method.owner?.kind === 'class' && method.owner.construct === method;
    // A base class that a function makes, as in `extends Queued('mail')`, runs inside that call.
    const madeIn =
      isOwn && of ? lineageOf(flow, of).classes.find(({ node, frame }) => node === method.owner && frame.args)?.frame : undefined;
    const home = constructing ? constructionOf(flow, self).frames.get(method.owner as never) : (lifting.home ?? madeIn);
    let frame: Frame;
    if (home?.fn.module === fn.module) {
      const shared = home.of(fn);
      frame = shared
        ? Object.assign(new Frame(fn, shared.parent), { args: shared.args, self: shared.self, fromTypeOnly: shared.fromTypeOnly, split })
        : home.descend(fn, split);
    } else frame = freshFrame(fn, split);
    const methodFrame = frame.of(method);
    if (isOwn && methodFrame?.split === split) methodFrame.self ??= [self];
    return frame;
  }

  private runsOf(call: Call, frame: Frame, target: Fn): ReturnType<typeof runsOf> {
    const runs = runsOf(this.flow, call, frame, target, this.effort);
    return runs.length === 0 && this.lifting.isSwappedIn ? runsIfSwappedIn(this.flow, call, frame, target, this.effort) : runs;
  }

  /**
   * Each run of the site on a context, with the calls that it passed and their frames. `pickedBy` is set where a key that the callers
   * give picks among the closures that a call runs, each with names of its own.
   */
  private framesOf(context: CallContext, split: CaseSplit): { frame: Frame; passed: [Operation, Frame][]; pickedBy?: Tags }[] {
    const { self } = this.lifting;
    // A run on an object of another class is only on the way there.
    const isOther = (value: Value, { owner }: Fn): boolean =>
      value.kind === 'instance' &&
      self?.kind === 'instance' &&
      owner?.kind === 'class' &&
      descendsFrom(this.flow, self.of, owner) &&
      (areMadeApart(value, self) || !descendsFrom(this.flow, self.of, value.of.node));
    const start = this.startFrame(context, split);
    let found: ReturnType<typeof this.framesOf> = [{ frame: start, passed: [[context.edges[0]?.call ?? this.site, start]] }];
    context.edges.forEach(({ call, target }, index) => {
      const next = context.edges[index + 1]?.call ?? this.site;
      found = found.flatMap(({ frame, passed, pickedBy }) =>
        this.runsOf(call, frame, target)
          .filter(({ callee }) => !callee.self?.every((value) => isOther(value, thisOwner(target))))
          .map(({ callee, args }) => {
            const inner = Object.assign(enter(callee, args, { call, frame }), { split }).descend(next.fn, split);
            const { ambiguous, dependsOn } = callee;
            const isPicked = this.lifting.forNames && !this.lifting.receiversFirst && ambiguous && dependsOn && callee.closure.args;
            return { frame: inner, passed: [...passed, [next, inner]], pickedBy: isPicked ? { ambiguous, dependsOn } : pickedBy };
          }),
      );
    });
    return found;
  }
}

/**
 * Reads a site once for each context that makes its fields more definite. One caller's arguments, and one loop element's
 * fields, stay together: mixing those of two is what makes wrong links.
 */
export function lift<R extends Reading>(flow: Flow, site: Operation, lifting: Lifting<R>): Outcome<R>[] {
  const from = lifting.from ?? { edges: remember(noEdges, site, () => []), assumptions: new Map() };
  const mayBeSwappedIn = !lifting.from && !lifting.isQuick && thisOwner(site.fn).owner !== undefined && flow.maySearch('far');
  const outcomes =
    new Lifter(flow, site, lifting).follow(from) ??
    (mayBeSwappedIn ? new Lifter(flow, site, { ...lifting, isSwappedIn: true }).follow(from) : undefined);
  lifting.memory?.sweep();
  return outcomes ?? [];
}
