import { isSource } from '../workspace/file-kinds';
import { positionsIn } from '../workspace/lines';
import { scriptSpans, type Span } from './script-spans';

export type AnnotationKind = 'worker-only' | 'enqueues' | 'consumes' | 'idempotent' | 'ignore';

export interface Annotation {
  kind: AnnotationKind;
  /** The variable, the `queue/job`, or the rule ids joined by commas. Empty for `idempotent`, and where none is written. */
  argument: string;
  reason: string;
  /** Where the tag starts. */
  line: number;
  column: number;
  /** The line of code that it applies to: its own if it trails code, else the next that has any. */
  target: number;
}

// A tag counts at the start of a comment's line only, so prose that speaks of one is not one.
const TAG = /^([ \t/*#-]*)(?:@(worker-only|enqueues|consumes|idempotent)|jobtrail-ignore)(?![\w-])(.*)/gm;
const ARGUMENT = /^(?:"([^"]*)"|'([^']*)'|`([^`]*)`|((?:[^\s,]+,\s*)*\S+))/;
const HASH_SPANS = /(?<=^|[\s=:[{,])(?:"(?:[^"\\]|\\[^]){0,8000}"|'[^'\n]*')|(?<=^|\s)#.*/gm;
const SQL_SPANS = /'[^']*'|--.*|\/\*[^]*?(?:\*\/|$(?![^]))/g;

export function annotationsIn(text: string, file: string): Annotation[] {
  if (!/@(worker-only|enqueues|consumes|idempotent)|jobtrail-ignore/.test(text)) return [];
  const comments = commentsIn(text, file);
  const positionOf = positionsIn(text);
  let codeLines: boolean[] | undefined;
  const annotations: Annotation[] = [];
  for (const { start, end } of comments) {
    for (const match of text.slice(start, end).replace(/\*\/$/, '').matchAll(TAG)) {
      const [, lead = '', tag = 'ignore', rest = ''] = match;
      const { line, column } = positionOf(start + match.index + lead.length);
      codeLines ??= linesWithCode(text, comments);
      const target = codeLines.indexOf(true, line - 1) + 1 || line;
      annotations.push({ kind: tag as AnnotationKind, ...argumentAndReason(tag, rest.replace(/^:/, '').trim()), line, column, target });
    }
  }
  return annotations;
}

function argumentAndReason(tag: string, text: string): { argument: string; reason: string } {
  const match = tag === 'idempotent' || /^(--?|—)(\s|$)/.test(text) ? null : ARGUMENT.exec(text);
  const argument = match?.[1] ?? match?.[2] ?? match?.[3] ?? match?.[4]?.replace(/\s/g, '').replace(/[:,]$/, '') ?? '';
  return {
    argument,
    reason: text
      .slice(match?.[0].length ?? 0)
      .trim()
      .replace(/^(--?|—|:)(\s+|$)/, ''),
  };
}

function commentsIn(text: string, file: string): Span[] {
  if (isSource(file) || /\.jsonc?$/.test(file)) return [...scriptSpans(text)].filter((span) => span.kind === 'comment');
  return [...text.matchAll(/\.p?sql$/i.test(file) ? SQL_SPANS : HASH_SPANS)]
    .filter((match) => !/^['"]/.test(match[0]))
    .map((match) => ({ kind: 'comment', start: match.index, end: match.index + match[0].length }));
}

function linesWithCode(text: string, comments: readonly Span[]): boolean[] {
  let code = '';
  let at = 0;
  for (const { start, end } of comments) {
    code += text.slice(at, start) + text.slice(start, end).replace(/[^\n]+/g, '');
    at = end;
  }
  // `{}` is what a JSX comment leaves behind.
  return (code + text.slice(at)).split('\n').map((line) => !['', '{}'].includes(line.trim()));
}
