import { child, entriesOf, isNull, textAt, withField, type YamlNode } from './yaml';

/** The lists that Kubernetes merges item by item, with the field that pairs their items. Any other is replaced, `envFrom` too. */
const MERGE_KEYS = new Map([
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['env', 'name'],
  ['volumes', 'name'],
  ['volumeMounts', 'mountPath'],
]);

/** A strategic merge patch. Undefined where it deletes the node. */
export function merged(base: YamlNode | undefined, patch: YamlNode, key = ''): YamlNode | undefined {
  const directive = textAt(patch, '$patch');
  if (directive === 'delete' || isNull(patch)) return undefined;
  if (!base || directive === 'replace') return patch;
  if (patch.fields && base.fields)
    return entriesOf(patch).reduce((node, [name, field]) => withField(node, name, merged(child(base, name), field, name)), base);
  const mergeKey = MERGE_KEYS.get(key);
  if (!patch.items || !base.items || mergeKey === undefined) return patch;

  const given = patch.items.filter((item) => child(item, mergeKey));
  if (patch.items.some((item) => !given.includes(item) && textAt(item, '$patch') === 'replace')) return { ...patch, items: given };
  const pairs = (a: YamlNode, b: YamlNode): boolean => textAt(a, mergeKey) === textAt(b, mergeKey);
  const items = given.flatMap((item) => {
    const result = merged(
      base.items?.find((old) => pairs(old, item)),
      item,
    );
    // A variable is shown where its value was last set.
    return result ? [key === 'env' ? { ...result, at: item.at } : result] : [];
  });
  // Kustomize puts the patch's items first, which a later patch by index relies on.
  return { ...base, items: [...items, ...base.items.filter((old) => !given.some((item) => pairs(old, item)))] };
}

/** A JSON 6902 patch. Undefined where one of its paths leads nowhere. */
export function jsonPatched(object: YamlNode, operations: readonly YamlNode[]): YamlNode | undefined {
  return operations.reduce<YamlNode | undefined>((node, operation) => node && applied(node, operation), object);
}

function applied(object: YamlNode, operation: YamlNode): YamlNode | undefined {
  const pathAt = (key: string): string[] =>
    (textAt(operation, key) ?? '')
      .split('/')
      .slice(1)
      .map((part) => part.replaceAll('~1', '/').replaceAll('~0', '~'));
  const [op, path, from] = [textAt(operation, 'op'), pathAt('path'), pathAt('from')];
  if (op === 'test') return object;
  if (op === 'remove') return edited(object, path, undefined, false);
  const value = op === 'copy' || op === 'move' ? from.reduce<YamlNode | undefined>(step, object) : child(operation, 'value');
  const rest = op === 'move' ? edited(object, from, undefined, false) : object;
  return value && rest && edited(rest, path, value, op !== 'replace');
}

function step(node: YamlNode | undefined, part: string): YamlNode | undefined {
  return node?.items ? node.items[Number(part)] : child(node, part);
}

function edited(
  node: YamlNode | undefined,
  [part, ...rest]: readonly string[],
  value: YamlNode | undefined,
  inserts: boolean,
): YamlNode | undefined {
  if (!node || part === undefined) return undefined;
  const inner = rest.length > 0 ? edited(step(node, part), rest, value, inserts) : value;
  if (rest.length > 0 && !inner) return undefined;
  if (!node.items) return withField(node, part, inner);
  const index = part === '-' ? node.items.length : Number(part);
  if (!(index <= node.items.length)) return undefined;
  const after = node.items.slice(inserts && rest.length === 0 ? index : index + 1);
  return { ...node, items: [...node.items.slice(0, index), ...(inner ? [inner] : []), ...after] };
}
