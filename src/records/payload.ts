import { isFields } from '../libraries/stored/fields';
import type { Chain, Producer } from '../model/chain';
import type { Place } from '../model/place';
import type { DeclaredField } from '../model/report';
import type { SentPayload, ValueType } from '../model/worker';

/** A field that the handler needs, and that the payload lacks or holds in another type. */
export interface Gap {
  field: string;
  expected: ValueType;
  found: ValueType | 'missing';
  /** Where the handler reads it. */
  at: Place;
}

const NO_JSON: readonly ValueType[] = ['Date', 'Map', 'Set', 'BigInt', 'Buffer', 'instance'];

export function typeOf(value: unknown): ValueType | 'missing' {
  if (value === undefined) return 'missing';
  if (value === null) return 'null';
  const type = typeof value;
  return type === 'string' || type === 'number' || type === 'boolean' ? type : Array.isArray(value) ? 'array' : 'object';
}

/** The value under a dotted name. `unknown` where the name leads into a string or a list, whose `length` and items are no fields. */
export function valueAt(payload: unknown, name: string): { value: unknown } | 'unknown' {
  let value = payload;
  for (const key of name === '' ? [] : name.split('.')) {
    if (key === '*' || Array.isArray(value) || (typeof value === 'string' && key === 'length')) return 'unknown';
    value = isFields(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return { value };
}

function gapOf(payload: unknown, field: string, expected: ValueType, required: boolean): Omit<Gap, 'at'> | undefined {
  const held = valueAt(payload, field);
  if (held === 'unknown') return undefined;
  const found = typeOf(held.value);
  if (found === 'missing') return required ? { field, expected, found } : undefined;
  const fits =
    expected === 'unknown' || expected === found || (found === 'null' && !required) || (expected === 'object' && found === 'array');
  return fits ? undefined : { field, expected, found };
}

export function gapsOf(payload: unknown, chain: Chain, declared: readonly DeclaredField[]): Gap[] {
  const reads = (chain.reads ?? []).filter((read) => !read.possible);
  const gaps = reads.flatMap(({ name, type, required, file, line, column }): Gap[] => {
    // A declared Date is usually revived with `new Date`, so only a use shows that a string will not do.
    const told = declared.find((field) => field.name === name && !NO_JSON.includes(field.type));
    const held = valueAt(payload, name);
    const allowsNull = held !== 'unknown' && held.value === null && (told ? /\bnull\b/.test(told.text) : type === 'unknown');
    const gap = allowsNull ? undefined : gapOf(payload, name, type === 'unknown' ? (told?.type ?? type) : type, required);
    return gap ? [{ ...gap, at: { file, line, column } }] : [];
  });
  // Where a whole object is absent, that is one gap and not one for each of its fields.
  const isCovered = ({ field }: Gap, index: number): boolean =>
    gaps.some((other, at) => field.startsWith(`${other.field}.`) || (other.field === field && at < index));
  return gaps.filter((gap, index) => !isCovered(gap, index));
}

/** Why a producer cannot have sent a payload. */
export interface Objection {
  field: string;
  kind: 'sends' | 'omits' | 'differs';
}

export function objectionTo({ payload: sent }: Producer, payload: unknown): Objection | undefined {
  if (!sent || payload === undefined) return undefined;
  for (const { name, type, constant } of sent.fields) {
    const held = valueAt(payload, name);
    if (held === 'unknown') continue;
    // JSON drops a field whose value is undefined, so only a literal is sure to arrive.
    if (held.value === undefined && constant !== undefined) return { field: name, kind: 'sends' };
    const isOtherType = ['string', 'number', 'boolean'].includes(type) && held.value != null && typeOf(held.value) !== type;
    if (isOtherType || (constant !== undefined && held.value !== constant && held.value !== '***')) return { field: name, kind: 'differs' };
  }
  const extra = extraField(sent, payload);
  return extra === undefined ? undefined : { field: extra, kind: 'omits' };
}

/** The first field of the payload that a producer does not write, in the objects whose fields are all known. */
function extraField(sent: SentPayload, value: unknown, parent = ''): string | undefined {
  const prefix = parent && `${parent}.`;
  const isWrittenOut = parent === '' || sent.fields.some(({ name }) => name.startsWith(prefix));
  if (!isFields(value) || !isWrittenOut || sent.open.includes(parent)) return undefined;
  // Libraries add fields of their own, such as `_cron`.
  return Object.keys(value)
    .filter((key) => !key.startsWith('_'))
    .map((key) => {
      const field = prefix + key;
      return sent.fields.some(({ name }) => name === field || name.startsWith(`${field}.`)) ? extraField(sent, value[key], field) : field;
    })
    .find((field) => field !== undefined);
}

/** The fields that a producer writes and the payload lacks: it sent the payload only if they were undefined. */
export function unsentFields({ payload: sent }: Producer, payload: unknown): string[] {
  if (!isFields(payload)) return [];
  return [...new Set(sent?.fields.map(({ name }) => name.split('.')[0] ?? name))].filter((name) => !Object.hasOwn(payload, name));
}
