import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { wordsOf } from './words';

// `deps.sendInvoice()`, where nothing is seen to fill `deps`, is taken for a call of the top-level function of that name.

/** A name of one word belongs to too many functions. */
export const guessInjectedFunction = (name: string): Guess | undefined =>
  wordsOf(name).length > 1 ? { id: 'injected-function', reason: message('links.guess.injected', { name }) } : undefined;
