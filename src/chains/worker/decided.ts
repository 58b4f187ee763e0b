// What a walk knows of a function's branches, beyond what the function's own frame shows.
import { regionsOf } from '../../syntax/names';
import type { Fn, Operation, Region } from '../../syntax/tree';
import type { Decided, Run } from './step';

const joined = (a: Iterable<Region> = [], b: Iterable<Region> = []): ReadonlySet<Region> | undefined => {
  const all = new Set([...a, ...b]);
  return all.size > 0 ? all : undefined;
};

/** The run, with more of its branches decided. */
export function withDecided(run: Run, more: { [K in keyof Decided]: Iterable<Region> | undefined } | undefined): Run {
  const [ruledOut, ruledIn] = [joined(more?.ruledOut), joined(more?.ruledIn)];
  return (ruledOut ?? ruledIn) ? { ...run, ruledOut: joined(run.ruledOut, ruledOut), ruledIn: joined(run.ruledIn, ruledIn) } : run;
}

/** Tells whether an operation is cut off by a `return` in a case that is surely taken. No region says so, as one does after an `if`. */
export function followsTakenCase(fn: Fn, holds: (region: Region) => boolean): (op: Operation) => boolean {
  // Whatever follows the switch has passed the same early returns.
  const isSure = (region: Region): boolean => (region.kind === 'if' && region.afterExit === true) || holds(region);
  const taken = fn.returns.find(({ region }) => region?.kind === 'case' && regionsOf(region).every(isSure));
  return (op) => taken !== undefined && op.start >= taken.end;
}
