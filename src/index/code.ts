import { isSource } from '../workspace/file-kinds';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { scriptSpans } from './script-spans';

const WIDE = /[\u0100-\uffff]/;

/** A script with spaces in place of its comments, so that no search can find anything in one. Offsets and lines stay. */
export function withoutComments(text: string): string {
  const parts: string[] = [];
  let at = 0;
  for (const { kind, start, end } of scriptSpans(text)) {
    if (kind !== 'comment') continue;
    parts.push(
      text.slice(at, start),
      text.slice(start, end).replace(/[^\n]+/g, (line) => ' '.repeat(line.length)),
    );
    at = end;
  }
  if (at === 0) return text;
  const code = parts.concat(text.slice(at)).join('');
  // One dash or arrow in a comment makes a whole text take two bytes a character, and whatever is cut from it.
  return WIDE.test(text) && !WIDE.test(code) ? Buffer.from(code, 'latin1').toString('latin1') : code;
}

export const codeIn: (workspace: Workspace, file: string) => string = perText((text, file) =>
  isSource(file) ? withoutComments(text) : text,
);
