import { message } from '../model/message';
import { type Fault, type Rule, relatedAt } from './rule';

export const effectOutsideStep: Rule = {
  id: 'effect-outside-step',
  side: 'consumer',
  check({ linked, handlers }) {
    if (!linked.behaviour.steps) return [];
    const outside = handlers
      .flatMap(({ facts }) => facts.effects)
      .filter(
        ({ effect, step, guard }) =>
          (step === 'before' || step === 'after') &&
          effect.writes &&
          effect.kind !== 'cache' &&
          !effect.possible &&
          guard?.kind !== 'annotation',
      );
    // Code after the last step is not replayed, and repeats only when it fails.
    return outside.map(({ effect, entry, step, guard, mayOnlyRead }): Fault => ({
      at: effect,
      severity: step === 'before' && !guard && !mayOnlyRead ? 'warning' : 'info',
      subject: effect.name,
      message: message(step === 'before' ? 'rules.outsideStep.before' : 'rules.outsideStep.after', { effect: effect.name }),
      related: effect.path.length > 0 ? relatedAt(entry, message('rules.related.entry')) : [],
    }));
  },
};
