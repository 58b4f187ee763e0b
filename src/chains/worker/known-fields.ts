// What a method has found out about its object's fields still holds in the method that it calls next:
//   close() { if (!this.file) return; remove(this.path()); }
//   path() { if (this.file) return this.file; return this.download(); } // never downloads for `close`
import { isLogical, presenceTest } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Expr, Fn, Operation, Region } from '../../syntax/tree';
import { oppositeOf, within } from './control';
import { withDecided } from './decided';
import type { TraceStep } from './reach';
import type { CallStep, Run } from './step';
import { truthOf, type Truth } from './truth';

/** Every way to set this many fields is tried. */
const MAX_FIELDS = 6;

type Branch = Region & { kind: 'if' };

const ownField = (expr: Expr): string | undefined => (expr.kind === 'member' && expr.object.kind === 'this' ? expr.name : undefined);

/** The fields of `this` whose presence a test asks about. */
function fieldsIn(test: Expr): string[] {
  const subject = uncast(presenceTest(test).subject);
  return isLogical(subject) ? [subject.left, subject.right].flatMap(fieldsIn) : [ownField(subject) ?? []].flat();
}

/** What a test gives where just these fields are truthy. Undefined where that does not settle it. */
const outcomeOf = (test: Expr, set: ReadonlySet<string>): Truth =>
  truthOf(test, (part) => {
    const field = ownField(part);
    return field === undefined ? undefined : set.has(field);
  });

function canAllRun(branches: readonly Branch[]): boolean {
  const fields = [...new Set(branches.flatMap(({ test }) => fieldsIn(test)))];
  if (fields.length > MAX_FIELDS) return true;
  const cases = fields.reduce<string[][]>((sets, field) => sets.flatMap((set) => [set, [...set, field]]), [[]]);
  return cases.some((set) => branches.every(({ test, holds }) => outcomeOf(test, new Set(set)) !== !holds));
}

/** Nothing that could change a field runs between two offsets of a function, on the way to `region`. */
function isQuiet(fn: Fn, start: number, end: number, region: Region | undefined): boolean {
  const around = regionsOf(region);
  if (around.some((one) => one.kind === 'loop' && one.start >= start)) return false;
  const notTaken = around.map((one) => oppositeOf(fn, one));
  const runsBetween = (op: Operation): boolean =>
    op.fn === fn && within(op, { start, end }) && !regionsOf(op.region).some((one) => notTaken.includes(one));
  // The lowered form keeps an `await` only on calls, so one before a name is looked for in the text.
  const pauses = fn.reads.some((read) => read.use !== 'called' && runsBetween(read) && fn.module.text.endsWith('await', read.start));
  return !pauses && !fn.calls.some(runsBetween) && !fn.module.writes.some(runsBetween);
}

const asksAboutFields = (region: Region): region is Branch => region.kind === 'if' && fieldsIn(region.test).length > 0;

/** The call runs a method of the object that it is made in. */
const staysOnObject = ({ op }: CallStep, { frame: { fn }, isCallback }: Run): boolean =>
  !isCallback &&
  ownField(op.callee) !== undefined &&
  fn.owner?.kind === 'class' &&
  fn.owner.members.some((one) => one.fn === fn && one.name === op.name);

/** The branches whose tests of `this` still hold when a call is made. */
function knownAt({ step: { op }, via, run }: TraceStep<CallStep>): Branch[] {
  // The call's arguments run before it, and the call itself is not within the span.
  const isFresh = (start: number): boolean => isQuiet(op.fn, start, op.end - 1, op.region);
  const own = regionsOf(op.region)
    .filter(asksAboutFields)
    .filter(({ test }) => isFresh(test.start));
  return via && run && staysOnObject(via.step, run) && isFresh(op.fn.start) ? [...knownAt(via), ...own] : own;
}

/** The run, without the branches that contradict what its callers have just tested. */
export function withKnownFields(reached: TraceStep<CallStep>, run: Run): Run {
  const { fn } = run.frame;
  const branches = staysOnObject(reached.step, run) ? fn.regions.filter(asksAboutFields) : [];
  const known = branches.length > 0 ? knownAt(reached) : [];
  if (known.length === 0) return run;
  const closed = branches.filter(
    (branch) =>
      isQuiet(fn, fn.start, branch.test.end, branch.parent) && !canAllRun([...known, ...regionsOf(branch).filter(asksAboutFields)]),
  );
  return withDecided(run, { ruledOut: closed });
}
