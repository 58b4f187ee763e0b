import { registrationOfEnd, runsOfEnd } from '../chains/misuse/job-uses';
import { unacknowledgedIn } from '../chains/misuse/unacknowledged';
import { isPlain } from '../libraries/ignored-options';
import { message } from '../model/message';
import { placeOf } from '../syntax/place';
import { jobName, relatedAt, type Fault, type Rule } from './rule';

export const neverAcknowledged: Rule = {
  id: 'never-acknowledged',
  side: 'consumer',
  check: ({ chain, linked }) =>
    linked.consumers.flatMap((end): Fault[] => {
      const { acknowledgement } = end.behaviour;
      const { flow } = end.around;
      const { options, handler, fetches } = end.site.spec;
      const [frame] = runsOfEnd(end);
      // A package that wraps the handler may acknowledge for it.
      if (!acknowledgement || !frame || fetches !== undefined || !handler.isFunction) return [];
      const mayBeWaived =
        acknowledgement.waivedBy !== undefined &&
        (!isPlain(options, acknowledgement.waivedBy) ||
          (options?.get(acknowledgement.waivedBy).isGiven === true && options.get(acknowledgement.waivedBy).literal !== false));
      const completion = mayBeWaived ? undefined : flow.query(() => acknowledgement.completion?.(registrationOfEnd(end)));
      const pathEnd = completion && unacknowledgedIn(flow, frame, acknowledgement, completion);
      if (!pathEnd) return [];
      return [
        {
          at: placeOf(frame.fn.module, frame.fn.head),
          severity: 'warning',
          subject: completion === 'never' ? 'ack' : 'return',
          message: message(completion === 'never' ? 'misuse.unacknowledged' : 'misuse.unreturned', { job: jobName(chain) }),
          related: relatedAt(pathEnd, message('misuse.related.pathEnd')),
        },
      ];
    }),
};
