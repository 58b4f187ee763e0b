import { message } from '../model/message';
import type { Rule } from './rule';

export const dedupeKeyConstant: Rule = {
  id: 'dedupe-key-constant',
  side: 'producer',
  check: ({ chain }, { analysis }) =>
    analysis.requests.of(chain).producers.flatMap(({ producer, key }) => {
      const { dedupeKey } = producer.retry;
      if (!dedupeKey || producer.kind === 'schedule' || !key?.blocks || key.varying === undefined) return [];
      return [
        {
          at: producer,
          severity: 'warning' as const,
          message: message('request.dedupeKeyConstant', { option: dedupeKey.option, key: dedupeKey.value ?? '', field: key.varying }),
        },
      ];
    }),
};
