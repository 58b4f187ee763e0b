import maxSatisfying from 'semver/ranges/max-satisfying';
import minVersion from 'semver/ranges/min-version';
import validRange from 'semver/ranges/valid';
import { LOCK_FILES } from './file-kinds';
import { fieldsOf, stringOf } from './json';
import { catalogRange, lockedVersions } from './lock-files';
import type { Packages, ReadFile } from './packages';
import { below, foldersUp, joinPath } from './paths';
import { remember } from './remember';

// The source refuses those of these that lie outside the repository.
const ABOVE_TOP = ['..', '../..', '../../..', '../../../..'];

/** Which version of a dependency each package gets. */
export class Versions {
  private readonly answers = new Map<string, string | undefined>();
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly packages: Packages,
    private readonly read: ReadFile,
  ) {}

  of(home: string, name: string): string | undefined {
    return remember(this.answers, `${home}\0${name}`, () => this.find(home, name));
  }

  private find(home: string, name: string): string | undefined {
    const folders = [...foldersUp(home), ...ABOVE_TOP];
    const declared = folders.map((folder) => this.packages.rangeIn(folder, name)).find((range) => range !== undefined);
    const catalog = /^catalog:(.*)/.exec(declared ?? '')?.[1];
    const written = catalog === undefined ? declared : folders.map((folder) => this.inCatalog(folder, catalog, name)).find(Boolean);
    const range = written === undefined ? null : validRange(written.replace(/^npm:@?[^@]+@/, ''));
    const lowest = (range !== null && range !== '*' && minVersion(range)?.version) || undefined;

    for (const folder of folders) {
      for (const lockName of LOCK_FILES) {
        const text = this.text(joinPath(folder, lockName));
        if (text === undefined) continue;
        const importerName = stringOf(this.packages.manifest(home).name);
        const importer = folder.startsWith('..') ? this.importerAbove(text, home) : below(folder, home);
        const versions = lockedVersions(lockName, text, { name, importer, importerName, range: written });
        const fitting = maxSatisfying(versions, range ?? '*', { includePrerelease: true });
        // A package's own lock file may override its range; one further up may be another project's.
        const version = fitting ?? (folder === home && versions.length === 1 ? versions[0] : undefined);
        if (version !== undefined) return version;
      }
    }
    return lowest;
  }

  /** The scanned folder's own name is not known here, but npm's lock file gives each workspace's folder with its name. */
  private importerAbove(text: string, home: string): string {
    const name = stringOf(this.packages.manifest(home).name);
    const at = name === undefined ? -1 : text.indexOf(`"node_modules/${name}"`);
    return (at >= 0 && /^[^}]*"resolved": "([^":]+)"/.exec(text.slice(at, at + 500))?.[1]) || '';
  }

  private inCatalog(folder: string, catalog: string, name: string): string | undefined {
    const pnpm = this.text(joinPath(folder, 'pnpm-workspace.yaml'));
    if (pnpm !== undefined) return catalogRange(pnpm, catalog, name);
    const manifest = this.packages.manifest(folder);
    const bun = { ...manifest, ...fieldsOf(manifest.workspaces) };
    return stringOf(fieldsOf(catalog === '' ? bun.catalog : fieldsOf(bun.catalogs)[catalog])[name]);
  }

  private text(file: string): string | undefined {
    return remember(this.texts, file, () => this.read(file));
  }
}
