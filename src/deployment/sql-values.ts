import { bracketed, isSign, type SqlToken } from './sql-calls';

/** A string has `*` for each part that is not known. A placeholder is `$1`, which the caller of the query fills in. */
export type SqlValue =
  { kind: 'string'; value: string } | { kind: 'number'; value: number } | { kind: 'placeholder'; index: number } | { kind: 'unknown' };

export interface SqlPayload {
  /** `value` is there where it is a string that is written out. */
  fields: { name: string; start: number; value?: string }[];
  /** Whether it may have other fields than these. */
  open: boolean;
}

/** Splits `a || b` at its top level, and drops each part's cast. */
export function operandsOf(expression: readonly SqlToken[]): SqlToken[][] {
  const operands: SqlToken[][] = [[]];
  let depth = 0;
  let inCast = false;
  for (const token of expression) {
    if (isSign(token, '(', '[')) depth++;
    else if (isSign(token, ')', ']')) depth--;
    if (depth === 0 && isSign(token, '||')) operands.push([]);
    else if (!inCast && !(depth === 0 && isSign(token, '::'))) operands.at(-1)?.push(token);
    if (depth === 0 && isSign(token, '||', '::')) inCast = token.text === '::';
  }
  return operands;
}

export function valueOf(expression: readonly SqlToken[]): SqlValue {
  const operands = operandsOf(expression).map((operand) => (operand.length === 1 ? operand[0] : undefined));
  const [only] = operands.length === 1 ? operands : [];
  if (only?.kind === 'number') return { kind: 'number', value: Number(only.text) };
  if (only?.kind === 'placeholder') return { kind: 'placeholder', index: Number(only.text) };
  if (!operands.some((operand) => operand?.kind === 'string')) return { kind: 'unknown' };
  return {
    kind: 'string',
    value: operands
      .map((operand) => (operand?.kind === 'string' ? operand.text : '*'))
      .join('')
      .replace(/\*+/g, '*'),
  };
}

export function payloadOf(expression: readonly SqlToken[] | undefined): SqlPayload {
  const payload: SqlPayload = { fields: [], open: false };
  for (const operand of expression ? operandsOf(expression) : []) {
    const [first] = operand;
    if (first?.kind === 'word' && /^jsonb?_build_object$/.test(first.text)) {
      const { parts } = bracketed(operand, 1);
      for (let index = 0; index < parts.length; index += 2) {
        const [key, ...rest] = parts[index] ?? [];
        const given = valueOf(parts[index + 1] ?? []);
        const written = given.kind === 'string' ? { value: given.value } : {};
        if (key?.kind === 'string' && rest.length === 0) payload.fields.push({ name: key.text, start: key.start, ...written });
        else payload.open = true;
      }
    } else {
      const names = first?.kind === 'string' ? keysOf(first.text) : undefined;
      payload.fields.push(...(names ?? []).map((name) => ({ name, start: first?.start ?? 0 })));
      payload.open ||= names === undefined;
    }
  }
  return payload;
}

function keysOf(json: string): string[] | undefined {
  try {
    return Object.keys(JSON.parse(json) as object);
  } catch {
    return undefined;
  }
}
