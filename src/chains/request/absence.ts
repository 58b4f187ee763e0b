import { regionsOf, rootOf, uncast } from '../../syntax/names';
import type { Binding, Call, Expr, Region } from '../../syntax/tree';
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

/** Whether the code goes on sensibly when a call gives `undefined`. A result that is returned is judged where it arrives. */
export function copesWithAbsence({ step: { op: call }, via, run }: TraceStep<CallStep>): boolean {
  const { fn } = call;
  const after = fn.module.text.slice(call.end, call.end + 120).replace(/^(\s*as\s[^)]*\)|[\s!)])*/, '');
  const isGuarded = regionsOf(call.region).some(
    (region) => region.kind === 'if' && /\.(isActive|has|getStore|active)\b/.test(fn.module.text.slice(region.test.start, region.test.end)),
  );
  if (isGuarded || /^(\?\.[\w$.?]*(\([^)]*\))?\s*)?(\?\?|\|\||&&|\?\s|[=!]==?)/.test(after)) return true;
  const isOpened = fn.reads.some(({ expr }) => expr.kind === 'member' && !expr.optional && uncast(expr.object) === call);
  if (isOpened || /^[.[]/.test(after)) return false;
  const holder = holderOf(call);
  const uses = fn.reads.filter(({ expr }) => {
    const root = rootOf(expr);
    return holder !== undefined && root.kind === 'ref' && root.binding === holder;
  });
  const tests = uses.filter(({ use }) => use === 'tested' || use === 'defaulted').map(({ expr }) => expr);
  if (throwsWithout(call, [call, ...tests])) return false;
  if (tests.length > 0 || after.startsWith('?.') || fn.regions.some((region) => region.kind === 'if' && covers(region.test, call)))
    return true;
  const members = uses.flatMap(({ expr }) => (expr.kind === 'member' ? [fn.module.text.slice(expr.start, expr.end)] : []));
  if (members.length > 0) return members.every((code) => /^\s*[\w$]+\?\./.test(code));
  const isReturned = call.use === 'returned' || fn.returns.some(({ value }) => uses.some(({ expr }) => expr === uncast(value)));
  if (isReturned) return !via || run?.isCallback === true || copesWithAbsence(via);
  // A whole store that is only passed on may be spread or logged; one value that is asked for by its key is needed.
  return call.args.length === 0 && call.name === 'getStore';
}
