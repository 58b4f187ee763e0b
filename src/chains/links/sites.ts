import { argumentsOf, targetsOf } from '../../flow/calls';
import type { Flow } from '../../flow/flow';
import type { Frame } from '../../flow/frame';
import { Generations } from '../../flow/generations';
import { type Outcome, type Question, type Reading, type Route, lift } from '../../flow/lifting';
import { PackageCall } from '../../flow/package-call';
import type { Library, Setup, SiteRule } from '../../libraries/library';
import type { Place } from '../../model/place';
import type { Call } from '../../syntax/tree';
import type { ConsumerSite } from './consumers';
import { type LibrarySite, fits } from './discovery';
import type { ProducerSite } from './producers';

/** What a declaration says of one site, on one route to it. A site that is no call has no `run`. */
export interface Found<Spec> {
  library: Library;
  spec: Spec;
  run?: { call: Call; route: Route; frame: Frame };
  /** The comment that gives its names. */
  annotation?: Place;
}

/** Both ends and the set-up of every queue, before they are joined. */
export interface Sites {
  producers: ProducerSite[];
  consumers: ConsumerSite[];
  /** Asked for at each use, so that what rests on a set-up is known to. */
  setups: (library: Library) => readonly Setup[];
}

/** `receivers` is how many handles the call's receiver can be in that frame. */
export type SpecReader<Spec> = (frame: Frame, route: Route) => { specs: Spec[]; receivers: number };

/** Applies the rules that fit a call in a frame. */
function specReader<Spec>(
  flow: Flow,
  library: Library,
  rules: readonly SiteRule<Spec>[],
  { call, assumed }: LibrarySite,
): SpecReader<Spec> | undefined {
  const isOurs = (callee: Parameters<typeof fits>[2]): boolean => rules.some((rule) => fits(library, rule, callee));
  if (!assumed.some(isOurs) && !targetsOf(flow, call, flow.open(call.fn)).some(({ callee }) => isOurs(callee))) return undefined;
  return (frame, route) => {
    const all = targetsOf(flow, call, frame);
    const real = all.filter(({ callee }) => isOurs(callee));
    const isLost =
      route.steps.length === 0 ||
      all.some(
        ({ callee }) => callee.kind === 'unknown' || callee.kind === 'typed' || (callee.kind === 'external' && callee.path.includes('<')),
      );
    const stillOpen = (callee: (typeof assumed)[number]): typeof callee =>
      route.steps.length > 0 ? { ...callee, needs: all.flatMap(({ callee: { needs } }) => needs ?? []) } : callee;
    const targets =
      real.length > 0 || !isLost
        ? real
        : assumed.map((callee) => ({ callee: stillOpen(callee), args: argumentsOf(flow, call.args, frame) }));
    // A handle that is known by its type adds nothing beside the same one known by its making.
    const made = targets.filter(({ callee }) => callee.kind === 'external' && callee.last?.args);
    const kept = made.length > 0 ? targets.filter((target) => made.includes(target) || target.callee.needs) : targets;
    const specs = kept.flatMap(({ callee, args }) =>
      rules
        .filter((rule) => fits(library, rule, callee))
        .flatMap((rule) => rule.read(new PackageCall(flow, call, frame, callee, args, route.steps[0]?.call)) ?? []),
    );
    return { specs, receivers: kept.length };
  };
}

/** The one reader for a site and these rules, so that what it has read can be remembered with it. */
export function readerOf<Spec>(
  flow: Flow,
  library: Library,
  role: 'producers' | 'consumers' | 'setups',
  site: LibrarySite,
): SpecReader<Spec> | undefined {
  return flow.remember(
    `reader of ${role}`,
    site,
    () => specReader(flow, library, (library[role] ?? []) as readonly SiteRule<Spec>[], site),
    undefined,
  );
}

/** Where a reader keeps its readings of each route between scans. */
export const memoryOf = (flow: Flow, read: object, topic = ''): Generations =>
  flow.remember(`routes ${topic}`, read, () => new Generations(), new Generations());

export function liftSite<Spec, R extends Reading>(
  flow: Flow,
  call: Call,
  read: SpecReader<Spec>,
  reading: (spec: Spec, frame: Frame, route: Route) => R,
  options: Omit<Question<R>, 'read'> = {},
): Outcome<R>[] {
  return flow.question(() =>
    lift<R>(flow, call, {
      ...options,
      read: (frame, route) => {
        const { specs, receivers } = read(frame, route);
        return specs.map((spec) => ({ ...reading(spec, frame, route), isMixed: receivers > 1 }));
      },
    }),
  );
}
