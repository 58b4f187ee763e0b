import { namesAlong } from '../syntax/public-names';
import type { Call, Expr } from '../syntax/tree';
import { hasWord } from './words';

// A method that is named as a log level is taken to do nothing but log, where nobody takes its result or its object is called a logger.

const LEVELS = ['log', 'trace', 'debug', 'verbose', 'info', 'warn', 'warning', 'error', 'fatal', 'silly'];

export const isLogMethod = (name: string): boolean => LEVELS.includes(name);

export const namesLogger = (object: Expr): boolean =>
  namesAlong(object).some((one) => hasWord(one, ['console', 'logger', 'logging']) || one === 'log');

export function looksLikeLogging({ callee, name, use }: Call): boolean {
  if (callee.kind !== 'member' || callee.object.kind === 'this' || !isLogMethod(name)) return false;
  const names = namesAlong(callee.object);
  // An audit trail is written to the database, under a logger's words.
  if (hasWord(names.at(-1) ?? '', ['audit']) && !hasWord(names.at(-1) ?? '', ['logger'])) return false;
  return use === 'dropped' || namesLogger(callee.object);
}
