import { isBuiltin } from 'node:module';
import type { Aliases } from './aliases';
import { fieldsOf, isFields, stringOf, stringsOf } from './json';
import { mappedTargets, splitSpecifier, type Packages } from './packages';
import { below, folderOf, foldersUp, isWithin, joinPath } from './paths';
import { remember } from './remember';
import type { SourceFinder } from './source-finder';
import { optionPath, type Tsconfigs } from './tsconfigs';
import type { Resolved } from './workspace';

// Aliases that frameworks set up in files that are generated, or are code, and so cannot be read.
const CONVENTIONS = {
  '@/*': ['src/*', '*', 'app/*'],
  '~~/*': ['*'],
  '@@/*': ['*'],
  '/imports/*': ['imports/*'],
  '~/*': ['src/*', 'app/*', '*', 'server/*'],
  $lib: ['src/lib'],
  '$lib/*': ['src/lib/*'],
  'src/*': ['src/*'],
};

/** What an import means, with nothing installed or built. */
export class Resolver {
  private readonly answers = new Map<string, Map<string, Resolved | undefined>>();
  private readonly scopes = new Map<string, string>();

  constructor(
    private readonly finder: SourceFinder,
    private readonly packages: Packages,
    private readonly tsconfigs: Tsconfigs,
    private readonly aliases: Aliases,
  ) {}

  resolve(from: string, specifier: string): Resolved | undefined {
    const isRelative = /^\.\.?([/\\]|$)/.test(specifier);
    const folder = isRelative ? folderOf(from) : this.scopeOf(folderOf(from));
    const answers = remember(this.answers, folder, () => new Map<string, Resolved | undefined>());
    return remember(answers, specifier, () => (isRelative ? this.relative(folder, specifier) : this.bare(folder, specifier)));
  }

  /** A bare specifier means the same in every folder under one `package.json` and tsconfig. */
  private scopeOf(folder: string): string {
    return remember(this.scopes, folder, () => {
      const isScope = folder === '' || this.packages.holding(folder) === folder || this.tsconfigs.in(folder).length > 0;
      return isScope ? folder : this.scopeOf(folderOf(folder));
    });
  }

  private relative(folder: string, specifier: string): Resolved | undefined {
    const path = joinPath(folder, specifier.replaceAll('\\', '/').replace(/\?.*/, ''));
    return this.first([/(^|\/)\.{0,2}$/.test(specifier) ? joinPath(path, 'index') : path]) ?? this.inPackage(path, '');
  }

  private bare(folder: string, specifier: string): Resolved | undefined {
    if (specifier.startsWith('node:')) return { package: specifier.slice('node:'.length) };
    // Deno names the registry and the version: `npm:bullmq@5`.
    if (specifier.startsWith('npm:')) return { package: specifier.replace(/^npm:(@?[^@]+)(@[^/]*)?/, '$1') };
    const found = this.byPaths(folder, specifier);
    if (found) return found;
    if (isBuiltin(specifier)) return { package: specifier };
    const home = this.packages.holding(folder) ?? '';
    const [name, subpath] = splitSpecifier(specifier);
    const range = this.packages.declared(folder, name)?.range;
    const local = this.byManifest(home, specifier) ?? (range === undefined ? this.byBaseUrl(folder, home, specifier) : undefined);
    if (local) return local;
    const target = this.packages.named(folder, name);
    const linked = target === undefined ? undefined : this.inPackage(target, subpath);
    if (linked) return linked;
    // An alias for a package that is installed puts a stub in its place, in the browser or in tests.
    const configured = range === undefined ? this.first(this.aliases.targets(folder, specifier)) : undefined;
    if (configured) return configured;
    const guessed = this.first((mappedTargets(CONVENTIONS, specifier) ?? []).map((path) => joinPath(home, path)));
    const aliased = guessed ?? (range === undefined ? this.byFolder(folder, specifier) : undefined);
    if (aliased || !/^(@[\w.-]+\/)?\w/.test(specifier)) return aliased;
    const realName = /^npm:(@?[^@]+)/.exec(range ?? '')?.[1];
    return { package: realName ? joinPath(realName, subpath) : specifier };
  }

  private byPaths(folder: string, specifier: string): Resolved | undefined {
    for (const { paths, baseUrl } of this.tsconfigs.above(folder)) {
      const targets = paths && mappedTargets(paths.map, specifier);
      if (!targets) continue;
      const candidates = targets.map((target) => optionPath(baseUrl ?? paths.folder, folder, target));
      return this.first(candidates) ?? candidates.map((path) => this.inPackage(path, '')).find(Boolean);
    }
    return undefined;
  }

  private byBaseUrl(folder: string, home: string, specifier: string): Resolved | undefined {
    const nearest = foldersUp(folder).find((at) => this.tsconfigs.in(at).length > 0) ?? home;
    return this.first(this.tsconfigs.in(nearest).flatMap(({ baseUrl }) => (baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)])));
  }

  /**
   * `jobs/mail` or `@jobs/mail`, where no such package is declared and a folder has that name. A bundler, Babel or `NODE_PATH` makes
   * that an alias, in settings that are code.
   */
  private byFolder(folder: string, specifier: string): Resolved | undefined {
    const [, name, rest] = /^[@~#$]?([\w-]+)\/(.+)/.exec(specifier) ?? [];
    if (!name || !rest) return undefined;
    const homes = foldersUp(folder).filter((at) => this.packages.holding(at) === at);
    return this.first(
      homes.flatMap((home) => [name, `src/${name}`, `${name}/src`, `src/lib/${name}`].map((path) => joinPath(home, `${path}/${rest}`))),
    );
  }

  /** `imports`, and the `_moduleAliases` of module-alias. */
  private byManifest(home: string, specifier: string): Resolved | undefined {
    const manifest = this.packages.manifest(home);
    const targets = mappedTargets(fieldsOf(manifest.imports), specifier) ?? [];
    const external = targets.find((target) => /^[@\w]/.test(target));
    const aliased = Object.entries(fieldsOf(manifest._moduleAliases))
      .filter(([alias]) => alias !== '' && isWithin(alias, specifier))
      .sort(([a], [b]) => b.length - a.length)
      .map(([alias, path]) => joinPath(stringOf(path) ?? '', below(alias, specifier)));
    return this.first([...targets, ...aliased].map((path) => joinPath(home, path))) ?? (external ? { package: external } : undefined);
  }

  private inPackage(folder: string, subpath: string): Resolved | undefined {
    if (this.packages.holding(folder) !== folder) return undefined;
    const manifest = this.packages.manifest(folder);
    const { exports } = manifest;
    const bySubpath = isFields(exports) && Object.keys(exports).some((key) => key.startsWith('.')) ? exports : { '.': exports };
    const exported = mappedTargets(bySubpath, subpath ? `./${subpath}` : '.') ?? [];
    const plain = subpath
      ? [subpath, `src/${subpath}`]
      : [
          ...stringsOf([manifest.source, manifest.main, manifest.module, manifest.types, manifest.typings]),
          'index',
          'src/index',
          'src/main',
        ];
    return this.first([...exported, ...plain].map((path) => joinPath(folder, path)));
  }

  private first(paths: readonly string[]): Resolved | undefined {
    for (const path of paths) {
      const file = this.finder.sourceOf(path);
      if (file !== undefined) return { file };
    }
    return undefined;
  }
}
