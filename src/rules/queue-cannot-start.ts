import { message } from '../model/message';
import { sceneOf, type Rule } from './rule';

export const queueCannotStart: Rule = {
  id: 'queue-cannot-start',
  check(facts) {
    const scene = sceneOf(facts);
    const { queue } = facts.chain;
    const refusals = scene?.around.flow.query(() => facts.linked.behaviour.refusals?.(scene)) ?? [];
    return refusals.map(({ at, why }) => ({
      at,
      severity: 'error',
      subject: why === 'colon' ? queue : why,
      message: message('misuse.cannotStart', { why, queue }),
    }));
  },
};
