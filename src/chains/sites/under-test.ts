import { evaluate, type Flow } from '../../flow';
import { assignedTo } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Call, Expr, Fn, Region } from '../../syntax/tree';

/** Whether a condition with this outcome says that `NODE_ENV` is `test`. */
function saysTest(flow: Flow, written: Expr, holds: boolean, fn: Fn): boolean {
  const [only, other] = assignedTo(written);
  const test = uncast(only && !other ? only : written);
  if (test.kind === 'unary') return test.operator === '!' && saysTest(flow, test.operand, !holds, fn);
  if (test.kind !== 'binary' || !/^[=!]==?$/.test(test.operator) || test.operator.startsWith('=') !== holds) return false;
  const isWord = (side: Expr): boolean => side.kind === 'literal' && side.value === 'test';
  const subject = isWord(test.right) ? test.left : isWord(test.left) ? test.right : undefined;
  return (
    subject !== undefined &&
    flow.withoutCallerSearch(() => evaluate(flow, subject, flow.open(fn))).some(({ env }) => env?.includes('NODE_ENV'))
  );
}

/** A call that runs only while the application's tests do is test code, in whatever file it stands. */
export function runsOnlyUnderTest(flow: Flow, call: Call): boolean {
  const isTested = (region: Region | undefined, fn: Fn): boolean =>
    regionsOf(region).some((around) => around.kind === 'if' && saysTest(flow, around.test, around.holds, fn));
  if (isTested(call.region, call.fn)) return true;
  for (let { fn } = call; fn.parent; fn = fn.parent) if (fn.passedTo && isTested(fn.region, fn.parent)) return true;
  return false;
}
