import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { hasWord } from './words';

// Where a worker hands the job to several functions that it was given, and no fact sets one apart, their names pick the handler.

const HANDLING = ['handle', 'handler', 'process', 'processor', 'execute', 'perform', 'run', 'work', 'consume', 'callback'];
const ASIDE = [
  'error',
  'fail',
  'failed',
  'complete',
  'completed',
  'success',
  'before',
  'after',
  'delete',
  'ack',
  'log',
  'validate',
  'parse',
];

const rankOf = (name: string): number => Number(hasWord(name, HANDLING)) - 2 * Number(hasWord(name, ASIDE));

/** The likeliest of several names; the first, where none is likelier. */
export function guessHandler(names: readonly string[]): { name: string; guess: Guess } {
  const [name = ''] = names.toSorted((a, b) => rankOf(b) - rankOf(a));
  return { name, guess: { id: 'handler-name', reason: message('links.guess.handler', { name, names }) } };
}
