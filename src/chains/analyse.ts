import type { Flow } from '../flow/flow';
import type { Chain } from '../model/chain';
import type { WorkerOnly } from '../model/report';
import type { LinkedChain, Links } from './links';
import type { Sides } from './processes/drift';
import type { Processes } from './processes/processes';
import { type Requests, analyseRequests } from './request';
import { processesOf } from './worker/deployed';
import { edgesOf } from './worker/edges';
import { enqueueSwitches } from './worker/enqueue-switches';
import { type Enqueues, enqueuesOf } from './worker/enqueues';
import { type HandlerAnalysis, analyseHandler } from './worker/handler';
import { sentPayload } from './worker/sent-payload';
import { workerOnlyNames } from './worker/worker-only';
import { workerSide } from './worker/worker-side';

/** A chain of the report, with what the rules need to know beyond it. */
export interface ChainFacts {
  /** A copy of the linked chain, with the worker side filled in. */
  chain: Chain;
  linked: LinkedChain;
  /** One for each consumer. */
  handlers: HandlerAnalysis[];
  /** The worker and web processes of each deployment that runs it. */
  sides: Sides[];
  /** The variables that all of its enqueues are behind. */
  enqueueSwitches(): ReadonlySet<string>;
}

export interface Analysis {
  chains: ChainFacts[];
  workerOnly: WorkerOnly[];
  enqueues: Enqueues;
  processes: Processes;
  requests: Requests;
}

/** Carries each chain on from its handler to its effects. The links are left as they are. */
export function analyse(flow: Flow, links: Links): Analysis {
  const enqueues = enqueuesOf(links);
  const processes = processesOf(flow);
  const workerOnly = workerOnlyNames(flow);
  const chains = links.chains.map((linked): ChainFacts => {
    const { producers, consumers } = linked.chain;
    const handlers = linked.consumers.map((end) => analyseHandler(flow, end, enqueues));
    const sides = processes.sides(
      consumers.map(({ file }) => file),
      producers.map(({ file }) => file),
    );
    const payloads = linked.producers.map((end) => sentPayload(flow, end));
    const chain: Chain = {
      ...linked.chain,
      ...workerSide(
        flow,
        handlers.map(({ facts }) => facts),
        sides,
        workerOnly,
      ),
      edges: edgesOf(flow, linked, handlers, enqueues),
      producers: producers.map((producer, index) => ({ ...producer, payload: payloads[index] })),
      consumers: consumers.map((consumer) => ({ ...consumer, processes: processes.processesLoading(consumer.file) })),
    };
    return { chain, linked, handlers, sides, enqueueSwitches: () => enqueueSwitches(flow, linked.producers) };
  });
  const analysis: Omit<Analysis, 'requests'> = { chains, workerOnly, enqueues, processes };
  return { ...analysis, requests: analyseRequests(flow, analysis) };
}
