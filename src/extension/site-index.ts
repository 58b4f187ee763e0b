import type { Chain, Consumer, Producer } from '../model/chain';
import type { Finding } from '../model/finding';
import { groupBy } from '../model/lists';
import type { NamedPlace, Place } from '../model/place';
import type { Report, Unresolved } from '../model/report';
import { findingsByChain } from '../reports/outline/finding-rows';
import { handlerName } from '../reports/wording/chain';

export interface Cursor {
  file: string;
  line: number;
  column: number;
  /** The column of the call that the cursor stands beside, as on its `await`. */
  callColumn?: number;
  /** Whether it is on the name that this call calls. */
  isOnCallee?(call: Place): boolean;
}

interface SiteBase {
  chain: Chain;
  /** Where its lens stands. */
  place: Place;
  /** The words on which a jump and a hover are offered. */
  anchors: readonly Place[];
  /** The code within which the jump command works. */
  extent: readonly Place[];
}

/**
 * One end of one chain. A place has several where it serves several chains.
 * A `caller` calls the function that holds the enqueue, and a `wrapper` is a call on the way from the enqueue down to the library.
 */
export type Site = SiteBase & ({ role: 'producer' | 'caller' | 'wrapper'; producer: Producer } | { role: 'consumer'; consumer: Consumer });

/** A place with no end reaches to the end of its line. The position just after a word still counts as on it. */
export function contains(place: Place, { file, line, column }: Cursor): boolean {
  const endLine = place.endLine ?? place.line;
  if (file !== place.file || line < place.line || line > endLine) return false;
  return (line > place.line || column >= (place.column ?? 1)) && (line < endLine || column <= (place.endColumn ?? Infinity));
}

export function placeKey({ file, line, column }: Place): string {
  return `${file}:${line}:${column ?? 1}`;
}

function sitesOf(chain: Chain): Site[] {
  return [
    ...chain.producers.flatMap((producer): Site[] => [
      { role: 'producer', chain, producer, place: producer, anchors: producer.anchors, extent: [producer] },
      ...(producer.callers ?? []).map((call): Site => ({ role: 'caller', chain, producer, place: call, anchors: [call], extent: [call] })),
    ]),
    ...chain.producers.flatMap((producer) =>
      producer.via.map((call): Site => ({ role: 'wrapper', chain, producer, place: call, anchors: [], extent: [call] })),
    ),
    ...chain.consumers.flatMap((consumer): Site[] => {
      const { handler, main, body } = consumer;
      const site: Site = { role: 'consumer', chain, consumer, place: handler, anchors: [handler], extent: [body, consumer] };
      return main ? [site, { ...site, place: main, anchors: [main], extent: [functionFrom(main, chain)] }] : [site];
    }),
  ];
}

/** The lines of the function with this head. Until the worker side is analysed, only its first is known. */
function functionFrom({ file, line }: Place, { reach = {} }: Chain): Place {
  const ranges = Object.hasOwn(reach, file) ? (reach[file] ?? []) : [];
  const [innermost] = ranges.filter(([first, last]) => first <= line && line <= last).sort((a, b) => b[0] - a[0] || b[1] - a[1]);
  return { file, line, endLine: innermost?.[1] };
}

/** The producers that a site stands for: all of a handler's, and all that pass through a wrapper's call. */
export function producersAt(site: Site): Producer[] {
  const { producers } = site.chain;
  if (site.role === 'consumer') return producers;
  return site.role === 'wrapper'
    ? producers.filter(({ via }) => via.some((call) => placeKey(call) === placeKey(site.place)))
    : [site.producer];
}

/** The ends that the link from a site rests on. */
export function endsOf(site: Site): Pick<Chain, 'producers' | 'consumers'> {
  return { producers: producersAt(site), consumers: site.role === 'consumer' ? [site.consumer] : site.chain.consumers };
}

/** Where the jump from these sites leads: handlers from an enqueue, producers from a handler. */
export function otherEnds(sites: readonly Site[]): NamedPlace[] {
  const ends = sites.flatMap(({ role, chain }): NamedPlace[] =>
    role === 'consumer'
      ? chain.producers
      : chain.consumers.map((consumer) => ({ ...consumer.handler, name: handlerName(consumer, chain) })),
  );
  return [...groupBy(ends, placeKey).values()].map(([{ file, line, column, endLine, endColumn, name }]) => ({
    file,
    line,
    column,
    endLine,
    endColumn,
    name,
  }));
}

/** A report by file, so that definitions, hovers and lenses are look-ups and never wait for analysis. */
export class SiteIndex {
  readonly findings: ReadonlyMap<string, readonly Finding[]>;
  private readonly sites: ReadonlyMap<string, { file: string; site: Site }[]>;

  constructor(readonly report: Report) {
    this.findings = findingsByChain(report.findings);
    const filed = report.chains
      .flatMap(sitesOf)
      .flatMap((site) => [...new Set([...site.anchors, ...site.extent].map(({ file }) => file))].map((file) => ({ file, site })));
    this.sites = groupBy(filed, ({ file }) => file);
  }

  sitesIn(file: string): Site[] {
    return this.sites.get(file)?.map(({ site }) => site) ?? [];
  }

  /** The sites with an anchor under the cursor. */
  sitesAt(cursor: Cursor | undefined): Site[] {
    if (!cursor) return [];
    return this.sitesIn(cursor.file).filter(({ role, place, anchors }) =>
      role === 'wrapper' ? contains(place, cursor) && cursor.isOnCallee?.(place) : anchors.some((anchor) => contains(anchor, cursor)),
    );
  }

  /** The innermost sites around the cursor, so that an enqueue inside a handler is an enqueue, also from its `await`. */
  sitesAround(cursor: Cursor | undefined): Site[] {
    if (!cursor) return [];
    const beside = this.innermostAt({ ...cursor, column: cursor.callColumn ?? cursor.column });
    const around = this.innermostAt(cursor);
    return around.length === 0 || beside.some(({ role }) => role !== 'consumer') ? beside : around;
  }

  private innermostAt(cursor: Cursor): Site[] {
    const around = this.sitesIn(cursor.file).flatMap((site) =>
      [...site.anchors, ...site.extent].filter((place) => contains(place, cursor)).map((place) => ({ site, place })),
    );
    const [innermost] = around.toSorted((a, b) => b.place.line - a.place.line || (b.place.column ?? 1) - (a.place.column ?? 1));
    const same = around.filter(
      ({ site, place }) =>
        innermost && placeKey(place) === placeKey(innermost.place) && (site.role === 'consumer') === (innermost.site.role === 'consumer'),
    );
    return [...new Set(same.map(({ site }) => site))];
  }

  /** The chains around the cursor, then those with an end in its file, then the rest. */
  nearestFirst(chains: readonly Chain[], cursor: Cursor | undefined): Chain[] {
    const idsOf = (sites: Site[]): Set<string> => new Set(sites.map(({ chain }) => chain.id));
    const around = idsOf(this.sitesAround(cursor));
    const inFile = idsOf(cursor ? this.sitesIn(cursor.file) : []);
    const nearness = ({ id }: Chain): number => Number(around.has(id)) + Number(inFile.has(id));
    return chains.toSorted((a, b) => nearness(b) - nearness(a));
  }

  unresolvedIn(file: string): Unresolved[] {
    return this.report.unresolved.filter((site) => site.file === file);
  }
}
