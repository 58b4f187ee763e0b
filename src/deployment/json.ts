import { parseTree, type Node } from 'jsonc-parser';
import { positionsIn } from '../workspace/lines';
import { perText } from '../workspace/per-text';
import type { YamlNode } from './yaml';

/** A JSON file, which may have comments and trailing commas, in the form that YAML files are read in. */
export const jsonOf = perText((text, file): YamlNode | undefined => {
  const positionOf = positionsIn(text);
  const lower = (node: Node, start = node): YamlNode => {
    const at = { file, ...positionOf(start.offset), endLine: positionOf(node.offset + node.length).line };
    if (node.type === 'array') return { at, items: (node.children ?? []).map((item) => lower(item)) };
    if (node.type !== 'object') return node.type === 'null' ? { at } : { at, text: String(node.value), isQuoted: node.type === 'string' };
    const fields = (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
      key && value ? [[String(key.value), lower(value, key)] as const] : [],
    );
    return { at, fields: new Map(fields) };
  };
  try {
    const root = parseTree(text, [], { allowTrailingComma: true });
    return root && lower(root);
  } catch {
    return undefined; // Nested too deeply for the stack.
  }
});
