import type { Failure } from '../../model/job-record';

// Exports differ in spelling and in types: a SQL client gives `retry_count: "2"` where the library gives `retryCount: 2`.

export type Fields = Record<string, unknown>;

const LATEST_TIME = 8.64e15;
const MOST_CAUSES = 5;
/** How `util.inspect` and logging libraries append a cause to a stack trace. */
const CAUSE_LINE = /\n[ \t]*(?:\[cause\]|caused by): /i;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Looks fields up whatever their letter case, underscores and dashes. Only the names asked for must be plain lower case. */
export function fieldsOf(value: unknown): Map<string, unknown> {
  const object = decoded(value);
  return new Map(Object.entries(isFields(object) ? object : {}).map(([name, field]) => [name.toLowerCase().replace(/[_-]/g, ''), field]));
}

/** What a string of JSON holds; anything else as it is. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function textOf(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function countOf(value: unknown): number | undefined {
  const count = Number(textOf(value));
  return count >= 0 && count <= Number.MAX_SAFE_INTEGER ? count : undefined;
}

/** Seconds or milliseconds since 1970, or a date as text. */
export function timeOf(value: unknown): number | undefined {
  const count = countOf(value);
  const time = count === undefined ? Date.parse(textOf(value) ?? '') : count * (count < 1e11 ? 1000 : 1);
  return time > 0 && time <= LATEST_TIME ? time : undefined;
}

/** The text of a Buffer as `JSON.stringify` writes it. */
export function bytesOf(value: unknown): unknown {
  if (!isFields(value) || value.type !== 'Buffer' || !Array.isArray(value.data)) return value;
  return Buffer.from(value.data.filter((byte) => typeof byte === 'number')).toString('utf8');
}

/** A message's body: JSON, perhaps in a Buffer or in base64. */
export function bodyOf(value: unknown): unknown {
  const body = decoded(bytesOf(value));
  if (typeof body !== 'string' || !/^(ey|ew|W)[A-Za-z\d+/]+={0,2}$/.test(body)) return body;
  const unpacked = decoded(Buffer.from(body, 'base64').toString('utf8'));
  return typeof unpacked === 'string' ? body : unpacked;
}

function failureOf(text: string): Failure {
  const frames = text.search(/\n[ \t]+at /);
  return frames < 0 ? { error: text.trim() } : { error: text.slice(0, frames).trim(), stack: text.slice(frames + 1) };
}

/** An error and then its causes. Of an `AggregateError`, the first error stands for all. */
function errorsIn(value: unknown, depth = 0): Failure[] {
  const fields = isFields(value) ? value : { message: value };
  const text = textOf(fields.stack) ?? textOf(fields.message) ?? textOf(fields.value) ?? textOf(fields.code);
  const [own, ...appended] = text?.split(CAUSE_LINE, MOST_CAUSES + 1).map(failureOf) ?? [];
  // A system error may tell what happened by its code alone.
  const code = depth > 0 && typeof fields.code === 'string' ? fields.code : '';
  if (own && !own.error.includes(code)) own.error += ` (${code})`;
  const inner = fields.cause ?? (Array.isArray(fields.errors) ? fields.errors[0] : undefined);
  const causes = appended.length > 0 || inner == null || depth >= MOST_CAUSES ? appended : errorsIn(inner, depth + 1);
  return own ? [own, ...causes] : causes;
}

/** A stack trace, a message, or an error that was stored as an object. */
export function failuresOf(value: unknown): Failure[] {
  const [failure, ...causes] = errorsIn(value);
  if (!failure) return [];
  return [causes.length > 0 ? { ...failure, causes } : failure];
}
