import { crontabEntries, type CrontabEntry } from '../../deployment/crontab';
import type { Source, Value } from '../../flow';
import { startOf } from '../../syntax/place';
import { escapeWord } from '../../workspace/patterns';

// A crontab that the code holds as a string, and where each of its lines is written.

const HOLE = '\0';

export interface CronLine extends Pick<CrontabEntry, 'task' | 'maxAttempts'> {
  /** Absent where a part of it is known only at run time. */
  cron?: string;
  at?: Source;
}

function textOf(value: Value): string {
  if (value.kind === 'text') return value.parts.map((part) => (typeof part === 'string' ? part : HOLE)).join('');
  return value.kind === 'constant' && typeof value.value === 'string' ? value.value : HOLE;
}

/** A run-time part may stand in the times, the options or the payload, and still leave the task known. */
function entryIn(line: string): CronLine | undefined {
  const times = /^[\s\d*/,\0-]*\s/.exec(line)?.[0] ?? '';
  const rest = line.slice(times.length).replace(/\s.*/, (options) => options.replace(/\s\0.*/, '').replaceAll(HOLE, '_'));
  const [entry] = crontabEntries((times.includes(HOLE) ? '* * * * * ' : times) + rest);
  return entry && { task: entry.task, maxAttempts: entry.maxAttempts, cron: times.includes(HOLE) ? undefined : entry.cron };
}

/** The first line of a string's code, from an offset on, that spells the entry: whole, or else its task, or else its times. */
function placeOfLine({ module, span }: Source, from: number, { task, cron }: CronLine): Source | undefined {
  const start = Math.max(from, startOf(module, span));
  const code = module.text
    .slice(start, span.end)
    .replace(/\\[nrt]/g, (escape) => (escape === '\\t' ? '  ' : '\n\n'))
    .replace(/^[\s'"`]*#.*|^\s*\/\/.*/gm, (comment) => ' '.repeat(comment.length));
  const name = String.raw`(?<![\w:/-])${escapeWord(task)}(?![\w:/-])`;
  const times = cron?.split(' ').map(escapeWord).join('[ \\t]+');
  const before = String.raw`(?<![\d*/,-])${times}[ \t]+`;
  const patterns = times === undefined ? [name] : [`${before}(${name}|\\$\\{.*?\\})`, name, before];
  const found = patterns.map((pattern) => new RegExp(pattern).exec(code)).find(Boolean);
  return found ? { module, span: { start: start + found.index, end: start + found.index + found[0].length } } : undefined;
}

/** The schedules of a string, and whether it may hold others that cannot be read. */
export function linesOf(value: Value): { lines: CronLine[]; hasMore: boolean } {
  const written = textOf(value)
    .split('\n')
    .filter((line) => !/^\s*#/.test(line));
  let from = 0;
  const lines = written
    .flatMap((line) => entryIn(line) ?? [])
    .map((entry) => {
      const at = value.at && placeOfLine(value.at, from, entry);
      from = at?.span.end ?? from;
      return { ...entry, at: at ?? value.at };
    });
  return { lines, hasMore: written.some((line) => line.includes(HOLE) && !entryIn(line)) };
}
