import { isFields, type Fields } from '../libraries/stored/fields';
import type { Failure, JobRecord } from '../model/job-record';
import { isSecretName, looksSecret, MASK, maskSecrets } from '../model/secrets';

const DEEPEST = 40;
const SHORTEST_SOUGHT = 4;
const LONGEST_TEXT = 100_000;

export interface MaskedRecord extends JobRecord {
  /** The payload's fields that were changed. */
  masked: string[];
}

function maskText(text: string): string {
  return maskSecrets(text.slice(0, LONGEST_TEXT));
}

/** By the field's own name, or as the value in a pair such as `{ name: 'X-Api-Key', value }`. */
function holdsSecret(object: Fields, name: string): boolean {
  const field = object[name];
  // A bare `key` may open a door or name a file, so its look decides.
  if (/^key$/i.test(name)) return typeof field === 'string' && !/[/.]/.test(field) && looksSecret('', field);
  if (!/^values?$/i.test(name)) return isSecretName(name);
  return Object.entries(object).some(
    ([label, text]) => /(name|key|header|field)$/i.test(label) && typeof text === 'string' && isSecretName(text),
  );
}

/** Headers also come as `[name, value]`, and as one list of names and values by turns. */
function followsSecretName(list: readonly unknown[], index: number): boolean {
  const before = list[index - 1];
  return list.length % 2 === 0 && index % 2 === 1 && typeof before === 'string' && /^[\w-]+$/.test(before) && isSecretName(before);
}

/** Only the frames are kept, unmasked: `token.ts:7` is no assignment. */
function framesIn(stack: string): string {
  return stack
    .split(/\r?\n/)
    .filter((line) => /^\s*at /.test(line) && /:\d+\)?$/.test(line.slice(-30)))
    .join('\n');
}

/**
 * A record that is safe to show and to commit. A masked value keeps its type, so the comparison with the code is the same.
 * `secretFields` are the ones that the code fills with a credential, whatever they are called.
 */
export function maskRecord(record: JobRecord, secretFields: ReadonlySet<string> = new Set()): MaskedRecord {
  const masked = new Set<string>();
  const secrets = new Set<string>();

  function mask(value: unknown, path: string[], isSecret: boolean): unknown {
    const changed = <T>(shown: T): T => {
      if (shown !== value) masked.add(path.join('.'));
      return shown;
    };
    if (typeof value === 'object' && path.length > DEEPEST) return changed(null);
    if (Array.isArray(value))
      return value.map((item, index) => mask(item, [...path, String(index)], isSecret || followsSecretName(value, index)));
    if (isFields(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([name, field]) => {
          const inner = [...path, name];
          return [name, mask(field, inner, isSecret || holdsSecret(value, name) || secretFields.has(inner.join('.')))];
        }),
      );
    }
    // `maxTokens: 500` and `tokenId: 7` are no secrets.
    if (typeof value === 'number') return isSecret && !/(tokens|id|count|at)$/i.test(path.at(-1) ?? '') ? changed(0) : value;
    if (typeof value !== 'string' || value === '') return value;
    if (isSecret && value.length >= SHORTEST_SOUGHT) secrets.add(value).add(value.replace(/^\w+ (?=\S{8,}$)/, ''));
    return changed(isSecret ? MASK : maskText(value));
  }

  const payload = mask(record.payload, [], false);
  // An error often quotes the value that it could not use, and a header's without its scheme. The longest go first, as one may hold another.
  const sought = [...secrets].sort((a, b) => b.length - a.length);
  const hide = (text: string): string => maskText(sought.reduce((rest, secret) => rest.replaceAll(secret, MASK), text));
  const safe = ({ error, stack, causes }: Failure): Failure => ({
    error: hide(error),
    stack: stack && framesIn(stack),
    ...(causes && { causes: causes.map(safe) }),
  });
  const failures = record.failures.map(safe);
  return { ...record, id: record.id && hide(record.id), payload, failures, masked: [...masked] };
}
