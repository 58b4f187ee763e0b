import type { Guess } from '../model/guess';
import { message } from '../model/message';

// Where only its interface is known of an object, and the classes that implement that give a field different values, each is taken.

export const guessImplementer = (type: string, field: string): Guess => ({
  id: 'implementer',
  reason: message('links.guess.implementer', { type, field }),
});

/** No caller is seen to get this implementation, so configuration is taken to put it in the place of the one that they do get. */
export const guessSwappedIn = (name: string): Guess => ({ id: 'swapped-in', reason: message('links.guess.swapped', { name }) });
