import type { Skipped } from '../model/report';
import type { Config } from './config';

/** `package` is the whole specifier of something outside the workspace, without `node:`. */
export type Resolved = { file: string } | { package: string };

/** All that the analysis knows of files. Every list is sorted. */
export interface Workspace {
  readonly roots: readonly string[];
  /** Every file, source or not, but for tests, mocks and build output. */
  files(): readonly string[];
  /** The JavaScript and TypeScript among `files()`. */
  sourceFiles(): readonly string[];
  /** The tests, which are left out of `files()`. */
  testFiles(): readonly string[];
  /** Whether `files()` holds this path. */
  has(file: string): boolean;
  read(file: string): string | undefined;
  /** The text of a minified bundle, which `read` keeps back. */
  readBundle(file: string): string | undefined;
  /** `listener` is told of each file whose text may have changed. */
  onChange(listener: (file: string) => void): void;
  /** An env file that git ignores. It is the user's own: only the names of its variables may be used. */
  isPrivate(file: string): boolean;
  resolve(from: string, specifier: string): Resolved | undefined;
  /** The source file that a path to source or to build output stands for: `dist/worker.js` is `src/worker.ts`. */
  sourceOf(path: string): string | undefined;
  /** The folder of the nearest `package.json`. */
  packageOf(file: string): string;
  /** The version that `from` gets of a package: the lock file's, else the lowest that `package.json` allows. */
  versionOf(from: string, name: string): string | undefined;
  /** Whether `from` has a `package.json`, and neither that, one above it nor a lock file knows a package. */
  isUndeclared(from: string, name: string): boolean;
  /** `.jobtrail/config.json` of the root that holds the file, with defaults. */
  configOf(file: string): Config;
  /** Files that could not be read, and config files with a fault. */
  skipped(): readonly Skipped[];
}
