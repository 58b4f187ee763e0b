import type { Flow } from '../../flow/flow';
import type { IgnoredOption } from '../../libraries/ignored-options';
import type { Chain, Producer } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Analysis, ChainFacts } from '../analyse';
import type { ProducerEnd } from '../links';
import { placeKey, uniqueBy } from '../order';
import { callersOfEnqueue } from './callers';
import { type ContextRead, contextReads } from './context';
import { directPathsOf } from './direct-paths';
import { type FailureFacts, failureFactsOf, isWaitedFor, unboundedAt, worksBeforeBranching } from './endings';
import { type KeyFacts, keyFactsOf } from './keys';
import { addRequestReads, followLeadUp } from './lead-up';
import { withRequestWrites } from './memory';
import { ignoredOptions } from './options';
import { type Jobs, type TriggerFacts, jobsOf, shownTriggers, triggersOf } from './triggers';
import { WebReads } from './web-reads';
import { type RequestRead, traceWorkerOnly } from './worker-only';

/** The work before the enqueue is followed on this many of a producer's triggers. */
const MAX_LEAD_UPS = 4;

export interface ProducerFacts {
  producer: Producer;
  /** Every way to it, also those that the report leaves out. */
  ways: TriggerFacts[];
  key?: KeyFacts;
  /** Its queue, where nothing removes the jobs that complete. */
  unbounded?: Place;
}

/** What the rules need to know of a chain's request side and of its set-up. */
export interface RequestFacts {
  producers: ProducerFacts[];
  /** One for each consumer. */
  failures: FailureFacts[];
  ignored: IgnoredOption[];
  context: ContextRead[];
  /** It has no consumer of its own, but its jobs are put to use. */
  isUsed?: boolean;
  /** All chains of its queue, itself included. */
  queue: readonly ChainFacts[];
}

export interface Requests {
  of(chain: Chain): RequestFacts;
  workerOnlyReads: RequestRead[];
}

function producerFacts(
  flow: Flow,
  producer: Producer,
  end: ProducerEnd,
  jobs: Jobs,
  { enqueues }: Pick<Analysis, 'enqueues'>,
): ProducerFacts {
  const ways = triggersOf(flow, end, jobs);
  const [call] = end.calls;
  const callers = call && producer.kind === 'enqueue' ? callersOfEnqueue(flow, call, jobs.stops, enqueues.calls) : [];
  producer.triggers = shownTriggers(ways).map(({ trigger }) => trigger);
  producer.callers = callers.length > 0 ? callers : undefined;
  const isKept = producer.retry.keepCompleted?.value?.keep === 'forever' && (end.library !== 'agenda' || producer.kind === 'enqueue');
  return flow.question(() => ({
    producer,
    ways,
    key: keyFactsOf(flow, end, producer, ways),
    unbounded: isKept ? unboundedAt(flow, end) : undefined,
  }));
}

/** What the request and the handler each read and keep. */
function compareSides(flow: Flow, facts: ChainFacts, producers: readonly ProducerFacts[], jobs: Jobs): ContextRead[] {
  const { chain, linked, handlers } = facts;
  const followed = producers.flatMap(({ ways }) =>
    shownTriggers(ways)
      .filter(({ trigger }) => trigger.kind !== 'call')
      .slice(0, MAX_LEAD_UPS),
  );
  addRequestReads(
    chain,
    followed.flatMap((way) => {
      const reads = followLeadUp(flow, way);
      return way.trigger.kind === 'route' ? reads : [];
    }),
  );
  const context = linked.consumers.flatMap((end, index) => (handlers[index] ? contextReads(flow, handlers[index].reach, end, jobs) : []));
  const state = [
    ...uniqueBy(
      context.map((read) => read.state),
      placeKey,
    ),
    ...withRequestWrites(
      flow,
      chain.state ?? [],
      handlers.map(({ reach }) => reach),
      jobs,
    ),
  ];
  if (state.length > 0) chain.state = state;
  const direct = directPathsOf(flow, facts, jobs);
  if (direct.length > 0) chain.directPaths = direct;
  return context;
}

function byQueue(chains: readonly ChainFacts[]): ChainFacts[][] {
  const queues = new Map<string, ChainFacts[]>();
  for (const facts of chains) {
    const { id, job } = facts.chain;
    const key = job === null ? id : id.slice(0, -job.length - 1);
    queues.set(key, [...(queues.get(key) ?? []), facts]);
  }
  return [...queues.values()];
}

/** Adds the request side to chains that have their worker side: what leads to each producer, and what it shares with the handler. */
export function analyseRequests(flow: Flow, analysis: Omit<Analysis, 'requests'>): Requests {
  const jobs = jobsOf(analysis.chains);
  const found = new Map<Chain, RequestFacts>();
  for (const queue of byQueue(analysis.chains)) {
    const ignored = ignoredOptions(flow, queue);
    queue.forEach((facts, position) => {
      const { chain, linked } = facts;
      const producers = chain.producers.flatMap((producer, index) =>
        linked.producers[index] ? [producerFacts(flow, producer, linked.producers[index], jobs, analysis)] : [],
      );
      const failures = linked.consumers.map((end, index) => flow.question(() => failureFactsOf(flow, facts, end, index)));
      const context = compareSides(flow, facts, producers, jobs);
      const isUsed =
        isWaitedFor(flow, chain) ||
        (chain.consumers.length === 0 && queue.some((other) => other.linked.consumers.some(worksBeforeBranching)));
      found.set(chain, { producers, failures, ignored: ignored[position] ?? [], context, isUsed, queue });
    });
  }
  const web = new WebReads(flow, analysis, jobs);
  const onRequests = new Set(
    analysis.chains.flatMap(({ chain }) => chain.config.filter(({ side }) => side !== 'worker').map(({ name }) => name)),
  );
  for (const facts of analysis.chains) {
    const names = web.of(facts, onRequests);
    facts.chain.config = facts.chain.config.map((read) => ({ ...read, readByWeb: names.has(read.name) }));
  }
  return {
    of: (chain) => found.get(chain) ?? { producers: [], failures: [], ignored: [], context: [], queue: [] },
    workerOnlyReads: traceWorkerOnly(flow, analysis.workerOnly, jobs),
  };
}
