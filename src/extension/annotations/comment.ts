import type * as Yaml from 'yaml';
import { isDockerfile } from '../../deployment/dockerfile';
import { jsxTextAround } from '../../syntax/jsx-text';
import { isEnvFile, isSource } from '../../workspace/file-kinds';
import { scriptSpans } from '../../index/script-spans';

interface Insertion {
  offset: number;
  text: string;
}

const COMMENT_LINE = /^\s*(\/\/|#|--|\{?\s*\/\*.*\*\/\s*\}?\s*$)/;
/** Other tools' comments that speak of the very next line, so that nothing may come between. */
const FOR_NEXT_LINE =
  /@ts-(expect-error|ignore)|[- ]next(-line)?\b|\b(prettier|biome|deno-lint|dprint)-ignore|(yamllint|hadolint) (disable|ignore)/;
const QUOTED_ENV_VALUE = /^[ \t]*(?:export )?[\w.-]+[ \t]*=[ \t]*(?:"(?:[^"\\]|\\[^])*"|'[^']*')/gm;

/** How a line comment starts in this file; undefined where annotations are not read. */
export function commentMark(file: string): string | undefined {
  if (isSource(file)) return '//';
  if (/\.p?sql$/i.test(file)) return '--';
  return isEnvFile(file) || isDockerfile(file) || /(\.ya?ml|crontab)$/.test(file) ? '#' : undefined;
}

const lineStart = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;

function yamlScalars(text: string): { start: number; end: number }[] {
  const { parseAllDocuments, visit } = require('yaml') as typeof Yaml;
  const spans: { start: number; end: number }[] = [];
  for (const document of parseAllDocuments(text))
    visit(document, { Scalar: (_, { range }) => void (range && spans.push({ start: range[0], end: range[1] })) });
  return spans;
}

/** The values that may run over several lines. A comment put inside one would become a part of it. */
function literalsIn(text: string, file: string, offset: number): { start: number; end: number }[] {
  if (/\.ya?ml$/.test(file)) return yamlScalars(text);
  if (isEnvFile(file))
    return [...text.matchAll(QUOTED_ENV_VALUE)].map(({ 0: whole, index }) => ({ start: index, end: index + whole.length }));
  if (!isSource(file)) return [];
  const jsx = jsxTextAround(file, text, offset);
  return jsx ? [jsx].filter(({ isAttribute }) => isAttribute) : [...scriptSpans(text)];
}

/** The start of the nearest line, at or above this one, that starts outside every literal. */
function outsideLiterals(text: string, file: string, offset: number): number {
  const around = literalsIn(text, file, offset).find(({ start, end }) => start < offset && offset < end);
  return around ? outsideLiterals(text, file, lineStart(text, around.start)) : offset;
}

function aboveDirectives(text: string, offset: number): number {
  let top = offset;
  for (let end = offset; end > 0; end = lineStart(text, end - 1)) {
    const start = lineStart(text, end - 1);
    const line = text.slice(start, end);
    if (!COMMENT_LINE.test(line)) break;
    if (FOR_NEXT_LINE.test(line)) top = start;
  }
  return top;
}

/** What to insert, and where, so that a comment speaks of the code at `offset` and changes nothing else. */
export function commentAbove(text: string, file: string, offset: number, words: string): Insertion | undefined {
  const mark = commentMark(file);
  if (!mark) return undefined;
  const start = aboveDirectives(text, outsideLiterals(text, file, lineStart(text, offset)));
  const said = words.replace(/\s+/g, ' ').trim();
  const jsx = mark === '//' ? jsxTextAround(file, text, start) : undefined;
  const comment = jsx ? `{/* ${said.replaceAll('*/', '* /')} */}` : `${mark} ${said}`;
  // In the middle of a sentence, a line of its own would take away the space between two words.
  if (jsx && text.slice(jsx.start, start).trim() && text.slice(start, jsx.end).trim()) return { offset: jsx.end, text: comment };
  const indent = /^[ \t]*/.exec(text.slice(start))?.[0] ?? '';
  return { offset: start, text: `${indent}${comment}${text.includes('\r\n') ? '\r\n' : '\n'}` };
}
