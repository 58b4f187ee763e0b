import type { ProducerEndpoint } from '../chains/join/join';
import { unreadResult } from '../chains/misuse/unread-result';
import { optionSite } from '../chains/request/options';
import { placeOfCall } from '../chains/sites/placing';
import { message } from '../model/message';
import { jobName, type Fault, type Rule } from './rule';

/** A request with one entry that is written out loses that one job at worst, and seldom. */
function hasOneEntry(end: ProducerEndpoint): boolean {
  const [entries, ...others] = optionSite(end.around.flow, end).arg(0).get('Entries').values;
  return (
    entries?.kind === 'array' && others.length === 0 && entries.node.elements.length === 1 && entries.node.elements[0]?.kind !== 'spread'
  );
}

export const enqueueResultIgnored: Rule = {
  id: 'enqueue-result-ignored',
  side: 'producer',
  check: ({ chain, linked }) =>
    linked.producers.flatMap((end): Fault[] => {
      const fields = end.behaviour.refusedEntries?.(end.site.run?.call.name ?? '');
      const call = fields && unreadResult(end, fields);
      if (!call) return [];
      const severity = end.around.flow.query(() => hasOneEntry(end)) ? 'info' : 'warning';
      return [
        {
          at: placeOfCall(call),
          severity,
          subject: call.name,
          message: message('misuse.resultIgnored', { job: jobName(chain), field: fields[0] ?? '' }),
        },
      ];
    }),
};
