import { fieldsOf, isFields, listOf, parseFields, stringOf, stringsOf, type Fields } from './json';
import { splitSpecifier, type Packages, type ReadFile } from './packages';
import { folderOf, foldersUp, joinPath } from './paths';
import { remember } from './remember';

/** The compiler options that bear on where files are. Folders are workspace paths. */
export interface PathOptions {
  baseUrl?: string;
  paths?: { map: Fields; folder: string };
  outDir?: string;
  rootDir?: string;
}

const NAMES = ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'];
const MAX_EXTENDS = 64;

export class Tsconfigs {
  /** Every file that was asked for, since `extends` can name a file of any name. */
  readonly consulted = new Map<string, Fields | undefined>();
  private readonly byFolder = new Map<string, PathOptions[]>();

  constructor(
    private readonly has: (file: string) => boolean,
    private readonly read: ReadFile,
    private readonly packages: Packages,
  ) {}

  /** The options of the configs at and above a folder, nearest first, each followed by those of its own sub-projects. */
  above(folder: string): PathOptions[] {
    return foldersUp(folder).flatMap((at) => this.in(at));
  }

  in(folder: string): PathOptions[] {
    return remember(this.byFolder, folder, () => {
      const file = NAMES.map((name) => joinPath(folder, name)).find(this.has);
      if (file === undefined) return [];
      const references = listOf(this.json(file)?.references)
        .map((reference) => joinPath(folder, stringOf(fieldsOf(reference).path) ?? ''))
        .filter((reference) => reference.endsWith('.json') && folderOf(reference) === folder);
      return [file, ...references].map((config) => this.options(config, folder, new Set()));
    });
  }

  private json(file: string): Fields | undefined {
    return remember(this.consulted, file, () => {
      const text = this.read(file);
      return text === undefined ? undefined : parseFields(text);
    });
  }

  private options(file: string, configDir: string, seen: Set<string>): PathOptions {
    if (seen.has(file) || seen.size > MAX_EXTENDS) return {};
    seen.add(file);
    const json = this.json(file) ?? {};
    const folder = folderOf(file);
    const options: PathOptions = {};
    for (const specifier of stringsOf(json.extends)) {
      const base = this.extended(folder, specifier);
      if (base !== undefined) Object.assign(options, this.options(base, configDir, seen));
    }
    const own = fieldsOf(json.compilerOptions);
    for (const key of ['baseUrl', 'outDir', 'rootDir'] as const) {
      const value = stringOf(own[key]);
      if (value !== undefined) options[key] = optionPath(folder, configDir, value);
    }
    if (isFields(own.paths)) options.paths = { map: own.paths, folder };
    return options;
  }

  private extended(folder: string, specifier: string): string | undefined {
    const [name, subpath] = splitSpecifier(specifier);
    const home = specifier.startsWith('.') ? undefined : this.packages.named(folder, name);
    const path = home === undefined ? joinPath(folder, specifier.replaceAll('\\', '/')) : joinPath(home, subpath);
    return [path, `${path}.json`, joinPath(path, 'tsconfig.json')].find((file) => file.endsWith('.json') && this.json(file));
  }
}

/** A path in a config, which is relative to that config unless it starts with `${configDir}`. */
export function optionPath(folder: string, configDir: string, value: string): string {
  const rest = value.replace(/^\$\{configDir\}/, '');
  return joinPath(rest === value ? folder : configDir, rest.replaceAll('\\', '/'));
}
