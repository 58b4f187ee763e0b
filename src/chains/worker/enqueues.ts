import { Watched, type Flow } from '../../flow';
import { makesFreshValue } from '../../heuristics/fresh-value';
import type { Producer } from '../../model/chain';
import type { Call } from '../../syntax/tree';
import type { Links } from '../join';
import type { ProducerEndpoint } from '../join/join';
import { promiseOf } from '../request/promises';
import type { ReachOptions } from './reach';

/** A wrapper with more calls than this does work of its own, beside the enqueue. */
const MAX_WRAPPER_CALLS = 20;

export interface Enqueues {
  /** For `reachOf`. */
  calls: Watched<boolean>;
  chains: Watched<readonly string[]>;
  /** The calls whose job has a key that a second try would give again. */
  keyed: Watched<boolean>;
  /** The calls that register a handler that is written in them. It runs for its own jobs, and not for the one that starts its worker. */
  registrations: Watched<boolean>;
}

/** Where a walk under a handler comes to the code of another job. */
export const stopsOf = ({ calls, registrations }: Enqueues): ReachOptions => ({ enqueues: calls, registrations });

/** A command that is built in one statement and sent in another counts where it is sent. */
function sendingCall(end: ProducerEndpoint): Call | undefined {
  const [outermost, ...inner] = end.calls;
  return outermost?.isNew && !outermost.argumentOf && inner.length === 0 ? (promiseOf(end) ?? outermost) : outermost;
}

/** A key with a time or a random id in it is another one on each try. */
const hasSteadyKey = ({ retry: { dedupeKey } }: Producer): boolean =>
  dedupeKey !== undefined && ![...(dedupeKey.value ?? '').matchAll(/(\w+)\(\)\}/g)].some(([, name = '']) => makesFreshValue(name));

/** The producers' calls, where a walk stops. */
export function enqueuesOf(flow: Flow, links: Links): Enqueues {
  const calls = new Map<Call, boolean>();
  const chains = new Map<Call, string[]>();
  const keyed = new Map<Call, boolean>();
  const setUps = new Set(links.chains.flatMap(({ consumers }) => consumers.flatMap((end) => end.calls.slice(0, 1))));
  for (const { chain, producers } of links.chains) {
    for (const [index, end] of producers.entries()) {
      const outermost = sendingCall(end);
      const inner = end.calls.slice(1);
      const { relay } = end.site;
      if (!outermost) continue;
      const producer = chain.producers[index];
      if (producer && hasSteadyKey(producer)) for (const call of [outermost, relay ?? outermost]) keyed.set(call, true);
      // A function that sets up a worker for any queue may enqueue in its listener. A walk from that listener never meets the outer call.
      const innermost = inner.at(-1);
      if (innermost && setUps.has(outermost) && !calls.has(innermost)) calls.set(innermost, false);
      if (relay) {
        calls.set(relay, false);
        chains.set(relay, [...(chains.get(relay) ?? []), chain.id]);
      }
      calls.set(
        outermost,
        inner.some(({ fn }) => fn.calls.length > MAX_WRAPPER_CALLS),
      );
      chains.set(outermost, [...(chains.get(outermost) ?? []), chain.id]);
    }
  }
  const registrations = links.chains
    .flatMap(({ consumers }) => consumers.filter(({ site }) => site.spec.fetches === undefined))
    .flatMap(({ calls: way, work }) => way.filter((call) => call === work.handler.callee.fn.passedTo?.call));
  return {
    registrations: flow
      .keep('registrations', () => new Watched<boolean>(flow.db))
      .update(new Map(registrations.map((call) => [call, true]))),
    calls: flow.keep('enqueues', () => new Watched<boolean>(flow.db)).update(calls),
    chains: flow.keep('enqueued chains', () => new Watched<readonly string[]>(flow.db)).update(chains, (ids) => ids.join()),
    keyed: flow.keep('keyed enqueues', () => new Watched<boolean>(flow.db)).update(keyed),
  };
}
