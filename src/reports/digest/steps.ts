import type { Chain } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Effect, Exit, Throw, UnfollowedCall } from '../../model/worker';
import { placeText } from '../wording/chain';

const MOST_UNFOLDED = 8;

export type WorkerStep = Effect | Throw;

/** One step, or a call with the several steps under it. `depth` is how many calls of a step's path lie above it. */
export type StepNode =
  | { step: WorkerStep; depth: number }
  /** `conditions` are those that all the effects under the call have. They are said once, and taken off `steps`. */
  | { call: NamedPlace; conditions: string[]; steps: WorkerStep[]; children: StepNode[] };

export const isEffect = (step: WorkerStep): step is Effect => 'kind' in step;

const isSameCall = (a?: NamedPlace, b?: NamedPlace): boolean =>
  a !== undefined && a.file === b?.file && a.line === b.line && a.column === b.column;

/** How many calls all the paths start with. */
function sharedDepth([first, ...others]: readonly { path: NamedPlace[] }[]): number {
  const parting = first?.path.findIndex((call, depth) => others.some(({ path }) => !isSameCall(call, path[depth]))) ?? 0;
  return parting < 0 ? (first?.path.length ?? 0) : parting;
}

/** Splits a list wherever an item does not belong with the one before it. */
function runsOf<T>(items: readonly T[], belongs: (item: T, previous: T) => boolean): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    const previous = run?.at(-1);
    if (run && previous !== undefined && belongs(item, previous)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

function folded(call: NamedPlace, run: readonly WorkerStep[], depth: number): StepNode {
  const effects = run.filter(isEffect);
  // A throw has no list of conditions, so one that comes first may not stand under them.
  const first = run[0] && isEffect(run[0]) ? run[0] : undefined;
  const conditions = first?.conditions?.filter((code) => effects.every((effect) => effect.conditions?.includes(code))) ?? [];
  const steps = run.map((step) =>
    isEffect(step) ? { ...step, conditions: step.conditions?.filter((code) => !conditions.includes(code)) } : step,
  );
  return { call, conditions, steps, children: nested(steps, depth) };
}

function nested(steps: readonly WorkerStep[], above: number): StepNode[] {
  if (steps.length <= (above === 0 ? MOST_UNFOLDED : MOST_UNFOLDED / 2)) return steps.map((step) => ({ step, depth: above }));
  const depth = sharedDepth(steps);
  return runsOf(steps, (step, previous) => isSameCall(step.path[depth], previous.path[depth])).flatMap((run): StepNode[] => {
    const call = run[0].path[depth];
    if (!call || run.length === 1) return [{ step: run[0], depth }];
    // A callback has no name to fold its steps under, and a reader takes them for its caller's.
    return call.name ? [folded(call, run, depth + 1)] : nested(run, depth + 1);
  });
}

/** A write stands under each of the calls that lead to it. */
export function inEachPlace(effect: Effect): Effect[] {
  const { again = [], alsoAt = [] } = effect;
  const rest = alsoAt.filter((call) => !again.some(({ path }) => path.some((one) => isSameCall(one, call))));
  return [
    { ...effect, alsoAt: rest.length > 0 ? rest : undefined },
    ...again.map(({ after, path, possible, inLoop, contained, conditions, moreConditions }) => ({
      ...effect,
      path,
      possible,
      inLoop,
      contained,
      conditions,
      moreConditions,
      inParallel: undefined,
      order: after + 0.5,
      alsoAt: undefined,
    })),
  ];
}

/**
 * Effects and throws in the order they run. A long list is folded under the calls that lead to its parts. The steps of several handlers
 * do not follow one another, so each handler's are folded under it.
 */
export function stepTree({ effects, throws = [], consumers }: Chain): StepNode[] {
  const steps = [...effects.flatMap(inEachPlace), ...throws].sort((a, b) => a.order - b.order);
  const byHandler = [...groupBy(steps, ({ consumer }) => consumers[consumer ?? -1]?.handler)];
  if (byHandler.length < 2) return nested(steps, 0);
  return byHandler.flatMap(([handler, own]): StepNode[] =>
    handler
      ? [
          {
            call: { ...handler, name: [handler.name, `(${placeText(handler)})`].join(' ').trim() },
            conditions: [],
            steps: own,
            children: nested(own, 0),
          },
        ]
      : nested(own, 0),
  );
}

/**
 * The effects that surely run, in their order. Where one call has several implementations with the same kind of effect, as mail
 * drivers have, none of them is sure, but the call stands for them.
 */
export function sureEffects({ effects }: Pick<Chain, 'effects'>): Effect[] {
  const areAlternatives = (a: Effect, b: Effect): boolean =>
    Boolean(a.possible && b.possible) && a.kind === b.kind && a.writes === b.writes && isSameCall(a.path[0], b.path[0]);
  const inOrder = effects.toSorted((a, b) => a.order - b.order);
  return runsOf(inOrder, areAlternatives).flatMap((run): Effect[] => {
    const [first] = run;
    if (!first.possible) return [first];
    const path = first.path.slice(0, sharedDepth(run));
    const call = path.pop();
    return call && run.length > 1 ? [{ ...first, ...call, name: call.name ?? first.name, path, possible: undefined }] : [];
  });
}

/** An effect that someone outside sees, and that cannot be taken back. */
export function isOutward({ kind, writes }: Effect): boolean {
  return writes && ['email', 'payment', 'http'].includes(kind);
}

/** A step of the job's normal course whose error surely fails the job. */
export function canFailJob({ kind, contained, onFailure, possible }: Effect): boolean {
  return kind !== 'cache' && kind !== 'wait' && !contained && !onFailure && !possible;
}

function weightOf(effect: Effect): number {
  if (!effect.writes) return 0;
  return isOutward(effect) ? 3 : effect.kind === 'cache' ? 1 : 2;
}

/** The first effect of each sort (a kind, read or written), the weightiest first. */
export function tellingEffects(effects: readonly Effect[]): Effect[] {
  const doubtOf = ({ possible }: Effect): number => (possible ? 1 : 0);
  const ranked = effects.toSorted((a, b) => weightOf(b) - weightOf(a) || doubtOf(a) - doubtOf(b) || a.order - b.order);
  return uniqueBy(ranked, ({ kind, writes }) => `${kind} ${writes}`);
}

export function isInHandler({ file, line }: Place, { consumers }: Chain): boolean {
  return consumers.some(({ body }) => body.file === file && body.line <= line && line <= (body.endLine ?? body.line));
}

/** The calls from the handler down to a step, without the dispatcher's above them. Undefined for a step of the dispatcher itself. */
export function pathFromHandler(step: Place & { path: NamedPlace[] }, chain: Chain): NamedPlace[] | undefined {
  const start = [...step.path, step].findIndex((place) => isInHandler(place, chain));
  return start < 0 ? undefined : step.path.slice(start);
}

/** The call that sets an effect apart from the job's others, which is the name that a reviewer knows it by. */
export function entryOf(effect: Effect, chain: Chain): NamedPlace {
  const own = sureEffects(chain).flatMap((other) => {
    const path = pathFromHandler(other, chain);
    return path ? [{ path }] : [];
  });
  const path = pathFromHandler(effect, chain) ?? [];
  const above = own.length > 1 ? sharedDepth(own) : 0;
  return path.slice(above).find(({ name }) => name) ?? knownAs(effect);
}

/** A chain of calls such as `db.insertInto…execute` says less than the function that holds it. */
export function knownAs(effect: Effect): NamedPlace {
  const holder = effect.path.at(-1);
  return effect.name.includes('…') && holder?.name ? holder : effect;
}

/** How many effects and throws a chain's lists leave out. */
export const omittedSteps = ({ omitted }: Chain): number => (omitted?.effects ?? 0) + (omitted?.throws ?? 0);

/** The calls that were not followed, each by its package where it has one. */
export const unfollowedNames = (calls: readonly UnfollowedCall[]): string[] => distinct(calls.map((call) => call.package ?? call.name));

/** The calls that were not followed, without the writes of wrappers that are shown among the outer effects. */
export const unfollowedOf = ({ notFollowed = [], outerEffects = [] }: Chain): UnfollowedCall[] =>
  notFollowed.filter((call) => !outerEffects.some((effect) => effect.by === 'wrapper' && isSameCall(effect, call)));

/** A throw that follows a caught failure, in the same function or in a caller. Code that gathers its errors throws there. */
export function throwAfter(exit: Exit, { throws = [] }: Chain): Throw | undefined {
  const way = [...exit.path, exit];
  return throws.find(({ file, line, path, onFailure }) => {
    const passed = way[path.length];
    return !onFailure && passed?.file === file && passed.line < line && path.every((call, depth) => isSameCall(call, way[depth]));
  });
}
