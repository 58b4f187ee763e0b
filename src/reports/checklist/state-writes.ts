// The fields that an update sets, and whether that makes a test come out the other way.
import type { Effect } from '../../model/worker';
import { isEquality } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr, Member } from '../../syntax/tree';
import type { CodeTree } from './code-tree';
import { spelling, type Clause } from './expression-keys';

export interface SetField {
  name: string;
  value: Expr;
}

export const UPDATES_ROWS = /(^|[.…])(update|upsert|patch|replaceOne|find\w+AndUpdate)/i;

/** The values of `update({ data })`, `updateOne(filter, { $set })`, `update(values)`, `update(id, values)` or `update(table).set(values)`. */
export function fieldsSetBy(effect: Effect, tree: CodeTree): SetField[] {
  const last = effect.kind === 'database' && effect.writes ? tree.callAt(effect) : undefined;
  for (let call: Expr | undefined = last; call?.kind === 'call'; call = call.callee.kind === 'member' ? call.callee.object : undefined) {
    if (call.name !== 'set' && !UPDATES_ROWS.test(call.name)) continue;
    const objects = call.args.map(uncast).filter((arg) => arg.kind === 'object');
    const nested = objects.flatMap(({ properties }) => properties).find(({ name }) => name === 'data' || name === '$set')?.value;
    const values =
      nested ?? objects.findLast(({ properties }) => !properties.some(({ name }) => name === 'where' || name === 'transaction'));
    if (values?.kind === 'object') return values.properties.flatMap(({ name, value }) => (name ? [{ name, value: uncast(value) }] : []));
  }
  return [];
}

/** A literal, or the member of an enum by its own name, since the enum may be reached in several ways. */
function constantOf(expr: Expr): string | undefined {
  if (expr.kind === 'literal') return spelling(expr);
  return expr.kind === 'member' && /^[A-Z]/.test(expr.name ?? '') ? expr.name : undefined;
}

function truthOf(value: Expr): boolean | undefined {
  if (value.kind === 'literal') return Boolean(value.value);
  return value.kind === 'call' && value.isNew ? true : undefined;
}

/** The read of the field in a clause that surely no longer holds once the field is set so. */
export function readBrokenBy({ expr, holds }: Clause, { name, value }: SetField): Member | undefined {
  const read = uncast(isEquality(expr) ? expr.left : expr);
  if (read.kind !== 'member' || read.name !== name) return undefined;
  if (!isEquality(expr)) return truthOf(value) === !holds ? read : undefined;
  const [asked, set] = [constantOf(uncast(expr.right)), constantOf(value)];
  const isComparable = asked !== undefined && set !== undefined && uncast(expr.right).kind === value.kind;
  return isComparable && (asked === set) !== holds ? read : undefined;
}
