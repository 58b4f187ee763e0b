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
  /** Schedules, then routes. A job that many others start says so first. */
  starts: string[];
  /** The functions that enqueue it, where no schedule, route or job is known to. */
  callers: string[];
  /** The titles of the jobs that start it, where those are few. */
  before: string[];
  /** The titles of all the jobs that it passes work to, with or without a link. */
  after: string[];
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

/** Jobs that pass work to one another. The last groups hold the jobs that no link joins. */
export interface JobGroup {
  title: string;
  jobs: MappedJob[];
  links: MappedLink[];
}

/** What a customer sees comes first, where a card has room for little. */
const rankOf = ({ kind }: Effect): number => (kind === 'email' || kind === 'payment' ? 0 : kind === 'cache' ? 2 : 1);
/** Links to a job that more than this many start, such as a mailer, would tie every group into one. */
const MOST_FEEDERS = 6;
const MOST_TABLES = 3;
const sorted = (texts: readonly string[]): string[] => distinct(texts).sort(compareText);

function mapped(chain: Chain, feeders: readonly string[], after: string[], voice: Voice): MappedJob {
  const { say, t } = voice;
  const triggers = chain.producers.flatMap((producer) => producer.triggers ?? []);
  const isShared = feeders.length > MOST_FEEDERS;
  const starts = [
    ...(isShared ? [t('map.feeders', { n: feeders.length })] : []),
    ...sorted([...chain.producers, ...triggers].flatMap(({ schedule }) => (schedule ? say(scheduleInWords(schedule)) : []))),
    ...sorted(triggers.filter(({ kind }) => kind === 'route').map(({ name }) => name)),
  ];
  const effects = tellingEffects(chain.effects.filter(({ kind, writes }) => writes && kind !== 'enqueue'));
  const tables = sorted(chain.effects.flatMap(({ kind, writes, target }) => (kind === 'database' && writes && target) || []));
  const inWords = (effect: Effect): string =>
    effect.kind === 'database' && tables.length > 0
      ? t('map.writes', { tables: firstFew(tables, MOST_TABLES, voice) })
      : say(effectPhrase(effect));
  const isUnknown = effects.length === 0 && Boolean(chain.notFollowed?.length);
  return {
    id: chain.id,
    title: chainTitle(chain),
    file: sorted((chain.consumers.length > 0 ? chain.consumers.map(({ handler }) => handler) : chain.producers).map(({ file }) => file))[0],
    starts,
    callers: starts.length > 0 || feeders.length > 0 ? [] : sorted(chain.producers.map(({ name, file }) => name ?? file)),
    before: isShared ? [] : sorted(feeders),
    after,
    runsIn: sorted(processNames(chain)),
    tries: sorted(chain.producers.map(({ retry }) => say(triesOver(retry)))),
    does: isUnknown ? [t('map.unknownWork')] : effects.sort((a, b) => rankOf(a) - rankOf(b) || compareText(a.kind, b.kind)).map(inWords),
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
  const titles = new Map(chains.map((chain) => [chain.id, chainTitle(chain)]));
  const titleOf = (id: string): string => titles.get(id) ?? id;
  const all = uniqueBy(
    inOrder.flatMap(({ id, edges }) =>
      edges
        .filter(({ chain }) => titles.has(chain))
        .map(({ chain, kind }): MappedLink => ({ from: id, to: chain, kind }))
        .sort((a, b) => compareText(a.to, b.to) || compareText(a.kind, b.kind)),
    ),
    (link) => JSON.stringify(link),
  );
  const [into, outOf] = [groupBy(all, ({ to }) => to), groupBy(all, ({ from }) => from)];
  const feedersOf = (id: string): string[] => distinct((into.get(id) ?? []).map(({ from }) => from)).filter((from) => from !== id);
  const shared = new Set([...into.keys()].filter((id) => feedersOf(id).length > MOST_FEEDERS));
  const links = all.filter(({ from, to }) => from === to || !shared.has(to));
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

  const degree = ({ id }: Chain): number => neighbours.get(id)?.length ?? 0;
  const group = (title: string, members: readonly Chain[]): JobGroup => {
    const ids = new Set(members.map(({ id }) => id));
    const after = ({ id }: Chain): string[] =>
      (outOf.get(id) ?? []).map(({ to, kind }) => (kind === 'next' ? titleOf(to) : voice.t('map.toDeadLetter', { job: titleOf(to) })));
    const jobs = members.map((chain) => mapped(chain, feedersOf(chain.id).map(titleOf), after(chain), voice));
    return { title, jobs, links: links.filter(({ from }) => ids.has(from)) };
  };
  const connected = [
    ...groupBy(
      inOrder.filter(({ id }) => groupOf.has(id)),
      ({ id }) => groupOf.get(id),
    ).values(),
  ]
    .sort((a, b) => b.length - a.length)
    .map((members) => {
      const hub = members.reduce((most, chain) => (degree(chain) > degree(most) ? chain : most));
      return group(voice.t('map.group', { hub: chainTitle(hub), n: members.length - 1 }), members);
    });
  const single = inOrder.filter(({ id }) => !groupOf.has(id));
  return [
    ...connected,
    group(
      voice.t('map.shared'),
      single.filter(({ id }) => shared.has(id)),
    ),
    group(
      voice.t('map.alone'),
      single.filter(({ id }) => !shared.has(id)),
    ),
  ].filter(({ jobs }) => jobs.length > 0);
}

/** A job that only enqueues itself again still stands alone. */
export function isConnected({ links }: Pick<JobGroup, 'links'>): boolean {
  return links.some(({ from, to }) => from !== to);
}
