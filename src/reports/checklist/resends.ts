import type { Chain } from '../../model/chain';
import type { NamedPlace } from '../../model/place';
import type { Effect } from '../../model/worker';
import type { Site } from './catches';
import { isMessageOrPayment } from './doings';
import type { CodeComparison, Side } from './edited-code';
import type { Delta } from './pair';
import { failingCallsAfter } from './step-order';

/** An email or a payment that nothing could fail after, and the new call that now can. */
export interface Resend {
  effect: Effect;
  call: NamedPlace;
}

/** `kept` are the writes that both versions have. */
export function newResend(before: Chain, after: Chain, kept: Delta<Effect>['kept'], code: CodeComparison): Resend | undefined {
  const failingAfter = (side: Side, effect: Effect, chain: Chain): Site[] =>
    failingCallsAfter(
      effect,
      chain,
      code.reports[side].unresolved.filter(({ role }) => role === 'producer'),
      code.trees[side],
    );
  // A list that was cut does not show that the send came last.
  if (before.omitted?.effects || before.omitted?.throws) return undefined;
  for (const { from, to: effect } of kept) {
    if (!isMessageOrPayment(effect) || effect.possible || effect.onFailure) continue;
    if (![...effect.path, effect].some(({ file }) => code.differs(file))) continue;
    const added = failingAfter('after', effect, after).find(
      ({ site, call }) =>
        code.isOnlyInWorkspace('after', site) && code.mentions('after', after, call.name) > code.mentions('before', before, call.name),
    );
    if (added && failingAfter('before', from, before).length === 0) return { effect, call: added.site };
  }
  return undefined;
}
