import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { wordsOf } from './words';

// `SQS_INVOICE_QUEUE_URL` is set by hand after the stack is deployed, and is taken to hold the URL of `InvoicesQueue`.

const FILLERS = new Set('aws sqs sns queue topic fifo url uri arn'.split(' '));
const DEAD_LETTERS = ['dlq', 'dead', 'deadletter'];

const tellingWords = (name: string): string[] =>
  wordsOf(name)
    .map((word) => (FILLERS.has(word) ? word : word.replace(/s$/, '')))
    .filter((word) => !FILLERS.has(word));

/** The one resource with just the variable's words. Failing that, the only one that has them all, unless a variable is known to carry it. */
export function guessResource(
  variable: string,
  names: readonly string[],
  isCarried: (name: string) => boolean,
): { name: string; guess: Guess } | undefined {
  const words = tellingWords(variable);
  const further = (name: string): string[] => tellingWords(name).filter((word) => !words.includes(word));
  const fitting = names.filter(
    (name) => words.every((word) => tellingWords(name).includes(word)) && !further(name).some((word) => DEAD_LETTERS.includes(word)),
  );
  const exact = fitting.filter((name) => further(name).length === 0);
  const [name, other] = exact.length > 0 ? exact : fitting;
  if (words.length === 0 || name === undefined || other !== undefined || (exact.length === 0 && isCarried(name))) return undefined;
  return { name, guess: { id: 'resource-variable', reason: message('links.guess.variable', { variable, name }) } };
}
