// Some clients do not throw. They answer with `{ error }`, so a call whose answer nobody reads fails in silence.
import { answersWithErrors } from '../../libraries/effects';
import type { Exit } from '../../model/worker';
import { namesAlong } from '../../syntax/public-names';
import { chainEnd } from './call-steps';
import { isUnread } from './promise-uses';
import { calleeName, reported } from './reach';
import { writes, type ReachedCall } from './work';

export const failsByValue = ({ step: { op, external } }: ReachedCall): boolean =>
  external !== undefined && answersWithErrors(external.package) && !namesAlong(op).includes('throwOnError');

/** The writes among `effects` after whose failure the job goes on as if they had come through. */
export const unreadErrors = (effects: readonly ReachedCall[]): Exit[] =>
  effects
    .filter((effect) => writes(effect) && failsByValue(effect) && chainEnd(effect.step.op) === effect.step.op && isUnread(effect.step.op))
    .map((effect) => ({ ...reported(effect), kind: 'failure', condition: calleeName(effect.step.op), unread: true }));
