import { isFields, decoded } from '../../libraries/stored/fields';

// What psql prints, read back into rows. Every cell is text, which the shapes allow for.

const RULE = /^-{3,}(\+-+)*$/;
const RECORD_HEAD = /^-\[ RECORD \d+ \]/;
const FOOTER = /^\(\d+ (rows?|行记录)\)$/;
const UNALIGNED_HEAD = /^(\w+|\?column\?)(\|\w+)*$/;
/** psql pads by columns of the screen, of which these take two. */
const WIDE = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60\p{Emoji_Presentation}]/u;

/** A row that is one cell of JSON, as `row_to_json` gives, is the record itself. An empty cell is NULL. */
function rowOf(names: readonly string[], cells: readonly string[]): unknown {
  const only = cells.length === 1 ? decoded(cells[0]) : undefined;
  if (isFields(only) || Array.isArray(only)) return only;
  return Object.fromEntries(names.map((name, index) => [name, cells[index]?.trim() || null]));
}

/** A cell may hold `|` itself. Then only those count that stand under a `+` of the rule. */
function cellsOf(line: string, borders: readonly number[]): string[] {
  const cells = line.split('|');
  if (cells.length === borders.length + 1) return cells;
  const aligned = [''];
  let column = 0;
  for (const char of line) {
    if (char === '|' && column >= (borders[aligned.length - 1] ?? Infinity)) aligned.push('');
    else aligned[aligned.length - 1] += char;
    column += WIDE.test(char) ? 2 : Number(!/\p{M}/u.test(char));
  }
  return aligned;
}

/** A `+` at a cell's right edge says that it goes on in the next line. */
const goesOn = (cell: string): boolean => cell.endsWith('+');
const lineOf = (cell: string): string => (goesOn(cell) ? `${cell.slice(1, -1).trimEnd()}\n` : cell.slice(1).trimEnd());

function alignedRows(lines: readonly string[], rule: number): unknown[] {
  const names = (lines[rule - 1] ?? '').split('|').map((name) => name.trim());
  const borders = [...(lines[rule] ?? '').matchAll(/\+/g)].map(({ index }) => index);
  const rows: string[][] = [];
  let open: string[] = [];
  for (const line of lines.slice(rule + 1)) {
    if (!line.startsWith(' ')) break;
    const cells = cellsOf(line, borders);
    const before = open;
    open = cells.map((cell, index) => (before[index] ?? '') + lineOf(cell));
    if (cells.some(goesOn)) continue;
    rows.push(open);
    open = [];
  }
  return rows.map((cells) => rowOf(names, cells));
}

/** The form that `\x` gives: a heading for each row, and a line for each column. */
function expandedRows(lines: readonly string[]): unknown[] {
  const rows: { names: string[]; cells: string[] }[] = [];
  for (const line of lines) {
    if (RECORD_HEAD.test(line)) rows.push({ names: [], cells: [] });
    const [row, border] = [rows.at(-1), line.indexOf('|')];
    if (!row || border < 0) continue;
    const [name, cell] = [line.slice(0, border).trim(), lineOf(line.slice(border + 1))];
    if (name) row.names.push(name);
    row.cells.push(name ? cell : (row.cells.pop() ?? '') + cell);
  }
  return rows.map(({ names, cells }) => rowOf(names, cells));
}

/** The form that `-A` gives. A `|` or a line break in a cell cannot be told from a border, so such output is not read. */
function unalignedRows([head = '', ...lines]: readonly string[]): unknown[] | undefined {
  const footer = lines.findIndex((line) => FOOTER.test(line));
  if (footer < 0 || !UNALIGNED_HEAD.test(head)) return undefined;
  const names = head.split('|');
  const rows = lines.slice(0, footer).map((line) => (names.length > 1 ? line.split('|') : [line]));
  return rows.every((cells) => cells.length === names.length) ? rows.map((cells) => rowOf(names, cells)) : undefined;
}

/** The rows of a table with its column names. Undefined where the text is none. */
export function psqlRows(text: string): unknown[] | undefined {
  const lines = text.replace(/^\s*\n/, '').split('\n');
  if (lines.some((line) => RECORD_HEAD.test(line))) return expandedRows(lines);
  const rule = lines.findIndex((line, index) => RULE.test(line) && lines[index + 1]?.startsWith(' '));
  return rule > 0 ? alignedRows(lines, rule) : unalignedRows(lines);
}

/**
 * `COPY` doubles each backslash, so in its output none stands alone. The result may still be valid JSON, with a stack trace
 * on one line. That, or a doubled `\"` inside a string, tells it from JSON that only holds a Windows path.
 */
export function withoutCopyEscapes(line: string): string {
  if (!line.includes('\\\\') || line.replaceAll('\\\\', '').includes('\\')) return line;
  const isCopied = /\\\\n +at /.test(line) || typeof decoded(line) === 'string';
  return isCopied ? line.replaceAll('\\\\', '\\') : line;
}
