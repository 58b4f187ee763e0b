import { isAbsent, isSubstantial, type ApiValue, type Flow, type Source, type Value } from '../../flow';
import type { Behaviour } from '../../libraries/behaviour';
import type { ConsumerSpec, Destination, Library, ModelContext, Name, ProducerSpec, Setup } from '../../libraries/library';
import type { Guess } from '../../model/guess';
import { groupBy } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { Place } from '../../model/place';
import type { RetryPolicy } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { functionName } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { quoteOf } from '../quote';
import { setupsOf } from '../sites/collect';
import { keyOf, namesOf, UNKNOWN_NAME } from '../sites/names';
import type { Found } from '../sites/sites';

/** A site at one destination. */
export interface Endpoint<Site> extends Destination {
  site: Site;
  library: string;
  /** How its jobs behave. A framework's site takes that from the broker under it. */
  behaviour: Behaviour;
  place: Place;
  /** From the reported call down to the library's. */
  calls: readonly Call[];
  around: ModelContext;
  /** Where a binding leads here: the consumer at its own queue, and the guess that the binding rests on. */
  bound?: { to: Endpoint<Site>; guess?: Guess; retry?: RetryPolicy };
  /** A binding passes jobs on to this consumer's queue. */
  isFed?: boolean;
  /** Set where it is not sure which of this producer's consumers it reaches. */
  guess?: Guess;
  /** Its queue before it was told apart from another service's. */
  sharedQueue?: Name;
}

export const chainId = (library: string, queue: Name, job: string | null): string =>
  `${library}:${keyOf(queue)}${job === null ? '' : `/${job}`}`;
export const queueId = ({ library, queue }: Pick<Endpoint<unknown>, 'library' | 'queue'>): string => chainId(library, queue, null);

function sharedLength(a: string, b: string): number {
  const [left, right] = [a.split('/'), b.split('/')];
  const index = left.findIndex((part, at) => part !== right[at]);
  return index < 0 ? left.length : index;
}

function nearestFirst(setups: readonly Setup[], file: string): Setup[] {
  const byFile = new Map<string, number>();
  const nearness = ({ place }: Setup): number => remember(byFile, place.file, () => sharedLength(place.file, file));
  return setups.toSorted((a, b) => nearness(b) - nearness(a));
}

/** A library's set-ups of one kind, under each of their names. */
const setupsByName = defineQuery(
  { onCycle: new Map() },
  (flow: Flow, library: Library, kind: string): ReadonlyMap<string, readonly { setup: Setup; index: number }[]> =>
    flow.query(() => {
      const named = setupsOf(flow, library).flatMap((setup, index) =>
        setup.kind === kind ? namesOf(flow, setup.name.values, setup.place.file).map((name) => ({ key: keyOf(name), setup, index })) : [],
      );
      // A `*` that is written out means every queue; one that stands for an unknown name does not.
      return groupBy(named, ({ key, setup }) => (setup.handler && setup.name.string === '*' ? EVERY_QUEUE : key));
    }),
);
const EVERY_QUEUE = '\0';

const setupsFor = defineQuery(
  { onCycle: [], earlyCutoff: true },
  (flow: Flow, library: Library, kind: string, key: string | undefined): readonly Setup[] => {
    if (key === undefined) return setupsOf(flow, library).filter((setup) => setup.kind === kind);
    const found = [key, EVERY_QUEUE].flatMap((name) => setupsByName(flow, library, kind).get(name) ?? []);
    return found.sort((a, b) => a.index - b.index).map(({ setup }) => setup);
  },
);

export function modelContextOf(flow: Flow, library: Library, file: string, libraryFile: string): ModelContext {
  const [first = ''] = library.packages;
  return {
    flow,
    file,
    version: flow.workspace.versionOf(libraryFile, first) ?? flow.workspace.versionOf(file, first),
    namesOf: (term) => namesOf(flow, term.values, file),
    setups: (kind, name) => nearestFirst(setupsFor(flow, library, kind, name && keyOf(name)), file),
  };
}

/** The destinations that a site names, after the library's own routing. */
export function destinationsOf(around: ModelContext, spec: ProducerSpec | ConsumerSpec, job: ApiValue | undefined): Destination[] {
  const queues = around.namesOf(spec.queue);
  const jobs = job?.isGiven ? around.namesOf(job.spelledOut()).map(({ text }) => text) : [null];
  const found = (queues.length > 0 ? queues : [UNKNOWN_NAME]).flatMap((queue) => jobs.map((name) => ({ queue, job: name })));
  return found.flatMap((destination) => spec.route?.(around, destination) ?? [destination]);
}

/** Where a name is a member that its enum or table of constants surely lacks: `Jobs.Welcom`. */
export const misspeltAt = (name: ApiValue | undefined): Source | undefined =>
  name?.values.every((value) => isAbsent(value) && !value.env && !value.dependsOn) ? name.values[0]?.at : undefined;

/** Why a name is not known, in terms of the code that would have to say it. */
export function reasonFor(term: ApiValue, role: 'queue' | 'job' | 'handler', { run }: Found<unknown>): Message {
  const misspelt = misspeltAt(term);
  if (misspelt) return message('links.unresolved.missing', { role, code: quoteOf(misspelt.module, misspelt.span, 50) });
  const value =
    term.values.find((candidate) => !isSubstantial(candidate) && candidate.kind === 'unknown') ?? term.values.find(isSubstantial);
  const hole = value?.kind === 'text' ? value.parts.find((part) => typeof part !== 'string') : value;
  // What a library hands to a callback is placed at the whole registration.
  const at = hole?.kind === 'external' && hole.path.includes('<') ? (hole.trail ?? term.source ?? hole.at) : (hole?.at ?? term.source);
  const code = at ? quoteOf(at.module, at.span, 50) : '…';
  const why = hole?.kind === 'unknown' ? hole.why : 'runtime';
  const isCutShort = (part: Value | string): boolean =>
    typeof part !== 'string' && (part.kind === 'text' ? part.parts.some(isCutShort) : part.kind === 'unknown' && part.why === 'limit');
  if (term.values.some(isCutShort)) return message('links.unresolved.limit', { role });
  if (why === 'import') return message('links.unresolved.import', { role, code });
  if (/\b(req|request|ctx|body|params|query|input)\b\??\./.test(code)) return message('links.unresolved.request', { role, code });
  const need = hole?.dependsOn?.find(({ fn }) => run?.frame.of(fn));
  const name = functionName(need?.fn);
  return name ? message('links.unresolved.callers', { role, code, name }) : message('links.unresolved.runtime', { role, code });
}
