import { escapeLine, printable, unescapeLine, withoutBlankEnds } from './body';
import type { Pin } from './note';

/** A pin as its section holds it: a line with its link, then the quote. Code is indented, and a record is a block quote. */
export interface QuoteBlock {
  id: string;
  lines: string[];
}

const LINK = String.raw`\[([\w-]+): ((?:\\.|[^\\\]])*)\](?:\([^\s)]*\))?`;
const INDENT = '    ';

type Entry = Pick<Pin, 'id' | 'kind'>;

/** Pins at the end of a section are kept apart from its prose, so that pinning never conflicts with typing. */
export function splitQuotes(lines: readonly string[], pins: readonly Entry[]): { prose: string[]; quotes: QuoteBlock[] } {
  const quotes: QuoteBlock[] = [];
  let end = lines.length;
  for (let index = end - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    if (isQuoted(line) || isQuoted(line, 'record')) continue;
    const id = new RegExp(`^${LINK}$`).exec(line)?.[1];
    const pin = pins.find((candidate) => candidate.id === id);
    if (!pin || quotes.some((quote) => quote.id === id) || !lines.slice(index + 1, end).every((next) => isQuoted(next, pin.kind))) break;
    quotes.unshift({ id: pin.id, lines: withoutBlankEnds(lines.slice(index, end)) });
    end = index;
  }
  return { prose: withoutBlankEnds(lines.slice(0, end)), quotes };
}

export function joinQuotes(prose: readonly string[], quotes: readonly QuoteBlock[]): string[] {
  const paragraphs = [prose, ...quotes.map((quote) => quote.lines)].filter((lines) => lines.length > 0);
  return ['', ...paragraphs.flatMap((lines) => [...lines, ''])];
}

/** The label and quote of a pin, wherever among the lines a person has moved its link. */
export function findQuote(lines: readonly string[], { id, kind }: Entry): { label: string; quote: string } | undefined {
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    const link = isQuoted(line) ? undefined : [...line.matchAll(new RegExp(LINK, 'g'))].find((match) => match[1] === id);
    if (!link) continue;
    const end = lines.findIndex((next, at) => at > index && !isQuoted(next, kind));
    const quoted = withoutBlankEnds(lines.slice(index + 1, end < 0 ? undefined : end));
    return {
      label: unescapeLine(link[2] ?? ''),
      quote: quoted.map((next) => next.replace(kind === 'record' ? /^> ?/ : /^.{0,4}/, '')).join('\n'),
    };
  }
  return undefined;
}

export function quoteBlock({ id, label, quote, anchor, kind }: Pin): QuoteBlock {
  const target = anchor ? `(../../${anchor.file.split('/').map(encodeSegment).join('/')}#L${anchor.line})` : '';
  const prefix = kind === 'record' ? '> ' : INDENT;
  const quoted = withoutBlankEnds(printable(quote).split('\n')).map((line) => (line.trim() === '' ? prefix.trim() : prefix + line));
  return { id, lines: [`[${id}: ${escapeLine(label)}]${target}`, '', ...quoted] };
}

function isQuoted(line: string, kind?: Pin['kind']): boolean {
  return line.trim() === '' || line.startsWith(kind === 'record' ? '>' : INDENT);
}

function encodeSegment(segment: string): string {
  return encodeURIComponent(segment.replace(/\p{Cs}/gu, '\ufffd'))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
}
