import type { Language } from '../model/message';
import { HEADINGS, SECTIONS, type Section } from './note';

/** A heading with the lines under it. Level 0 is the text before the first heading. */
export interface Block {
  level: 0 | 1 | 2;
  headingLine?: string;
  heading: string;
  lines: string[];
}

const HEADING = /^ {0,3}(#{1,2})(?:[ \t]+([^\n]*))?$/;
const FENCE = /^ {0,3}(`{3,}(?![^\n]*`)|~{3,})/;

type LineKind = 'text' | 'fenced' | 'unclosed';

/** A fence that never closes counts as text, so that it cannot swallow the sections below it. */
export function lineKinds(lines: readonly string[]): LineKind[] {
  const kinds = lines.map((): LineKind => 'text');
  for (let index = 0; index < lines.length; index++) {
    if (!FENCE.test(lines[index] ?? '')) continue;
    const end = closingFence(lines, index);
    if (end < 0) kinds[index] = 'unclosed';
    else {
      kinds.fill('fenced', index, end + 1);
      index = end;
    }
  }
  return kinds;
}

/** The line that closes the fenced block that opens at `start`, or -1. */
export function closingFence(lines: readonly string[], start: number): number {
  const fence = FENCE.exec(lines[start] ?? '')?.[1] ?? '```';
  const closing = new RegExp(`^ {0,3}${fence}${fence[0]}*[ \\t]*$`);
  return lines.findIndex((line, at) => at > start && closing.test(line));
}

export function splitBlocks(body: string): Block[] {
  const lines = body === '' ? [] : body.replace(/\n$/, '').split('\n');
  const kinds = lineKinds(lines);
  const blocks: Block[] = [{ level: 0, heading: '', lines: [] }];
  lines.forEach((line, index) => {
    const match = kinds[index] === 'text' ? HEADING.exec(line) : null;
    if (match) blocks.push({ level: match[1] === '#' ? 1 : 2, headingLine: line, heading: (match[2] ?? '').trim(), lines: [] });
    else blocks.at(-1)?.lines.push(line);
  });
  return blocks;
}

export function joinBlocks(blocks: readonly Block[]): string {
  const lines = blocks.flatMap((block) => (block.headingLine === undefined ? block.lines : [block.headingLine, ...block.lines]));
  return lines.map((line) => `${line}\n`).join('');
}

export function findSection(blocks: readonly Block[], section: Section): Block | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/\s/g, '');
  const names = Object.values(HEADINGS[section]).map(plain);
  return blocks.find((block) => block.level === 2 && names.includes(plain(block.heading)));
}

/** A missing section is added at its usual place, in the language of the note's other headings. */
export function ensureSection(blocks: Block[], section: Section): Block {
  const existing = findSection(blocks, section);
  if (existing) return existing;
  const chinese = SECTIONS.some((other) => /\p{Script=Han}/u.test(findSection(blocks, other)?.heading ?? ''));
  const block = sectionBlock(section, chinese ? 'zh-CN' : 'en');
  const next = SECTIONS.slice(SECTIONS.indexOf(section) + 1)
    .map((other) => findSection(blocks, other))
    .find(Boolean);
  blocks.splice(next ? blocks.indexOf(next) : blocks.length, 0, block);
  return block;
}

export function sectionBlock(section: Section, language: Language): Block {
  const heading = HEADINGS[section][language];
  return { level: 2, headingLine: `## ${heading}`, heading, lines: [''] };
}

export function withoutBlankEnds(lines: readonly string[]): string[] {
  const filled = (line: string): boolean => line.trim() !== '';
  return lines.slice(Math.max(0, lines.findIndex(filled)), lines.findLastIndex(filled) + 1);
}

/** Typed text as it is stored: nothing in it can end its section, or pass for a merge conflict. */
export function containedText(text: string): string {
  const lines = withoutBlankEnds(printable(text).split('\n')).map((line) => (/^(<{7}|>{7})/.test(line) ? ` ${line}` : line));
  const kinds = lineKinds(lines);
  const breaksOut = (line: string, index: number): boolean =>
    kinds[index] === 'unclosed' || (kinds[index] === 'text' && HEADING.test(line));
  return lines.map((line, index) => (breaksOut(line, index) ? line.replace(/^ */, '$&\\') : line)).join('\n');
}

/** Without colour codes and control characters, which would make git take the file for binary or a terminal obey it. */
export function printable(text: string): string {
  return text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/\p{Cc}\[[\d;]*m/gu, (code) => (code.startsWith('\u001b') ? '' : code))
    .replace(/(?![\n\t])[\p{Cc}\p{Cs}]/gu, '\ufffd');
}

/** One line that shows as the text itself. */
export function escapeLine(text: string): string {
  return printable(text)
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\<[\]]/g, '\\$&');
}

export function unescapeLine(text: string): string {
  return text.replace(/\\([\\<[\]])/g, '$1');
}
