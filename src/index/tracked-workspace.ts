import type { Skipped } from '../model/report';
import { Memo, type QueryDatabase } from '../query/database';
import type { Config } from '../workspace/config';
import { remember } from '../workspace/remember';
import type { Resolved, Workspace } from '../workspace/workspace';

/** What was asked of the list of files, with the answer that it got. */
interface Asked<T> {
  input: Memo;
  answers: Map<string, T>;
}

const targetOf = (resolved: Resolved | undefined): string | undefined =>
  resolved && ('file' in resolved ? resolved.file : `\0${resolved.package}`);

const untrackedOf = new WeakMap<Workspace, Workspace>();

/** The workspace behind a tracked one, for what sees to its own freshness. */
export const untracked = (workspace: Workspace): Workspace => untrackedOf.get(workspace) ?? workspace;

/**
 * A workspace whose list of files is an input of the queries. When a source file comes or goes, only the memos that listed the files,
 * or that asked for a path or an import which now means something else, are worked out again.
 */
export class TrackedWorkspace implements Workspace {
  readonly roots: readonly string[];
  private db: QueryDatabase | undefined;
  private listing = new Memo();
  private readonly imports = new Map<string, Asked<Resolved | undefined>>();
  private readonly paths = new Map<string, { input: Memo; has: boolean; source: string | undefined }>();

  constructor(private readonly inner: Workspace) {
    this.roots = inner.roots;
    untrackedOf.set(this, inner);
  }

  /** Starts afresh, for another evaluator. */
  serve(db: QueryDatabase): void {
    this.db = db;
    this.listing = new Memo();
    this.imports.clear();
    this.paths.clear();
  }

  /** Forgets whatever rests on an answer that the new list of files has changed. */
  listChanged(): void {
    const { inner } = this;
    this.db?.invalidate(this.listing);
    this.listing = new Memo();
    const forget = <T extends { input: Memo }>(table: Map<string, T>, holds: (key: string, asked: T) => boolean): void => {
      for (const [key, asked] of table) {
        if (holds(key, asked)) continue;
        this.db?.invalidate(asked.input);
        table.delete(key);
      }
    };
    forget(this.paths, (path, { has, source }) => inner.has(path) === has && inner.sourceOf(path) === source);
    forget(this.imports, (from, { answers }) =>
      [...answers].every(([specifier, before]) => targetOf(inner.resolve(from, specifier)) === targetOf(before)),
    );
  }

  files(): readonly string[] {
    this.db?.read(this.listing);
    return this.inner.files();
  }

  sourceFiles(): readonly string[] {
    this.db?.read(this.listing);
    return this.inner.sourceFiles();
  }

  testFiles(): readonly string[] {
    this.db?.read(this.listing);
    return this.inner.testFiles();
  }

  has(file: string): boolean {
    return this.path(file).has;
  }

  sourceOf(path: string): string | undefined {
    return this.path(path).source;
  }

  resolve(from: string, specifier: string): Resolved | undefined {
    const { input, answers } = remember(this.imports, from, () => ({ input: new Memo(), answers: new Map() }));
    this.db?.read(input);
    return remember(answers, specifier, () => this.inner.resolve(from, specifier));
  }

  read(file: string): string | undefined {
    return this.inner.read(file);
  }

  onChange(listener: (file: string) => void): void {
    this.inner.onChange(listener);
  }

  readBundle(file: string): string | undefined {
    return this.inner.readBundle(file);
  }

  isPrivate(file: string): boolean {
    return this.inner.isPrivate(file);
  }

  packageOf(file: string): string {
    return this.inner.packageOf(file);
  }

  versionOf(from: string, name: string): string | undefined {
    return this.inner.versionOf(from, name);
  }

  isUndeclared(from: string, name: string): boolean {
    return this.inner.isUndeclared(from, name);
  }

  configOf(file: string): Config {
    return this.inner.configOf(file);
  }

  skipped(): readonly Skipped[] {
    return this.inner.skipped();
  }

  private path(path: string): { has: boolean; source: string | undefined } {
    const asked = remember(this.paths, path, () => ({ input: new Memo(), has: this.inner.has(path), source: this.inner.sourceOf(path) }));
    this.db?.read(asked.input);
    return asked;
  }
}
