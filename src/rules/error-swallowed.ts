import type { Chain } from '../model/chain';
import { message } from '../model/message';
import { rethrowing } from './fixes';
import { jobName, relatedAt, relatedProducers, type Fault, type Rule } from './rule';
import { mostRetried, retriedHandlers, triesOf, triesPlace } from './tries';

/** Only a schedule starts the job, at least once a day, so its next run does what a retry would. */
const runsDaily = ({ producers }: Chain): boolean =>
  producers.every(({ schedule }) => /^(\S+ +){2,3}[*?] +\* +[*?]$/.test(schedule?.cron?.trim() ?? ''));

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
          severity: producer && !runsDaily(chain) ? 'warning' : 'info',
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
