// One routing key may carry many kinds of message, which the worker behind it tells apart by a field of the payload.
// The broker's routing is joined first. Each kind then becomes a job of its own, with the same consumers as its key.
import { groupBy } from '../../model/lists';
import { chainId } from './endpoints';
import type { Channel, ConsumerEndpoint, ProducerEndpoint } from './join';

/** A consumer's branches for one kind of message, or else the whole consumer. */
function branchesFor(end: ConsumerEndpoint, kind: string | undefined): ConsumerEndpoint[] {
  const { dispatch, shape, whole } = end.site;
  const isOnPayload = end.work === whole && dispatch?.path !== shape.key;
  const works = isOnPayload && kind !== undefined ? (dispatch?.works.filter(({ job }) => job === kind) ?? []) : [];
  return works.length > 0 ? works.map((work) => ({ ...end, work })) : [end];
}

/** The kind of a producer's message, if some consumer has a branch for it. */
function kindSent({ site }: ProducerEndpoint, { consumers }: Channel): string | undefined {
  const kind = site.behindKey?.string;
  return consumers.some((end) => branchesFor(end, kind)[0] !== end) ? kind : undefined;
}

/** A kind that another key of the exchange carries too, or is spelled like, stays under its key: a chain has one set of consumers. */
export function dividedBehindKeys(channels: readonly Channel[]): Channel[] {
  const idOf = (channel: Channel, kind: string | undefined): string =>
    kind === undefined ? channel.id : chainId(channel.library, channel.queue, kind);
  const claims = groupBy(
    channels.flatMap((channel) => [...new Set([channel.id, ...channel.producers.map((end) => idOf(channel, kindSent(end, channel)))])]),
    (id) => id,
  );
  return channels.flatMap((channel) => {
    const ownKind = (end: ProducerEndpoint): string | undefined => {
      const kind = kindSent(end, channel);
      return claims.get(idOf(channel, kind))?.length === 1 ? kind : undefined;
    };
    const byKind = groupBy(channel.producers, ownKind);
    if (byKind.size === 0) return [channel];
    return [...byKind].map(([kind, producers]) => ({
      ...channel,
      id: idOf(channel, kind),
      job: kind ?? channel.job,
      producers,
      consumers: channel.consumers.flatMap((end) => branchesFor(end, kind)),
    }));
  });
}
