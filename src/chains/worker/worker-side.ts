import { exampleGrant } from '../../deployment/dotenv';
import type { Flow } from '../../flow';
import { filesDeclaringOptional } from '../../index/side-searches';
import type { Chain } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { WorkerOnly } from '../../model/report';
import type { ConfigRead, Effect, Omitted, Throw } from '../../model/worker';
import { LISTED } from '../../query/limits';
import { compareText, placeKey } from '../order';
import { driftBetween, grant, type Sides } from '../processes/drift';
import { sharedConditions } from './branches';
import type { EffectFacts, HandlerFacts } from './facts';

/** Variables that the platform or the library sets. */
const AMBIENT = /^(NODE_ENV|PORT|HOST|HOSTNAME|HOME|PATH|PWD|USER|TZ|TMPDIR|CI|AWS_(DEFAULT_)?REGION|AWS_LAMBDA_\w+|npm_\w+)$/;

function deployed(flow: Flow, read: ConfigRead, sides: readonly Sides[], marks: readonly WorkerOnly[]): ConfigRead {
  const { name, kind } = read;
  if (kind === 'flag') return { ...read };
  const deployments = sides.flatMap(({ deployment, workers }) =>
    workers.map((worker) => ({ deployment, process: worker.name, ...grant(worker, name, kind === 'switch') })),
  );
  // A variable that the application declares as optional is needed only where the web process shows that it is in use.
  const isOptional = read.required && !read.enforced && filesDeclaringOptional(flow, name).length > 0;
  const needing = sides.filter(({ webs }) => !isOptional || webs.some((web) => grant(web, name, false).given === 'yes'));
  const isLacking = needing.some(({ workers }) => workers.some((worker) => grant(worker, name, false).given === 'no'));
  const missing = read.required && !AMBIENT.test(name) && isLacking;
  const mark = marks.find((other) => other.name === name);
  return Object.assign({}, read, {
    required: read.required && (missing || !isOptional),
    example: exampleGrant(flow.workspace, read.file, name, kind === 'switch'),
    deployments: deployments.length > 0 && (missing || kind === 'switch' || !read.shared) ? deployments : undefined,
    missing: missing || undefined,
    workerOnly: mark && { file: mark.file, line: mark.line, column: mark.column, reason: mark.reason },
  });
}

/** Missing ones and switches first, then the rest by name, which groups them by prefix, and shared set-up last. */
export function rankConfig(config: readonly ConfigRead[]): ConfigRead[] {
  const rank = ({ missing, shared, kind }: ConfigRead): number => (missing ? 0 : shared ? 3 : kind === 'switch' || kind === 'flag' ? 1 : 2);
  return config.toSorted((a, b) => rank(a) - rank(b) || compareText(a.name, b.name));
}

function mergedRanges(handlers: readonly HandlerFacts[]): Chain['reach'] {
  const [first, ...others] = handlers.map(({ ranges }) => ranges);
  if (others.length === 0) return first;
  const merged = { ...first };
  for (const [file, ranges] of others.flatMap((other) => Object.entries(other)))
    merged[file] = uniqueBy([...(merged[file] ?? []), ...ranges], String).sort((a, b) => a[0] - b[0]);
  return merged;
}

const withGuard = ({ effect, guard, step }: EffectFacts): Effect =>
  effect.writes && (guard !== undefined || step === 'inside') ? { ...effect, guarded: true } : effect;

const MAX_FURTHER_CALLS = 4;

/** One call of a query function is several effects where its callers give it different statements. */
const effectKey = (effect: Effect): string => `${placeKey(effect)} ${effect.target} ${effect.writes}`;

/** A write that is left out under a second caller would make that caller look as if it only read. `after` is still in the walk's count. */
function furtherWays({ writes, kind }: Effect, others: readonly Effect[], partings: readonly Place[]): Effect['again'] {
  const usual = writes && kind !== 'cache' ? others.filter(({ onFailure }) => !onFailure) : [];
  const ways = partings.flatMap((call) => usual.find(({ path }) => path.some((one) => placeKey(one) === placeKey(call))) ?? []);
  return orAbsent(
    distinct(ways).map(({ path, possible, inLoop, contained, conditions, moreConditions, order }) => ({
      path,
      possible,
      inLoop,
      contained,
      conditions,
      moreConditions,
      after: order,
    })),
  );
}

/** One handler's steps in order, with the further ways to each placed among them. `start` is the number of the first. */
function inTurn(steps: readonly (Effect | Throw)[], start: number): (Effect | Throw)[] {
  const before = (order: number): number => start + steps.findLastIndex((step) => step.order < order);
  return steps.map((step, index) => ({
    ...step,
    order: start + index,
    ...('kind' in step && step.again && { again: step.again.map((way) => ({ ...way, after: before(way.after) })) }),
  }));
}

/** A call that is reached in several ways is shown once, where it surely runs and no failure comes first, and names the other ways. */
function mergedEffects(effects: readonly Effect[]): Effect[] {
  const doubtOf = ({ onFailure, possible }: Effect): number => (onFailure ? 2 : 0) + (possible ? 1 : 0);
  const ranked = effects.toSorted((a, b) => doubtOf(a) - doubtOf(b));
  const merged = [...groupBy(ranked, effectKey).values()].map(([first, ...others]) => {
    const shown = new Set(first.path.map(placeKey));
    return {
      first,
      others,
      partings: uniqueBy(
        others.flatMap(({ path }) => path.find((call) => !shown.has(placeKey(call))) ?? []),
        placeKey,
      ),
    };
  });
  // A second way to the whole of the work says nothing of any one step.
  const leadsToAll = (call: Place): boolean =>
    merged.length > 1 && merged.every(({ partings }) => partings.some((other) => placeKey(other) === placeKey(call)));
  return merged.map(({ first, others, partings }) => {
    const own = partings.filter((call) => !leadsToAll(call)).slice(0, MAX_FURTHER_CALLS);
    const again = furtherWays(first, others, own);
    // The first way stands for those that are not given in full, so it keeps only the conditions that they have too.
    const hidden = others.filter(({ path, onFailure }) => onFailure === first.onFailure && !again?.some((way) => way.path === path));
    const effect = hidden.length > 0 ? { ...first, ...sharedConditions([first, ...hidden]) } : first;
    return own.length > 0 ? { ...effect, alsoAt: own, again } : effect;
  });
}

const orAbsent = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

const oneAtEachPlace = <T extends Place>(items: readonly T[]): T[] | undefined => orAbsent(uniqueBy(items, placeKey));

function omittedBy(handlers: readonly HandlerFacts[]): Omitted | undefined {
  const counts = (Object.keys(LISTED) as (keyof Omitted)[])
    .map((list) => [list, handlers.reduce((sum, { omitted }) => sum + omitted[list], 0)] as const)
    .filter(([, count]) => count > 0);
  return counts.length > 0 ? Object.fromEntries(counts) : undefined;
}

/** The fields of a chain that its handlers and its deployments give. */
export function workerSide(
  flow: Flow,
  all: readonly HandlerFacts[],
  sides: readonly Sides[],
  marks: readonly WorkerOnly[],
): Partial<Chain> {
  const handlers = [...new Set(all)];
  const reads = handlers
    .flatMap(({ config }) => config)
    .sort((a, b) => Number(b.required) - Number(a.required) || Number(!a.enforced) - Number(!b.enforced));
  const config = rankConfig(uniqueBy(reads, ({ name }) => name).map((read) => deployed(flow, read, sides, marks)));
  // Each handler counts its own steps, and the report numbers them one after another.
  const steps: (Effect | Throw)[] = [];
  const listed = new Set<string>();
  for (const handler of handlers) {
    const { effects, throws } = handler;
    const keyOf = (step: Effect | Throw): string =>
      `${'kind' in step ? effectKey(step) : placeKey(step)} ${step.path.map(placeKey).join()}`;
    const inOrder = [...mergedEffects(effects.map(withGuard)), ...throws].sort((a, b) => a.order - b.order);
    // One handler may be registered several times, and does not take its steps once for each.
    const own = uniqueBy(inOrder, keyOf).filter((step) => !listed.has(keyOf(step)));
    for (const step of own) listed.add(keyOf(step));
    const marked = handlers.length > 1 ? own.map((step) => ({ ...step, consumer: all.indexOf(handler) })) : own;
    steps.push(...inTurn(marked, steps.length));
  }
  const variables = new Map(config.filter(({ kind }) => kind !== 'flag').map(({ name, kind }) => [name, kind === 'switch']));
  return {
    config,
    effects: steps.filter((step) => 'kind' in step),
    notFollowed: oneAtEachPlace(handlers.flatMap(({ notFollowed }) => notFollowed)),
    omitted: omittedBy(handlers),
    throws: orAbsent(steps.filter((step) => !('kind' in step))),
    timeLimits: oneAtEachPlace(handlers.flatMap(({ timeLimits }) => timeLimits)),
    exits: oneAtEachPlace(handlers.flatMap(({ exits }) => exits)),
    discardedAt: handlers.every(({ discardedAt }) => discardedAt) ? handlers[0]?.discardedAt : undefined,
    reads: orAbsent(
      uniqueBy(
        handlers.flatMap(({ fields }) => fields.map(({ field }) => field)),
        ({ name }) => name,
      ),
    ),
    state: oneAtEachPlace(handlers.flatMap(({ state }) => state.map((item) => ({ ...item })))),
    idempotency: oneAtEachPlace(handlers.flatMap(({ idempotency }) => idempotency)),
    drift: orAbsent(sides.flatMap((side) => driftBetween(side, variables))),
    reach: mergedRanges(handlers),
  };
}
