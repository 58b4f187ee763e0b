import { isSource } from '../workspace/file-kinds';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { scriptSpans } from './script-spans';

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
  return at === 0 ? text : parts.concat(text.slice(at)).join('');
}

export const codeIn: (workspace: Workspace, file: string) => string = perText((text, file) =>
  isSource(file) ? withoutComments(text) : text,
);
