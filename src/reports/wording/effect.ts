import { groupBy } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { Translate } from '../../model/translate';
import type { Effect } from '../../model/worker';
import { tellingEffects } from '../digest/steps';
import { conditionText } from './condition';

type Action = Pick<Effect, 'kind' | 'writes' | 'mayWrite'>;

/** "sends an email", to follow "The worker". */
export function effectPhrase({ kind, writes, mayWrite }: Action): Message {
  return message(writes ? 'effect.writes' : mayWrite ? 'worker.mayWrite' : 'effect.reads', { kind });
}

/** "send email", as one step of several. */
export function effectStep({ kind, writes, mayWrite }: Action): Message {
  return message(writes ? 'effect.step' : mayWrite ? 'worker.mayWrite.step' : 'effect.readStep', { kind });
}

const MOST_STEPS_TOLD = 6;

/** What holds for all the effects of one sort. Reads are mostly a means to something else, so their conditions are left to their rows. */
function sortOf(effects: readonly [Effect, ...Effect[]]): Message {
  const step = effectStep(effects[0]);
  const isUnsure = ({ possible, conditions, moreConditions, onFailure }: Effect): boolean =>
    [possible, moreConditions, onFailure].includes(true) || Boolean(conditions?.length);
  if (effects.every(({ onFailure }) => onFailure)) return message('worker.trail.onFailure', { step });
  return effects[0].writes && effects.every(isUnsure) ? message('worker.trail.sometimes', { step }) : step;
}

/** "read database → send email": each sort of effect where it first runs. Of very many the weightiest are told, and the rest counted. */
export function effectTrail(effects: readonly Effect[], translate: Translate): string {
  const usual = effects.filter(({ onFailure, writes }) => !onFailure || writes);
  const inOrder = (usual.length > 0 ? usual : effects).toSorted(
    (a, b) => Number(a.onFailure ?? 0) - Number(b.onFailure ?? 0) || a.order - b.order,
  );
  const sorts = [...groupBy(inOrder, (effect) => translate(effectStep(effect))).values()];
  const weightiest = new Set(tellingEffects(sorts.map(([first]) => first)).slice(0, MOST_STEPS_TOLD));
  const told = sorts.length > MOST_STEPS_TOLD ? sorts.filter(([first]) => weightiest.has(first)) : sorts;
  const trail = told.map((sort) => translate(sortOf(sort))).join(' → ');
  return told.length < sorts.length ? translate(message('worker.trail.more', { trail, n: sorts.length - told.length })) : trail;
}

/** "only if a && b", for the conditions on the way to a step. */
export function onlyIf({ conditions = [], moreConditions }: Pick<Effect, 'conditions' | 'moreConditions'>): Message | undefined {
  if (conditions.length === 0) return moreConditions ? message('worker.inSomeCases') : undefined;
  const condition = conditionText(conditions.map((code) => ({ code })));
  return message(moreConditions ? 'worker.onlyIfAndMore' : 'worker.onlyIf', { condition });
}
