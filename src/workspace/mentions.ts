import { escapeWord } from './patterns';
import { remember } from './remember';
import { WordIndex } from './word-index';

/** After this many files have changed, one new index is cheaper than asking each one's own. */
const MAX_CHANGED = 200;

/** A phrase with other characters than a word's, like `bee-queue`, is confirmed in the text. */
function exactPattern(phrase: string): RegExp | undefined {
  if (/^\w+$/.test(phrase)) return undefined;
  return new RegExp(`${/^\w/.test(phrase) ? '\\b' : ''}${escapeWord(phrase)}${/\w$/.test(phrase) ? '\\b' : ''}`, 'i');
}

/** Finds whole words, in any letter case, in a sorted list of files. The files are read and indexed at the first search. */
export class Mentions {
  private index: WordIndex | undefined;
  /** The files that have changed since, each with an index of its own once it is asked. */
  private readonly changed = new Map<string, WordIndex | undefined>();
  private readonly indexed = new Map<string, readonly string[]>();
  private readonly listed: ReadonlySet<string>;

  constructor(
    private readonly files: readonly string[],
    private readonly read: (file: string) => string,
  ) {
    this.listed = new Set(files);
  }

  filesWith(phrase: string): readonly string[] {
    const files = this.asIndexed(phrase);
    if (this.changed.size === 0) return files;
    const changed = [...this.changed.keys()].filter((file) => this.isIn(file, phrase));
    return [...files.filter((file) => !this.changed.has(file)), ...changed].sort();
  }

  isIn(file: string, phrase: string): boolean {
    if (!this.changed.has(file)) return this.asIndexed(phrase).includes(file);
    const own = this.changed.get(file) ?? new WordIndex([this.read(file)]);
    this.changed.set(file, own);
    return own.holding(phrase)?.length !== 0 && (exactPattern(phrase)?.test(this.read(file)) ?? true);
  }

  forget(file: string): void {
    if (!this.index || !this.listed.has(file)) return;
    this.changed.set(file, undefined);
    if (this.changed.size <= MAX_CHANGED) return;
    this.index = undefined;
    this.changed.clear();
    this.indexed.clear();
  }

  /** What it says of a changed file is out of date. */
  private asIndexed(phrase: string): readonly string[] {
    return remember(this.indexed, phrase, () => {
      this.index ??= new WordIndex(this.files.map(this.read));
      const files = this.index.holding(phrase)?.map((number) => this.files[number] as string) ?? this.files;
      const exact = exactPattern(phrase);
      return exact ? files.filter((file) => exact.test(this.read(file))) : files;
    });
  }
}
