import { message } from '../model/message';
import { type Rule, relatedAt } from './rule';

export const prefixMismatch: Rule = {
  id: 'prefix-mismatch',
  check({ chain }, context) {
    const { producers, consumers, queue } = chain;
    if (consumers.some(({ prefix }) => prefix === undefined) || chain.elsewhere === 'served' || context.mayBeHidden(chain, 'consumer'))
      return [];
    const stray = producers.find(({ prefix }) => prefix !== undefined && !consumers.some((consumer) => consumer.prefix === prefix));
    if (!stray) return [];
    return consumers.map((consumer) => ({
      at: consumer,
      severity: 'error',
      subject: queue,
      message: message('request.prefixMismatch', { queue, written: stray.prefix ?? '', read: consumer.prefix ?? '' }),
      related: relatedAt(stray, message('rules.related.producer')),
    }));
  },
};
