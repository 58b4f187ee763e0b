import { placeKey } from '../chains/order';
import { message } from '../model/message';
import { spansLine } from '../model/place';
import { awaiting } from './fixes';
import { jobName, relatedAt, type Rule } from './rule';

export const enqueueNotAwaited: Rule = {
  id: 'enqueue-not-awaited',
  side: 'producer',
  check: ({ chain }, { analysis, flow }) =>
    analysis.requests.of(chain).producers.flatMap(({ producer, ways }) =>
      ways.flatMap(({ trigger, dropped }) => {
        if (trigger.kind !== 'route' || !trigger.notAwaited) return [];
        return [
          {
            at: trigger.notAwaited,
            severity: 'warning' as const,
            subject: dropped,
            // One `catch` in a wrapper mends all of its callers.
            cause: spansLine(producer, trigger.notAwaited) ? undefined : `${placeKey(producer)} ${dropped}`,
            fix: awaiting(flow, trigger.notAwaited),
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
