import type { Message } from '../model/message';
import type { Skipped } from '../model/report';

/** For files on disk: what tells these folders from others, and one state of a file from the next. */
export interface Disk {
  id: string;
  stamp(file: string): string;
  /** The source's `read`, with the stamp of what was read. */
  read(file: string): { content: string | Message | undefined; stamp: string };
}

/** Where files come from: the disk, a commit, or a test's strings. Paths are relative, with `/`. */
export interface FileSource {
  /** The scanned folders; `['']` where there is one. */
  readonly roots: readonly string[];
  /** Every file that is not ignored, in any order. */
  list(): string[];
  /** The text, without a byte-order mark; the reason where it cannot be read; undefined where there is no such file. */
  read(file: string): string | Message | undefined;
  readonly disk?: Disk;
  /** Whether the last `list()` holds this env file although git ignores it. */
  isPrivate?(file: string): boolean;
  /** True where `list()` would certainly leave the path out, which saves listing again when it changes. */
  ignores?(path: string): boolean;
  /** The symbolic links that the last `list()` left out, each with the listed path that it leads to. */
  links?(): ReadonlyMap<string, string>;
  /** The folders that the last `list()` could not look into. */
  unreadable?(): readonly Skipped[];
}
