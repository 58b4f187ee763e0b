import { escapeWord } from '../workspace/patterns';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { isAmong } from './sorted-files';
import { untracked } from './tracked-workspace';
import { WordIndex } from './word-index';

/** After this many files have changed, one new index is cheaper than asking each one's own. */
const MAX_CHANGED = 200;

/** A phrase with other characters than a word's, like `bee-queue`, is confirmed in the text. */
function exactPattern(phrase: string): RegExp | undefined {
  if (/^\w+$/.test(phrase)) return undefined;
  return new RegExp(`${/^\w/.test(phrase) ? '\\b' : ''}${escapeWord(phrase)}${/\w$/.test(phrase) ? '\\b' : ''}`, 'i');
}

const indexes = new WeakMap<Workspace, Mentions>();

export const mentionsIn = (workspace: Workspace): Mentions => remember(indexes, workspace, () => new Mentions(untracked(workspace)));

/**
 * Finds the source files that hold a whole word, in any letter case: all that do, also in a comment, and rarely one more.
 * The files are read and indexed at the first search.
 */
class Mentions {
  private index: WordIndex | undefined;
  /** The files in `index`, by their numbers there. */
  private files: readonly string[] = [];
  /** The workspace's list of source files, when it was last looked at. */
  private listed: readonly string[] = [];
  private present: ReadonlySet<string> = new Set();
  /** The files that have changed, come or gone since, each with an index of its own once it is asked. */
  private readonly changed = new Map<string, WordIndex | undefined>();
  private readonly indexed = new Map<string, readonly string[]>();

  constructor(private readonly workspace: Workspace) {
    workspace.onChange((file) => this.present.has(file) && this.forget(file));
  }

  private readonly read = (file: string): string => (this.present.has(file) ? (this.workspace.read(file) ?? '') : '');

  private followListing(): void {
    if (this.listed === this.workspace.sourceFiles()) return;
    const before = this.present;
    this.listed = this.workspace.sourceFiles();
    this.present = new Set(this.listed);
    for (const file of [...before, ...this.listed]) if (before.has(file) !== this.present.has(file)) this.forget(file);
  }

  filesWith(phrase: string): readonly string[] {
    this.followListing();
    const files = this.asIndexed(phrase);
    if (this.changed.size === 0) return files;
    const changed = [...this.changed.keys()].filter((file) => this.isIn(file, phrase));
    return [...files.filter((file) => !this.changed.has(file)), ...changed].sort();
  }

  isIn(file: string, phrase: string): boolean {
    this.followListing();
    if (!this.changed.has(file)) return isAmong(this.asIndexed(phrase), file);
    const own = this.changed.get(file) ?? new WordIndex([this.read(file)]);
    this.changed.set(file, own);
    return own.holding(phrase)?.length !== 0 && (exactPattern(phrase)?.test(this.read(file)) ?? true);
  }

  private forget(file: string): void {
    if (!this.index) return;
    this.changed.set(file, undefined);
    if (this.changed.size <= MAX_CHANGED) return;
    this.index = undefined;
    this.changed.clear();
    this.indexed.clear();
  }

  /** What it says of a changed file is out of date. */
  private asIndexed(phrase: string): readonly string[] {
    return remember(this.indexed, phrase, () => {
      this.index ??= new WordIndex((this.files = this.listed).map(this.read));
      const files = this.index.holding(phrase)?.map((number) => this.files[number] as string) ?? this.files;
      const exact = exactPattern(phrase);
      return exact ? files.filter((file) => exact.test(this.read(file))) : files;
    });
  }
}
