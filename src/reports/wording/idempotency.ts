import { message, type Message } from '../../model/message';
import type { IdempotencySign } from '../../model/worker';

/** A done-check is always a guess, and an upsert is one where a condition is taken for it. */
export const isGuessedSign = ({ kind, guessed }: IdempotencySign): boolean => kind === 'check' || guessed === true;

/** "a key", "perhaps an upsert". */
export const signKind = (sign: IdempotencySign): Message =>
  message('tree.idempotencySign', { kind: sign.kind === 'upsert' && sign.guessed ? 'guessedUpsert' : sign.kind });
