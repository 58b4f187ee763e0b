import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedAt, relatedProducers } from './rule';
import { mostRetried, triesOf, triesPlace } from './tries';

export const errorSwallowed: Rule = {
  id: 'error-swallowed',
  check({ chain, handlers }) {
    const producer = mostRetried(chain);
    return handlers
      .flatMap(({ facts }) => facts.swallowed)
      .map((found): Fault => {
        const values = { job: jobName(chain), effect: found.name };
        return {
          at: found,
          severity: producer ? 'warning' : 'info',
          subject: found.name,
          message: producer
            ? message('rules.swallowed.retried', { ...values, tries: triesOf(producer) })
            : message('rules.swallowed.once', values),
          related: [...relatedAt(producer && triesPlace(producer), message('rules.related.tries')), ...relatedProducers(chain)],
        };
      });
  },
};
