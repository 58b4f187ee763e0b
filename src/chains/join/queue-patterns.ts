import { guessQueuePattern } from '../../heuristics/queue-pattern';
import { fitsWildcard } from '../../libraries/policy';
import type { Guess } from '../../model/guess';
import { uniqueBy } from '../../model/lists';
import { LIMITS } from '../../query/limits';
import type { ConsumerEndpoint, ProducerEndpoint } from './join';

type End = ProducerEndpoint | ConsumerEndpoint;

const addressOf = ({ library, queue }: End): string => `${library}:${queue.text}`;

const isPlain = ({ queue, accepts, site }: End): boolean => queue.variable === undefined && !accepts && !site.library.served;

/** The producers' queues with the consumers' that they may be, where one of the two has a run-time part and no other end. */
function fittingPairs(
  consumers: readonly ConsumerEndpoint[],
  producers: readonly ProducerEndpoint[],
  onCut?: (end: End) => void,
): { from: End; to: End; guess?: Guess }[] {
  const [sent, taken] = [uniqueBy(producers.filter(isPlain), addressOf), uniqueBy(consumers.filter(isPlain), addressOf)];
  const fitting = (ends: readonly End[], others: readonly End[]): { end: End; other: End }[] =>
    ends
      .filter((end) => end.queue.text.includes('*') && !others.some((other) => addressOf(other) === addressOf(end)))
      .flatMap((end) => {
        const found = others.filter((other) => other.library === end.library && fitsWildcard(end.queue.text, other.queue.text));
        if (found.length <= LIMITS.fittingQueues) return found.map((other) => ({ end, other }));
        if (guessQueuePattern(end.queue.text, '')) onCut?.(end);
        return [];
      });
  const isRouted = (end: End): boolean =>
    consumers.some(({ library, accepts }) => library === end.library && accepts?.(end.queue, end.job));
  const isUnserved = (end: End): boolean => !taken.some((other) => addressOf(other) === addressOf(end)) && !isRouted(end);
  return [
    ...fitting(sent, taken).map(({ end, other }) => ({ from: end, to: other, guess: guessQueuePattern(end.queue.text, other.queue.text) })),
    ...fitting(taken, sent).map(({ end, other }) => ({ from: other, to: end, guess: guessQueuePattern(end.queue.text, other.queue.text) })),
  ].filter(({ from, guess }) => guess && isUnserved(from));
}

/** Each producer that names its job in its payload, again at the queues that its own may be. Their workers' dispatch counts for it. */
export function atFittingQueues(producers: readonly ProducerEndpoint[], consumers: readonly ConsumerEndpoint[]): ProducerEndpoint[] {
  const open = producers.filter(({ site }) => site.dispatched !== undefined);
  return (open.length > 0 ? fittingPairs(consumers, producers) : []).flatMap(({ from, to }) =>
    open.filter((end) => addressOf(end) === addressOf(from)).map((end) => ({ ...end, queue: to.queue })),
  );
}

/** Adds each consumer again at the queues of producers that it may serve. */
export function withFittingConsumers(
  consumers: readonly ConsumerEndpoint[],
  producers: readonly ProducerEndpoint[],
  onCut: (end: End) => void,
): ConsumerEndpoint[] {
  const pairs = fittingPairs(consumers, producers, onCut);
  return consumers.flatMap((end) => {
    const { accepts } = end;
    // The whole handler of a dispatch takes the jobs that no branch names.
    const isRest = end.onlyIfFed && end.site.dispatch && !end.bound;
    const own = isPlain(end) || isRest ? pairs.filter(({ to }) => addressOf(to) === addressOf(end)) : [];
    const again = own.map(({ from, guess }): ConsumerEndpoint => ({
      ...end,
      queue: from.queue,
      accepts: accepts && ((queue, job) => queue.text === from.queue.text && accepts(end.queue, job)),
      onlyIfFed: true,
      bound: { to: end.bound?.to ?? end, guess },
    }));
    return own.length > 0 ? [{ ...end, isFed: true }, ...again] : [end];
  });
}
