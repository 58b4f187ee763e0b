import { message } from '../model/message';
import { awaiting } from './fixes';
import { jobName, relatedHandlers, type Fault, type Rule } from './rule';

export const unawaitedWork: Rule = {
  id: 'unawaited-work',
  side: 'consumer',
  check({ chain, handlers, linked }, { flow }) {
    // A timer has no job that could be marked as done, or tried again.
    if (linked.behaviour.isTimer) return [];
    return handlers
      .flatMap(({ facts }) => facts.dropped)
      .map((drop): Fault => ({
        at: drop,
        severity: drop.isSideStep ? 'info' : 'warning',
        subject: drop.name,
        cause: drop.branchOf === undefined ? undefined : `${drop.file} ${drop.branchOf} ${drop.name}`,
        fix: awaiting(flow, drop),
        message: message(/(^|[.…])(forEach|map)$/.test(drop.name) ? 'rules.unawaited.each' : 'rules.unawaited', {
          job: jobName(chain),
          call: drop.name,
          effect: drop.effect,
        }),
        related: relatedHandlers(chain),
      }));
  },
};
