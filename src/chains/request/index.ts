import type { Flow } from '../../flow';
import type { IgnoredOption } from '../../libraries/ignored-options';
import type { Chain, Producer } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { remember } from '../../workspace/remember';
import type { Analysis, CarriedChain, ChainFacts, Overview } from '../analyse';
import type { ProducerEndpoint } from '../join';
import { placeKey } from '../order';
import { branchesAround, conditionsOf, startBranches, type Branch } from '../worker/conditions';
import { callersOfEnqueue } from './callers';
import { contextReads, type ContextRead } from './context';
import { directPathsOf } from './direct-paths';
import { failureFactsOf, isWaitedFor, staysForever, unboundedAt, withCleanUp, worksBeforeBranching, type FailureFacts } from './endings';
import { guardsOf } from './guards';
import type { Jobs } from './jobs';
import { keyFactsOf, type KeyFacts } from './keys';
import { addRequestReads, followLeadUp } from './lead-up';
import { withRequestWrites } from './memory';
import { ignoredOptions } from './options';
import { conditionsOn } from './trigger-conditions';
import { shownTriggers, triggersOf, type TriggerFacts } from './triggers';
import { WebReads } from './web-reads';
import { traceWorkerOnly, type RequestRead } from './worker-only';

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

/** What the rules need to know of a chain's request side, as far as no other chain has a say in it. */
export interface OwnRequestFacts {
  producers: ProducerFacts[];
  context: ContextRead[];
}

export interface RequestFacts extends OwnRequestFacts {
  /** One for each consumer. */
  failures: (FailureFacts | undefined)[];
  ignored: IgnoredOption[];
  /** It has no consumer of its own, but its jobs are put to use. */
  isUsed?: boolean;
  /** All chains of its queue, itself included. */
  queue: readonly ChainFacts[];
}

export interface Requests {
  of(chain: Chain): RequestFacts;
  workerOnlyReads: RequestRead[];
}

/** A schedule is set once, at start-up, so the conditions over its callers are its own. */
function branchesOfProducer(flow: Flow, { kind }: Producer, { calls: [call] }: ProducerEndpoint): Branch[] {
  if (!call || call.decorates) return [];
  return kind === 'schedule' ? startBranches(flow, [call]) : branchesAround(flow, call).filter(({ env }) => env.length > 0);
}

function producerFacts(flow: Flow, producer: Producer, end: ProducerEndpoint, { jobs, enqueues }: Overview): ProducerFacts {
  producer.moreTriggers = undefined;
  const ways = triggersOf(flow, end, jobs, () => (producer.moreTriggers = true));
  const [call] = end.calls;
  const callers = call && producer.kind === 'enqueue' ? callersOfEnqueue(flow, call, jobs.stops, enqueues.calls) : [];
  producer.triggers = shownTriggers(ways).map((way) =>
    Object.assign(way.trigger, { conditions: flow.query(() => conditionsOn(flow, way)) }),
  );
  producer.uncalled = (ways.length > 0 && ways.every(({ trigger }) => trigger.uncalled && trigger.path.length === 0)) || undefined;
  producer.conditions = flow.query(() => conditionsOf(branchesOfProducer(flow, producer, end)));
  producer.guards = flow.query(() => guardsOf(flow, producer, end));
  producer.callers = callers.length > 0 ? callers : undefined;
  producer.retry = flow.query(() => withCleanUp(flow, end, producer.retry));
  const isKept = staysForever(producer.retry.keepCompleted) && (!end.behaviour.cleanUp?.oneStore || producer.kind === 'enqueue');
  return flow.query(() => ({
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

/** Adds the request side to a chain that has its worker side: what leads to each producer, and what it shares with the handler. */
export function addRequestSide(flow: Flow, facts: ChainFacts, overview: Overview): OwnRequestFacts {
  const { chain, linked } = facts;
  const producers = chain.producers.flatMap((producer, index) =>
    linked.producers[index] ? [producerFacts(flow, producer, linked.producers[index], overview)] : [],
  );
  return { producers, context: compareSides(flow, facts, producers, overview.jobs) };
}

function byQueue(chains: readonly CarriedChain[]): CarriedChain[][] {
  const queues = new Map<string, CarriedChain[]>();
  for (const carried of chains) {
    const { id, job } = carried.facts.chain;
    remember(queues, job === null ? id : id.slice(0, -job.length - 1), () => []).push(carried);
  }
  return [...queues.values()];
}

/** Adds what takes several chains to tell: those of one queue, or the routes of all. */
export function compareRequests(flow: Flow, carried: readonly CarriedChain[], overview: Overview): Pick<Analysis, 'chains' | 'requests'> {
  const web = new WebReads(
    flow,
    carried.map(({ facts }) => facts),
    overview,
  );
  const marked = carried.map(({ facts, request }) => ({ facts: web.marked(facts), request }));
  const found = new Map<Chain, RequestFacts>();
  for (const members of byQueue(marked)) {
    const queue = members.map(({ facts }) => facts);
    const ignored = ignoredOptions(flow, queue);
    for (const [position, { facts, request }] of members.entries()) {
      const { chain, linked, handlers } = facts;
      const failures = linked.consumers.map((end, at) => handlers[at] && failureFactsOf(flow, end, handlers[at].reach));
      const isUsed =
        isWaitedFor(flow, facts) ||
        (chain.consumers.length === 0 && queue.some((other) => other.linked.consumers.some(worksBeforeBranching)));
      found.set(chain, { ...request, failures, ignored: ignored[position] ?? [], isUsed, queue });
    }
  }
  const requests: Requests = {
    of: (chain) => found.get(chain) ?? { producers: [], failures: [], ignored: [], context: [], queue: [] },
    workerOnlyReads: traceWorkerOnly(flow, overview.workerOnly, overview.jobs),
  };
  return { chains: marked.map(({ facts }) => facts), requests };
}
