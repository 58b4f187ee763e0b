import { isEquality, isLogical, subexpressionsOf, userOf } from '../../syntax/expressions';
import { regionsOf, rootOf, uncast } from '../../syntax/names';
import { namesAmong } from '../../syntax/public-names';
import type { Binding, Call, Expr, Fn, Member, Region } from '../../syntax/tree';
import type { TraceStep } from '../worker/reach';
import type { CallStep } from '../worker/step';

const covers = (outer: { start: number; end: number }, inner: { start: number; end: number }): boolean =>
  outer.start <= inner.start && outer.end >= inner.end;

/** The code throws under a test of one of these. */
function throwsWithout(call: Call, tested: readonly Expr[]): boolean {
  const isTest = (region: Region | undefined): boolean => region?.kind === 'if' && tested.some((expr) => covers(region.test, expr));
  return call.fn.throws.some(({ region }) => isTest(region));
}

/** The variable that holds a call's result, or a field of it. */
function holderOf(call: Call): Binding | undefined {
  const holds = (value: Expr): boolean =>
    covers(value, call) && (value.kind === 'member' ? holds(value.object) : uncast(value) === call || uncast(value).kind === 'member');
  return call.fn.reads
    .map(({ expr }) => rootOf(expr))
    .flatMap((root) => (root.kind === 'ref' && root.binding?.definitions.some(({ value }) => holds(value)) ? [root.binding] : []))[0];
}

/** What is asked of a store to learn whether it is filled. */
const ASKS_IF_FILLED = ['isActive', 'has', 'getStore', 'active'];

/** The value, or what an optional chain takes of it, is compared, tested or given a fallback where it stands. */
function isTestedInPlace(expr: Expr, fn: Fn, isOptional = false): boolean {
  const user = userOf(expr, fn);
  if (user?.kind === 'member') return (isOptional || user.optional === true) && isTestedInPlace(user, fn, true);
  if (user?.kind === 'call') return isOptional && user.callee === expr && isTestedInPlace(user, fn, true);
  return (
    isEquality(user) || (isLogical(user) && uncast(user.left) === expr) || (user?.kind === 'conditional' && uncast(user.test) === expr)
  );
}

const opensOptionally = (member: Member): boolean =>
  member.object.kind === 'member' ? opensOptionally(member.object) : member.optional === true;

/** Whether the code goes on sensibly when a call gives `undefined`. A result that is returned is judged where it arrives. */
export function copesWithAbsence({ step: { op: call }, via, run }: TraceStep<CallStep>): boolean {
  const { fn } = call;
  const user = userOf(call, fn);
  const isGuarded = regionsOf(call.region).some(
    (region) => region.kind === 'if' && namesAmong(subexpressionsOf(region.test)).some((name) => ASKS_IF_FILLED.includes(name)),
  );
  if (isGuarded || isTestedInPlace(call, fn)) return true;
  const isOpened = fn.reads.some(({ expr }) => expr.kind === 'member' && !expr.optional && uncast(expr.object) === call);
  if (isOpened || (user?.kind === 'member' && !user.optional && !user.inPattern)) return false;
  const holder = holderOf(call);
  const uses = fn.reads.filter(({ expr }) => {
    const root = rootOf(expr);
    return holder !== undefined && root.kind === 'ref' && root.binding === holder;
  });
  const tests = uses.filter(({ use }) => use === 'tested' || use === 'defaulted').map(({ expr }) => expr);
  if (throwsWithout(call, [call, ...tests])) return false;
  if (
    tests.length > 0 ||
    (user?.kind === 'member' && user.optional) ||
    fn.regions.some((region) => region.kind === 'if' && covers(region.test, call))
  )
    return true;
  const members = uses.flatMap(({ expr }) => (expr.kind === 'member' ? [expr] : []));
  if (members.length > 0) return members.every(opensOptionally);
  const isReturned = call.use === 'returned' || fn.returns.some(({ value }) => uses.some(({ expr }) => expr === uncast(value)));
  if (isReturned) return !via || run?.isCallback === true || copesWithAbsence(via);
  // A whole store that is only passed on may be spread or logged; one value that is asked for by its key is needed.
  return call.args.length === 0 && call.name === 'getStore';
}
