import type { Flow } from '../../flow';
import type { Edge } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { Call } from '../../syntax/tree';
import type { LinkedChain } from '../join';
import { stopsOf, type Enqueues } from './enqueues';
import type { HandlerAnalysis } from './handler';
import { jobListeners } from './outer-effects';
import { isOnFailure, placeOfStep, reachOf, stepsOf, type Reach } from './reach';
import { sharedFrame } from './runs';

/** `setUp` is the call that starts the worker. It is the producer where it gives the name to an enqueue in a listener. */
function edgesUnder(reach: Pick<Reach, 'steps'>, kind: Edge['kind'], enqueues: Enqueues, setUp?: Call): Edge[] {
  return stepsOf(reach, 'call')
    .filter((call) => call.enqueues)
    .flatMap((call) => {
      const onFailure = (kind === 'next' && isOnFailure(call)) || undefined;
      const possible = call.possible || undefined;
      const byListener = kind === 'dead-letter' || undefined;
      return (enqueues.chains.get(call.step.op) ?? (setUp && enqueues.chains.get(setUp)) ?? []).map((chain) => ({
        ...placeOfStep(call),
        kind,
        chain,
        onFailure,
        possible,
        byListener,
      }));
    });
}

const doubtOf = ({ possible }: Edge): number => (possible ? 1 : 0);

/** The library's own dead letters, what the failure listeners enqueue, and what the handlers do. */
export function edgesOf(flow: Flow, { chain, consumers }: LinkedChain, handlers: readonly HandlerAnalysis[], enqueues: Enqueues): Edge[] {
  const failing = consumers.flatMap((end) =>
    flow
      .query(() => jobListeners(end, 'failure'))
      .map((listener) => reachOf(flow, sharedFrame(flow, listener), { ...stopsOf(enqueues), maxDepth: 4 }))
      .flatMap((reach) => edgesUnder(reach, 'dead-letter', enqueues, end.calls[0])),
  );
  const next = handlers.flatMap(({ reach, around }) => [reach, { steps: around }].flatMap((part) => edgesUnder(part, 'next', enqueues)));
  const usual = new Set(next.filter(({ onFailure }) => !onFailure).map((edge) => edge.chain));
  return uniqueBy(
    [
      ...chain.edges,
      // A listener that adds to the same chain may be starting other work, and the failed job stays where it is.
      ...failing.filter((edge) => edge.chain !== chain.id),
      ...next.toSorted((a, b) => doubtOf(a) - doubtOf(b)).filter((edge) => !edge.onFailure || !usual.has(edge.chain)),
    ],
    (edge) => `${edge.kind} ${edge.chain}`,
  );
}
