import { message } from '../model/message';
import type { Rule } from './rule';

export const unboundedRetention: Rule = {
  id: 'unbounded-retention',
  infoPer: 'queue',
  check: ({ chain, linked }, { analysis }) =>
    analysis.requests.of(chain).producers.flatMap(({ unbounded }) =>
      unbounded
        ? [
            {
              at: unbounded,
              severity: 'info' as const,
              subject: linked.behaviour.cleanUp?.oneStore ? chain.library : chain.queue,
              message: message('request.unboundedRetention', { queue: chain.queue, library: chain.library.replace('-', '') }),
            },
          ]
        : [],
    ),
};
