import type { Call } from '../../syntax/tree';
import type { Links } from '../links';

/** A wrapper with more calls than this does work of its own, beside the enqueue. */
const MAX_WRAPPER_CALLS = 20;

export interface Enqueues {
  /** For `reachOf`. */
  calls: ReadonlyMap<Call, boolean>;
  chains: ReadonlyMap<Call, readonly string[]>;
  /** Changes when a call starts or stops being an enqueue, and not when code moves. */
  signature: string;
}

/** The producers' calls, where a walk stops. */
export function enqueuesOf(links: Links): Enqueues {
  const calls = new Map<Call, boolean>();
  const chains = new Map<Call, string[]>();
  for (const { chain, producers } of links.chains) {
    for (const {
      calls: [outermost, ...inner],
    } of producers) {
      if (!outermost) continue;
      calls.set(
        outermost,
        inner.some(({ fn }) => fn.calls.length > MAX_WRAPPER_CALLS),
      );
      chains.set(outermost, [...(chains.get(outermost) ?? []), chain.id]);
    }
  }
  return { calls, chains, signature: [...calls.keys()].map(({ fn, name }) => `${fn.module.file} ${name}`).join() };
}
