/** A stretch of a text that is not code. */
export interface Span {
  kind: 'comment' | 'string';
  start: number;
  end: number;
}

const QUOTED = { '"': /(?:[^"\\\n]|\\\r?[^])*"/y, "'": /(?:[^'\\\n]|\\\r?[^])*'/y };
const REGEX = /(?:[^/\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,1000}\//y;
const BEFORE_REGEX = /(^|[=(,:;!&|?{[+*%~^-]|=>|\b(return|typeof|case|of|in|void|yield|await))\s*$/;

/**
 * The comments, strings and regular expressions of JavaScript or TypeScript, in order and without a parser.
 * A quote that is not closed on its line, as in JSX text, is passed over.
 */
export function* scriptSpans(text: string): Generator<Span, undefined> {
  const next = /["'`/{}]/g;
  const templateEnd = /\\[^]|`|\$\{/g;
  // For each open brace, whether it is a template's `${`.
  const braces: boolean[] = [];
  const endOf = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(text) ? pattern.lastIndex : -1;
  };

  for (let match = next.exec(text); match; match = next.exec(text)) {
    const start = match.index;
    const character = match[0];
    let kind: Span['kind'] = 'string';
    let end = -1;
    if (character === '{') braces.push(false);
    else if (character === '"' || character === "'") end = endOf(QUOTED[character], start + 1);
    else if (character === '/') {
      const second = text[start + 1];
      if (second === '*' || (second === '/' && !/https?:$/.test(text.slice(Math.max(0, start - 6), start)))) {
        const close = text.indexOf(second === '*' ? '*/' : '\n', start + 2);
        kind = 'comment';
        end = close < 0 ? text.length : close + (second === '*' ? 2 : 0);
      } else if (second !== '>' && BEFORE_REGEX.test(text.slice(Math.max(0, start - 24), start))) end = endOf(REGEX, start + 1);
    } else if (character === '`' || braces.pop()) {
      templateEnd.lastIndex = start + 1;
      let stop = templateEnd.exec(text);
      while (stop?.[0].startsWith('\\')) stop = templateEnd.exec(text);
      if (stop?.[0] === '${') braces.push(true);
      end = stop ? templateEnd.lastIndex : text.length;
    }
    if (end < 0) continue;
    next.lastIndex = end;
    yield { kind, start, end };
  }
  return undefined;
}

/** Tells whether an offset is in code. Offsets must be asked for in rising order; the text is scanned only that far. */
export function codeTest(text: string): (offset: number) => boolean {
  const spans = scriptSpans(text);
  let span = spans.next().value;
  return (offset) => {
    while (span && span.end <= offset) span = spans.next().value;
    return !span || offset < span.start;
  };
}
