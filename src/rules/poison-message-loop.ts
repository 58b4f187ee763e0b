import { placeKey } from '../chains/order';
import { limitsDeliveries } from '../chains/worker/requeues';
import { message } from '../model/message';
import type { Place } from '../model/place';
import { type Fault, type Rule, jobName, relatedProducers } from './rule';

export const poisonMessageLoop: Rule = {
  id: 'poison-message-loop',
  check({ handlers, chain, linked }) {
    const requeues = handlers.flatMap(({ facts: { requeues: found } }, index) =>
      found.length === 0 || limitsDeliveries(linked.consumers[index]) ? [] : found,
    );
    // A failed job that is handed to another queue is dead-lettered.
    const goesElsewhere = (requeue: Place): boolean =>
      chain.edges.some((edge) => placeKey(edge) === placeKey(requeue) && edge.chain !== chain.id);
    const isRefused = linked.behaviour.redelivery?.by === 'refusal';
    const isOwn = (requeue: Place): boolean => isRefused || !goesElsewhere(requeue);
    return requeues.filter(isOwn).map((requeue): Fault => ({
      at: requeue,
      severity: 'warning',
      subject: requeue.name,
      message: message(isRefused ? 'rules.poison' : 'rules.poison.again', { job: jobName(chain), call: requeue.name }),
      related: relatedProducers(chain),
    }));
  },
};
