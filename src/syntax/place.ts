import type { Place } from '../model/place';
import type { Module, Span } from './tree';

const TRIVIA = /(?:\s+|\/\/.*|\/\*[^]*?\*\/)*/y;
const [SPACE, SLASH] = [32, 47];
const lineStarts = new WeakMap<Module, number[]>();

function linesOf(module: Module): number[] {
  let starts = lineStarts.get(module);
  if (!starts) {
    starts = [0];
    for (let at = module.text.indexOf('\n'); at >= 0; at = module.text.indexOf('\n', at + 1)) starts.push(at + 1);
    lineStarts.set(module, starts);
  }
  return starts;
}

export function positionOf(module: Module, offset: number): { line: number; column: number } {
  const starts = linesOf(module);
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}

export function startOf(module: Module, span: Span): number {
  const first = module.text.charCodeAt(span.start);
  if (first > SPACE && first !== SLASH && first < 128) return span.start;
  TRIVIA.lastIndex = span.start;
  TRIVIA.test(module.text);
  return Math.min(TRIVIA.lastIndex, span.end);
}

export function placeOf(module: Module, span: Span): Required<Place> {
  const end = positionOf(module, span.end);
  const { line, column } = positionOf(module, startOf(module, span));
  return { file: module.file, line, column, endLine: end.line, endColumn: end.column };
}

/** The code of a span on one line, cut to a length that fits a row. */
export function codeOf(module: Module, span: Span, limit = 80): string {
  const start = startOf(module, span);
  const end = Math.min(span.end, start + limit * 8);
  const code = module.text.slice(start, end).replace(/\s{2,}|[^\S ]/g, ' ');
  return code.length > limit || end < span.end ? `${code.slice(0, limit - 1)}…` : code;
}
