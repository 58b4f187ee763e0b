import { folderOf, joinPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { composeVariables, lookupIn } from './env-dialects';
import { interpolate, type Lookup } from './interpolate';
import { child, entriesOf, itemsOf, textAt, yamlOf, type YamlNode } from './yaml';

const MAX_EXTENDS = 8;

/** What one file says of a service, or a part of that. */
export interface Layer {
  node: YamlNode;
  /** Where its relative paths start. */
  folder: string;
  /** The variables of the project that loads it. */
  lookup: Lookup;
  /** It defines another service, which this one extends. */
  isExtended?: boolean;
}

/** Compose files that are loaded together, as with one `-f` for each. */
export class ComposeProject {
  readonly services = new Map<string, [Layer, ...Layer[]]>();
  /** The files that come in through `include`. */
  readonly included = new Set<string>();
  /** Whether one of those is not in the workspace. */
  isPartial = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly files: readonly string[],
  ) {
    const folder = folderOf(files[0] ?? '');
    this.load(
      files,
      folder,
      this.variables([joinPath(folder, '.env')], () => undefined),
    );
  }

  private load(files: readonly string[], folder: string, lookup: Lookup): void {
    for (const file of files) {
      for (const node of itemsOf(this.rootOf(file), 'include')) this.include({ node, folder, lookup });
      for (const [name, node] of entriesOf(this.rootOf(file), 'services')) {
        const earlier = node.tag === '!override' ? undefined : this.services.get(name);
        const layers = this.extended({ node, folder, lookup }, 0);
        if (node.tag === '!reset') this.services.delete(name);
        else this.services.set(name, earlier ? [...earlier, ...layers] : layers);
      }
    }
  }

  /** An included project has its own folder and `.env`, under the variables of the one that includes it. */
  private include({ node, folder, lookup }: Layer): void {
    const paths = (list: YamlNode | undefined): string[] =>
      itemsOf(list).map(({ text = '' }) => joinPath(folder, interpolate(text, lookup) ?? '*'));
    const files = paths(child(node, 'path') ?? node).filter((file) => !this.included.has(file) && !this.files.includes(file));
    for (const file of files) this.included.add(file);
    this.isPartial ||= files.slice(1).some((file) => !this.rootOf(file));
    const [own = folderOf(files[0] ?? '')] = paths(child(node, 'project_directory'));
    const envFiles = paths(child(node, 'env_file'));
    this.load(files, own, this.variables(envFiles.length > 0 ? envFiles : [joinPath(own, '.env')], lookup));
  }

  private variables(envFiles: readonly string[], outer: Lookup): Lookup {
    const own = lookupIn(new Map(envFiles.flatMap((file) => [...composeVariables(this.workspace, file, outer)])));
    return (name) => {
      const value = outer(name);
      return value === undefined ? own(name) : value;
    };
  }

  /** A service's definition, after those that it extends. */
  private extended(layer: Layer, depth: number): [Layer, ...Layer[]] {
    const { node, folder, lookup } = layer;
    const name = textAt(node, 'extends') ?? textAt(node, 'extends', 'service');
    const other = textAt(node, 'extends', 'file');
    const file = other === undefined ? node.at.file : joinPath(folder, interpolate(other, lookup) ?? '*');
    const base = name === undefined || depth > MAX_EXTENDS ? undefined : child(this.rootOf(file), 'services', name);
    if (!base) return [layer];
    return [
      ...this.extended({ node: base, folder: other === undefined ? folder : folderOf(file), lookup, isExtended: true }, depth + 1),
      layer,
    ];
  }

  private rootOf(file: string): YamlNode | undefined {
    return this.workspace.isPrivate(file) && !this.files.includes(file) ? undefined : yamlOf(this.workspace, file).documents[0];
  }
}
