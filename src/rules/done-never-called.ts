import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedAt } from './rule';

export const doneNeverCalled: Rule = {
  id: 'done-never-called',
  side: 'consumer',
  check({ chain, handlers }) {
    return handlers
      .flatMap(({ facts }) => facts.doneSkipped ?? [])
      .map((handler): Fault => ({
        at: handler,
        severity: 'warning',
        subject: chain.queue,
        message: message('rules.doneNeverCalled', { job: jobName(chain), done: handler.name }),
        related: relatedAt(handler.end, message('rules.related.pathEnd', { done: handler.name })),
      }));
  },
};
