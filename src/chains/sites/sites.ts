import {
  ApiCall,
  argumentsOf,
  known,
  lift,
  targetsOf,
  unknown,
  type CallContext,
  type Flow,
  type Frame,
  type Lifting,
  type Outcome,
  type Reading,
  type Target,
} from '../../flow';
import type { Library, SiteRule } from '../../libraries/library';
import type { Guess } from '../../model/guess';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { Generations } from '../../query/generations';
import type { Call } from '../../syntax/tree';
import type { ConsumerSite } from './consumers';
import { fits, type LibrarySite } from './discovery';
import type { ProducerSite } from './producers';

/** What a declaration says of one site, on one route to it. A site that is no call has no `run`. */
export interface Found<Spec> {
  library: Library;
  spec: Spec;
  run?: { call: Call; context: CallContext; frame: Frame };
  /** The comment that gives its names. */
  annotation?: Place;
  /** Set where only a name says that the call is the library's. */
  guess?: Guess;
}

/** Both ends of every queue, before they are joined. */
export interface Sites {
  producers: ProducerSite[];
  consumers: ConsumerSite[];
}

/** `receivers` is how many handles the call's receiver can be in that frame. */
export type SpecReader<Spec> = (frame: Frame, context: CallContext) => { specs: Spec[]; receivers: number };

/** What the rules that fit a call's targets say of it. `outer` is the outermost call that led there. */
export function specsAt<Spec>(
  flow: Flow,
  library: Library,
  rules: readonly SiteRule<Spec>[],
  call: Call,
  frame: Frame,
  targets: readonly Target[],
  outer?: Call,
): Spec[] {
  return targets.flatMap(({ callee, args }) =>
    rules
      .filter((rule) => fits(library, rule, callee))
      .flatMap((rule) => rule.read(new ApiCall(flow, call, frame, callee, args, outer)) ?? []),
  );
}

/** Applies the rules that fit a call in a frame. */
function specReader<Spec>(
  flow: Flow,
  library: Library,
  rules: readonly SiteRule<Spec>[],
  { call, assumed, isPassed }: LibrarySite,
): SpecReader<Spec> | undefined {
  const isOurs = (callee: Parameters<typeof fits>[2]): boolean => rules.some((rule) => fits(library, rule, callee));
  if (!assumed.some(isOurs) && !targetsOf(flow, call, flow.open(call.fn)).some(({ callee }) => isOurs(callee))) return undefined;
  return (frame, context) => {
    const all = targetsOf(flow, call, frame);
    const real = all.filter(({ callee }) => isOurs(callee));
    const isLost =
      context.edges.length === 0 ||
      all.some(
        ({ callee }) => callee.kind === 'unknown' || callee.kind === 'typed' || (callee.kind === 'external' && callee.path.includes('<')),
      );
    const stillOpen = (callee: (typeof assumed)[number]): typeof callee =>
      context.edges.length > 0 ? { ...callee, dependsOn: all.flatMap(({ callee: { dependsOn } }) => dependsOn ?? []) } : callee;
    const targets =
      real.length > 0 || !isLost
        ? real
        : assumed.map((callee) => ({
            callee: stillOpen(callee),
            args: isPassed ? [known([unknown()])] : argumentsOf(flow, call.args, frame),
          }));
    // A handle that is known by its type adds nothing beside the same one known by its making.
    const made = targets.filter(({ callee }) => callee.kind === 'external' && callee.last?.args);
    const kept = made.length > 0 ? targets.filter((target) => made.includes(target) || target.callee.dependsOn) : targets;
    return { specs: specsAt(flow, library, rules, call, frame, kept, context.edges[0]?.call), receivers: kept.length };
  };
}

/** The one reader for a site and these rules, so that what it has read can be remembered with it. */
export const readerOf = <Spec>(flow: Flow, library: Library, role: Role, site: LibrarySite): SpecReader<Spec> | undefined =>
  readerFor(flow, site, library, role) as SpecReader<Spec> | undefined;

type Role = 'producers' | 'consumers' | 'setups';

const readerFor = defineQuery({ onCycle: undefined }, (flow: Flow, site: LibrarySite, library: Library, role: Role) =>
  specReader<unknown>(flow, library, library[role] ?? [], site),
);

/** Where the readings of each call context are kept between scans: one place for each reader, and each thing that it reads with. */
export const memoryOf = defineQuery({ onCycle: new Generations() }, (_flow: Flow, ..._owners: [object, unknown?]) => new Generations());

export function liftSite<Spec, R extends Reading>(
  flow: Flow,
  call: Call,
  read: SpecReader<Spec>,
  reading: (spec: Spec, frame: Frame, context: CallContext) => R,
  options: Omit<Lifting<R>, 'read'> = {},
): Outcome<R>[] {
  return flow.query(() =>
    lift<R>(flow, call, {
      ...options,
      read: (frame, context) => {
        const { specs, receivers } = read(frame, context);
        return specs.map((spec) => ({ ...reading(spec, frame, context), isMixed: receivers > 1 }));
      },
    }),
  );
}
