import type * as Yaml from 'yaml';
import { message, type Message } from '../model/message';
import type { Place } from '../model/place';
import { positionsIn } from '../workspace/lines';
import { perText } from '../workspace/per-text';

/** A value with aliases and merge keys applied. Every scalar is text; a null has no `text`, `items` or `fields`. */
export interface YamlNode {
  /** From the value's key, where it has one, to its last line. */
  at: Place;
  /** A local tag such as `!Ref`. */
  tag?: string;
  text?: string;
  /** Written in quotes or as a block, so it is text even if it reads `false`. */
  isQuoted?: boolean;
  items?: readonly YamlNode[];
  fields?: ReadonlyMap<string, YamlNode>;
  /** A patch or template that cannot be read may add to it. */
  isPartial?: boolean;
}

export interface YamlFile {
  documents: YamlNode[];
  fault?: Message;
}

const LIMITS = { depth: 100, values: 500_000 };

export const yamlOf = perText(parseYaml);

export function parseYaml(text: string, file: string): YamlFile {
  const yaml = require('yaml') as typeof Yaml;
  const positionOf = positionsIn(text);
  const result: YamlFile = { documents: [] };
  try {
    for (const document of yaml.parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, strict: false, prettyErrors: false })) {
      const [error] = document.errors;
      if (error) result.fault ??= message('workspace.yamlSyntax', { line: positionOf(error.pos[0]).line });
      else result.documents.push(new Lowering(yaml, file, text, positionOf).lower(document.contents, undefined, 0));
    }
    return result;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { documents: [], fault: message('workspace.yamlTooLarge', LIMITS) };
  }
}

class Lowering {
  private readonly anchors = new Map<string, { node: YamlNode; size: number }>();
  private size = 0;

  constructor(
    private readonly yaml: typeof Yaml,
    private readonly file: string,
    private readonly text: string,
    private readonly positionOf: ReturnType<typeof positionsIn>,
  ) {}

  lower(source: Yaml.ParsedNode | null, key: Yaml.ParsedNode | undefined, depth: number): YamlNode {
    const sizeBefore = this.size++;
    if (depth > LIMITS.depth || this.size > LIMITS.values) throw new RangeError();
    const at = this.placeOf(source, key);
    if (!source) return { at };
    if (this.yaml.isAlias(source)) {
      const anchor = this.anchors.get(source.source);
      this.size += anchor?.size ?? 0;
      return { ...anchor?.node, at };
    }
    const node: YamlNode = source.tag?.startsWith('!') ? { at, tag: source.tag } : { at };
    if (this.yaml.isMap(source)) node.fields = this.fieldsOf(source, depth);
    else if (this.yaml.isSeq(source)) node.items = source.items.map((item) => this.lower(item, undefined, depth + 1));
    else if (source.type !== 'PLAIN' || !/^(~|null|)$/.test(source.source)) node.text = source.source;
    if (this.yaml.isScalar(source) && source.type !== 'PLAIN') node.isQuoted = true;
    if (source.anchor) this.anchors.set(source.anchor, { node, size: this.size - sizeBefore });
    return node;
  }

  private fieldsOf(map: Yaml.YAMLMap.Parsed, depth: number): Map<string, YamlNode> {
    const fields = new Map<string, YamlNode>();
    for (const { key, value } of map.items) {
      const node = this.lower(value, key, depth + 1);
      if (!this.yaml.isScalar(key)) continue;
      if (key.source !== '<<') fields.set(key.source, node);
      else for (const [name, merged] of itemsOf(node).flatMap((item) => entriesOf(item))) if (!fields.has(name)) fields.set(name, merged);
    }
    return fields;
  }

  private placeOf(source: Yaml.ParsedNode | null, key: Yaml.ParsedNode | undefined): Place {
    const start = (key ?? source)?.range[0] ?? 0;
    let end = source?.range[1] ?? start;
    while (end > start && this.text.charCodeAt(end - 1) <= 32) end--;
    return { file: this.file, ...this.positionOf(start), endLine: this.positionOf(end).line };
  }
}

export function child(node: YamlNode | undefined, ...path: string[]): YamlNode | undefined {
  return path.reduce((at, key) => at?.fields?.get(key), node);
}

export function textAt(node: YamlNode | undefined, ...path: string[]): string | undefined {
  return child(node, ...path)?.text;
}

export function entriesOf(node: YamlNode | undefined, ...path: string[]): [string, YamlNode][] {
  return [...(child(node, ...path)?.fields ?? [])];
}

/** A list's items; a single value counts as a list of one. */
export function itemsOf(node: YamlNode | undefined, ...path: string[]): readonly YamlNode[] {
  const found = child(node, ...path);
  return found?.items ?? (found && (found.fields || found.text !== undefined) ? [found] : []);
}

export function textsOf(node: YamlNode | undefined, ...path: string[]): string[] {
  return itemsOf(node, ...path).flatMap((item) => item.text ?? []);
}

/** Where a node starts. */
export function startOf({ at: { file, line, column } }: YamlNode): Place {
  return { file, line, column };
}

/** A copy with one field set, or without it. */
export function withField(node: YamlNode, key: string, value: YamlNode | undefined): YamlNode {
  const fields = new Map(node.fields);
  if (value) fields.set(key, value);
  else fields.delete(key);
  return { ...node, fields };
}

/** A copy with each item or field replaced, or left out where `replace` gives nothing. */
export function mapChildren(node: YamlNode, replace: (child: YamlNode) => YamlNode | undefined): YamlNode {
  if (node.items) return { ...node, items: node.items.flatMap((item) => replace(item) ?? []) };
  if (!node.fields) return node;
  const fields = new Map<string, YamlNode>();
  for (const [key, field] of node.fields) {
    const replaced = replace(field);
    if (replaced) fields.set(key, replaced);
  }
  return { ...node, fields };
}

export function isNull({ text, items, fields }: YamlNode): boolean {
  return text === undefined && !items && !fields;
}

export interface NumberAt {
  value: number;
  at: Place;
}

/** A whole number that is written out, with its place. */
export function numberIn(node: YamlNode | undefined, ...path: string[]): NumberAt | undefined {
  const found = child(node, ...path);
  return found && /^\d+$/.test(found.text ?? '') ? { value: Number(found.text), at: startOf(found) } : undefined;
}
