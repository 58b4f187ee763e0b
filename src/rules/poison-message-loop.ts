import { limitsDeliveries } from '../chains/worker/acknowledgements';
import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedProducers } from './rule';

export const poisonMessageLoop: Rule = {
  id: 'poison-message-loop',
  check({ handlers, chain, linked }) {
    const requeues = handlers.flatMap(({ facts: { requeues: found } }, index) =>
      found.length === 0 || limitsDeliveries(linked.consumers[index]) ? [] : found,
    );
    return requeues.map((requeue): Fault => ({
      at: requeue,
      severity: 'warning',
      subject: requeue.name,
      message: message('rules.poison', { job: jobName(chain), call: requeue.name }),
      related: relatedProducers(chain),
    }));
  },
};
