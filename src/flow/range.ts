/**
 * How far a question searches the workspace for the callers that fill a variable, field or collection. A search parses many files.
 * `near` makes none; `wiring`, only for a setter, a `register` or a constructor that stores what it is given; `far`, all.
 */
export type Range = 'near' | 'wiring' | 'far';

/** A set of ranges has a bit for each. */
export const BIT: Record<Range, number> = { near: 1, wiring: 2, far: 4 };
export const EVERY_RANGE = 7;

/** This range and the wider ones. */
export const rangesFrom = (least: Range): number => EVERY_RANGE & ~(BIT[least] - 1);
