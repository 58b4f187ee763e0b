import type { ChainFacts } from '../chains/analyse';
import { isNeverLoaded, unservedName } from '../chains/request/unserved';
import type { Chain } from '../model/chain';
import { message } from '../model/message';
import { isNear } from './near-names';
import { type Fault, type Rule, jobName, relatedAt } from './rule';
import { takesNamedJobs } from './unhandled-job-name';

function isMeant({ chain, linked }: ChainFacts, other: Chain): boolean {
  if (other.library !== chain.library || other.consumers.length === 0 || other.producers.length > 0 || other.elsewhere === 'fed')
    return false;
  if (other.queue === chain.queue) return isNear(chain.job ?? '', other.job ?? '');
  // A workflow that is served on another task queue, whatever that is called.
  return isNear(chain.queue, other.queue) || (linked.behaviour.jobIs === 'function' && other.job === chain.job && other.queue !== '*');
}

function unserved({ chain, linked }: ChainFacts): Fault[] {
  const [first, ...others] = linked.consumers.map(unservedName);
  if (first === undefined || others.includes(undefined)) return [];
  return chain.producers.map((producer) => ({
    at: producer,
    severity: 'warning',
    message: message('request.noConsumer.unserved', { name: chain.queue, function: first }),
    related: relatedAt(chain.consumers[0], message('request.related.listens', { name: chain.queue })),
  }));
}

function neverLoaded({ chain, linked }: ChainFacts): Fault[] {
  const [first] = chain.consumers;
  const isDead = chain.consumers.every((consumer, index) => linked.consumers[index] && isNeverLoaded(consumer, linked.consumers[index]));
  if (!first || !isDead) return [];
  return chain.producers.map((producer) => ({
    at: producer,
    severity: 'info',
    message: message('request.noConsumer.unloaded', { name: jobName(chain), file: first.file }),
    related: relatedAt(first, message('request.related.listens', { name: chain.queue })),
  }));
}

export const noConsumer: Rule = {
  id: 'no-consumer',
  check(facts, context) {
    const { chain } = facts;
    const { analysis } = context;
    if (chain.elsewhere === 'served' || chain.queue === '*' || context.mayBeHidden(chain, 'consumer')) return [];
    if (chain.consumers.length > 0) return [...unserved(facts), ...neverLoaded(facts)];
    const { queue, isUsed } = analysis.requests.of(chain);
    const served = queue.filter((other) => other.chain.consumers.length > 0);
    if (isUsed || served.some(takesNamedJobs) || (served.length > 0 && chain.job?.includes('*'))) return [];
    const isUnfed = (other: ChainFacts): boolean =>
      other.chain.queue === chain.queue || analysis.requests.of(other.chain).queue.every((one) => one.chain.producers.length === 0);
    const meant = analysis.chains.find((other) => isMeant(facts, other.chain) && isUnfed(other))?.chain;
    const name = served.length > 0 ? jobName(chain) : chain.queue;
    return chain.producers.map((producer) =>
      meant
        ? {
            at: producer,
            severity: 'warning',
            message: message('request.noConsumer.near', { name, near: served.length > 0 ? jobName(meant) : meant.queue }),
            related: relatedAt(meant.consumers[0], message('request.related.listens', { name: jobName(meant) })),
          }
        : { at: producer, severity: 'info', message: message('request.noConsumer', { name }) },
    );
  },
};
