import { escapeLine, printable, unescapeLine, withoutBlankEnds } from './body';
import type { Pin } from './note';

/** A pin as its section holds it: a line with its link, then the indented quote. */
export interface QuoteBlock {
  id: string;
  lines: string[];
}

const LINK = String.raw`\[([\w-]+): ((?:\\.|[^\\\]])*)\](?:\([^\s)]*\))?`;
const INDENT = '    ';

/** Pins at the end of a section are kept apart from its prose, so that pinning never conflicts with typing. */
export function splitQuotes(lines: readonly string[], ids: ReadonlySet<string>): { prose: string[]; quotes: QuoteBlock[] } {
  const quotes: QuoteBlock[] = [];
  let end = lines.length;
  for (let index = end - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    if (isQuoted(line)) continue;
    const id = new RegExp(`^${LINK}$`).exec(line)?.[1];
    if (id === undefined || !ids.has(id) || quotes.some((quote) => quote.id === id)) break;
    quotes.unshift({ id, lines: withoutBlankEnds(lines.slice(index, end)) });
    end = index;
  }
  return { prose: withoutBlankEnds(lines.slice(0, end)), quotes };
}

export function joinQuotes(prose: readonly string[], quotes: readonly QuoteBlock[]): string[] {
  const paragraphs = [prose, ...quotes.map((quote) => quote.lines)].filter((lines) => lines.length > 0);
  return ['', ...paragraphs.flatMap((lines) => [...lines, ''])];
}

/** The label and quote of a pin, wherever among the lines a person has moved its link. */
export function findQuote(lines: readonly string[], id: string): { label: string; quote: string } | undefined {
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    const link = isQuoted(line) ? undefined : [...line.matchAll(new RegExp(LINK, 'g'))].find((match) => match[1] === id);
    if (!link) continue;
    const end = lines.findIndex((next, at) => at > index && !isQuoted(next));
    const quoted = withoutBlankEnds(lines.slice(index + 1, end < 0 ? undefined : end));
    return { label: unescapeLine(link[2] ?? ''), quote: quoted.map((next) => next.slice(INDENT.length)).join('\n') };
  }
  return undefined;
}

export function quoteBlock({ id, label, quote, anchor }: Pin): QuoteBlock {
  const target = anchor ? `(../../${anchor.file.split('/').map(encodeSegment).join('/')}#L${anchor.line})` : '';
  const quoted = withoutBlankEnds(printable(quote).split('\n')).map((line) => (line.trim() === '' ? '' : INDENT + line));
  return { id, lines: [`[${id}: ${escapeLine(label)}]${target}`, '', ...quoted] };
}

function isQuoted(line: string): boolean {
  return line.trim() === '' || line.startsWith(INDENT);
}

function encodeSegment(segment: string): string {
  return encodeURIComponent(segment.replace(/\p{Cs}/gu, '\ufffd'))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
}
