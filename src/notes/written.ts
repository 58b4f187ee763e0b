import type { Part } from './note';

/** The lines that a person has typed into one part of a note, as they were saved. */
export interface Written {
  note: string;
  part: Part;
  lines: string[];
}

/** A line that someone else has only added to, or indented, is still there. */
export function missingFrom(text: string, lines: readonly string[]): string[] {
  return lines.filter((line) => !text.includes(line.trim()));
}

/**
 * A person's lines, once their save has turned `before` into `after`. A line that they had before their eyes and removed is
 * forgotten. One that the file had lost by then is not, since this save was no decision about it.
 */
export function linesAfterSave(own: readonly string[], before: string, after: string): string[] {
  const old = new Set(before.split('\n'));
  const isOwn = (line: string): boolean => !old.has(line) || own.some((mine) => line.includes(mine.trim()));
  const saved = after.split('\n').filter((line) => line.trim() !== '' && isOwn(line));
  return [...missingFrom(after, missingFrom(before, own)), ...saved];
}
