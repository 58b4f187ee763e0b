import { guessQueuePattern } from '../../heuristics/queue-pattern';
import { fitsWildcard } from '../../libraries/policy';
import { uniqueBy } from '../../model/lists';
import type { ConsumerEndpoint, ProducerEndpoint } from './join';

/** A pattern that fits more queues than these says too little. */
const MAX_FITTING = 8;

type End = ProducerEndpoint | ConsumerEndpoint;

const addressOf = ({ library, queue }: End): string => `${library}:${queue.text}`;

/** Adds each consumer again at the queues of producers that it may serve, where one of the two has a run-time part and no other end. */
export function withFittingConsumers(consumers: readonly ConsumerEndpoint[], producers: readonly ProducerEndpoint[]): ConsumerEndpoint[] {
  const isPlain = ({ queue, accepts, site }: End): boolean => queue.variable === undefined && !accepts && !site.library.served;
  const [sent, taken] = [uniqueBy(producers.filter(isPlain), addressOf), uniqueBy(consumers.filter(isPlain), addressOf)];
  const fitting = (ends: readonly End[], others: readonly End[]): { end: End; other: End }[] =>
    ends
      .filter((end) => end.queue.text.includes('*') && !others.some((other) => addressOf(other) === addressOf(end)))
      .flatMap((end) => {
        const found = others.filter((other) => other.library === end.library && fitsWildcard(end.queue.text, other.queue.text));
        return found.length <= MAX_FITTING ? found.map((other) => ({ end, other })) : [];
      });
  const isRouted = (end: End): boolean =>
    consumers.some(({ library, accepts }) => library === end.library && accepts?.(end.queue, end.job));
  const isUnserved = (end: End): boolean => !taken.some((other) => addressOf(other) === addressOf(end)) && !isRouted(end);
  const pairs = [
    ...fitting(sent, taken).map(({ end, other }) => ({ from: end, to: other, guess: guessQueuePattern(end.queue.text, other.queue.text) })),
    ...fitting(taken, sent).map(({ end, other }) => ({ from: other, to: end, guess: guessQueuePattern(end.queue.text, other.queue.text) })),
  ].filter(({ from, guess }) => guess && isUnserved(from));
  return consumers.flatMap((end) => {
    const own = isPlain(end) ? pairs.filter(({ to }) => addressOf(to) === addressOf(end)) : [];
    const again = own.map(({ from, guess }) => ({
      ...end,
      queue: from.queue,
      onlyIfFed: true,
      bound: { to: end.bound?.to ?? end, guess },
    }));
    return own.length > 0 ? [{ ...end, isFed: true }, ...again] : [end];
  });
}
