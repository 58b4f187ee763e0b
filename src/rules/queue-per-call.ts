import { madePerCall } from '../chains/misuse/made-per-call';
import { placeOfCall } from '../chains/sites/placing';
import { message } from '../model/message';
import { relatedAt, type Fault, type Rule } from './rule';

export const queuePerCall: Rule = {
  id: 'queue-per-call',
  side: 'producer',
  check: ({ chain, linked }, { analysis }) =>
    analysis.requests.of(chain).producers.flatMap(({ ways }, index): Fault[] => {
      const end = linked.producers[index];
      const trigger = ways.find((way) => way.trigger.kind !== 'call' && way.hops.some(({ call }) => call.fn.parent))?.trigger;
      const made = end && trigger && chain.producers[index]?.kind === 'enqueue' ? madePerCall(end) : undefined;
      if (!made || !trigger) return [];
      const related = relatedAt(trigger, message('request.related.trigger', { name: trigger.name }));
      return [
        {
          at: placeOfCall(made),
          severity: 'warning',
          subject: 'connection',
          message: message('misuse.perCall', { queue: chain.queue, kind: trigger.kind }),
          related,
        },
      ];
    }),
};
