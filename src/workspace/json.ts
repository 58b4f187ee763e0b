import { parse } from 'jsonc-parser';

// JSON and YAML from a workspace can have any shape, so every step into them is checked.

export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A list as it is, one value as a list of one, nothing as an empty list. */
export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : value === undefined || value === null ? [] : [value];
}

export function stringsOf(value: unknown): string[] {
  return listOf(value).filter((item) => typeof item === 'string');
}

/** As much of an object as can be read from JSON with comments, trailing commas or mistakes. */
export function parseFields(text: string | undefined): Fields {
  if (text === undefined) return {};
  try {
    return fieldsOf(JSON.parse(text));
  } catch {
    try {
      return fieldsOf(parse(text));
    } catch {
      return {}; // Nested too deeply for the stack.
    }
  }
}
