import type { Message } from '../model/message';

/** Where files come from: the disk, a commit, or a test's strings. Paths are relative, with `/`. */
export interface FileSource {
  /** The scanned folders; `['']` where there is one. */
  readonly roots: readonly string[];
  /** Every file that is not ignored, in any order. */
  list(): string[];
  /** The text, without a byte-order mark; the reason where it cannot be read; undefined where there is no such file. */
  read(file: string): string | Message | undefined;
}
