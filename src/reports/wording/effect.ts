import { message, type Message } from '../../model/message';
import type { Effect, EffectKind } from '../../model/worker';

type Action = Pick<Effect, 'kind' | 'writes'>;

/** "email". */
export function effectKind(kind: EffectKind): Message {
  return message('effect.kind', { kind });
}

/** "sends an email", to follow "The worker". */
export function effectPhrase({ kind, writes }: Action): Message {
  return message(writes ? 'effect.writes' : 'effect.reads', { kind });
}

/** "send email", as one step of several. */
export function effectStep({ kind, writes }: Action): Message {
  return message(writes ? 'effect.step' : 'effect.readStep', { kind });
}

/** The first effect of each sort (a kind, read or written), in the order they run. */
export function distinctEffects(effects: readonly Effect[]): Effect[] {
  const inOrder = effects.toSorted((a, b) => a.order - b.order);
  return inOrder.filter((effect) => inOrder.find(({ kind, writes }) => kind === effect.kind && writes === effect.writes) === effect);
}
