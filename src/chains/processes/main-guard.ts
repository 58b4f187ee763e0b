// Code that runs only where its file is the program, and not where it is imported.
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Expr, Fn, Region } from '../../syntax/tree';

const isMemberOf = (expr: Expr, holder: string, name: string): boolean =>
  expr.kind === 'member' && expr.name === name && expr.object.kind === 'ref' && expr.object.name === holder;

/** What a variable that is set once stands for. */
function meaningOf(expr: Expr): Expr {
  const [value, other] = assignedTo(uncast(expr));
  return uncast(value && !other ? value : expr);
}

function comparesWithProgram(comparison: Expr): boolean {
  const parts = subexpressionsOf(...subexpressionsOf(comparison).map(meaningOf));
  const has = (holder: string, name: string): boolean => parts.some((part) => isMemberOf(part, holder, name));
  const namesOwnFile =
    has('import.meta', 'url') || has('import.meta', 'filename') || parts.some((part) => part.kind === 'ref' && part.name === '__filename');
  return (
    (has('require', 'main') && parts.some((part) => part.kind === 'ref' && part.name === 'module')) ||
    (has('process', 'argv') && namesOwnFile)
  );
}

/** Whether a test can have this outcome only in the program's own file. */
function needsProgram(written: Expr, holds: boolean, depth = 0): boolean {
  const test = meaningOf(written);
  if (depth > 4) return false;
  if (test.kind === 'unary') return test.operator === '!' && needsProgram(test.operand, !holds, depth + 1);
  if (test.kind !== 'binary') return holds ? isMemberOf(test, 'import.meta', 'main') : isMemberOf(test, 'module', 'parent');
  if (test.operator === (holds ? '&&' : '||')) return [test.left, test.right].some((side) => needsProgram(side, holds, depth + 1));
  return (holds ? /^===?$/ : /^!==?$/).test(test.operator) && comparesWithProgram(test);
}

/** It stands behind `require.main === module`, or an ES module's way to ask the same. */
export function isBehindMainGuard({ fn, region }: { fn?: Fn; region?: Region }): boolean {
  if (regionsOf(region).some((one) => one.kind === 'if' && needsProgram(one.test, one.holds))) return true;
  return fn !== undefined && isBehindMainGuard({ fn: fn.parent, region: fn.region });
}
