import { is, lineTo, type Reach, type TraceStep } from '../chains/worker/reach';
import type { CallStep } from '../chains/worker/step';
import { hasWord } from '../heuristics/words';
import { message } from '../model/message';
import { parameterAt } from '../syntax/expressions';
import { type Fault, type Rule, relatedAt } from './rule';

const RUNS_IN_PLACE = /^(map|flatMap|forEach|filter|reduce|find|some|every|then|catch|finally)$/;

const looksLikeStep = ({ op, isDurable }: CallStep): boolean => isDurable === true || hasWord(op.name, ['step']);

/** The call is not followed, is named like a step, or leads to one that is handed a parameter. */
function mayOpenStep({ step, order, last }: TraceStep<CallStep>, { steps }: Reach): boolean {
  if (RUNS_IN_PLACE.test(step.op.name)) return false;
  const isUnknown = step.unfollowed !== undefined || (!step.external && !step.effect && step.runs.every(({ isCallback }) => isCallback));
  const handsOn = (under: TraceStep): boolean => is(under, 'call') && looksLikeStep(under.step) && under.step.op.args.some(parameterAt);
  return isUnknown || looksLikeStep(step) || steps.slice(order + 1, last + 1).some(handsOn);
}

/** It runs under a callback that is given to what may be a step, such as an injected `runStep`. */
function mayBeInStep(reached: TraceStep | undefined, reach: Reach): boolean {
  const line = reached ? lineTo(reached) : [];
  const isGivenOne = ({ runs }: CallStep, below: readonly TraceStep[]): boolean =>
    runs.some(({ isCallback, frame }) => isCallback && below.some(({ step }) => step.op.fn === frame.fn));
  return line.some((at, index) => is(at, 'call') && isGivenOne(at.step, line.slice(index + 1)) && mayOpenStep(at, reach));
}

export const effectOutsideStep: Rule = {
  id: 'effect-outside-step',
  side: 'consumer',
  check({ linked, handlers }) {
    if (!linked.behaviour.steps) return [];
    const outside = handlers
      .flatMap(({ facts, reach }) => facts.effects.filter(({ effect }) => !mayBeInStep(reach.steps[effect.order], reach)))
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
