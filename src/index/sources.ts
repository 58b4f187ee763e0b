import { Budgets, type Located } from '../query/budgets';
import { Memo } from '../query/database';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { codeIn } from './code';
import { mentionsIn } from './mentions';
import { isAmong } from './sorted-files';

interface Search {
  word: string;
  pattern: RegExp | undefined;
  files: readonly string[];
  input: Memo;
}

/** The workspace's text as queries see it. Each read is recorded, so that an edit undoes just the memos that made it. */
export class Sources<At extends Located = Located> extends Budgets<At> {
  private readonly texts = new Map<string, Memo>();
  private readonly searches = new Map<string, Search>();

  constructor(
    readonly workspace: Workspace,
    parent?: Budgets<At>,
  ) {
    super(parent);
  }

  /** A file's text, with its comments. */
  text(file: string): string {
    this.track(file);
    return this.workspace.read(file) ?? '';
  }

  /** A file's text, with spaces in place of its comments. */
  code(file: string): string {
    this.track(file);
    return codeIn(this.workspace, file);
  }

  /** The source files that hold `word` and whose code, if a pattern is given, matches it. They are sorted, and none is parsed. */
  search(word: string, pattern?: RegExp): readonly string[] {
    const search = remember(this.searches, pattern ? `${word} ${String(pattern)}` : word, () => ({
      word,
      pattern,
      files: mentionsIn(this.workspace)
        .filesWith(word)
        .filter((file) => this.matches(file, pattern)),
      input: new Memo(),
    }));
    this.db.read(search.input);
    return search.files;
  }

  /** Forgets whatever depends on the text of a file. */
  edited(file: string): void {
    this.db.invalidate(this.texts.get(file) ?? new Memo());
    this.texts.delete(file);
    for (const [key, { word, pattern, files, input }] of this.searches) {
      if ((mentionsIn(this.workspace).isIn(file, word) && this.matches(file, pattern)) === isAmong(files, file)) continue;
      this.db.invalidate(input);
      this.searches.delete(key);
    }
  }

  /** Makes the query at hand depend on a file's text. */
  track(file: string): void {
    this.db.read(remember(this.texts, file, () => new Memo()));
  }

  private matches(file: string, pattern: RegExp | undefined): boolean {
    return pattern?.test(codeIn(this.workspace, file)) ?? true;
  }
}
