import { placeKey } from '../chains/order';
import { limitsDeliveries } from '../chains/worker/requeues';
import { message } from '../model/message';
import type { Place } from '../model/place';
import { type Fault, type Rule, jobName, relatedProducers } from './rule';

export const poisonMessageLoop: Rule = {
  id: 'poison-message-loop',
  side: 'consumer',
  check({ handlers, chain, linked }) {
    const requeues = handlers.flatMap(({ facts: { requeues: found } }, index) =>
      found.length === 0 || limitsDeliveries(linked.consumers[index]) ? [] : found,
    );
    // A failed job that is handed to another queue is dead-lettered.
    const goesElsewhere = (requeue: Place): boolean =>
      chain.edges.some((edge) => placeKey(edge) === placeKey(requeue) && edge.chain !== chain.id);
    const isRefused = linked.behaviour.redelivery?.by === 'refusal';
    const isOwn = (requeue: Place): boolean => isRefused || !goesElsewhere(requeue);
    const loops = requeues.filter(isOwn).map((requeue): Fault => ({
      at: requeue,
      severity: 'warning',
      subject: requeue.name,
      message: message(isRefused ? 'rules.poison' : 'rules.poison.again', { job: jobName(chain), call: requeue.name }),
      related: relatedProducers(chain),
    }));
    // The broker's version is not in the code, so this is only worth a look.
    const uncounted = handlers
      .flatMap(({ facts }) => facts.requeues)
      .filter((requeue) => !requeues.includes(requeue) && linked.behaviour.redelivery?.mayNotCount?.test(requeue.name))
      .map((requeue): Fault => ({
        at: requeue,
        severity: 'info',
        subject: requeue.name,
        message: message('rules.poison.uncounted', { call: requeue.name }),
      }));
    return [...loops, ...uncounted];
  },
};
