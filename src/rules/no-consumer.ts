import type { ChainFacts } from '../chains/analyse';
import { isNeverLoaded, unservedName } from '../chains/request/unserved';
import type { Chain } from '../model/chain';
import { message } from '../model/message';
import type { NamedPlace } from '../model/place';
import { respelling } from './fixes';
import { isNear, isNearRoute } from './near-names';
import { jobName, relatedAt, type Fault, type Rule } from './rule';
import { takesNamedJobs } from './unhandled-job-name';

function isMeant({ chain, linked }: ChainFacts, other: Chain): boolean {
  if (other.library !== chain.library || other.consumers.length === 0) return false;
  if (other.queue === chain.queue) return isNear(chain.job ?? '', other.job ?? '');
  // A workflow that is served on another task queue, whatever that is called.
  return (
    isNear(chain.queue, other.queue) ||
    isNearRoute(chain.queue, other.queue) ||
    (linked.behaviour.jobIs === 'function' && other.producers.length === 0 && other.job === chain.job && other.queue !== '*')
  );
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

const unprovided = ({ chain }: ChainFacts, handler: NamedPlace): Fault[] =>
  chain.producers.map((producer) => ({
    at: producer,
    severity: 'warning',
    message: message('request.noConsumer.unprovided', { name: jobName(chain), provider: handler.name ?? '' }),
    related: relatedAt(handler, message('request.related.listens', { name: chain.queue })),
  }));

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
    if (facts.linked.unprovided) return unprovided(facts, facts.linked.unprovided);
    const { queue, isUsed } = analysis.requests.of(chain);
    const served = queue.filter((other) => other.chain.consumers.length > 0);
    if (isUsed || served.some(takesNamedJobs) || (served.length > 0 && chain.job?.includes('*'))) return [];
    // A name that nothing feeds is the likelier slip.
    const near = analysis.chains.filter((other) => isMeant(facts, other.chain)).map((other) => other.chain);
    const meant = near.find(({ producers }) => producers.length === 0) ?? near[0];
    const name = served.length > 0 ? jobName(chain) : chain.queue;
    return chain.producers.map((producer) =>
      meant
        ? {
            at: producer,
            severity: 'warning',
            isSlip: true,
            message: message('request.noConsumer.near', { name, near: served.length > 0 ? jobName(meant) : meant.queue }),
            related: relatedAt(meant.consumers[0], message('request.related.listens', { name: jobName(meant) })),
            fix:
              served.length > 0
                ? respelling(context.flow, producer, chain.job ?? '', meant.job ?? '')
                : respelling(context.flow, producer, chain.queue, meant.queue),
          }
        : { at: producer, severity: 'info', message: message('request.noConsumer', { name }) },
    );
  },
};
