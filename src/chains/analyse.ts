import type { Flow } from '../flow/flow';
import type { Chain } from '../model/chain';
import type { WorkerOnly } from '../model/report';
import type { LinkedChain, Links } from './links';
import type { Sides } from './processes/drift';
import type { Processes } from './processes/processes';
import { type Requests, analyseRequests } from './request';
import { processesOf } from './worker/deployed';
import { type Enqueues, enqueuesOf } from './worker/enqueues';
import { type HandlerAnalysis, analyseHandler } from './worker/handler';

/** A chain of the report, with what the rules need to know beyond it. */
export interface ChainFacts {
  /** A copy of the linked chain, with the worker side filled in. */
  chain: Chain;
  linked: LinkedChain;
  /** One for each consumer. */
  handlers: HandlerAnalysis[];
  /** The worker and web processes of each deployment that runs it. */
  sides: Sides[];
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
  const chains = links.chains.map((linked): ChainFacts => {
    const { producers, consumers } = linked.chain;
    const chain: Chain = {
      ...linked.chain,
      producers: producers.map((producer) => ({ ...producer })),
      consumers: consumers.map((consumer) => ({ ...consumer, processes: processes.processesLoading(consumer.file) })),
    };
    const sides = processes.sides(consumers.map(({ file }) => file), producers.map(({ file }) => file));
    return { chain, linked, handlers: linked.consumers.map((end) => analyseHandler(flow, end, enqueues)), sides };
  });
  const analysis: Omit<Analysis, 'requests'> = { chains, workerOnly: [], enqueues, processes };
  return { ...analysis, requests: analyseRequests(flow, analysis) };
}
