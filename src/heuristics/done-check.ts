import { hasWord } from './words';

// Whether a condition or a query asks if an effect was already had is told from the public names and the strings in it. A match only
// ever keeps a warning back, and is listed with its place among the chain's signs of idempotency.

const DONE = (
  'sent unsent already processed delivered notified emailed mailed complete completed done dedup dedupe duplicate idempotent idempotency ' +
  'seen handled claim claimed acquired inserted'
).split(' ');
/** These say that money has moved, and nothing of any other effect. */
const SETTLED = ['paid', 'unpaid', 'charged', 'refunded', 'invoiced'];
const GIVEN_UP = ['cancel', 'cancelled', 'canceled', 'deleted', 'disabled', 'archived'];
const WAITING = ['pending', 'queued', 'unsent'];
const CLAIMS = /\bNX\b|^setnx$|on\s+conflict|^onConflict|\breturning\b|^updateMany$|^findOneAndUpdate$|^findOrCreate$|^sadd$/i;
const UNDONE_IN_SQL = /\b(\w+)"?(?:\s+is\s+null|\s*=\s*false)|status"?\s*=\s*'(\w+)/gi;
/** What an `UPDATE` sets, which is no part of what it asks for. */
const SETS_IN_SQL = /\bset\s[^]*?(\bwhere\b|$)/i;

const hasAny = (terms: readonly string[], words: readonly string[]): boolean => terms.some((term) => hasWord(term, words));

export const saysDone = (terms: readonly string[]): boolean => hasAny(terms, DONE) || terms.includes('attemptsMade');
export const saysSettled = (terms: readonly string[]): boolean => hasAny(terms, SETTLED);
export const saysGivenUp = (terms: readonly string[]): boolean => hasAny(terms, GIVEN_UP);

/** A write that only one of several tries can win. `terms` are its methods, keys and strings. */
export const claimsWork = (terms: readonly string[]): boolean => terms.some((term) => CLAIMS.test(term));

/** A query for the records that still wait. `unset` are the fields that it asks to be null or false. */
export function asksForUndone(unset: readonly string[], terms: readonly string[]): boolean {
  const filters = terms.map((term) => term.replace(SETS_IN_SQL, ''));
  const inSql = filters.flatMap((term) => Array.from(term.matchAll(UNDONE_IN_SQL), ([, column, state]) => column ?? state ?? ''));
  return (
    hasAny([...unset, ...inSql], [...DONE, ...SETTLED, ...WAITING]) ||
    (terms.includes('status') && terms.some((term) => WAITING.includes(term.toLowerCase()))) ||
    terms.some((term) => term === 'none' || /not\s*exists/i.test(term))
  );
}

/** An option or header of this name makes a service refuse the same request twice. */
export const isIdempotencyKey = (name: string): boolean =>
  (hasWord(name, ['idempotency', 'idempotent', 'idempotence']) && !name.includes(' ')) || name === 'PayPal-Request-Id';
