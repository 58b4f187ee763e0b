import type * as Toml from 'toml-eslint-parser';
import type { Place } from '../model/place';
import { perText } from '../workspace/per-text';
import { remember } from '../workspace/remember';
import type { YamlNode } from './yaml';

interface Table extends YamlNode {
  fields: Map<string, YamlNode>;
}

/** A TOML file in the form that YAML files are read in. Undefined where it has a syntax error. */
export const tomlOf = perText((text, file): YamlNode | undefined => {
  const { parseTOML } = require('toml-eslint-parser') as typeof Toml;
  const placeOf = ({ loc }: Toml.AST.TOMLNode): Place => ({
    file,
    line: loc.start.line,
    column: loc.start.column + 1,
    endLine: loc.end.line,
  });
  const table = (node: Toml.AST.TOMLNode): Table => ({ at: placeOf(node), fields: new Map() });

  /** The table at a path, made where it is missing. A number in the path is a position in an array of tables. */
  function open(start: Table, path: readonly (string | number)[], node: Toml.AST.TOMLNode): Table {
    return path.reduce<YamlNode>((at, key, index) => {
      const fresh = typeof path[index + 1] === 'number' ? { at: placeOf(node), items: [] } : table(node);
      return typeof key === 'number' ? ((at.items as YamlNode[])[key] ??= fresh) : remember((at as Table).fields, key, () => fresh);
    }, start) as Table;
  }

  function fill(into: Table, pairs: readonly Toml.AST.TOMLKeyValue[]): Table {
    for (const pair of pairs) {
      const keys = pair.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
      open(into, keys.slice(0, -1), pair).fields.set(keys.at(-1) ?? '', { ...lower(pair.value), at: placeOf(pair) });
    }
    return into;
  }

  function lower(node: Toml.AST.TOMLContentNode): YamlNode {
    if (node.type === 'TOMLArray') return { at: placeOf(node), items: node.elements.map(lower) };
    return node.type === 'TOMLInlineTable' ? fill(table(node), node.body) : { at: placeOf(node), text: String(node.value) };
  }

  try {
    const [top] = parseTOML(text).body;
    const root = table(top);
    for (const node of top.body)
      fill(node.type === 'TOMLTable' ? open(root, node.resolvedKey, node) : root, node.type === 'TOMLTable' ? node.body : [node]);
    return root;
  } catch {
    return undefined;
  }
});
