// A serializer returns an object of its own for one kind of value, such as a date. That object says nothing of what a payload holds.
import { isNullish, type Value, type Values } from '../../flow';
import { parameterAt, subexpressionsOf } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { testOf, within } from './control';

const asksClassOfParameter = (expr: Expr): boolean =>
  expr.kind === 'binary' && expr.operator === 'instanceof' && parameterAt(expr.left) !== undefined;

function isSpecialCase(value: Value, hasUnknownOthers: boolean): boolean {
  if (value.kind !== 'object') return false;
  const { node } = value;
  const { returns, regions } = value.frame.fn;
  if (!returns.some((result) => within(node, result))) return false;
  if (hasUnknownOthers && returns.length > 1 && returns.some((result) => parameterAt(uncast(result.value)))) return true;
  return regions.some((region) => {
    const test = region.kind === 'if' && !region.afterExit && within(node, region) ? testOf(region) : undefined;
    return test !== undefined && subexpressionsOf(test).some(asksClassOfParameter);
  });
}

/** Of the values that a payload may be, those that a function returns for one kind of argument only. */
export function specialCasesAmong(values: Values): Values {
  const hasUnknownOthers = values.some((value) => value.kind !== 'object' && !isNullish(value));
  return values.length > 1 ? values.filter((value) => isSpecialCase(value, hasUnknownOthers)) : [];
}
