import { uncast } from '../../syntax/names';
import type { Expr, Module } from '../../syntax/tree';
import { quoteOf } from '../quote';
import { calleeName } from './reach';

const shortened = (words: string): string => (words.length > 80 ? `${words.slice(0, 80).replace(/\s+\S*$/, '')}…` : words);

/** An error's class, and the fixed parts of its text: `Error: No seat … on this flight`. */
export function withText(kind: string, text: Expr | undefined): string {
  const words = (text?.kind === 'template' ? text.parts : text ? [text] : [])
    .map((part) => (part.kind === 'literal' ? String(part.value) : '…'))
    .join('')
    .replace(/\s+/g, ' ');
  return /\w/.test(words) ? `${kind}: ${shortened(words)}` : kind;
}

/** What to call a value that is thrown. */
export function errorName(module: Module, value: Expr): string {
  const error = uncast(value);
  return error.kind === 'call' ? withText(calleeName(error), error.args[0]) : quoteOf(module, error, 60);
}
