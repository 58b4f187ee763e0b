import { placeKey } from '../chains/order';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import { type Rule, jobName, relatedAt, relatedHandlers } from './rule';

export const enqueueInTransaction: Rule = {
  id: 'enqueue-in-transaction',
  side: 'producer',
  check: ({ chain }, { analysis }) =>
    analysis.requests.of(chain).producers.flatMap(({ producer, ways }) => {
      const open = uniqueBy(
        ways.flatMap(({ trigger }) => trigger.transaction ?? []),
        placeKey,
      );
      return open.length === 0
        ? []
        : [
            {
              at: producer,
              severity: 'warning' as const,
              message: message('request.enqueueInTransaction', { name: jobName(chain) }),
              related: [
                ...open.slice(0, 3).flatMap((place) => relatedAt(place, message('request.related.transaction'))),
                ...relatedHandlers(chain),
              ],
            },
          ];
    }),
};
