import { Watched, type Flow, type Members } from '../../flow';
import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { fingerprintOf } from '../../query/fingerprint';
import type { Call, Fn } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { HandledChain } from '../analyse';
import { lineTo, stepsOf, type Reach } from '../worker/reach';
import type { Hop } from './incoming-calls';

/** A handler that enqueues, and the calls from it down to the enqueue. */
interface Enqueuer {
  chain: Chain;
  place: Place;
  hops: readonly Hop[];
  /** The calls that register the handler. */
  registration: readonly Call[];
}

/** What the walks down from the handlers have shown. */
export interface Jobs {
  /** The handlers and the calls that register them: a climb that gets there has left the request side. */
  stops: Members;
  functions: Members;
  /** The files of those functions. Nothing remembered may rest on it. */
  files: ReadonlySet<string>;
  enqueuedBy: Pick<Watched<readonly Enqueuer[]>, 'get'>;
}

const enqueuesUnder = defineQuery({ onCycle: [] }, (_flow: Flow, reach: Reach): { call: Call; hops: Hop[] }[] =>
  stepsOf(reach, 'call')
    .filter(({ enqueues, possible }) => enqueues && !possible)
    .map((reached) => ({
      call: reached.step.op,
      hops: lineTo(reached).flatMap(({ via, run }) => (via ? [{ call: via.step.op, isCallback: run?.isCallback === true }] : [])),
    })),
);

const printOf = (enqueuers: readonly Enqueuer[]): string =>
  JSON.stringify(
    enqueuers.map(({ chain, place, hops, registration }) => [
      chain.id,
      chain.producers[0]?.schedule,
      place,
      fingerprintOf([hops, registration]),
    ]),
  );

export function jobsOf(flow: Flow, chains: readonly HandledChain[]): Jobs {
  const stops = new Map<Call | Fn, true>();
  const functions = new Map<Fn, true>();
  const enqueuedBy = new Map<Call, Enqueuer[]>();
  for (const { linked, handlers } of chains) {
    const { chain, consumers } = linked;
    for (const { work, calls, site } of consumers) {
      for (const stop of [work.handler.callee.fn, ...(site.spec.fetches !== undefined ? [] : calls), work.picked?.callee.fn])
        if (stop) stops.set(stop, true);
    }
    handlers.forEach(({ reach }, index) => {
      const { file = '', line = 1, column } = chain.consumers[index]?.handler ?? {};
      for (const { call, hops } of enqueuesUnder(flow, reach))
        remember(enqueuedBy, call, () => []).push({
          chain,
          place: { file, line, column },
          hops,
          registration: consumers[index]?.calls ?? [],
        });
    });
  }
  for (const { reach } of new Set(chains.flatMap(({ handlers }) => handlers))) for (const fn of reach.functions) functions.set(fn, true);
  const watched = <V>(topic: string): Watched<V> => flow.keep(topic, () => new Watched<V>(flow.db));
  return {
    stops: watched('stops').update(stops),
    functions: watched('functions').update(functions),
    files: new Set(Array.from(functions.keys(), ({ module }) => module.file)),
    enqueuedBy: watched<readonly Enqueuer[]>('enqueued by').update(enqueuedBy, printOf),
  };
}
