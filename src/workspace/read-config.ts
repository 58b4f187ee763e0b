import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import type * as z from 'zod';
import { message, type Message } from '../model/message';
import { configSchema, type Config } from './config';
import { isFields } from './json';
import { positionsIn } from './lines';

type Path = readonly PropertyKey[];

/** The config in a text. A key or list item with a fault is reported and dropped, and the rest applies. */
export function readConfig(text: string): { config: Config; faults: Message[] } {
  const errors: ParseError[] = [];
  const json = parseJsonc(text, errors);
  const faults = errors
    .slice(0, 1)
    .map(({ error, offset }) =>
      message('workspace.configSyntax', { line: positionsIn(text)(offset).line, cause: printParseErrorCode(error) }),
    );
  if (!isFields(json)) {
    const isBlank = json === undefined && errors.length === 0;
    return { config: configSchema.parse({}), faults: faults.length > 0 || isBlank ? faults : [message('workspace.configNotObject')] };
  }

  const result = configSchema.safeParse(json, { reportInput: true });
  if (result.success) return { config: result.data, faults };
  const faulty = new Set<string>();
  for (const issue of result.error.issues) {
    const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...issue.path, key]) : [issue.path];
    for (const path of paths) {
      faults.push(faultOf(issue, keyOf(path)));
      faulty.add(keyOf(path.slice(0, 2)));
    }
  }
  const sound = (...path: Path): boolean => !faulty.has(keyOf(path));
  const rest = Object.entries(json)
    .filter(([key]) => sound(key))
    .map(([key, value]): [string, unknown] => {
      if (Array.isArray(value)) return [key, value.filter((_, index) => sound(key, index))];
      return [key, isFields(value) ? Object.fromEntries(Object.entries(value).filter(([inner]) => sound(key, inner))) : value];
    });
  return { config: configSchema.safeParse(Object.fromEntries(rest)).data ?? configSchema.parse({}), faults };
}

function parseJsonc(text: string, errors: ParseError[]): unknown {
  try {
    return parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    return null; // Nested too deeply for the stack.
  }
}

function keyOf(path: Path): string {
  return path.map((part, index) => (typeof part === 'number' ? `[${part}]` : `${index > 0 ? '.' : ''}${String(part)}`)).join('');
}

function faultOf(issue: z.core.$ZodIssue, key: string): Message {
  if (issue.code === 'unrecognized_keys' || issue.code === 'invalid_key') return message('workspace.configUnknownKey', { key });
  if (issue.input === undefined) return message('workspace.configMissingKey', { key });
  if (issue.code === 'invalid_value') {
    return message('workspace.configWrongValue', { key, expected: issue.values.map((value) => JSON.stringify(value)).join(' | ') });
  }
  if (issue.code === 'invalid_type')
    return message('workspace.configWrongValue', { key, expected: issue.expected.replace('record', 'object') });
  if (issue.code === 'too_small' && issue.origin === 'string') return message('workspace.configMissingKey', { key });
  if (issue.code === 'invalid_format') return message('workspace.configWrongValue', { key, expected: '"library:queue"' });
  if (issue.code === 'too_small' && issue.origin === 'number')
    return message('workspace.configWrongValue', { key, expected: `number ${issue.inclusive ? '≥' : '>'} ${issue.minimum}` });
  return message('workspace.configWrongValue', { key, expected: '{ "arg": 0, "path"?: "field" } | string | number' });
}
