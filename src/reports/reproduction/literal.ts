import { escapeTerminal } from '../wording/escape';

// All that comes from the workspace or a record enters a reproduction through this file, as data or as a comment, and never as code.

export function literal(value: unknown, indent?: number): string {
  return (
    (JSON.stringify(value, undefined, indent) ?? 'undefined')
      .split('\n')
      // In an object literal, this key would set the prototype.
      .map((line) => escapeTerminal(line).replace(/^(\s*)"__proto__":/, '$1["__proto__"]:'))
      .join('\n')
  );
}

export function member(key: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${literal(key)}]`;
}

export function comment(text: string, indent = ''): string {
  return `${indent}// ${escapeTerminal(text)}`.trimEnd();
}
