/**
 * How far a query searches the workspace for the callers that fill a variable, field or collection. A search parses many files.
 * `near` makes none; `wiring`, only for a setter, a `register` or a constructor that stores what it is given; `far`, all.
 */
export type SearchScope = 'near' | 'wiring' | 'far';

/** A set of scopes has a bit for each. */
export const BIT: Record<SearchScope, number> = { near: 1, wiring: 2, far: 4 };
export const EVERY_SCOPE = 7;

/** This scope and the wider ones. */
export const scopesFrom = (least: SearchScope): number => EVERY_SCOPE & ~(BIT[least] - 1);
