import type { Producer } from '../model/chain';
import { message } from '../model/message';
import { type Fault, type Rule, jobName, relatedAt } from './rule';
import { triesPlace } from './tries';

const REMOTE = new Set(['http', 'email', 'payment', 'storage']);

function retriesAtOnce({ retry: { attempts, backoff, waits } }: Producer): boolean {
  return (attempts.value ?? 1) > 1 && (waits?.length ? waits.every(({ maxMs }) => maxMs === 0) : backoff?.value?.type === 'none');
}

export const retryWithoutBackoff: Rule = {
  id: 'retry-without-backoff',
  check({ chain, linked }) {
    const remote = chain.effects.find(({ kind, possible, contained }) => REMOTE.has(kind) && !possible && !contained);
    // A broker's delivery limit has no delay to go with it.
    const producers = linked.behaviour.redelivery?.atOnce || chain.consumers.length === 0 ? [] : chain.producers.filter(retriesAtOnce);
    return producers.map((producer): Fault => ({
      at: triesPlace(producer) ?? producer,
      severity: remote && triesPlace(producer) ? 'warning' : 'info',
      subject: chain.queue,
      message: message(remote ? 'rules.noBackoff.remote' : 'rules.noBackoff.local', {
        job: jobName(chain),
        count: producer.retry.attempts.value ?? 0,
        effect: remote?.name ?? '',
      }),
      related: relatedAt(remote, message('rules.related.remote')),
    }));
  },
};
