import { encloses, thisOwner } from '../syntax/names';
import type { Call, Fn, Operation } from '../syntax/tree';
import { remember } from '../workspace/remember';
import { callersOf, runsOf } from './callers';
import { enter } from './calls';
import { constructionOf, descendsFrom } from './classes';
import { isRuledOut } from './conditions';
import { fingerprintOf, identityOf } from './fingerprint';
import type { Flow } from './flow';
import { type Choice, Frame, type Split, freshFrame } from './frame';
import type { Generations } from './generations';
import { selvesOf, subclassesOf } from './hierarchy';
import { areMadeApart, constructingCall, instancesMadeBy } from './makings';
import { type Need, type Value, type Values, isNullish, isSubstantial, patternOf } from './value';

const MAX_STEPS = 6;
const MAX_ROUTES = 20_000;
const MAX_PINS = 4;
const FEW_QUEUES = 4;
const MAX_MAKING_STEPS = 3;
/** Evaluation steps for all the routes of one site together. It is above one question's, so that one tangle leaves room for the others. */
const MAX_SITE_STEPS = 3_000_000;

/** `call` runs `target`, which holds the next step's call, or the site. */
export interface Step {
  call: Call;
  target: Fn;
}

/** One way of getting to a site: through these callers, on this object, with these loop elements and branches. */
export interface Route {
  /** Outermost first. */
  steps: readonly Step[];
  self?: Value;
  /** `self` is one of several. */
  selfChosen?: boolean;
  /** The callers through which `self` is constructed, where its arguments come from them. */
  making?: readonly Step[];
  pins: Split['pins'];
}

/** What was read at a site. Lifting goes on until every field is as definite as it can be. */
export interface Reading {
  fields: readonly Values[];
  /** It is one of several that were read in the same run, which may not all belong to it. */
  isMixed?: boolean;
}

export interface Question<R extends Reading> {
  read(frame: Frame, route: Route): readonly R[];
  /** A frame that the site's function, or one around it, is known to run in. */
  home?: Frame;
  self?: Value;
  maxSteps?: number;
  /** Where `this` is not known, look at the classes before the callers. */
  selvesFirst?: boolean;
  /** The fields are names: callers count only if they bring a new one, or pick among those that a key selects from. */
  forNames?: boolean;
  /** It only matters what can arrive, and not by which way, so no call is gone through twice. */
  anyWay?: boolean;
  /** Go on from this route. */
  from?: Route;
  /** The readings of each route at the last time of asking. After an edit, only the routes that it touches are read again. */
  memory?: Generations;
}

export interface Outcome<R> {
  route: Route;
  frame: Frame;
  reading: R;
}

/** One reading of a route. It has no outcomes where no run gets to the site. */
interface Attempt<R> {
  outcomes?: Outcome<R>[];
  choices: readonly Choice[];
  isMixed?: boolean;
}

/** Routes that may tell more than the one at hand. With `ifUnanimous`, they count only if they all tell the same. */
interface Way {
  routes: () => Route[];
  ifUnanimous?: boolean;
}

const needsOf = (outcomes: readonly Outcome<Reading>[]): Need[] =>
  outcomes.flatMap(({ reading }) => reading.fields.flat().flatMap((value) => value.needs ?? []));

/** 0 for a name that is wholly known, up to 3 for one of which nothing is. */
function vagueness(value: Value): number {
  if (value.kind === 'unknown' || value.kind === 'job') return 3;
  if (value.kind === 'text')
    return (
      1 +
      1 /
        (1 +
          patternOf(value).replaceAll('*', '').length +
          value.parts.filter((part) => typeof part !== 'string' && part.kind === 'env').length)
    );
  if (value.guess) return 2.5;
  if (value.kind === 'typed' || (value.kind === 'external' && (value.needs || !value.last?.call?.isNew))) return 3;
  return (value.kind === 'env' ? 0.5 : 0) + (value.needs ? 0.1 : 0);
}

const vaguenessOf = ({ fields }: Reading): number =>
  fields.reduce(
    (sum, values) => sum + (values.some((value) => !isNullish(value) || value.needs) ? Math.max(...values.map(vagueness)) : 0),
    0,
  );

const nameOf = (value: Value): unknown =>
  value.kind === 'function' ? value.fn : value.kind === 'env' ? value.name : value.kind === 'regexp' ? value.source : patternOf(value);

const spellingOf = (value: Value): string => (value.kind === 'env' ? value.name : (value.origin ?? patternOf(value)));

function agree(routes: readonly (readonly Outcome<Reading>[] | undefined)[]): boolean {
  const names = routes.map((outcomes = []) =>
    [...new Set(outcomes.map(({ reading }) => reading.fields.map((values) => values.map(spellingOf).join()).join('/')))].sort().join('\n'),
  );
  return new Set(names).size === 1;
}

function bringsNames(before: readonly Outcome<Reading>[], after: Reading): boolean {
  return after.fields.some((values, index) => {
    const inner = before.flatMap(({ reading }) => reading.fields[index] ?? []).filter((value) => !isNullish(value));
    const names = new Set(inner.map(nameOf));
    const fresh = values.filter((value) => !isNullish(value) && nameOf(value) !== '*');
    const picks =
      names.size > 1 && inner.some(({ guess, needs }) => guess && needs) && fresh.length > 0 && fresh.every(({ guess }) => !guess);
    return picks || fresh.some((value) => !names.has(nameOf(value)));
  });
}

/** A site that may be any of many queues belongs to its callers, where each of them means fewer. */
function narrows(before: readonly Outcome<Reading>[], routes: readonly (readonly Outcome<Reading>[] | undefined)[]): boolean {
  const count = (outcomes: readonly Outcome<Reading>[] = []): number =>
    new Set(outcomes.flatMap(({ reading }) => reading.fields[0]?.filter(isSubstantial).map(spellingOf) ?? [])).size;
  const all = count(before);
  const bySite = new Map<unknown, Outcome<Reading>[]>();
  for (const outcome of routes.flatMap((outcomes) => outcomes ?? []))
    bySite.set(outcome.route.steps, [...(bySite.get(outcome.route.steps) ?? []), outcome]);
  return all > FEW_QUEUES && bySite.size > 0 && [...bySite.values()].every((outcomes) => count(outcomes) > 0 && count(outcomes) < all);
}

const longerSteps = new WeakMap<object, WeakMap<Call, WeakMap<Fn, readonly Step[]>>>();
const noSteps = new WeakMap<Operation, readonly Step[]>();

/** The same calls to one site give the same array, also in another scan. */
function stepsFrom(call: Call, target: Fn, below: readonly Step[]): readonly Step[] {
  const byCall = remember(longerSteps, below, () => new WeakMap());
  return remember(
    remember(byCall, call, () => new WeakMap()),
    target,
    () => [{ call, target }, ...below],
  );
}

class Lifter<R extends Reading> {
  private routes = 0;
  private isCut = false;
  /** The shortest route from which each call was taken. */
  private taken: Map<Call, number> | undefined;
  private readonly firstStep: number;
  private readonly maxSteps: number;

  constructor(
    private readonly flow: Flow,
    private readonly site: Operation,
    private readonly question: Question<R>,
  ) {
    this.firstStep = flow.allSteps;
    this.maxSteps = flow.allowance(MAX_SITE_STEPS);
  }

  private hasRoom(routes: number): boolean {
    const { flow, site } = this;
    const hasRoom = this.routes + routes <= MAX_ROUTES && flow.allSteps - this.firstStep < this.maxSteps;
    if (!hasRoom && !this.isCut) flow.giveUp({ module: site.fn.module, span: site }, 'ways', flow.allSteps - this.firstStep);
    this.isCut ||= !hasRoom;
    return hasRoom && !flow.exhausted;
  }

  /** Undefined where no run of this route gets to the site. */
  follow(route: Route, asOneObject = false): Outcome<R>[] | undefined {
    const attempt = this.attempt(route);
    const { outcomes } = attempt;
    if (!outcomes) return undefined;
    const need = this.innermostNeed(route, outcomes);
    const own = (): Outcome<R>[] => this.split(route, attempt);
    if (route.steps.length >= (this.question.maxSteps ?? MAX_STEPS) || !this.hasRoom(1)) return own();
    const makings = this.waysOfMaking(route, outcomes);
    // What a factory makes is many objects, which only its callers tell apart.
    if (asOneObject && makings.length > 0) return [];
    const candidates = [...(need ? this.waysUp(route, need) : []), ...makings];
    if (candidates.length === 0) return own();
    const before = Math.max(...outcomes.map(({ reading }) => vaguenessOf(reading)));
    for (const { routes, ifUnanimous } of candidates) {
      const ways = routes();
      if (!this.hasRoom(ways.length)) break;
      this.routes += ways.length;
      const followed = ways.map((way) => this.follow(way, ifUnanimous));
      const lifted = followed.flatMap((found) => found ?? []);
      const isBetter = ({ reading }: Outcome<R>): boolean =>
        vaguenessOf(reading) < before && (!this.question.forNames || bringsNames(outcomes, reading));
      const isNarrowed = this.question.forNames === true && ways[0]?.steps !== route.steps && narrows(outcomes, followed);
      if ((isNarrowed || lifted.some(isBetter)) && (!ifUnanimous || agree(followed))) return lifted;
      if (ways.length > 0 && followed.every((found) => !found) && ways[0]?.steps !== route.steps) return undefined;
    }
    return own();
  }

  private isNewWay(call: Call, { steps }: Route): boolean {
    if (!this.question.anyWay) return true;
    const isNew = steps.length < ((this.taken ??= new Map<Call, number>()).get(call) ?? Infinity);
    if (isNew) this.taken.set(call, steps.length);
    return isNew;
  }

  private outermost(route: Route): Fn {
    return (route.steps[0]?.call ?? this.site).fn;
  }

  private innermostNeed(route: Route, outcomes: readonly Outcome<R>[]): Need | undefined {
    const needs = needsOf(outcomes);
    for (let fn: Fn | undefined = this.outermost(route); fn; fn = fn.parent) {
      if (this.question.home?.of(fn)) return undefined;
      const own = needs.filter((need) => need.fn === fn);
      const need = own.find(({ self }) => !self) ?? (route.self ? undefined : own[0]);
      if (need && !this.flow.maySearch()) return undefined;
      if (need && (need.self || !fn.passedTo || callersOf(this.flow, fn).length > 0)) return need;
    }
    return undefined;
  }

  /** Where `self` is made in a factory or a loop, it is another object for each caller and element. */
  private waysOfMaking(route: Route, outcomes: readonly Outcome<R>[]): Way[] {
    const { flow } = this;
    const { self, making = [] } = route;
    const made = constructingCall(self);
    if (!made || making.length >= MAX_MAKING_STEPS) return [];
    const inside = (making[0]?.call ?? made).fn;
    const need = needsOf(outcomes).find(({ fn }) => encloses(fn, inside));
    if (!need || !flow.maySearch()) return [];
    const routes = (): Route[] =>
      callersOf(flow, need.fn).flatMap((call) => {
        const steps = [{ call, target: need.fn }, ...making];
        return instancesMadeBy(flow, made, steps).map((instance) => ({ ...route, self: instance, selfChosen: true, making: steps }));
      });
    return [{ routes }];
  }

  private waysUp(route: Route, { fn, self }: Need): Way[] {
    const { flow, question } = this;
    const byCallersOf = (target: Fn): Route[] =>
      callersOf(flow, target)
        .filter((call) => !route.steps.some((step) => step.call === call) && !encloses(fn, call.fn) && this.isNewWay(call, route))
        .map((call) => ({ steps: stepsFrom(call, target, route.steps), pins: route.pins }));
    const byCallers = (): Route[] => byCallersOf(fn);
    // Where a factory defines a job once, the calls of what it made are what enqueues.
    const closures: Fn[] = [];
    for (let inner = this.outermost(route); inner !== fn && inner.parent; inner = inner.parent)
      if (inner.home ?? inner.isReturned) closures.push(inner);
    const isDefinition = (inner: Fn): boolean => inner.owner !== undefined || callersOf(flow, fn).some((call) => !call.fn.parent);
    const byClosures =
      question.forNames && !question.selvesFirst
        ? closures.filter(isDefinition).map((inner) => ({ routes: (): Route[] => byCallersOf(inner) }))
        : [];
    const { owner } = fn;
    if (!self || owner?.kind !== 'class') return [...byClosures, { routes: byCallers }];
    let selves: Value[] | undefined;
    const all = (): Value[] => (selves ??= selvesOf(flow, owner, Boolean(fn.isStatic)));
    const bySelves = (): Route[] =>
      all().map((value) => ({ ...route, self: value, selfChosen: all().length > 1 || subclassesOf(flow, owner).length > 0 }));
    if (question.selvesFirst) return [{ routes: bySelves }, { routes: byCallers }];
    // Where every instance of a class gives the same names, they are known in the method itself.
    const unanimous = subclassesOf(flow, owner).length === 0 ? [{ routes: bySelves, ifUnanimous: true }] : [];
    return [...unanimous, { routes: byCallers }, { routes: bySelves }];
  }

  /** Reads again with one choice fixed at a time, until no field mixes the values of several runs. */
  private split(route: Route, { outcomes = [], choices, isMixed: hasSeveralRuns }: Attempt<R>): Outcome<R>[] {
    const isMixed =
      hasSeveralRuns === true ||
      outcomes.some(({ reading }) => reading.isMixed === true || reading.fields.some((values) => values.filter(isSubstantial).length > 1));
    const choice = choices.find(({ key }) => !route.pins.has(key));
    if (!isMixed || !choice || route.pins.size >= MAX_PINS || !this.hasRoom(choice.options.length)) return outcomes;
    this.routes += choice.options.length;
    return choice.options.flatMap((option) => {
      const pinned = { ...route, pins: new Map(route.pins).set(choice.key, option) };
      return this.split(pinned, this.attempt(pinned));
    });
  }

  private attempt(route: Route): Attempt<R> {
    const { flow, question } = this;
    const read = (): Attempt<R> => flow.within(() => this.read(route));
    if (!question.memory) return read();
    const { steps, ...rest } = route;
    const key = `${identityOf(steps)} ${fingerprintOf(rest)}`;
    return flow.ledger.remember(question.memory, key, read, { choices: [] });
  }

  private read(route: Route): Attempt<R> {
    const split: Split = { pins: route.pins, choices: [] };
    const read = this.framesOf(route, split).map((run) => ({ ...run, readings: this.question.read(run.frame, route) }));
    // The conditions are looked at last, so that only choices that the fields rest on are offered.
    const choices = [...split.choices];
    // In the outermost function nothing is known that could rule a branch out, unless a choice is fixed.
    const skipped = route.pins.size > 0 || route.self ? 0 : 1;
    const live = read.filter(({ passed }) => passed.slice(skipped).every(([operation, frame]) => this.canRun(operation, frame)));
    if (live.length === 0) return { choices };
    return {
      outcomes: live.flatMap(({ frame, readings }) => readings.map((reading) => ({ route, frame, reading }))),
      choices,
      isMixed: read.length > 1,
    };
  }

  private canRun(operation: Operation | Fn, frame: Frame): boolean {
    if (isRuledOut(this.flow, operation.region, frame)) return false;
    return !frame.parent?.split || frame.args !== undefined || this.canRun(frame.fn, frame.parent);
  }

  private startFrame(route: Route, split: Split): Frame {
    const { flow, question } = this;
    const fn = this.outermost(route);
    const method = thisOwner(fn);
    const self = route.self ?? question.self;
    const of = self?.kind === 'instance' ? self.of : self?.kind === 'class' ? self : undefined;
    const isOwn =
      self &&
      (of
        ? method.owner?.kind === 'class' && descendsFrom(flow, of, method.owner) && Boolean(method.isStatic) === (self.kind === 'class')
        : method.owner);
    const constructing = isOwn && self.kind === 'instance' && method.owner?.kind === 'class' && method.owner.construct === method;
    const home = constructing ? constructionOf(flow, self).frames.get(method.owner as never) : question.home;
    let frame: Frame;
    if (home?.fn.module === fn.module) {
      const shared = home.of(fn);
      frame = shared
        ? Object.assign(new Frame(fn, shared.parent), { args: shared.args, self: shared.self, imagined: shared.imagined, split })
        : home.descend(fn, split);
    } else frame = freshFrame(fn, split);
    const methodFrame = frame.of(method);
    if (isOwn && methodFrame?.split === split) methodFrame.self ??= [self];
    return frame;
  }

  /** Each run of the site on a route, with the calls that it passed and their frames. */
  private framesOf(route: Route, split: Split): { frame: Frame; passed: [Operation, Frame][] }[] {
    const { self } = this.question;
    const isOther = (value: Value): boolean => value.kind === 'instance' && self?.kind === 'instance' && areMadeApart(value, self);
    const start = this.startFrame(route, split);
    let found: ReturnType<typeof this.framesOf> = [{ frame: start, passed: [[route.steps[0]?.call ?? this.site, start]] }];
    route.steps.forEach(({ call, target }, index) => {
      const next = route.steps[index + 1]?.call ?? this.site;
      found = found.flatMap(({ frame, passed }) =>
        runsOf(this.flow, call, frame, target)
          .filter(({ callee }) => !callee.self?.every(isOther))
          .map(({ callee, args }) => {
            const inner = Object.assign(enter(callee, args, { call, frame }), { split }).descend(next.fn, split);
            return { frame: inner, passed: [...passed, [next, inner]] };
          }),
      );
    });
    return found;
  }
}

/**
 * Reads a site once for each route that makes its fields more definite. One caller's arguments, and one loop element's
 * fields, stay together: mixing those of two is what makes wrong links.
 */
export function lift<R extends Reading>(flow: Flow, site: Operation, question: Question<R>): Outcome<R>[] {
  const outcomes = new Lifter(flow, site, question).follow(question.from ?? { steps: remember(noSteps, site, () => []), pins: new Map() });
  question.memory?.sweep();
  return outcomes ?? [];
}
