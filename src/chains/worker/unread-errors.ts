// Some clients do not throw. They answer with `{ error }`, so a call whose answer nobody reads fails in silence.
import { answersWithErrors } from '../../libraries/effects';
import type { Exit } from '../../model/worker';
import { userOf } from '../../syntax/expressions';
import { namesAlong } from '../../syntax/public-names';
import type { Call } from '../../syntax/tree';
import { contains, isOnlyTested, readsOfResult } from '../../syntax/uses';
import { chainEnd } from './call-steps';
import { calleeName, reported } from './reach';
import { writes, type ReachedCall } from './work';

export const failsByValue = ({ step: { op, external } }: ReachedCall): boolean =>
  external !== undefined && answersWithErrors(external.package) && !namesAlong(op).includes('throwOnError');

function isUnread(call: Call): boolean {
  const isHandedOn = call.argumentOf ?? userOf(call, call.fn) ?? call.fn.returns.find(({ value }) => contains(value, call));
  return call.use === 'awaited' && !isHandedOn && !isOnlyTested(call) && readsOfResult(call).length === 0;
}

/** The writes among `effects` after whose failure the job goes on as if they had come through. */
export const unreadErrors = (effects: readonly ReachedCall[]): Exit[] =>
  effects
    .filter((effect) => writes(effect) && failsByValue(effect) && chainEnd(effect.step.op) === effect.step.op && isUnread(effect.step.op))
    .map((effect) => ({ ...reported(effect), kind: 'failure', condition: calleeName(effect.step.op), unread: true }));
