import { isEnvFile, isSource } from '../../workspace/file-kinds';
import { scriptSpans } from '../../workspace/script-spans';

/** How a line comment starts in this file; undefined where annotations are not read. */
export function commentMark(file: string): string | undefined {
  if (isSource(file)) return '//';
  if (/\.p?sql$/i.test(file)) return '--';
  return isEnvFile(file) || /(\.ya?ml|crontab)$/.test(file) ? '#' : undefined;
}

/** An annotation's argument, quoted where it holds a space. */
export function argumentText(argument: string): string {
  return /\s/.test(argument) ? `"${argument}"` : argument;
}

const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;

/** A line inside a template or a block comment cannot take a comment above it, so this goes up to where that starts. */
function outsideLiterals(text: string, offset: number): number {
  const around = [...scriptSpans(text)].find(({ start, end }) => start < offset && offset < end);
  return around ? outsideLiterals(text, lineStart(text, around.start)) : offset;
}

/** What to insert, and where, to put a comment on a line of its own above the code at `offset`. */
export function commentAbove(text: string, file: string, offset: number, words: string): { offset: number; text: string } | undefined {
  const mark = commentMark(file);
  if (!mark) return undefined;
  const start = mark === '//' ? outsideLiterals(text, lineStart(text, offset)) : lineStart(text, offset);
  const indent = /^[ \t]*/.exec(text.slice(start))?.[0] ?? '';
  return { offset: start, text: `${indent}${mark} ${words.replace(/\s+/g, ' ').trim()}${text.includes('\r\n') ? '\r\n' : '\n'}` };
}
