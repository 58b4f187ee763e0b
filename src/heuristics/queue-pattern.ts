import type { Guess } from '../model/guess';
import { message } from '../model/message';

// `scrape-${engine}` at one end and `scrape-fast` at the other are taken for one queue, where the first meets nothing else.

/** With fewer letters, a pattern fits too many names. */
const FIXED_LETTERS = 4;

export const guessQueuePattern = (pattern: string, name: string): Guess | undefined =>
  pattern.replace(/[\W_]/g, '').length >= FIXED_LETTERS
    ? { id: 'queue-pattern', reason: message('links.guess.pattern', { pattern, name }) }
    : undefined;
