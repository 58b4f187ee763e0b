import type { Place } from '../model/place';
import { remember } from '../workspace/remember';
import type { Part } from './helm-syntax';
import { child, entriesOf, isNull, startOf, type YamlNode } from './yaml';

/** Text of a manifest. `branch` is 0 for what is surely there, and else tells apart the blocks whose condition is not known. */
export interface Piece {
  text: string;
  at: Place;
  branch: number;
}

/** A value of the chart, or text that was made from some. Undefined is unknown. */
type Value = YamlNode | Piece[] | undefined;

interface Scope {
  dot: Value;
  variables: Map<string, { value: Value }>;
  branch: number;
  depth: number;
}

/** Stands in a manifest for what is not known. The same expression always gets the same number, so that names still pair up. */
export const UNKNOWN = /‹\d*›/;
const LIMITS = { depth: 50, steps: 200_000, indent: 200 };

/** Puts a chart's values into its templates, as far as plain look-ups, conditions, loops and `include` go. */
export class ChartTemplates {
  /** Whether a template changes a map of the values in place, after which no value is sure. */
  changesValues = false;
  private readonly numbers = new Map<string, number>();
  private branches = 0;
  private steps = 0;

  constructor(private readonly defined: ReadonlyMap<string, readonly Part[]>) {}

  /** Empty for a template past the limits. */
  piecesOf(parts: readonly Part[], values: YamlNode): Piece[] {
    const root: YamlNode = { at: values.at, fields: new Map([['Values', values]]), isPartial: true };
    this.steps = 0;
    try {
      return this.parts(parts, { dot: root, variables: new Map([['$', { value: root }]]), branch: 0, depth: 0 });
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      return [];
    }
  }

  private parts(parts: readonly Part[], outer: Scope): Piece[] {
    const scope = { ...outer, variables: new Map(outer.variables), depth: outer.depth + 1 };
    this.steps += parts.length + 1;
    if (scope.depth > LIMITS.depth || this.steps > LIMITS.steps) throw new RangeError();
    return parts.flatMap((part) => {
      if (part.kind === 'block') return this.block(part, scope);
      return part.kind === 'text' ? linesOf(part.text, part.at, scope.branch) : this.action(part, scope);
    });
  }

  private action({ words, at, isAlone }: Part & { kind: 'action' }, scope: Scope): Piece[] {
    const [name = '', operator, ...rest] = words;
    if (operator === ':=') scope.variables.set(name, { value: this.pipeline(rest, scope, at) });
    const variable = operator === '=' ? scope.variables.get(name) : undefined;
    if (variable) variable.value = scope.branch === 0 ? this.pipeline(rest, scope, at) : undefined;
    if (operator === ':=' || operator === '=') return [];
    const value = this.pipeline([...words], scope, at);
    // What stands alone on a line may be any number of lines, with any indent.
    return [...(value === undefined && isAlone ? linesOf('\n', at, scope.branch) : []), ...this.printed(value, words, scope, at)];
  }

  private block({ keyword, words, body, otherwise, at }: Part & { kind: 'block' }, scope: Scope): Piece[] {
    if (keyword === 'define') return [];
    const split = words.indexOf(':=');
    const names = words.slice(0, Math.max(0, split)).filter((word) => word !== ',');
    const value = this.pipeline(words.slice(split + 1), scope, at);
    const inside = (dot: Value, key: Value, branch: number): Piece[] => {
      const bound = names.map((name, index): [string, { value: Value }] => [name, { value: index === names.length - 1 ? dot : key }]);
      return this.parts(body, {
        ...scope,
        dot: keyword === 'if' ? scope.dot : dot,
        variables: new Map([...scope.variables, ...bound]),
        branch,
      });
    };
    const truth = truthOf(value);
    if (truth === undefined)
      return [...inside(undefined, undefined, ++this.branches), ...this.parts(otherwise, { ...scope, branch: ++this.branches })];
    if (!truth) return this.parts(otherwise, scope);
    if (keyword !== 'range') return inside(value, undefined, scope.branch);
    const entries = nodeOf(value)?.items?.map((item, index): [string, YamlNode] => [String(index), item]) ?? entriesOf(nodeOf(value));
    return entries.flatMap(([text, item]) => inside(item, { at: item.at, text }, scope.branch));
  }

  /** Takes words up to the closing bracket or the end. */
  private pipeline(words: string[], scope: Scope, at: Place): Value {
    const source = [...words];
    let piped: Value[] = [];
    do {
      const name = /^[a-z]/.test(words[0] ?? '') && !/^(true|false|nil)$/.test(words[0] ?? '') ? words.shift() : undefined;
      const operands: Value[] = [];
      while (words.length > 0 && words[0] !== '|' && words[0] !== ')') operands.push(this.operand(words, scope, at));
      const result =
        name === undefined
          ? operands.length === 1
            ? operands[0]
            : undefined
          : this.call(name, [...operands, ...piped], source, scope, at);
      piped = [result];
    } while (words.shift() === '|');
    return piped[0];
  }

  private operand(words: string[], scope: Scope, at: Place): Value {
    const word = words.shift() ?? '';
    if (word === '(') return this.pipeline(words, scope, at);
    if (/^["`]/.test(word)) return { at, text: word.slice(1, -1), isQuoted: true };
    if (!/^[.$]/.test(word)) return /^(\d+|true|false)$/.test(word) ? { at, text: word } : undefined;
    const [start = '', ...path] = word.split('.');
    return path.filter(Boolean).reduce<Value>(
      (value, key) => {
        const node = nodeOf(value);
        // A key that the values lack is nil, but the release and the cluster are unknown.
        return child(node, key) ?? (!node || node.isPartial ? undefined : { at });
      },
      start === '' ? scope.dot : scope.variables.get(start)?.value,
    );
  }

  private call(name: string, operands: Value[], source: string[], scope: Scope, at: Place): Value {
    const [first, second] = operands;
    const last = operands.at(-1);
    const text = nodeOf(last)?.text;
    const flag = (truth: boolean | undefined): Value => (truth === undefined ? undefined : { at, text: String(truth) });
    const decided = (by: boolean): Value =>
      operands.find((one) => truthOf(one) === by) ?? (operands.some((one) => truthOf(one) === undefined) ? undefined : last);
    switch (name) {
      case 'quote':
      case 'squote':
      case 'toString':
        if (text === undefined) return undefined;
        return { at: nodeOf(last)?.at ?? at, text: name === 'toString' ? text : JSON.stringify(text), isQuoted: true };
      case 'required':
        return truthOf(last) ? last : undefined;
      case 'default':
        return truthOf(last) === undefined ? undefined : truthOf(last) ? last : first;
      case 'not':
      case 'empty':
        return flag(truthOf(last) === undefined ? undefined : !truthOf(last));
      case 'and':
        return decided(false);
      case 'or':
        // Its result is its first true operand, so one that is unknown hides those after it.
        return operands.find((one, index) => truthOf(one) !== false || index === operands.length - 1);
      case 'eq':
      case 'ne':
        return operands.length !== 2 || text === undefined || nodeOf(first)?.text === undefined
          ? undefined
          : flag((nodeOf(first)?.text === text) === (name === 'eq'));
      case 'toYaml':
        return last && !Array.isArray(last) ? yamlPieces(last, scope.branch) : undefined;
      case 'tpl':
        return first && !this.printed(first, source, scope, at).some((piece) => piece.text.includes('{{')) ? first : undefined;
      case 'indent':
      case 'nindent': {
        const indent = ' '.repeat(Math.min(LIMITS.indent, Number(nodeOf(first)?.text) || 0));
        const lines = this.printed(last, source, scope, at).map((piece) => ({
          ...piece,
          text: piece.text.replaceAll('\n', `\n${indent}`),
        }));
        return [{ text: name === 'indent' ? indent : `\n${indent}`, at, branch: scope.branch }, ...lines];
      }
      case 'include':
      case 'template': {
        const parts = this.defined.get(nodeOf(first)?.text ?? '');
        const pieces = parts && this.parts(parts, { ...scope, dot: second, variables: new Map([['$', { value: second }]]) });
        // Where it has no key or item, it is a name; that is known only as a whole.
        const isSure = pieces?.every((piece) => piece.branch === scope.branch && !UNKNOWN.test(piece.text));
        return isSure || pieces?.some((piece) => /:(\s|$)|^\s*- /.test(piece.text)) ? pieces : undefined;
      }
      case 'dict':
        return dictOf(operands, at);
      default:
        this.changesValues ||=
          /^(set|unset|merge|mergeOverwrite|mustMerge|mustMergeOverwrite)$/.test(name) &&
          nodeOf(first)?.at.file.includes('templates/') === false;
        return undefined;
    }
  }

  private printed(value: Value, source: readonly string[], { branch }: Scope, at: Place): Piece[] {
    if (Array.isArray(value)) return value;
    if (value?.text !== undefined) return [{ text: value.text, at: startOf(value), branch }];
    // `name` and `name | quote` are the same name.
    const expression = source.join(' ').replace(/ \| s?quote$/, '');
    return [{ text: `‹${remember(this.numbers, expression, () => this.numbers.size)}›`, at, branch }];
  }
}

function nodeOf(value: Value): YamlNode | undefined {
  return Array.isArray(value) ? undefined : value;
}

function truthOf(value: Value): boolean | undefined {
  const node = nodeOf(value);
  if (!node) return undefined;
  if (node.text === undefined) return (node.items?.length ?? node.fields?.size ?? 0) > 0 || (node.isPartial ? undefined : false);
  return node.text !== '' && (node.isQuoted === true || !/^(false|no|off|0)$/i.test(node.text));
}

function dictOf(operands: readonly Value[], at: Place): Value {
  const fields = new Map<string, YamlNode>();
  for (let index = 0; index < operands.length; index += 2) {
    const [key, value] = [nodeOf(operands[index])?.text, nodeOf(operands[index + 1])];
    if (key !== undefined && value) fields.set(key, value);
  }
  return { at, fields, isPartial: fields.size * 2 !== operands.length };
}

function linesOf(text: string, at: Place, branch: number): Piece[] {
  return text
    .split(/(?<=\n)/)
    .map((line, index) => ({ text: line, at: { file: at.file, line: at.line + index, column: index === 0 ? at.column : 1 }, branch }));
}

/** One line for each item or field, so that each keeps its place in the values file. */
function yamlPieces(node: YamlNode, branch: number): Piece[] {
  const lines: [string, YamlNode][] =
    node.items?.map((item) => [`- ${flowOf(item)}`, item]) ??
    entriesOf(node).map(([key, field]) => [`${JSON.stringify(key)}: ${flowOf(field)}`, field]);
  if (lines.length === 0) lines.push([flowOf(node), node]);
  return lines.map(([text, from], index) => ({ text: index < lines.length - 1 ? `${text}\n` : text, at: startOf(from), branch }));
}

function flowOf(node: YamlNode): string {
  if (node.items) return `[${node.items.map(flowOf).join(', ')}]`;
  if (node.fields)
    return `{${entriesOf(node)
      .map(([key, field]) => `${JSON.stringify(key)}: ${flowOf(field)}`)
      .join(', ')}}`;
  return isNull(node) ? 'null' : JSON.stringify(node.text);
}
