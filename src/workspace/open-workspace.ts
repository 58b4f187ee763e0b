import { message, type Message } from '../model/message';
import type { Skipped } from '../model/report';
import { Aliases } from './aliases';
import type { Config } from './config';
import { tooLarge, withoutMark } from './decode';
import { isMinified, isSource, shapesWorkspace } from './file-kinds';
import { DEFAULT_CONFIG, listingOf, type Listing } from './listing';
import { Packages } from './packages';
import { folderOf, joinPath, rootOf } from './paths';
import { remember } from './remember';
import { Resolver } from './resolver';
import type { FileSource } from './source';
import { SourceFinder } from './source-finder';
import { Tsconfigs } from './tsconfigs';
import { Versions } from './versions';
import type { Resolved, Workspace } from './workspace';

export interface Change {
  /** The list of files or the meaning of imports may have changed, so nothing learnt before still holds. */
  structural: boolean;
  /** Where all that is structural is that source files came or went: those files. */
  listed?: readonly string[];
  /** Something had asked for the file's text. */
  wasRead: boolean;
}

interface Structure {
  listing: Listing;
  packages: Packages;
  tsconfigs: Tsconfigs;
  finder: SourceFinder;
  resolver: Resolver;
  versions: Versions;
}

/** A workspace that follows edits. Files are read on first use. */
export class OpenWorkspace implements Workspace {
  readonly roots: readonly string[];
  private readonly overlays = new Map<string, string>();
  private readonly contents = new Map<string, string | Message | undefined>();
  private readonly listeners: ((file: string) => void)[] = [];
  private onDisk: ReadonlySet<string>;
  private structure: Structure;

  constructor(private readonly source: FileSource) {
    this.roots = source.roots;
    this.onDisk = new Set(source.list());
    this.structure = this.build();
  }

  files(): readonly string[] {
    return this.structure.listing.files;
  }

  sourceFiles(): readonly string[] {
    return this.structure.listing.sourceFiles;
  }

  testFiles(): readonly string[] {
    return this.structure.listing.testFiles;
  }

  has(file: string): boolean {
    return this.structure.listing.fileSet.has(file);
  }

  read(file: string): string | undefined {
    return this.structure.listing.all.has(file) ? this.textOf(file) : undefined;
  }

  readBundle(file: string): string | undefined {
    const content = this.overlays.get(file) ?? this.source.read(file);
    return typeof content === 'string' ? content : undefined;
  }

  onChange(listener: (file: string) => void): void {
    this.listeners.push(listener);
  }

  isPrivate(file: string): boolean {
    // A file that is only in the editor has not been held against the ignore rules.
    return this.onDisk.has(file) ? (this.source.isPrivate?.(file) ?? false) : this.overlays.has(file) && !isSource(file);
  }

  resolve(from: string, specifier: string): Resolved | undefined {
    return this.structure.resolver.resolve(from, specifier);
  }

  sourceOf(path: string): string | undefined {
    return this.structure.finder.sourceOf(joinPath(path));
  }

  packageOf(file: string): string {
    return this.structure.packages.holding(folderOf(file)) ?? rootOf(this.roots, file) ?? '';
  }

  versionOf(from: string, name: string): string | undefined {
    return this.structure.versions.of(this.packageOf(from), name);
  }

  isUndeclared(from: string, name: string): boolean {
    const { packages } = this.structure;
    const folder = folderOf(from);
    return packages.holding(folder) !== undefined && !packages.declared(folder, name) && this.versionOf(from, name) === undefined;
  }

  configOf(file: string): Config {
    return this.structure.listing.configs.get(rootOf(this.roots, file) ?? '') ?? DEFAULT_CONFIG;
  }

  skipped(): readonly Skipped[] {
    for (const file of this.sourceFiles()) this.contentOf(file);
    const { configFaults, excludes } = this.structure.listing;
    const skipped = [...configFaults, ...(this.source.unreadable?.() ?? []).filter(({ file }) => !excludes(file))];
    for (const [file, reason] of this.contents) if (typeof reason === 'object' && this.has(file)) skipped.push({ file, reason });
    return skipped.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file));
  }

  /** Puts an editor's unsaved text in place of a file's; undefined goes back to the file. */
  setText(file: string, text: string | undefined): Change {
    if (text === undefined) this.overlays.delete(file);
    else this.overlays.set(file, withoutMark(text));
    const listed = this.onDisk.has(file) || (text !== undefined && this.admits(file));
    return this.changed(file, listed !== this.structure.listing.all.has(file));
  }

  /** Takes note of a file or folder that was created, changed or deleted in the source. */
  refresh(path: string): Change {
    const isEdit = this.onDisk.has(path) && !path.endsWith('.gitignore') && this.source.read(path) !== undefined;
    if (isEdit) return this.changed(path, false);
    if (!this.onDisk.has(path) && this.source.ignores?.(path)) return this.changed(path, false);
    const before = this.onDisk;
    const privateFiles = (): string => [...this.onDisk].filter((file) => this.isPrivate(file)).join('\0');
    const privateBefore = privateFiles();
    const now = (this.onDisk = new Set(this.source.list()));
    const differing = [...before].filter((file) => !now.has(file)).concat([...now].filter((file) => !before.has(file)));
    for (const file of differing) this.forget(file);
    return this.changed(path, differing.length > 0 || privateFiles() !== privateBefore);
  }

  private changed(file: string, listChanged: boolean): Change {
    const wasRead = this.contents.has(file);
    const before = this.contents.get(file);
    this.forget(file);
    const matters = this.structure.tsconfigs.consulted.has(file) || (shapesWorkspace(file) && (wasRead || this.onDisk.has(file)));
    const isReshaped = matters && !(wasRead && before === this.contentOf(file));
    if (!listChanged && !isReshaped) return { structural: false, wasRead };
    const old = this.structure.listing;
    this.structure = this.build();
    const now = this.structure.listing;
    const differing = (a: ReadonlySet<string>, b: ReadonlySet<string>): string[] => [
      ...[...a].filter((one) => !b.has(one)),
      ...[...b].filter((one) => !a.has(one)),
    ];
    const listed = [...new Set([...differing(old.all, now.all), ...differing(old.fileSet, now.fileSet)])];
    const isPlain = !isReshaped && isSource(file) && listed.length > 0 && listed.every(isSource);
    return { structural: true, wasRead, listed: isPlain ? listed : undefined };
  }

  private forget(file: string): void {
    this.contents.delete(file);
    for (const listener of this.listeners) listener(file);
  }

  private admits(file: string): boolean {
    return rootOf(this.roots, file) !== undefined && !this.source.ignores?.(file);
  }

  private build(): Structure {
    const read = (file: string): string | undefined => this.textOf(file);
    const all = new Set([...this.onDisk, ...[...this.overlays.keys()].filter((file) => this.admits(file))]);
    const listing = listingOf(all, this.roots, read);
    const has = (file: string): boolean => listing.fileSet.has(file);
    const packages = new Packages(listing.files, read);
    const tsconfigs = new Tsconfigs(has, read, packages);
    const finder = new SourceFinder(has, this.source.links?.() ?? new Map<string, string>(), tsconfigs, packages);
    return {
      listing,
      packages,
      tsconfigs,
      finder,
      resolver: new Resolver(finder, packages, tsconfigs, new Aliases(listing.files, read, packages)),
      versions: new Versions(packages, read),
    };
  }

  private contentOf(file: string): string | Message | undefined {
    return remember(this.contents, file, () => {
      const overlay = this.overlays.get(file);
      const content = overlay === undefined ? this.source.read(file) : (tooLarge(file, overlay.length) ?? overlay);
      return typeof content === 'string' && isMinified(file, content) ? message('workspace.minified') : content;
    });
  }

  private textOf(file: string): string | undefined {
    const content = this.contentOf(file);
    return typeof content === 'string' ? content : undefined;
  }
}
