import type { Flow } from '../../flow/flow';
import type { IgnoredOption } from '../../libraries/ignored-options';
import type { Chain, Producer } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Analysis, ChainFacts } from '../analyse';
import type { ProducerEnd } from '../links';
import { callersOfEnqueue } from './callers';
import { type FailureFacts, failureFactsOf, unboundedAt } from './endings';
import { type KeyFacts, keyFactsOf } from './keys';
import { ignoredOptions } from './options';
import { type Jobs, type TriggerFacts, jobsOf, shownTriggers, triggersOf } from './triggers';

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
  /** All chains of its queue, itself included. */
  queue: readonly ChainFacts[];
}

export interface Requests {
  of(chain: Chain): RequestFacts;
}

function producerFacts(flow: Flow, producer: Producer, end: ProducerEnd, jobs: Jobs, { enqueues }: Pick<Analysis, 'enqueues'>): ProducerFacts {
  const ways = triggersOf(flow, end, jobs);
  const [call] = end.calls;
  const callers = call && producer.kind === 'enqueue' ? callersOfEnqueue(flow, call, jobs.stops, enqueues.calls) : [];
  producer.triggers = shownTriggers(ways).map(({ trigger }) => trigger);
  producer.callers = callers.length > 0 ? callers : undefined;
  const isKept = producer.retry.keepCompleted?.value?.keep === 'forever' && (end.library !== 'agenda' || producer.kind === 'enqueue');
  return flow.question(() => ({ producer, ways, key: keyFactsOf(flow, end, producer), unbounded: isKept ? unboundedAt(flow, end) : undefined }));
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
      const producers = chain.producers.flatMap((producer, index) => (linked.producers[index] ? [producerFacts(flow, producer, linked.producers[index], jobs, analysis)] : []));
      const failures = linked.consumers.map((end, index) => flow.question(() => failureFactsOf(flow, facts, end, index)));
      found.set(chain, { producers, failures, ignored: ignored[position] ?? [], queue });
    });
  }
  return { of: (chain) => found.get(chain) ?? { producers: [], failures: [], ignored: [], queue: [] } };
}
