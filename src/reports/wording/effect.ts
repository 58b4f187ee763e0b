import { distinct } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { Translate } from '../../model/translate';
import type { Effect } from '../../model/worker';
import { tellingEffects } from '../digest/steps';

type Action = Pick<Effect, 'kind' | 'writes' | 'mayWrite'>;

/** "sends an email", to follow "The worker". */
export function effectPhrase({ kind, writes, mayWrite }: Action): Message {
  return message(writes ? 'effect.writes' : mayWrite ? 'worker.mayWrite' : 'effect.reads', { kind });
}

/** "send email", as one step of several. */
export function effectStep({ kind, writes, mayWrite }: Action): Message {
  return message(writes ? 'effect.step' : mayWrite ? 'worker.mayWrite.step' : 'effect.readStep', { kind });
}

const MOST_STEPS_TOLD = 4;

/** "read database → send email": the weightiest sorts of effect, in the order they first run. */
export function effectTrail(effects: readonly Effect[], translate: Translate): string {
  const usual = effects.filter(({ onFailure }) => !onFailure);
  const told = tellingEffects(usual.length > 0 ? usual : effects).slice(0, MOST_STEPS_TOLD);
  return distinct(told.sort((a, b) => a.order - b.order).map((effect) => translate(effectStep(effect)))).join(' → ');
}
