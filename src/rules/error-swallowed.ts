import { message } from '../model/message';
import { rethrowing } from './fixes';
import { jobName, relatedAt, relatedProducers, type Fault, type Rule } from './rule';
import { mostRetried, retriedHandlers, triesOf, triesPlace } from './tries';

export const errorSwallowed: Rule = {
  id: 'error-swallowed',
  check(chainFacts, { flow }) {
    const { chain, handlers } = chainFacts;
    const retried = handlers.some(({ facts }) => facts.swallowed.length > 0) ? retriedHandlers(chainFacts) : [];
    return handlers
      .flatMap((handler) =>
        handler.facts.swallowed.map((found) => ({ found, producer: retried.includes(handler) ? mostRetried(chain) : undefined })),
      )
      .map(({ found, producer }): Fault => {
        const values = { job: jobName(chain), effect: found.name };
        return {
          at: found,
          severity: producer ? 'warning' : 'info',
          subject: found.name,
          fix: rethrowing(flow, found),
          message: producer
            ? message('rules.swallowed.retried', { ...values, tries: triesOf(producer) })
            : message('rules.swallowed.once', values),
          related: [...relatedAt(producer && triesPlace(producer), message('rules.related.tries')), ...relatedProducers(chain)],
        };
      });
  },
};
