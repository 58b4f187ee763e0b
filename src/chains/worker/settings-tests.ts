// The settings that the code shows are only defaults: a file that git ignores, or a merge at start-up, may turn any of them on.
import { decide, type Flow, type Frame } from '../../flow';
import { assignedTo, isEquality } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Expr, Region } from '../../syntax/tree';

const MAX_ALIASES = 4;

/** It is taken out of something that the top of a file holds, and so is the same for every job: `settings.mail.enabled`. */
function isSetting(written: Expr, isPart = false, depth = 0): boolean {
  const expr = uncast(written);
  const root = rootOf(expr);
  if (root.kind === 'import') return isPart;
  if (root.kind !== 'ref' || !root.binding || depth > MAX_ALIASES) return false;
  if (expr.kind === 'call' && expr.args.some(({ kind }) => kind !== 'literal')) return false;
  const isTaken = isPart || root !== expr;
  if (root.binding.topLevel && isTaken) return true;
  const [source, other] = assignedTo(root);
  return source !== undefined && !other && isSetting(source, isTaken, depth + 1);
}

/** A setting by itself, or compared with a literal or a constant. */
const asksSetting = (test: Expr): boolean =>
  isEquality(test) ? isSetting(test.left) && (uncast(test.right).kind === 'literal' || isSetting(test.right)) : isSetting(test);

const partsOf = (test: Expr): Expr[] =>
  test.kind === 'unary' && test.operator === '!'
    ? [test.operand]
    : test.kind === 'binary' && (test.operator === '&&' || test.operator === '||')
      ? [test.left, test.right]
      : [];

const hasSetting = (test: Expr): boolean => (partsOf(test).length > 0 ? partsOf(test).some(hasSetting) : asksSetting(test));

/** Whether a test surely comes out as `outcome`, whatever the settings are. */
function isSurely(flow: Flow, test: Expr, outcome: boolean, frame: Frame): boolean {
  const parts = partsOf(test);
  if (parts.length === 0) {
    const verdict = asksSetting(test) ? undefined : decide(flow, test, frame);
    return verdict?.holds === outcome && !verdict.env;
  }
  const isSo = (part: Expr): boolean => isSurely(flow, part, test.kind === 'unary' ? !outcome : outcome, frame);
  return test.kind === 'binary' && (test.operator === '&&') === outcome ? parts.every(isSo) : parts.some(isSo);
}

/** Whether a branch that seems ruled out is so only by what a setting is by default. */
export function restsOnSettings(flow: Flow, region: Region, frame: Frame): boolean {
  if (region.kind === 'case') return isSetting(region.subject);
  return region.kind === 'if' && hasSetting(region.test) && !isSurely(flow, region.test, !region.holds, frame);
}
