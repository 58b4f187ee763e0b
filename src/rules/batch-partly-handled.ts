import { isAtOrUnder, joinedPath } from '../chains/handlers/job-tracker';
import { jobUsesOf, registrationOfEnd, type JobUse } from '../chains/misuse/job-uses';
import { message } from '../model/message';
import { jobName, relatedAt, type Fault, type Rule } from './rule';

export const batchPartlyHandled: Rule = {
  id: 'batch-partly-handled',
  side: 'consumer',
  check: ({ chain, linked }) =>
    linked.consumers.flatMap((end): Fault[] => {
      const { list = '', size = 1 } = end.around.flow.query(() => end.site.library.batch?.(registrationOfEnd(end))) ?? {};
      const uses = size > 1 ? jobUsesOf(end) : [];
      const isFirst = ({ path }: JobUse): boolean => isAtOrUnder(path, joinedPath(list, '0'));
      const takesOthers = (use: JobUse): boolean =>
        isAtOrUnder(list, use.path) ? use.isHandedOn : isAtOrUnder(use.path, list) && !isFirst(use);
      const first = uses.find(isFirst);
      if (!first || uses.some((use) => takesOthers(use) && use.path !== joinedPath(list, 'length'))) return [];
      const text = message('misuse.batch', { job: jobName(chain), size: Number.isFinite(size) ? size : 0 });
      return [
        {
          at: first.at,
          severity: 'warning',
          subject: chain.queue,
          message: text,
          related: relatedAt(end.place, message('misuse.related.batch')),
        },
      ];
    }),
};
