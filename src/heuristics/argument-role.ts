import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { hasWord } from './words';

// Bull's `add` and `process` may start with a job's name, or leave it out. Where the argument cannot be followed, its own name decides.

const WORDS = {
  payload: ['data', 'payload', 'body'],
  count: ['concurrency', 'concurrent', 'worker', 'count', 'limit', 'max'],
};

export function guessArgument(name: string, role: keyof typeof WORDS): { isIt: boolean; guess: Guess } {
  const isIt = hasWord(name, WORDS[role]);
  return { isIt, guess: { id: 'argument-name', reason: message('links.guess.argument', { name, role: isIt ? role : 'name' }) } };
}
