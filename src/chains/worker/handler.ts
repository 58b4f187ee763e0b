import type { Flow } from '../../flow/flow';
import type { ConsumerEnd } from '../links';
import type { Enqueues } from './enqueues';
import type { HandlerFacts } from './facts';
import { type Reach, reachOf } from './reach';

export interface HandlerAnalysis {
  reach: Reach;
  facts: HandlerFacts;
}

export function analyseHandler(flow: Flow, end: ConsumerEnd, enqueues: Enqueues): HandlerAnalysis {
  const reach = reachOf(flow, end.work.handler.frame, { enqueues: enqueues.calls });
  const facts = { config: [], effects: [], throws: [], exits: [], gates: [], fields: [], state: [], idempotency: [], hasSteps: false, ranges: {}, swallowed: [], dropped: [], earlyAcks: [], requeues: [] };
  return { reach, facts };
}
