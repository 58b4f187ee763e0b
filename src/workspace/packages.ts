import satisfies from 'semver/functions/satisfies';
import { fieldsOf, isFields, parseFields, stringOf, type Fields } from './json';
import { folderOf, foldersUp, joinPath, nameOf, sharedDepth } from './paths';
import { remember } from './remember';

export type ReadFile = (file: string) => string | undefined;

const DEPENDENCY_FIELDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'];

/** The workspace's `package.json` files, by folder and by name. */
export class Packages {
  private readonly folders: ReadonlySet<string>;
  private readonly manifests = new Map<string, Fields>();
  private readonly nearest = new Map<string, string | undefined>();
  private names: Map<string, string[]> | undefined;

  constructor(
    files: readonly string[],
    private readonly read: ReadFile,
  ) {
    this.folders = new Set(files.filter((file) => nameOf(file) === 'package.json').map(folderOf));
  }

  manifest(folder: string): Fields {
    return remember(this.manifests, folder, () => parseFields(this.read(joinPath(folder, 'package.json'))));
  }

  /** The nearest folder with a `package.json`, from this one up. */
  holding(folder: string): string | undefined {
    return remember(this.nearest, folder, () => foldersUp(folder).find((above) => this.folders.has(above)));
  }

  /** The range that a folder's own `package.json` gives for a dependency. */
  rangeIn(folder: string, name: string): string | undefined {
    const manifest = this.manifest(folder);
    return DEPENDENCY_FIELDS.map((field) => stringOf(fieldsOf(manifest[field])[name])).find((range) => range !== undefined);
  }

  /** The nearest declaration of a dependency, from this folder up. */
  declared(from: string, name: string): { folder: string; range: string } | undefined {
    for (const folder of foldersUp(from)) {
      const range = this.folders.has(folder) ? this.rangeIn(folder, name) : undefined;
      if (range !== undefined) return { folder, range };
    }
    return undefined;
  }

  /** The folder of the workspace package that a name means in `from`. */
  named(from: string, name: string): string | undefined {
    const declared = this.declared(from, name);
    const path = declared && /^(?:file:|link:|portal:|workspace:(?=\.))(.+)/.exec(declared.range)?.[1];
    if (declared && path && this.folders.has(joinPath(declared.folder, path))) return joinPath(declared.folder, path);
    const [folder] = [...(this.byName().get(name) ?? [])].sort((a, b) => sharedDepth(b, from) - sharedDepth(a, from));
    if (folder === undefined || !declared || !/^[\^~>=\d]/.test(declared.range)) return folder;
    // An application may be called `inngest` and still import the library of that name.
    if (declared.folder === folder) return undefined;
    return name.startsWith('@') || satisfies(stringOf(this.manifest(folder).version) ?? '', declared.range) ? folder : undefined;
  }

  private byName(): Map<string, string[]> {
    if (this.names) return this.names;
    this.names = new Map();
    for (const folder of this.folders) {
      const name = stringOf(this.manifest(folder).name);
      if (name !== undefined) remember(this.names, name, () => []).push(folder);
    }
    return this.names;
  }
}

/** `@scope/name/sub/path` as `@scope/name` and `sub/path`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const parts = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return [parts.slice(0, length).join('/'), parts.slice(length).join('/')];
}

/** The targets of the best key in a map with `*` patterns (`exports`, `imports`, `paths`); undefined where none matches. */
export function mappedTargets(map: Fields, request: string): string[] | undefined {
  if (Object.hasOwn(map, request)) return leaves(map[request]);
  let best: { key: string; prefix: string; star: string } | undefined;
  for (const key of Object.keys(map)) {
    const [prefix = '', suffix] = key.split('*');
    if (suffix === undefined || !request.startsWith(prefix) || !request.slice(prefix.length).endsWith(suffix)) continue;
    if (!best || prefix.length > best.prefix.length)
      best = { key, prefix, star: request.slice(prefix.length, request.length - suffix.length) };
  }
  if (!best) return undefined;
  const { key, star } = best;
  return leaves(map[key]).map((target) => target.split('*').join(star));
}

/** Every path under a set of conditions; those for other platforms than Node come last. */
function leaves(target: unknown, depth = 0): string[] {
  if (typeof target === 'string') return [target];
  if (depth > 8) return [];
  if (Array.isArray(target)) return target.flatMap((item) => leaves(item, depth + 1));
  if (!isFields(target)) return [];
  const foreign = (condition: string): number => Number(/^(browser|react-native|edge-light|workerd?|deno)$/.test(condition));
  return Object.keys(target)
    .sort((a, b) => foreign(a) - foreign(b))
    .flatMap((condition) => leaves(target[condition], depth + 1));
}
