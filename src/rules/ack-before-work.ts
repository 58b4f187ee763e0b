import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedAt, relatedHandlers } from './rule';
import { triesPlace } from './tries';

export const ackBeforeWork: Rule = {
  id: 'ack-before-work',
  check({ chain, handlers }) {
    const job = jobName(chain);
    const early = handlers
      .flatMap(({ facts }) => facts.earlyAcks)
      .map((ack): Fault => ({
        at: ack,
        severity: 'warning',
        subject: ack.name,
        message: message('rules.earlyAck', { job, effect: ack.work.name }),
        related: relatedAt(ack.work, message('rules.related.work')),
      }));
    // For AMQP, one try that the consumer sets is `noAck`, which is often a deliberate choice.
    const unacknowledged =
      chain.library === 'amqp' && chain.effects.some(({ writes }) => writes)
        ? chain.producers
            .filter(({ retry: { attempts } }) => attempts.origin === 'consumer' && attempts.value === 1)
            .flatMap((producer) => triesPlace(producer) ?? [])
        : [];
    return [
      ...early,
      ...unacknowledged.map((at): Fault => ({
        at,
        severity: 'info',
        subject: 'noAck',
        message: message('rules.noAck', { job }),
        related: relatedHandlers(chain),
      })),
    ];
  },
};
