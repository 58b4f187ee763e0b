import { placeKey } from '../chains/order';
import { message } from '../model/message';
import { type Rule, jobName, relatedAt } from './rule';

export const enqueueNotAwaited: Rule = {
  id: 'enqueue-not-awaited',
  check: ({ chain }, { analysis }) =>
    analysis.requests.of(chain).producers.flatMap(({ producer, ways }) =>
      ways.flatMap(({ trigger, dropped }) => {
        if (trigger.kind !== 'route' || !trigger.notAwaited) return [];
        return [
          {
            at: trigger.notAwaited,
            severity: 'warning' as const,
            subject: dropped,
            message: message('request.enqueueNotAwaited', { name: jobName(chain), route: trigger.name, call: dropped ?? '' }),
            related: [
              ...relatedAt(trigger, message('request.related.trigger', { name: trigger.name })),
              ...relatedAt(placeKey(producer) === placeKey(trigger.notAwaited) ? undefined : producer, message('rules.related.producer')),
            ],
          },
        ];
      }),
    ),
};
