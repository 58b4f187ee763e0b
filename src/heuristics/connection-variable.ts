import type { Guess } from '../model/guess';
import { message } from '../model/message';

// Where nothing shows what a store's client is made with, the variables that are named for that store's address and account are taken.

const PARTS =
  'URL|URI|HOST|HOSTNAME|PORT|USER|USERNAME|PASS|PASSWORD|NAME|DB|DATABASE|CONNECTION_STRING|ENDPOINT|REGION|ACCESS_KEY(?:_ID)?|SECRET(?:_ACCESS)?_KEY';

/** A pattern for `REDIS_HOST` and the like. One with further words, such as `TEST_REDIS_HOST`, may be for another server. */
export const connectionVariable = (storeWords: string): string => `(?:${storeWords})_?(?:${PARTS})`;

export const guessConnection = (name: string): Guess => ({
  id: 'setting-key',
  reason: message('worker.guess.connection', { package: name }),
});
