import { message } from '../model/message';
import { type Rule, jobName } from './rule';

export const noProducer: Rule = {
  id: 'no-producer',
  check({ chain, linked }, context) {
    const { chains, requests } = context.analysis;
    const [consumer] = chain.consumers;
    if (!consumer || chain.producers.length > 0 || chain.elsewhere === 'fed' || context.mayBeHidden(chain, 'producer')) return [];
    const isDeadLetter = chains.some((other) => other.chain.edges.some((edge) => edge.chain === chain.id));
    const mayBeNamed = requests.of(chain).queue.some((other) => other.chain.producers.length > 0 && other.chain.job?.includes('*'));
    const { ownQueues } = linked.behaviour;
    if (
      isDeadLetter ||
      linked.consumers.some(({ isFed, site }) => isFed || site.spec.isFedByPlatform) ||
      mayBeNamed ||
      (ownQueues && chain.queue.startsWith(ownQueues))
    )
      return [];
    return [{ at: consumer, severity: 'info', message: message('request.noProducer', { name: jobName(chain) }) }];
  },
};
