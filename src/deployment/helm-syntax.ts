import type { Place } from '../model/place';
import { positionsIn } from '../workspace/lines';
import { perText } from '../workspace/per-text';

/** A part of a Go template. A block is `if`, `with`, `range` or `define`, with what stands before its `else` and after it. */
export type Part =
  | { kind: 'text'; text: string; at: Place }
  | { kind: 'action'; words: string[]; at: Place; isAlone: boolean }
  | { kind: 'block'; keyword: string; words: string[]; at: Place; body: Part[]; otherwise: Part[] };

const WORD = /"(?:[^"\\]|\\.)*"|`[^`]*`|[()|,]|:=|=|[^\s()|,:=]+/g;
const BLOCK = /^(if|with|range|define|block)$/;

export const templateOf = perText((text, file): Part[] => {
  const positionOf = positionsIn(text);
  const placeOf = (offset: number): Place => ({ file, ...positionOf(offset) });
  const top: Part[] = [];
  // An `else if` is a block inside the `else`, which the same `end` closes.
  const open: { into: Part[]; otherwise: Part[]; isChained: boolean }[] = [];
  const add = (part: Part): unknown => (open.at(-1)?.into ?? top).push(part);
  const begin = ([keyword = '', ...words]: string[], at: Place, isChained: boolean): void => {
    const [body, otherwise]: [Part[], Part[]] = [[], []];
    add({ kind: 'block', keyword, words, at, body, otherwise });
    open.push({ into: body, otherwise, isChained });
  };

  for (let offset = 0, trimsNext = false; offset < text.length;) {
    const found = text.indexOf('{{', offset);
    const start = found < 0 ? text.length : found;
    const isComment = /^\{\{-?\s*\/\*/.test(text.slice(start, start + 12));
    const closing = text.indexOf('}}', isComment ? Math.max(start, text.indexOf('*/', start)) : start);
    const end = closing < 0 ? text.length : closing;
    const action = text.slice(start + 2, end);
    const lead = trimsNext ? text.slice(offset, start).trimStart() : text.slice(offset, start);
    add({ kind: 'text', text: /^-\s/.test(action) ? lead.trimEnd() : lead, at: placeOf(start - lead.length) });
    [offset, trimsNext] = [end + 2, /\s-$/.test(action)];

    const words: string[] = isComment ? [] : (action.replace(/^-\s|\s-$/g, '').match(WORD) ?? []);
    const [first, ...rest] = words;
    const block = open.at(-1);
    if (first === undefined) continue;
    if (BLOCK.test(first)) begin(words, placeOf(start), false);
    else if (first === 'end') while (open.pop()?.isChained);
    else if (first === 'else' && block) {
      block.into = block.otherwise;
      if (rest.length > 0) begin(rest, placeOf(start), true);
    } else {
      const isAlone =
        /(^|\n)[ \t]*$/.test(text.slice(Math.max(0, start - 80), start)) && /^[ \t]*(\r?\n|$)/.test(text.slice(offset, offset + 80));
      add({ kind: 'action', words, at: placeOf(start), isAlone });
    }
  }
  return top;
});
