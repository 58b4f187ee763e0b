import { placeKey } from '../chains/order';
import { mayRollBackAfter, needsNoRows, onlyReads } from '../chains/request/stakes';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedAt, relatedHandlers } from './rule';

export const enqueueInTransaction: Rule = {
  id: 'enqueue-in-transaction',
  side: 'producer',
  check: ({ chain, linked }, { analysis, flow }) =>
    analysis.requests.of(chain).producers.flatMap(({ producer, ways }, index): Fault[] => {
      const inside = ways.filter(({ trigger }) => trigger.transaction);
      const open = uniqueBy(
        inside.flatMap(({ trigger }) => trigger.transaction ?? []),
        placeKey,
      );
      if (!open[0]) return [];
      const mayRollBack = (): boolean => inside.some((way) => mayRollBackAfter(flow, way, linked.producers[index]?.calls[0]));
      const isHarmless = (needsNoRows(chain) && !mayRollBack()) || open.every((place) => onlyReads(flow, place));
      return [
        {
          at: producer,
          severity: isHarmless ? 'info' : 'warning',
          cause: `${placeKey(open[0])} ${producer.file}`,
          message: message('request.enqueueInTransaction', { name: jobName(chain) }),
          related: [
            ...open.slice(0, 3).flatMap((place) => relatedAt(place, message('request.related.transaction'))),
            ...relatedHandlers(chain),
          ],
        },
      ];
    }),
};
