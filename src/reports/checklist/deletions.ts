import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type { Effect } from '../../model/worker';
import { encloses } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { isRemoval } from './checks';
import type { CodeTree } from './code-tree';

/** A table that is dropped only if it exists is most likely the job's own scratch table. */
const SQL_REMOVAL = /["'`]\s*(delete from|truncate|drop table(?! if exists))\s/i;

const SQL_UPDATE = /["'`)]\s*update\s+\S+(\s+(as\s+)?\w+)?\s+set\s/i;

/** A query builder's removal, wherever it stands in the chain: `query().delete().where(…)`. */
const removesRows = (expr: Expr): boolean =>
  expr.kind === 'call' &&
  (/^(del|delete|hardDelete|nativeDelete|forceDelete)$/.test(expr.name) ||
    (expr.callee.kind === 'member' && removesRows(expr.callee.object)));

/** An effect that takes away data which cannot be made again, as a cache or a scratch file can. */
export function isDeletion(effect: Effect, tree: CodeTree): boolean {
  if (effect.kind === 'cache' || effect.kind === 'file') return false;
  if (isRemoval(effect)) return true;
  const call = effect.kind === 'database' ? tree.callAt(effect) : undefined;
  return call !== undefined && (removesRows(call) || SQL_REMOVAL.test(call.fn.module.text.slice(call.start, call.end)));
}

const NEAR_CALLS = 1;

/** A deletion far under a call that makes other writes too is not what the call is made for. */
export function isIncidental({ site, effect, deletes }: { site: Place; effect?: Effect; deletes: boolean }, { effects }: Chain): boolean {
  const isAtSite = ({ file, line }: Place): boolean => file === site.file && line === site.line;
  const depth = effect?.path.findIndex(isAtSite) ?? -1;
  const isFar = effect !== undefined && depth >= 0 && effect.path.length - depth > NEAR_CALLS;
  const isOtherWrite = (other: Effect): boolean => other !== effect && other.writes && other.kind !== 'cache' && !isRemoval(other);
  return deletes && isFar && effects.some((other) => isOtherWrite(other) && other.path.some(isAtSite));
}

export const ADDS_ROWS = /(^|[.…])(bulk)?(create|insert)/i;

/** An insert with an option that leaves out, or updates, the rows that are there already. */
export function skipsDuplicates(effect: Effect, tree: CodeTree): boolean {
  const options = tree.callAt(effect)?.args.flatMap((arg) => (arg.kind === 'object' ? arg.properties : [])) ?? [];
  return options.some(({ name = '' }) => /^(skipDuplicates|ignoreDuplicates|updateOnDuplicate)$/.test(name));
}

/** The insert that fills a table again, in the function that has just deleted from it. Such rows are worked out anew, and not lost. */
export function refillOf(deletion: Effect, { effects }: Chain, tree: CodeTree): Effect | undefined {
  const [table, fn] = [deletion.target?.toLowerCase(), tree.callAt(deletion)?.fn];
  const isInsert = ({ kind, name, target }: Effect): boolean =>
    kind === 'database' && ADDS_ROWS.test(name) && target?.toLowerCase() === table;
  const later = table && fn ? effects.filter((effect) => effect.order > deletion.order && isInsert(effect)) : [];
  return later.find((insert) => fn && encloses(fn, tree.callAt(insert)?.fn));
}

/** An update that empties a column. What it held is lost as surely as by a deletion. */
export function erasesValues(effect: Effect, tree: CodeTree): boolean {
  const call = effect.kind === 'database' ? tree.callAt(effect) : undefined;
  if (!call) return false;
  const text = call.fn.module.text.slice(call.start, call.end);
  if (SQL_UPDATE.test(text)) return /=\s*null\b/i.test(text.split(/\swhere\s/i)[0] ?? '');
  return (
    /update/i.test(effect.name) && /(\bdata\s*:|\$set\s*:|\.(set|update)\()\s*\{(?![^{}]*\bwhere\b)[^{}]*:\s*null\b|\$unset\b/.test(text)
  );
}
