import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { maskCode } from '../model/secrets';
import { isScript, words, type Token } from '../syntax/outline';
import { remember } from '../workspace/remember';
import { withoutBlankEnds } from './body';
import type { Anchor, Pin } from './note';
import type { SourceText, Span } from './source-text';

/** Where pinned code is now. `changed`: something like it is there, or, of a very short quote, only its symbol. */
type Whereabouts = { state: 'same' | 'changed'; file: string; symbol?: string; line: number; endLine: number } | { state: 'gone' };

/** `share` is how much of a quote's words the span holds, from 0 to 1. */
type Likeness = Span & { source: SourceText; share: number };

/** Code shorter than this (`return;`, a brace) says too little to be recognised outside its symbol. */
const DISTINCT_TOKENS = 5;
const SIMILAR = 0.6;
/** So like the quote that, in the pin's own function, it is taken for the edited original without looking further. */
const VERY_SIMILAR = 0.8;

/** A panel asks again after every save, mostly about files that have not changed. */
const searches = new WeakMap<SourceText, Map<string, Span[]>>();

/** Pins whole lines, from `line` to `endLine`. */
export function pinLines(source: SourceText, line: number, endLine: number): Pick<Pin, 'label' | 'quote' | 'anchor'> {
  const span = { start: source.offsetOf(line), end: source.offsetOf(endLine + 1) };
  const inside = (token: Token): boolean => token.end > span.start && token.start < span.end;
  let tokens = source.outline.tokens.filter(inside);
  // A selection of comments has no tokens of the language.
  if (tokens.length === 0) tokens = words(source.text).filter(inside);
  const symbol = source.symbolAround(spanOf(tokens) ?? span);
  const quote = dedent(source.text.slice(span.start, span.end));
  return {
    label: symbol ?? posix.basename(source.file),
    // Any other kind of file is masked as a whole.
    quote: isScript(source.file) ? maskCode(quote) : quote,
    anchor: { file: source.file, symbol, fingerprint: fingerprint(tokens), tokens: tokens.length, line },
  };
}

export function dedent(text: string): string {
  const lines = withoutBlankEnds(text.split(/\r?\n/));
  const indent = lines.reduce((least, line) => (line.trim() === '' ? least : Math.min(least, line.search(/\S/))), Infinity);
  return lines.map((line) => line.slice(indent).trimEnd()).join('\n');
}

/** Looks in the pin's own file, then in `elsewhere`: the files to which its code may have moved. */
export function locate(anchor: Anchor, quote: string, own: SourceText | undefined, elsewhere: () => Iterable<SourceText>): Whereabouts {
  const at = (state: 'same' | 'changed', source: SourceText, span: Span): Whereabouts => ({
    state,
    file: source.file,
    symbol: source.symbolAround(span),
    line: source.lineAt(span.start),
    endLine: source.lineAt(span.end - 1),
  });

  const distinct = isDistinct(anchor, quote);
  const symbol = own?.outline.symbols.find((candidate) => candidate.name === anchor.symbol);
  const matches = own ? exactMatches(anchor, quote, own) : [];
  const exact =
    own &&
    nearest(
      matches.filter((span) => own.symbolAround(span) === anchor.symbol),
      anchor,
      own,
    );
  if (exact) return at('same', own, exact);

  // An edited original is likelier than a twin of it in another function.
  const edited = own && symbol && mostSimilar(quote, own, symbol);
  if (edited && (edited.share >= VERY_SIMILAR || !distinct)) return at('changed', own, edited);
  const moved = own && (distinct || !own.outline.parsed) ? nearest(matches, anchor, own) : undefined;
  if (own && moved) return at('same', own, moved);
  if (own && symbol && !distinct) return at('changed', own, { start: symbol.start, end: symbol.start + 1 });

  const others: SourceText[] = [];
  for (const source of distinct ? elsewhere() : []) {
    const there = nearest(exactMatches(anchor, quote, source), anchor, source);
    if (there) return at('same', source, there);
    others.push(source);
  }
  // Code may be both moved and edited. Of equally good places, the nearest to where it was wins.
  const anywhere = [...(own ? [own] : []), ...others].map((source) => mostSimilar(quote, source, { start: 0, end: source.text.length }));
  const [best] = [edited, ...anywhere].filter((found) => found !== undefined).sort((a, b) => b.share - a.share);
  return best ? at('changed', best.source, best) : { state: 'gone' };
}

function isDistinct(anchor: Anchor, quote: string): boolean {
  return (anchor.tokens ?? words(quote).length) >= DISTINCT_TOKENS;
}

function fingerprint(tokens: readonly Token[]): string {
  return createHash('sha256')
    .update(tokens.map((token) => token.text).join('\0'))
    .digest('hex')
    .slice(0, 8);
}

function spanOf(tokens: readonly Token[]): Span | undefined {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last ? { start: first.start, end: last.end } : undefined;
}

function exactMatches(anchor: Anchor, quote: string, source: SourceText): Span[] {
  const known = searches.get(source) ?? new Map<string, Span[]>();
  searches.set(source, known);
  return remember(known, `${anchor.fingerprint} ${anchor.tokens} ${quote}`, () => searchFor(anchor, quote, source));
}

function searchFor(anchor: Anchor, quote: string, source: SourceText): Span[] {
  const byFingerprint = windows(source.outline.tokens, anchor.tokens ?? 0, quote, (window) => fingerprint(window) === anchor.fingerprint);
  if (byFingerprint.length > 0) return byFingerprint;

  // The quote stands in for a hand-written anchor, a pinned comment, or a file that does not parse at the moment.
  const quoted = words(quote);
  const same = windows(words(source.text), quoted.length, quote, (window) =>
    window.every((token, index) => token.text === quoted[index]?.text),
  );
  if (!source.outline.parsed || anchor.tokens === undefined) return same;
  // In a file that parses, words alone would take commented-out code, or moved parentheses, for the original.
  const squeezed = (text: string): string => text.replace(/\s+/g, '');
  const isComment = /^\s*(\/\/|\/?\*)/.test(quote);
  const isCode = (span: Span): boolean => source.outline.tokens.some((token) => token.start === span.start);
  return same.filter((span) => squeezed(source.linesAround(span)) === squeezed(quote) && (isComment || isCode(span)));
}

/** Only runs that hold the quote's longest word are tested, which keeps a long file quick. */
function windows(tokens: readonly Token[], size: number, quote: string, test: (window: Token[]) => boolean): Span[] {
  if (size === 0) return [];
  const present = new Set(tokens.map((token) => token.text));
  const rare = words(quote)
    .map((word) => word.text)
    .filter((word) => present.has(word))
    .sort((a, b) => b.length - a.length)[0];
  const search = (wanted: (token: Token) => boolean): Span[] => {
    const spans: Span[] = [];
    let seen = -1;
    tokens.forEach((token, end) => {
      if (wanted(token)) seen = end;
      const window = end + 1 >= size && seen > end - size ? tokens.slice(end + 1 - size, end + 1) : undefined;
      const span = window && test(window) ? spanOf(window) : undefined;
      if (span) spans.push(span);
    });
    return spans;
  };
  const quick = search((token) => token.text === rare);
  // That word may come from a comment or a string of the quote.
  return quick.length > 0 || tokens.length * size > 2e7 ? quick : search(() => true);
}

function nearest(spans: readonly Span[], anchor: Anchor, source: SourceText): Span | undefined {
  const distance = (span: Span): number => Math.abs(source.lineAt(span.start) - anchor.line);
  return spans.toSorted((a, b) => distance(a) - distance(b))[0];
}

/** The run of words within `scope` that shares the most with the quote. */
function mostSimilar(quote: string, source: SourceText, scope: Span): Likeness | undefined {
  const named = (token: Token): boolean => /[\p{L}\p{N}]/u.test(token.text);
  const quoted = words(quote).filter(named);
  const tokens = words(source.text).filter((token) => named(token) && token.start >= scope.start && token.end <= scope.end);
  const lacking = new Map<string, number>();
  for (const { text } of quoted) lacking.set(text, (lacking.get(text) ?? 0) + 1);
  const wanted = new Set(lacking.keys());

  let shared = 0;
  let best = { shared: 0, end: 0 };
  tokens.forEach(({ text }, index) => {
    const left = tokens[index - quoted.length]?.text;
    if (left !== undefined && wanted.has(left)) {
      lacking.set(left, (lacking.get(left) ?? 0) + 1);
      if ((lacking.get(left) ?? 0) > 0) shared--;
    }
    if (wanted.has(text)) {
      if ((lacking.get(text) ?? 0) > 0) shared++;
      lacking.set(text, (lacking.get(text) ?? 0) - 1);
    }
    if (shared > best.shared) best = { shared, end: index + 1 };
  });
  if (best.shared === 0 || best.shared < quoted.length * SIMILAR) return undefined;
  const span = spanOf(tokens.slice(Math.max(0, best.end - quoted.length), best.end).filter((token) => wanted.has(token.text)));
  return span && { ...span, source, share: best.shared / quoted.length };
}
