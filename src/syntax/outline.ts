import type { TSESTree } from '@typescript-eslint/typescript-estree';

type Parser = typeof import('@typescript-eslint/typescript-estree');

/** `start` and `end` are offsets into the text. */
export interface Token {
  text: string;
  start: number;
  end: number;
}
/** `constant`: a top-level variable that is plain data. */
export interface OutlineSymbol {
  name: string;
  start: number;
  end: number;
  constant: boolean;
}

export interface Outline {
  /** Without what a formatter may change: comments, quotes, semicolons, commas and needless parentheses. */
  tokens: Token[];
  /** Outermost first. A member is named with what holds it: `Mailer.send`. */
  symbols: OutlineSymbol[];
  /** False where the text was only split into words, as it is no JavaScript or has a syntax error. */
  parsed: boolean;
}

const LAYOUT = new Set([';', ',', '(', ')']);
const OPERATIONS = new Set(['BinaryExpression', 'LogicalExpression', 'ConditionalExpression', 'UnaryExpression', 'AwaitExpression']);

export function isScript(file: string): boolean {
  return /\.[cm]?[jt]sx?$/i.test(file);
}

/** The words and signs of any text. */
export function words(text: string): Token[] {
  const pattern = /[\p{L}\p{N}_$]+|[^\s;,()'"]/gu;
  return Array.from(text.matchAll(pattern), (match) => ({ text: match[0], start: match.index, end: match.index + match[0].length }));
}

export function outline(file: string, text: string): Outline {
  const parsed = isScript(file) ? parse(file, text) : undefined;
  if (!parsed) return { tokens: words(text), symbols: [], parsed: false };

  const symbols: OutlineSymbol[] = [];
  const marks: Marks = { groupEnds: new Set(), keys: new Set(), unionStarts: new Set() };
  const topLevel = new Set<TSESTree.Node>(
    parsed.program.body.flatMap((statement) => {
      const declaration = ('declaration' in statement ? statement.declaration : statement) ?? statement;
      return 'declarations' in declaration ? declaration.declarations : [];
    }),
  );
  const pending: { node: TSESTree.Node; parent?: TSESTree.Node; scope: string }[] = [{ node: parsed.program, scope: '' }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, parent } = next;
    const name = nameOf(node, topLevel.has(node));
    const scope = name === undefined ? next.scope : [next.scope, name].filter(Boolean).join('.');
    const [start, end] = node.range;
    if (name !== undefined) {
      symbols.push({ name: scope, start, end, constant: topLevel.has(node) && !/=>|\)\s*[{:]/.test(text.slice(start, end)) });
    }
    mark(node, parent, marks);
    for (const child of childrenOf(node)) pending.push({ node: child, parent: node, scope });
  }
  symbols.sort((a, b) => a.start - b.start || b.end - a.end);
  return { tokens: parsed.tokens.flatMap((token) => normalise(token, marks)), symbols, parsed: true };
}

function parse(file: string, text: string): { program: TSESTree.Program; tokens: TSESTree.Token[] } | undefined {
  // The parser brings the whole compiler, which start-up must not pay for.
  const parser = require('@typescript-eslint/typescript-estree') as Parser;
  try {
    const program = parser.parse(text, { filePath: file, jsx: !/\.[cm]?ts$/i.test(file), range: true, tokens: true, loggerFn: false });
    return { program, tokens: program.tokens };
  } catch {
    return undefined;
  }
}

function childrenOf(node: TSESTree.Node): TSESTree.Node[] {
  return Object.entries(node)
    .flatMap(([key, value]: [string, unknown]) => (key === 'tokens' || key === 'comments' ? [] : value))
    .filter((value): value is TSESTree.Node => typeof value === 'object' && value !== null && 'type' in value && 'range' in value);
}

function nameOf(node: TSESTree.Node, isTopLevel: boolean): string | undefined {
  const type: string = node.type;
  const { id, key, init, value } = node as Partial<Record<'id' | 'key' | 'init' | 'value', TSESTree.Node | null>>;
  if (/^(Function|Class|TSInterface|TSEnum|TSTypeAlias)Declaration$/.test(type)) return keyName(id);
  if (type === 'MethodDefinition') return keyName(key);
  // A local that only holds a result is no place that a reader knows by name.
  if (type === 'VariableDeclarator') return isTopLevel || isFunction(init) ? keyName(id) : undefined;
  if (type === 'Property' || type === 'PropertyDefinition') return isFunction(value) ? keyName(key) : undefined;
  return undefined;
}

function isFunction(node: TSESTree.Node | null | undefined): boolean {
  return /FunctionExpression$/.test(node?.type ?? '');
}

function keyName(node: TSESTree.Node | null | undefined): string | undefined {
  if (!node) return undefined;
  if ('name' in node && typeof node.name === 'string') return node.name;
  return 'value' in node && typeof node.value === 'string' ? node.value : undefined;
}

/** Offsets at which the tree says more than the token does. */
interface Marks {
  groupEnds: Set<number>;
  keys: Set<number>;
  unionStarts: Set<number>;
}

function mark(node: TSESTree.Node, parent: TSESTree.Node | undefined, marks: Marks): void {
  const type: string = node.type;
  const operatorOf = (operation: TSESTree.Node): string => ('operator' in operation ? String(operation.operator) : operation.type);
  // Parentheses are dropped, so the tree tells `(a + b) * c` from `a + b * c`, and `run()` from `run`.
  const nested = parent !== undefined && OPERATIONS.has(type) && OPERATIONS.has(parent.type) && operatorOf(node) !== operatorOf(parent);
  if (nested || type === 'CallExpression') marks.groupEnds.add(node.range[1]);
  if ('key' in node) marks.keys.add(node.key.range[0]);
  if (type === 'TSUnionType') marks.unionStarts.add(node.range[0]);
}

function normalise(token: TSESTree.Token, marks: Marks): Token[] {
  const [start, end] = token.range;
  const type: string = token.type;
  let text = token.value;
  if (type === 'Punctuator' && (LAYOUT.has(text) || (text === '|' && marks.unionStarts.has(start)))) text = '';
  else if (type === 'String' || (type === 'JSXText' && /^(["']).*\1$/s.test(text))) {
    text = `${marks.keys.has(start) ? '' : '"'}${text.slice(1, -1).replace(/\\(["'])/g, '$1')}`;
  } else if (type === 'JSXText' || type === 'Template') text = text.replace(/\s+/g, ' ').trim();
  else if (type === 'Numeric') text = text.toLowerCase().replaceAll('_', '');

  const tokens = text === '' ? [] : [{ text, start, end }];
  if (marks.groupEnds.has(end)) tokens.push({ text: ')', start, end });
  return tokens;
}
