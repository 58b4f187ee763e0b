import { cutsIn, isSubstantial, type ApiValue, type Flow } from '../../flow';
import { builtInLibrary } from '../../libraries';
import type { Destination, Library, Name } from '../../libraries/library';
import { groupBy } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { Skipped, Unresolved } from '../../model/report';
import { LIMITS, type Limit } from '../../query/limits';
import type { Fn } from '../../syntax/tree';
import { placeKey } from '../order';
import { quoteOf } from '../quote';
import type { ConsumerSite, JobHandler } from '../sites/consumers';
import { isKnown } from '../sites/names';
import { callsOf, siteFile, sitePlace } from '../sites/placing';
import type { ProducerSite } from '../sites/producers';
import type { Sites } from '../sites/sites';
import { withBoundConsumers } from './bindings';
import { fedBranches, sentBranches, topicBranches, untoldJobs } from './branches';
import { chainId, destinationsOf, misspeltAt, modelContextOf, queueId, reasonFor, type Endpoint } from './endpoints';
import { atFittingQueues, withFittingConsumers } from './queue-patterns';
import { withinServices } from './services';
import { uncalledReason } from './uncalled';

export type ProducerEndpoint = Endpoint<ProducerSite>;
export type ConsumerEndpoint = Endpoint<ConsumerSite> & { work: JobHandler; takes: 'named' | 'all' | 'unnamed' | 'rest' };

/** One destination with both of its ends. */
export interface Channel {
  id: string;
  library: string;
  queue: Name;
  job: string | null;
  producers: ProducerEndpoint[];
  consumers: ConsumerEndpoint[];
}

/** What names a producer's job: the payload field that its workers dispatch on, where it sets that. */
const jobOf = ({ dispatched, spec }: ProducerSite): ApiValue | undefined =>
  dispatched?.patterns.some((pattern) => pattern !== '*') ? dispatched : spec.job;

function isUnpicked(site: ProducerSite): boolean {
  const names = jobOf(site)?.values ?? [];
  return !site.isForEach && names.length > 0 && names.every(({ ambiguous, dependsOn }) => ambiguous && dependsOn);
}

class Joiner {
  readonly unresolved: Unresolved[] = [];
  readonly skipped: Skipped[] = [];
  private readonly handlers: ReadonlySet<Fn>;
  private readonly layers: ReadonlySet<Fn>;
  /** A variable that cannot be followed names a queue only where both ends read it. */
  private readonly sharedVariables: ReadonlySet<string | undefined>;

  private met: ReadonlySet<string> | undefined;

  constructor(
    private readonly flow: Flow,
    private readonly sites: Sites,
  ) {
    this.handlers = new Set(sites.consumers.flatMap(({ whole }) => whole?.handler.callee.fn ?? []));
    this.layers = new Set(sites.consumers.flatMap(({ whole }) => whole?.handler.wrappers.map(({ fn }) => fn) ?? []));
    const originsOf = (ends: readonly (ProducerSite | ConsumerSite)[]): (string | undefined)[] =>
      ends.flatMap(({ spec }) => spec.queue.values).map(({ origin }) => origin);
    const consumed = new Set(originsOf(sites.consumers));
    this.sharedVariables = new Set(originsOf(sites.producers).filter((origin) => consumed.has(origin)));
  }

  private endsOf<Site extends ProducerSite | ConsumerSite>(site: Site, job: Site['spec']['job']): Endpoint<Site>[] {
    const library: Library = site.library;
    const calls = 'retry' in site.spec ? callsOf(site, this.handlers, this.layers) : callsOf(site);
    const file = siteFile(site);
    const around = modelContextOf(this.flow, library, file, site.run?.call.fn.module.file ?? file);
    const base = { site, place: sitePlace(site, calls), calls, around };
    const ends = this.flow
      .query(() => destinationsOf(around, site.spec, job))
      .map((destination) => {
        const name = destination.library ?? library.name;
        return { ...base, ...destination, library: name, behaviour: builtInLibrary(name) ?? library };
      });
    const terms = [site.spec.queue, job, 'handler' in site.spec ? site.spec.handler : undefined];
    const [cut] = cutsIn(terms.flatMap((term) => term?.values ?? []));
    if (cut?.cutBy && ends[0]) this.noteCut(cut.cutBy, ends[0]);
    return ends;
  }

  /** Whether a count is within its limit. If it is not, the end is listed. */
  private allows(limit: Limit, count: number, end: Endpoint<unknown>): boolean {
    if (count > LIMITS[limit]) this.noteCut(limit, end);
    return count <= LIMITS[limit];
  }

  private noteCut(limit: Limit, { place: { file, line }, calls: [call], queue }: Endpoint<unknown>): void {
    const code = call ? quoteOf(call.fn.module, call, 50) : queue.text;
    this.skipped.push({ file, line, reason: message(`links.limit.${limit}`, { limit: LIMITS[limit], code }) });
  }

  private giveUp(end: Endpoint<unknown>, role: Unresolved['role'], reason: Message): never[] {
    this.unresolved.push({ ...end.place, reason, role, library: end.library, queue: end.queue.text });
    return [];
  }

  /** The jobs that are both sent and taken on a queue that cannot be told, for the libraries that link only those. */
  private jobsMet(): ReadonlySet<string> {
    const idsOf = (sites: readonly (ProducerSite | ConsumerSite)[]): string[] =>
      sites
        .filter(({ library }) => library.matchesByJob === 'if met')
        .flatMap((site) => this.endsOf(site, site.spec.job))
        .filter(({ queue }) => !isKnown(queue))
        .map(({ library, queue, job }) => chainId(library, queue, job));
    const sent = new Set(idsOf(this.sites.producers));
    return new Set(sent.size > 0 ? idsOf(this.sites.consumers).filter((id) => sent.has(id)) : []);
  }

  private isPlaced({ library, queue, job, site, accepts }: Endpoint<ProducerSite | ConsumerSite>): boolean {
    const isShared = queue.variable === undefined || queue.env !== undefined || this.sharedVariables.has(queue.variable);
    if ((isKnown(queue) && isShared) || accepts !== undefined) return true;
    return (
      job !== null && job !== '*' && (site.library.matchesByJob === true || (this.met ??= this.jobsMet()).has(chainId(library, queue, job)))
    );
  }

  producers(): ProducerEndpoint[] {
    // A receiver that may also be passed in, but never is, adds nothing to the one that is known.
    const named = new Set(
      this.sites.producers
        .filter(({ spec }) => spec.queue.values.some(isSubstantial) && !spec.queue.isOpen && spec.queue.patterns.some(Boolean))
        .map(({ run }) => run?.context.edges),
    );
    // What a type allows and no caller picks among is any job, not each of them. A bulk call has one site for each.
    const unpicked = groupBy(this.sites.producers.filter(isUnpicked), ({ run }) => run?.context.edges);
    // A table that also gets queues whose names are known only at run time may hold any, so a run-time key picks no known one.
    const isAnyQueue = ({ spec: { queue } }: ProducerSite): boolean => queue.patterns.join() === '*' && !queue.isOpen && !queue.env;
    const open = new Set(this.sites.producers.filter(isAnyQueue).map(({ run }) => run?.context.edges));
    return this.sites.producers
      .filter(({ spec, run }) => !spec.queue.isOpen || spec.queue.values.some(isSubstantial) || !named.has(run?.context.edges))
      .flatMap((site) => {
        const job = jobOf(site);
        const ends = this.endsOf(site, job);
        const count = Math.max(site.receivers, new Set(ends.map(queueId)).size);
        const [first] = ends;
        if (first && job && misspeltAt(job)) return this.giveUp(first, 'producer', reasonFor(job, 'job', site));
        const isPicked = site.spec.queue.values.some(({ ambiguous }) => ambiguous);
        if (first && isPicked && open.has(site.run?.context.edges) && site.spec.queue.string !== undefined) return [];
        if (first && isPicked && !this.allows('choices', count, first)) {
          return this.giveUp({ ...first, queue: { text: '*' } }, 'producer', message('links.unresolved.choice', { count }));
        }
        const uncalled = uncalledReason(this.flow, site, this.handlers);
        if (first && uncalled) return this.giveUp(count > 1 ? { ...first, queue: { text: '*' } } : first, 'producer', uncalled);
        const choices = isUnpicked(site) ? Math.max(ends.length, unpicked.get(site.run?.context.edges)?.length ?? 0) : 0;
        if (first && !this.allows('choices', choices, first))
          return this.giveUp(first, 'producer', message('links.unresolved.anyJob', { count: choices }));
        // An empty name that stands in for one which is not configured is no queue of its own.
        return ends
          .filter(({ queue }) => queue.text !== '' || !named.has(site.run?.context.edges))
          .flatMap((end) => (this.isPlaced(end) ? [end] : this.giveUp(end, 'producer', reasonFor(site.spec.queue, 'queue', site))));
      });
  }

  /** A dispatch on the payload counts only where some producer sets that field to a constant. */
  consumers(producers: readonly ProducerEndpoint[]): ConsumerEndpoint[] {
    const naming = new Set(producers.filter(({ site }) => site.dispatched?.patterns.some((pattern) => pattern !== '*')).map(queueId));
    return this.sites.consumers.flatMap((site) =>
      this.endsOf(site, site.spec.job).flatMap((end): ConsumerEndpoint[] => {
        const { whole, dispatch, spec, shape } = site;
        if (!this.isPlaced(end)) return this.giveUp(end, 'consumer', reasonFor(spec.queue, 'queue', site));
        if (!whole) return this.giveUp(end, 'consumer', reasonFor(spec.handler, 'handler', site));
        if (end.job === '*' && spec.job && !end.accepts) return this.giveUp(end, 'consumer', reasonFor(spec.job, 'job', site));
        // A handler of several topics has a branch for each.
        if (dispatch && dispatch.path === shape.queue) return topicBranches(end, whole, dispatch.works);
        const undivided: ConsumerEndpoint = { ...end, work: whole, takes: end.job === null ? (spec.takes ?? 'all') : 'named' };
        if (site.registration) return sentBranches(this.flow, undivided, producers);
        if (!dispatch || (dispatch.path !== shape.name && dispatch.path !== shape.key && !naming.has(queueId(end)))) return [undivided];
        if (dispatch.isLoose) return fedBranches(undivided, producers);
        const branches = dispatch.works.map((work): ConsumerEndpoint => ({
          ...end,
          work,
          job: work.job ?? null,
          takes: work.isRest ? 'rest' : 'named',
        }));
        return [...branches, ...untoldJobs(undivided, producers)];
      }),
    );
  }

  meet(): Channel[] {
    const placed = this.producers();
    const direct = this.consumers(placed);
    const fitting = atFittingQueues(placed, direct);
    const { producers, consumers: divided } = withinServices(this.flow, {
      producers: placed,
      consumers: fitting.length > 0 ? this.consumers([...placed, ...fitting]) : direct,
    });
    const consumers = withFittingConsumers(
      withBoundConsumers(this.flow, divided, (line) => this.skipped.push(line)),
      producers,
      (end) => this.noteCut('fittingQueues', end),
    );
    const byQueue = groupBy(
      consumers.filter(({ accepts }) => !accepts),
      queueId,
    );
    // One queue may have thousands of named jobs, so a destination is held only against its own and those that take more.
    const byName = groupBy(
      [...byQueue.values()].flat().filter(({ takes }) => takes === 'named'),
      (end) => `${queueId(end)}\0${end.job}`,
    );
    const wider = new Map([...byQueue].map(([id, ends]) => [id, ends.filter(({ takes }) => takes !== 'named')]));
    const routed = consumers.filter(({ accepts }) => accepts);
    const byChain = groupBy(producers, ({ library, queue, job }) => chainId(library, queue, job));
    const served = new Set<ConsumerEndpoint>();

    const consumersOf = (library: string, { queue, job }: Destination): ConsumerEndpoint[] => {
      const id = queueId({ library, queue });
      const near = [...(byName.get(`${id}\0${job}`) ?? []), ...(wider.get(id) ?? [])];
      const far = routed.filter((end) => end.library === library && end.accepts?.(queue, job));
      const named = near.filter((end) => (end.takes === 'named' && end.job === job) || (end.takes === 'unnamed' && job === null));
      const isOpen = job?.includes('*') === true && byQueue.get(id)?.length !== wider.get(id)?.length;
      const rest = near.filter(
        (end) => end.takes === 'rest' && !isOpen && !named.some(({ site }) => site === end.site || !end.work.isRest),
      );
      const sent = byChain.get(chainId(library, queue, job));
      return [...named, ...rest, ...near.filter(({ takes }) => takes === 'all'), ...far].filter(
        ({ admits }) => !admits || (sent?.some(({ site }) => this.flow.query(() => admits(site.spec))) ?? false),
      );
    };

    const channels = new Map<string, Channel>();
    const channelAt = ({ library, queue, job }: Endpoint<unknown>): Channel => {
      const id = chainId(library, queue, job);
      const channel = channels.get(id) ?? { id, library, queue, job, producers: [], consumers: consumersOf(library, { queue, job }) };
      channels.set(id, channel);
      for (const end of channel.consumers) served.add(end);
      return channel;
    };

    for (const end of producers) {
      const { spec, dispatched } = end.site;
      const hasBranches = byQueue.get(queueId(end))?.some(({ takes }) => takes === 'named') ?? false;
      const isLost =
        hasBranches &&
        consumersOf(end.library, end).length === 0 &&
        (end.job?.includes('*') === true || dispatched?.patterns.includes('*'));
      const term = dispatched ?? spec.job;
      // A name that may also get a prefix at run time is shown without it.
      const isVariant = (): boolean =>
        producers.some(
          (other) =>
            other.job !== null && !other.job.includes('*') && end.job === `*${other.job}` && placeKey(other.place) === placeKey(end.place),
        );
      if (isLost && isVariant()) continue;
      if (isLost && term) this.giveUp(end, 'producer', reasonFor(term, 'job', end.site));
      else channelAt(end).producers.push(end);
    }
    // Workers of several queues may share one table of jobs. Each entry is then shown where it is fed, or else once.
    const entryOf = ({ job, work }: ConsumerEndpoint): string =>
      `${job ?? work.job ?? ''} ${work.handler.callee.fn.module.file}:${work.handler.callee.fn.start}`;
    const isShared = ({ site, work }: ConsumerEndpoint): boolean => site.dispatch !== undefined && work.job !== undefined;
    const shown = new Set([...served].filter(isShared).map(entryOf));
    const isAtHome = ({ work, queue }: ConsumerEndpoint): boolean => work.picked?.callee.fn.module.file.includes(queue.text) ?? false;
    for (const end of consumers.toSorted((a, b) => Number(isAtHome(b)) - Number(isAtHome(a)))) {
      if (isShared(end) && shown.has(entryOf(end))) continue;
      if (isShared(end)) shown.add(entryOf(end));
      if (served.has(end) || end.onlyIfFed || (end.takes === 'rest' && end.work.isRest)) continue;
      const channel = channelAt(end);
      if (!channel.consumers.includes(end)) channel.consumers.push(end);
    }
    return [...channels.values()];
  }
}

/** Joins producers to consumers. What cannot be placed is listed with its reason, never guessed. */
export function join(flow: Flow, sites: Sites): { channels: Channel[]; unresolved: Unresolved[]; skipped: Skipped[] } {
  const joiner = new Joiner(flow, sites);
  return { channels: joiner.meet(), unresolved: joiner.unresolved, skipped: joiner.skipped };
}
