import { folderOf, joinPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { composeVariables, isPersonal } from './env-dialects';
import { manifestsOf } from './manifests';
import { jsonPatched, merged } from './patches';
import { namespaceOf, objectName, objectsIn } from './workloads';
import { child, entriesOf, itemsOf, mapChildren, parseYaml, textAt, textsOf, withField, yamlOf, type YamlNode } from './yaml';

const GENERATORS = { configMapGenerator: 'ConfigMap', secretGenerator: 'Secret' };
/** Bases that list each other twice over would be built without end. */
const MAX_BUILDS = 10_000;

/** Builds kustomizations as far as variables, commands and mounts go. Names are left without prefix and hash, and so are references to them. */
export class Kustomize {
  /** The files that a kustomization lists. They mean nothing by themselves. */
  readonly used = new Set<string>();
  private readonly byFolder: ReadonlyMap<string, string>;
  private builds = 0;

  constructor(private readonly workspace: Workspace) {
    this.byFolder = new Map(manifestsOf(workspace, 'kustomize').map((file) => [folderOf(file), file]));
  }

  /** The objects of each kustomization that no other builds on. */
  overlays(): [string, YamlNode[]][] {
    const built = [...this.byFolder.values()].map((file): [string, YamlNode[]] => [file, this.build(file, [], [])]);
    return built.filter(([file]) => !this.used.has(file));
  }

  /** A component works on the objects `given` by the kustomization that lists it. */
  private build(file: string, given: YamlNode[], trail: readonly string[]): YamlNode[] {
    const [root] = yamlOf(this.workspace, file).documents;
    if (!root || trail.includes(file) || this.builds++ > MAX_BUILDS) return given.map(partial);
    const folder = folderOf(file);
    const nested = (path: string, objects: YamlNode[]): YamlNode[] | undefined => {
      const other = this.byFolder.get(joinPath(folder, path));
      if (other === undefined) return undefined;
      this.used.add(other);
      return this.build(other, objects, [...trail, file]);
    };
    const resources = [...textsOf(root, 'bases'), ...textsOf(root, 'resources')];
    let objects = [...given, ...resources.flatMap((path) => nested(path, []) ?? objectsIn(this.documents(folder, path)))];
    for (const [key, kind] of Object.entries(GENERATORS))
      for (const generator of itemsOf(root, key)) objects = this.generate(objects, kind, generator, folder);
    for (const path of textsOf(root, 'components')) objects = nested(path, objects) ?? objects.map(partial);
    for (const entry of ['patchesStrategicMerge', 'patches', 'patchesJson6902'].flatMap((key) => itemsOf(root, key)))
      objects = this.patch(objects, entry, folder);
    if (['transformers', 'replacements'].some((key) => itemsOf(root, key).length > 0)) objects = objects.map(partial);
    const namespace = child(root, 'namespace');
    return namespace
      ? objects.map((one) => withField(one, 'metadata', withField(child(one, 'metadata') ?? one, 'namespace', namespace)))
      : objects;
  }

  private documents(folder: string, path: string): YamlNode[] {
    const file = joinPath(folder, path);
    this.used.add(file);
    return yamlOf(this.workspace, file).documents;
  }

  private generate(objects: readonly YamlNode[], kind: string, generator: YamlNode, folder: string): YamlNode[] {
    const { at } = generator;
    const isSame = (one: YamlNode): boolean => textAt(one, 'kind') === kind && objectName(one) === textAt(generator, 'name');
    const behavior = textAt(generator, 'behavior') ?? 'create';
    const old = behavior === 'create' ? undefined : objects.find(isSame);
    const kept = behavior === 'merge' ? old : undefined;
    const data = new Map([...entriesOf(kept, 'data'), ...entriesOf(kept, 'stringData')]);
    let isPartial = behavior === 'merge' && (!kept || kept.isPartial);
    for (const path of [...textsOf(generator, 'envs'), ...textsOf(generator, 'env')]) {
      const file = joinPath(folder, path);
      isPartial ||= this.workspace.read(file) === undefined || isPersonal(this.workspace, file);
      // Kustomize takes each line as it is, with its quotes.
      for (const [name, one] of composeVariables(this.workspace, file, () => undefined, true))
        data.set(name, { at: one.at, text: one.value });
    }
    for (const literal of itemsOf(generator, 'literals')) {
      const [, name, , text] = /^([^=]+)=(["']?)([^]*)\2$/.exec(literal.text ?? '') ?? [];
      if (name !== undefined) data.set(name, { at: literal.at, text });
    }
    for (const source of itemsOf(generator, 'files')) data.set(/^[^=]*(?==)|[^/]*$/.exec(source.text ?? '')?.[0] ?? '', { at: source.at });
    const fields = new Map<string, YamlNode>([
      ['kind', { at, text: kind }],
      // A generator has its name and namespace where an object's metadata has them.
      ['metadata', child(old, 'metadata') ?? generator],
      ['data', { at, fields: data }],
    ]);
    return [...objects.filter((one) => one !== old), { at, fields, isPartial }];
  }

  private patch(objects: YamlNode[], entry: YamlNode, folder: string): YamlNode[] {
    const inline = child(entry, 'patch') ?? (entry.text?.includes('\n') ? entry : undefined);
    const patches = inline ? inlineDocuments(inline) : this.documents(folder, textAt(entry, 'path') ?? entry.text ?? '');
    const target = child(entry, 'target');
    if (patches.length === 0) return objects.map(partial);
    return patches.reduce((current, patch) => {
      const kind = textAt(target ?? patch, 'kind');
      const name = target ? textAt(target, 'name') : objectName(patch);
      const ofKind = current.filter((one) => kind === undefined || fits(kind, textAt(one, 'kind') ?? ''));
      const named = ofKind.filter((one) => name === undefined || fits(name, objectName(one)));
      // The name may be one that a base has given a prefix or suffix.
      if (named.length === 0) return current.map((one) => (ofKind.includes(one) && name?.includes(objectName(one)) ? partial(one) : one));
      const namespace = target ? textAt(target, 'namespace') : namespaceOf(patch);
      const inNamespace = named.filter((one) => namespace !== undefined && namespaceOf(one) === namespace);
      return current.flatMap((one) => {
        if (!(inNamespace.length > 0 ? inNamespace : named).includes(one)) return [one];
        const selected = isSelected(one, target);
        if (selected !== true) return [selected === false ? one : partial(one)];
        if (patch.items) return [jsonPatched(one, patch.items) ?? partial(one)];
        return merged(one, withField(withField(patch, 'metadata', undefined), 'kind', undefined)) ?? [];
      });
    }, objects);
  }
}

function partial(object: YamlNode): YamlNode {
  return { ...object, isPartial: true };
}

/** A target's names are regular expressions. Those in use are alternatives and `.*`; the workspace's own are never compiled. */
function fits(pattern: string, name: string): boolean {
  return pattern
    .replace(/^\^?\(?|\)?\$?$/g, '')
    .split('|')
    .some((choice) => {
      const [first = '', ...rest] = choice.split('.*');
      return rest.length === 0
        ? name === first
        : name.startsWith(first) && name.endsWith(rest.at(-1) ?? '') && rest.every((part) => name.includes(part));
    });
}

/** Undefined where it cannot be told: a kustomization may have added the label, or the selector is not a plain `a=b`. */
function isSelected(object: YamlNode, target: YamlNode | undefined): boolean | undefined {
  const terms = Object.entries({ labelSelector: 'labels', annotationSelector: 'annotations' }).flatMap(([selector, field]) =>
    (textAt(target, selector)?.split(',') ?? []).map((term) => {
      const [, key = '', value] = /^\s*([\w./-]+)==?([\w.-]*)\s*$/.exec(term) ?? [];
      const actual = textAt(object, 'metadata', field, key);
      return actual === undefined ? undefined : actual === value;
    }),
  );
  return terms.includes(false) ? false : terms.includes(undefined) ? undefined : true;
}

/** A patch that is written as a block of text, with its places in the kustomization. */
function inlineDocuments({ text = '', at }: YamlNode): YamlNode[] {
  const last = at.endLine ?? at.line;
  const placed = (node: YamlNode): YamlNode => ({
    ...mapChildren(node, placed),
    at: { file: at.file, line: Math.min(last, at.line + node.at.line), column: at.column },
  });
  return parseYaml(text, at.file).documents.map(placed);
}
