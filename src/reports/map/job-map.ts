import { compareText } from '../../chains/order';
import type { Chain } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import type { Report } from '../../model/report';
import type { Effect } from '../../model/worker';
import { tellingEffects } from '../digest/steps';
import { missingEnd } from '../outline/chain-rows';
import { firstFew, type Voice } from '../outline/row';
import { chainTitle, processNames } from '../wording/chain';
import { effectPhrase } from '../wording/effect';
import { guessedEnds } from '../wording/guess';
import { triesOver } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';

/** A job in words. It holds no line number, so a map changes only when the jobs do. */
export interface MappedJob {
  id: string;
  title: string;
  /** The handler's file, or else a producer's. */
  file?: string;
  /** Schedules, then routes. */
  starts: string[];
  /** The functions that enqueue it, where no schedule, route or job is known to. */
  callers: string[];
  runsIn: string[];
  tries: string[];
  does: string[];
  /** A missing end, or a guessed link. */
  doubts: string[];
}

export interface MappedLink {
  from: string;
  to: string;
  kind: 'next' | 'dead-letter';
}

/** Jobs that pass work to one another. The last group holds the jobs that stand alone. */
export interface JobGroup {
  title: string;
  jobs: MappedJob[];
  links: MappedLink[];
}

/** What a customer sees comes first, where a card has room for little. */
const rankOf = ({ kind }: Effect): number => (kind === 'email' || kind === 'payment' ? 0 : kind === 'cache' ? 2 : 1);
const sorted = (texts: readonly string[]): string[] => distinct(texts).sort(compareText);

function mapped(chain: Chain, isFedByJob: boolean, voice: Voice): MappedJob {
  const { say, t } = voice;
  const triggers = chain.producers.flatMap((producer) => producer.triggers ?? []);
  const starts = [
    ...sorted([...chain.producers, ...triggers].flatMap(({ schedule }) => (schedule ? say(scheduleInWords(schedule)) : []))),
    ...sorted(triggers.filter(({ kind }) => kind === 'route').map(({ name }) => name)),
  ];
  const effects = tellingEffects(chain.effects.filter(({ kind, writes }) => writes && kind !== 'enqueue'));
  return {
    id: chain.id,
    title: chainTitle(chain),
    file: sorted((chain.consumers.length > 0 ? chain.consumers.map(({ handler }) => handler) : chain.producers).map(({ file }) => file))[0],
    starts,
    callers: starts.length > 0 || isFedByJob ? [] : sorted(chain.producers.map(({ name, file }) => name ?? file)),
    runsIn: sorted(processNames(chain)),
    tries: sorted(chain.producers.map(({ retry }) => say(triesOver(retry)))),
    does: effects.sort((a, b) => rankOf(a) - rankOf(b) || compareText(a.kind, b.kind)).map((effect) => say(effectPhrase(effect))),
    doubts: [missingEnd(chain, voice), guessedEnds(chain).length > 0 && t('map.guessed')].flatMap((doubt) => doubt || []),
  };
}

/** "POST /bookings, 1 more". */
export function briefly(items: readonly string[], most: number, voice: Voice): string {
  return firstFew(items, most, voice).join(', ');
}

/** The connected groups of jobs, the largest first. */
export function jobMap({ chains }: Pick<Report, 'chains'>, voice: Voice): JobGroup[] {
  const inOrder = chains.toSorted((a, b) => compareText(a.id, b.id));
  const ids = new Set(chains.map(({ id }) => id));
  const links = uniqueBy(
    inOrder.flatMap(({ id, edges }) =>
      edges
        .filter(({ chain }) => ids.has(chain))
        .map(({ chain, kind }): MappedLink => ({ from: id, to: chain, kind }))
        .sort((a, b) => compareText(a.to, b.to) || compareText(a.kind, b.kind)),
    ),
    (link) => JSON.stringify(link),
  );
  const neighbours = groupBy(
    links.flatMap(({ from, to }) => (from === to ? [] : [[from, to] as const, [to, from] as const])),
    ([id]) => id,
  );
  const groupOf = new Map<string, string>();
  for (const first of neighbours.keys()) {
    const members = new Set(groupOf.has(first) ? [] : [first]);
    for (const id of members) {
      groupOf.set(id, first);
      for (const [, other] of neighbours.get(id) ?? []) members.add(other);
    }
  }

  const fed = new Set(links.filter(({ from, to }) => from !== to).map(({ to }) => to));
  const linksOf = groupBy(links, ({ from }) => groupOf.get(from));
  const degree = ({ id }: Chain): number => neighbours.get(id)?.length ?? 0;
  return [...groupBy(inOrder, ({ id }) => groupOf.get(id))]
    .sort(([a, these], [b, those]) => Number(a === undefined) - Number(b === undefined) || those.length - these.length)
    .map(([key, members]) => {
      const [hub = members[0]] = members.toSorted((a, b) => degree(b) - degree(a));
      return {
        title: key === undefined ? voice.t('map.alone') : voice.t('map.group', { hub: chainTitle(hub), n: members.length - 1 }),
        jobs: members.map((chain) => mapped(chain, fed.has(chain.id), voice)),
        links: linksOf.get(key) ?? [],
      };
    });
}

/** A job that only enqueues itself again still stands alone. */
export function isConnected({ links }: Pick<JobGroup, 'links'>): boolean {
  return links.some(({ from, to }) => from !== to);
}
