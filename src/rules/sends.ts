import type { ChainFacts } from '../chains/analyse';
import { sendsOf } from '../chains/worker/sent-payload';
import type { Place } from '../model/place';
import type { SentPayload } from '../model/worker';

export interface PlacedSend {
  /** The enqueue, or the call that hands it its payload. */
  at: Place;
  payload: SentPayload;
  /** Whether it goes to the chain's consumer of this index. */
  reaches(consumer: number): boolean;
}

/** Every payload that is sent on a chain. */
export const sendsOn = ({ linked }: ChainFacts): PlacedSend[] =>
  linked.producers.flatMap((end) => {
    const { target } = end.site.spec;
    const reaches = (index: number): boolean => target === undefined || (linked.consumers[index]?.site.spec.id ?? target) === target;
    return sendsOf(end.around.flow, end).map(({ caller, payload }) => ({ at: caller ?? end.place, payload, reaches }));
  });

/** The object that holds a dotted field; `''` is the payload itself. */
export const parentOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('.')));

/** The field is not written out, and may come with an object whose fields are not all known. */
export function mayHoldUnseen({ fields, open }: SentPayload, name: string): boolean {
  const parent = parentOf(name);
  const isOpaque = fields.some((field) => field.name === parent && field.type !== 'object');
  return (
    !fields.some((field) => field.name === name) &&
    (isOpaque || open.some((path) => path === parent || (path === '' && !fields.some((field) => field.name === parent))))
  );
}
