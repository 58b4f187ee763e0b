// Decides a test, or the way to an operation, from what is known of its smallest parts.
import { uncast } from '../../syntax/names';
import type { Expr, Region } from '../../syntax/tree';

/** Undefined where it cannot be told. */
export type Truth = boolean | undefined;

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

const all = (truths: readonly Truth[]): Truth => (truths.includes(false) ? false : truths.includes(undefined) ? undefined : true);

/** What `&&` or `||` makes of its sides. */
export const combined = (operator: '&&' | '||', sides: readonly Truth[]): Truth =>
  operator === '&&' ? all(sides) : not(all(sides.map(not)));

/** `ofPart` answers for whatever is no `!`, `&&` or `||`. */
export function truthOf(written: Expr, ofPart: (part: Expr) => Truth): Truth {
  const test = uncast(written);
  if (test.kind === 'unary' && test.operator === '!') return not(truthOf(test.operand, ofPart));
  if (test.kind !== 'binary' || (test.operator !== '&&' && test.operator !== '||')) return ofPart(test);
  const sides = [test.left, test.right].map((side) => truthOf(side, ofPart));
  return combined(test.operator, sides);
}

/** Whether all of these regions are entered. */
export const entersAll = (regions: readonly Region[], ofPart: (part: Expr) => Truth): Truth =>
  all(
    regions.map((region) => {
      if (region.kind !== 'if') return region.kind === 'try' || region.kind === 'finally' ? true : undefined;
      const truth = truthOf(region.test, ofPart);
      return region.holds ? truth : not(truth);
    }),
  );
