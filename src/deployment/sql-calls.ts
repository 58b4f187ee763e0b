/** Words are in lower case, and strings are without their quotes. */
export interface SqlToken {
  kind: 'word' | 'string' | 'number' | 'placeholder' | 'dollar' | 'sign';
  text: string;
  start: number;
  end: number;
}

export interface SqlFunction {
  name: string;
  parameters: string[];
  /** It stands for a `drop function`. */
  isDropped?: boolean;
}

/** `name(…)`, anywhere but in the function's own definition. */
export interface SqlCall {
  name: string;
  /** What stands before the dot, or `?` where that is not a word. */
  schema: string | undefined;
  /** Offsets. A trigger's call starts at its `CREATE TRIGGER`. */
  start: number;
  end: number;
  args: SqlToken[][];
  isTrigger: boolean;
  /** For `insert into name (args)`: the values of the first row, or what is selected. */
  row?: SqlToken[][];
  within: SqlFunction | undefined;
}

const TOKEN =
  /--.*|\/\*[^]*?(?:\*\/|$)|[eE]'((?:[^'\\]|\\[^]|'')*)'|'([^']*(?:''[^']*)*)'|"([^"]*)"|(\$(?:[a-zA-Z_]\w*)?\$)|\$(\d+)|(\d+)|(\w+)|::|:=|=>|\|\||\S/g;
// These name a function without calling it.
const MENTIONS = new Set(['comment', 'grant', 'revoke', 'drop', 'alter']);
const MAX_ARGUMENT_TOKENS = 5000;

function tokensOf(text: string): SqlToken[] {
  const tokens: SqlToken[] = [];
  for (const match of text.matchAll(TOKEN)) {
    const [whole, escaped, plain, quoted, dollar, placeholder, number, word] = match;
    const add = (kind: SqlToken['kind'], value: string): number =>
      tokens.push({ kind, text: value, start: match.index, end: match.index + whole.length });
    const string = escaped ?? plain;
    if (string !== undefined) add('string', string.replaceAll("''", "'"));
    else if (dollar) add('dollar', dollar);
    else if (placeholder) add('placeholder', placeholder);
    else if (number) add('number', number);
    else if (word ?? quoted) add('word', word?.toLowerCase() ?? quoted ?? '');
    else if (!/^(--|\/\*)/.test(whole)) add('sign', whole);
  }
  return tokens;
}

export function isSign(token: SqlToken | undefined, ...signs: string[]): boolean {
  return token?.kind === 'sign' && signs.includes(token.text);
}

/** The comma-separated parts in the bracket that opens at `open`, and the index of the one that closes it. */
export function bracketed(tokens: readonly SqlToken[], open: number): { parts: SqlToken[][]; close: number } {
  const parts: SqlToken[][] = [[]];
  let close = open + 1;
  for (let depth = 0; close < Math.min(tokens.length - 1, open + MAX_ARGUMENT_TOKENS); close++) {
    const token = tokens[close] as SqlToken;
    if (isSign(token, '(', '[')) depth++;
    else if (isSign(token, ';') || (isSign(token, ')', ']') && depth-- === 0)) break;
    if (depth === 0 && isSign(token, ',')) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return { parts: parts.filter((part) => part.length > 0), close };
}

/** The expressions after `values` or `select`, without the names that they are given. */
function insertedRow(tokens: readonly SqlToken[], start: number): SqlToken[][] | undefined {
  if (tokens[start]?.text === 'values') return bracketed(tokens, start + 1).parts;
  if (tokens[start]?.text !== 'select') return undefined;
  const end = { kind: 'sign', text: ';', start: 0, end: 0 } as const;
  const { parts } = bracketed([...tokens.slice(start, start + MAX_ARGUMENT_TOKENS), end], 0);
  return parts.map((part) => {
    const cut = part.findIndex(
      ({ kind, text }, at) => kind === 'word' && /^(as|from)$/.test(text) && !part.slice(0, at).some((sign) => isSign(sign, '(')),
    );
    return cut > 0 ? part.slice(0, cut) : part.at(-2)?.text === 'as' ? part.slice(0, -2) : part;
  });
}

/** The calls in a text, those in dollar-quoted bodies included, and the functions that it defines. */
export function callsIn(text: string): { calls: SqlCall[]; functions: SqlFunction[] } {
  const tokens = tokensOf(text);
  const calls: SqlCall[] = [];
  const functions: SqlFunction[] = [];
  let statement = 0;
  let defining: SqlFunction | undefined;
  let body: { tag: string; of: SqlFunction } | undefined;

  for (const [index, token] of tokens.entries()) {
    if (token.kind === 'dollar' && token.text === body?.tag) body = undefined;
    else if (token.kind === 'dollar' && defining) body = { tag: token.text, of: defining };
    if (token.kind === 'dollar' || isSign(token, ';') || (token.kind === 'word' && /^(begin|then)$/.test(token.text))) {
      statement = index + 1;
      defining = undefined;
    }
    if (token.kind === 'word' && token.text === 'drop' && /^(function|procedure)$/.test(tokens[index + 1]?.text ?? '')) {
      const named = index + (tokens[index + 2]?.text === 'if' ? 4 : 2);
      const last = isSign(tokens[named + 1], '.') ? named + 2 : named;
      const parameters = isSign(tokens[last + 1], '(') ? bracketed(tokens, last + 1).parts.map(() => '') : ['*'];
      functions.push({ name: tokens[last]?.text ?? '', parameters, isDropped: true });
    }
    if (token.kind !== 'word' || !isSign(tokens[index + 1], '(') || MENTIONS.has(tokens[statement]?.text ?? '')) continue;
    const qualifier = isSign(tokens[index - 1], '.') ? tokens[index - 2] : undefined;
    const first = qualifier ? index - 2 : index;
    const { parts, close } = bracketed(tokens, index + 1);
    const isRoutine = /^(function|procedure)$/.test(tokens[first - 1]?.text ?? '');
    const isTrigger = isRoutine && tokens[first - 2]?.text === 'execute';
    if (isRoutine && !isTrigger) {
      const inputs = parts.filter(([mode]) => mode?.text !== 'out');
      functions.push((defining = { name: token.text, parameters: inputs.map((part) => part.find(isParameterName)?.text ?? '') }));
      continue;
    }
    calls.push({
      name: token.text,
      schema: qualifier && (qualifier.kind === 'word' ? qualifier.text : '?'),
      start: tokens[isTrigger ? statement : first]?.start ?? token.start,
      end: tokens[close]?.end ?? text.length,
      args: parts,
      isTrigger,
      row: tokens[first - 1]?.text === 'into' ? insertedRow(tokens, close + 1) : undefined,
      within: body?.of,
    });
  }
  return { calls, functions };
}

function isParameterName(token: SqlToken): boolean {
  return !/^(in|inout|variadic)$/.test(token.text);
}
