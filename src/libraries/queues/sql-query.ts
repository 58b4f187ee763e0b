import type { SqlValue } from '../../deployment/sql';
import { ApiValue, constant, known, unknown, type ApiCall, type Flow } from '../../flow';

// A query that is sent through any database client, and the values in it.

/** A payload that SQL builds. Only its literals are known; the other values are the database's. */
export function sqlPayload(flow: Flow, { fields, open }: { fields: { name: string; value?: string }[]; open: boolean }): ApiValue {
  const slots = fields.map(({ name, value }) => ({
    key: constant(name),
    value: known([value === undefined ? unknown() : constant(value)]),
  }));
  return new ApiValue(flow, () => [
    ...(slots.length > 0 ? [{ kind: 'table' as const, slots, isMap: false }] : []),
    ...(open ? [unknown()] : []),
  ]);
}

export function sqlTerm(flow: Flow, part: SqlValue, parameter?: (index: number) => ApiValue): ApiValue {
  if (part.kind === 'placeholder' && parameter) return parameter(part.index - 1);
  return 'value' in part ? ApiValue.of(flow, part.value) : ApiValue.unknown(flow);
}

/** Knex and Sequelize write `?` and `:name` where Postgres writes `$1`. `keys` says where each one's value is among the bindings. */
function numbered(sql: string): { text: string; keys?: string[] } {
  if (/\$\d/.test(sql)) return { text: sql };
  const keys: string[] = [];
  const text = sql.replace(/'[^']*'|::\w+|\?\??|[:$]([a-zA-Z_]\w*)\b(?!\$)/g, (found, name?: string) =>
    found.startsWith("'") || found.startsWith('::') ? found : `$${keys.push(name ?? String(keys.length))}`,
  );
  return { text, keys };
}

/** A call's query, with `$1` for each value that is bound. `parameter` gives those values, from 0. */
export function queryOf(call: ApiCall): { sql: ApiValue; text: string; parameter: (index: number) => ApiValue } {
  const sql = call.arg(0).isObject ? call.arg(0).get('text') : call.arg(0);
  const { text = sql.patterns[0] ?? '', values } = call.query ?? {};
  const given = call.arg(0).isObject ? call.arg(0).get('values') : call.arg(1).or(values);
  const bindings = given.isObject ? given.get('replacements').or(given.get('bind')).or(given) : given;
  const query = numbered(text);
  const parameter = (index: number): ApiValue => bindings.get(query.keys?.[index] ?? String(index));
  return { sql, text: query.text, parameter };
}
