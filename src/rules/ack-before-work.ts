import type { ChainFacts } from '../chains/analyse';
import { message } from '../model/message';
import type { Place } from '../model/place';
import { type Fault, type Rule, jobName, relatedAt, relatedHandlers } from './rule';
import { triesPlace } from './tries';

/** Its caller waits for a reply, and so learns of a failure. */
const REPLIES = /^(MessagePattern|RabbitRPC)$/;

/** Where a consumer is set to take its messages with `noAck`. For a producer, that is the one try that its consumer sets. */
function noAckPlaces({ chain, linked }: ChainFacts, waiver: string): Place[] {
  if (chain.producers.length === 0) {
    const options = linked.consumers.map(({ site }) => site.spec.options?.get(waiver));
    return options.flatMap((option) => (option?.literal === true ? (option.place ?? []) : []));
  }
  return chain.producers
    .filter(({ retry: { attempts } }) => attempts.origin === 'consumer' && attempts.value === 1)
    .flatMap((producer) => triesPlace(producer) ?? []);
}

export const ackBeforeWork: Rule = {
  id: 'ack-before-work',
  side: 'consumer',
  check(facts) {
    const { chain, handlers, linked } = facts;
    const job = jobName(chain);
    const replies = linked.consumers.every(({ site }) => REPLIES.test(site.run?.call.name ?? ''));
    const early = handlers
      .flatMap((handler) => handler.facts.earlyAcks)
      .map((ack): Fault => ({
        at: ack,
        severity: replies ? 'info' : 'warning',
        subject: ack.name,
        message: message('rules.earlyAck', { job, effect: ack.work.name }),
        related: relatedAt(ack.work, message('rules.related.work')),
      }));
    // `noAck` is often a deliberate choice.
    const waiver = linked.behaviour.acknowledgement?.waivedBy;
    const unacknowledged = waiver && chain.effects.some(({ writes }) => writes) ? noAckPlaces(facts, waiver) : [];
    return [
      ...early,
      ...unacknowledged.map((at): Fault => ({
        at,
        severity: 'info',
        subject: waiver,
        message: message('rules.noAck', { job }),
        related: relatedHandlers(chain),
      })),
    ];
  },
};
