import { message } from '../model/message';
import { relatedAt, sceneOf, type Rule } from './rule';

export const queueNotCreated: Rule = {
  id: 'queue-not-created',
  check(facts, { mayBeHidden }) {
    const { chain, linked } = facts;
    const scene = sceneOf(facts);
    const [first, ...others] = chain.producers;
    if (
      !first ||
      chain.elsewhere === 'served' ||
      mayBeHidden(chain, 'consumer') ||
      !scene?.around.flow.query(() => linked.behaviour.isUncreated?.(scene))
    )
      return [];
    const related = others.slice(0, 3).flatMap((producer) => relatedAt(producer, message('rules.related.producer')));
    return [
      { at: first, severity: 'warning', subject: chain.queue, message: message('misuse.uncreated', { queue: chain.queue }), related },
    ];
  },
};
