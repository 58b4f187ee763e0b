import type { EffectFacts } from '../chains/worker/facts';
import { message } from '../model/message';
import { jobName, relatedAt, type Fault, type Rule } from './rule';
import { isRedelivered, mostRetried, retriedHandlers, triesOf, triesPlace } from './tries';

export const retryWithoutIdempotency: Rule = {
  id: 'retry-without-idempotency',
  check(chainFacts) {
    const { chain, linked } = chainFacts;
    const producer = mostRetried(chain);
    if (!producer && !isRedelivered({ chain, linked })) return [];
    const count = producer ? triesOf(producer) : message('rules.tries.several');
    const tries = relatedAt(producer && triesPlace(producer), message('rules.related.tries'));
    // A route's catch may still answer with an error, which brings a retry.
    const isWorthALook = ({ step, effect, repeatable, mayOnlyRead }: EffectFacts): boolean =>
      step === undefined && (!effect.contained || linked.behaviour.servesRequest === true) && !repeatable && !mayOnlyRead;
    return retriedHandlers(chainFacts).flatMap(({ facts }): Fault[] => {
      const open = facts.effects.filter(
        ({ effect, guard, onFailure }) => effect.writes && effect.kind !== 'cache' && !effect.possible && !guard && !onFailure,
      );
      const repeated = open.filter(
        ({ once, repeatedBy, step }) => once && (repeatedBy !== undefined || (once === 'payment' && step !== 'inside')),
      );
      // Any other effect is only worth a look, and not even that where the handler shows that retries were thought of.
      const others = !producer || repeated.length > 0 || facts.idempotency.length > 0 ? [] : open.filter(isWorthALook).slice(0, 1);
      return [...repeated, ...others].map((found) => {
        const { effect, once, repeatedBy } = found;
        const key = !repeated.includes(found)
          ? 'rules.repeat.other'
          : once === 'payment'
            ? 'rules.repeat.payment'
            : repeatedBy?.loop
              ? 'rules.repeat.loop'
              : 'rules.repeat.later';
        return {
          at: effect,
          severity: repeated.includes(found) ? 'warning' : 'info',
          subject: effect.name,
          message: message(key, { job: jobName(chain), tries: count, effect: effect.name, later: repeatedBy?.name ?? '' }),
          related: [...relatedAt(repeatedBy, message(repeatedBy?.loop ? 'rules.related.loop' : 'rules.related.later')), ...tries],
        };
      });
    });
  },
};
