import { maskSecrets } from '../notes/mask';
import type { JobRecord } from './record';
import { isFields } from './shapes/fields';

const MASK = '***';
const SECRET_NAME =
  /secret|passw(or)?d|passphrase|^pass$|token|credential|authorization|cookie|^(otp|jwt|pin|cv[cv]|dsn)$|(api|access|private|signing|encryption)[_-]?key/i;
/** Values that are secrets under any name: JSON web tokens, and the keys of well-known services. */
const SECRET_VALUE =
  /\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|([sr]k_(live|test)_|sk-|whsec_|gh[opsur]_|github_pat_|xox[abprs]-|SG\.)[\w.-]{10,}|A[KS]IA[A-Z\d]{16})/g;
const DEEPEST = 40;
const SHORTEST_SOUGHT = 4;
const LONGEST_TEXT = 100_000;

export interface MaskedRecord extends JobRecord {
  /** The payload's fields that were changed. */
  masked: string[];
}

function maskText(text: string): string {
  return maskSecrets(text.slice(0, LONGEST_TEXT)).replace(SECRET_VALUE, MASK);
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
    if (Array.isArray(value)) return value.map((item, index) => mask(item, [...path, String(index)], isSecret));
    if (isFields(value)) {
      return Object.fromEntries(
        Object.entries(value).map(([name, field]) => {
          const inner = [...path, name];
          return [name, mask(field, inner, isSecret || SECRET_NAME.test(name) || secretFields.has(inner.join('.')))];
        }),
      );
    }
    // `maxTokens: 500` and `tokenId: 7` are no secrets.
    if (typeof value === 'number') return isSecret && !/(tokens|id|count|at)$/i.test(path.at(-1) ?? '') ? changed(0) : value;
    if (typeof value !== 'string' || value === '') return value;
    if (isSecret && value.length >= SHORTEST_SOUGHT) secrets.add(value);
    return changed(isSecret ? MASK : maskText(value));
  }

  const payload = mask(record.payload, [], false);
  // An error often quotes the value that it could not use.
  const hide = (text: string): string => maskText([...secrets].reduce((rest, secret) => rest.replaceAll(secret, MASK), text));
  const failures = record.failures.map(({ error, stack }) => ({ error: hide(error), stack: stack && framesIn(stack) }));
  return { ...record, id: record.id && hide(record.id), payload, failures, masked: [...masked] };
}
