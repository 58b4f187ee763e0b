import type { Effect } from '../../model/worker';
import type { Expr } from '../../syntax/tree';
import { isRemoval } from './checks';
import type { CodeTree } from './code-tree';

const SQL_REMOVAL = /["'`]\s*(delete from|truncate|drop table)\s/i;

/** A query builder's removal, wherever it stands in the chain: `query().delete().where(…)`. */
const removesRows = (expr: Expr): boolean =>
  expr.kind === 'call' &&
  (/^(del|delete|hardDelete|forceDelete)$/.test(expr.name) || (expr.callee.kind === 'member' && removesRows(expr.callee.object)));

/** An effect that takes away data which cannot be made again, as a cache or a scratch file can. */
export function isDeletion(effect: Effect, tree: CodeTree): boolean {
  if (effect.kind === 'cache' || effect.kind === 'file') return false;
  if (isRemoval(effect)) return true;
  const call = effect.kind === 'database' ? tree.callAt(effect) : undefined;
  return call !== undefined && (removesRows(call) || SQL_REMOVAL.test(call.fn.module.text.slice(call.start, call.end)));
}
