import { withNested } from '../syntax/names';
import type { Fn, Module } from '../syntax/tree';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { Frame } from './frame';
import { Generations } from './generations';
import { Answer } from './ledger';
import { Questions } from './questions';
import { Topics } from './topics';
import type { Values } from './value';

export interface Modules {
  /** Undefined for a file that cannot be read or parsed. */
  get(file: string): Module | undefined;
}

interface Search {
  word: string;
  pattern: RegExp | undefined;
  files: readonly string[];
  input: Answer;
}

/** The state of the evaluator: its way to the files, its memory and its bounds. Whatever it reads, it reads through here. */
export class Flow extends Questions {
  /** What a variable that cannot be followed is taken for, by its name alone: an untyped `channel`. */
  implied: (name: string) => Values = () => [];
  private readonly texts = new Map<string, Answer>();
  private readonly searches = new Map<string, Search>();
  private readonly openFrames = new WeakMap<Fn, Frame>();
  private readonly topics = new Topics();
  private readonly versions = new Map<string, Module>();
  private readonly kept = new Map<string, unknown>();
  private readonly running = new Map<object, Answer>();

  constructor(
    readonly workspace: Workspace,
    private readonly modules: Modules,
    readonly assumed?: ReadonlyMap<string, string>,
    parent?: Flow,
  ) {
    super(parent);
  }

  /** An evaluator of its own, in which these environment variables are set. */
  assuming(variables: ReadonlyMap<string, string>): Flow {
    return new Flow(this.workspace, { get: (file) => this.module(file) }, variables, this);
  }

  text(file: string): string {
    this.touch(file);
    return this.workspace.read(file) ?? '';
  }

  module(file: string): Module | undefined {
    this.touch(file);
    this.onQuestion?.();
    const module = this.modules.get(file);
    const before = this.versions.get(file);
    if (module && module !== before) {
      if (before) this.retire(before);
      this.versions.set(file, module);
    }
    return module;
  }

  /** The source files that hold `word` and, if given, match `pattern`. Nothing is parsed. */
  search(word: string, pattern?: RegExp): readonly string[] {
    const key = pattern ? `${word} ${String(pattern)}` : word;
    let search = this.searches.get(key);
    if (!search) {
      const mentioning = this.workspace.mentioning(word);
      const files = pattern ? mentioning.filter((file) => pattern.test(this.workspace.read(file) ?? '')) : mentioning;
      search = { word, pattern, files, input: new Answer() };
      this.searches.set(key, search);
    }
    this.ledger.read(search.input);
    return search.files;
  }

  /** Forgets whatever rests on the text of a file. */
  edited(file: string): void {
    this.ledger.invalidate(this.texts.get(file) ?? new Answer());
    this.texts.delete(file);
    const text = this.workspace.read(file) ?? '';
    for (const [key, { word, pattern, files, input }] of this.searches) {
      if ((this.workspace.mentions(file, word) && (pattern?.test(text) ?? true)) === files.includes(file)) continue;
      this.ledger.invalidate(input);
      this.searches.delete(key);
    }
  }

  /** The frame that stands for any call of `fn`. */
  open(fn: Fn): Frame {
    let frame = this.openFrames.get(fn);
    if (!frame) {
      frame = new Frame(fn, fn.parent && this.open(fn.parent));
      this.openFrames.set(fn, frame);
    }
    return frame;
  }

  /** Remembers an answer about a piece of syntax or a string. */
  remember<T>(topic: string, key: object | string, compute: () => T, onCycle: T): T {
    return this.ledger.remember(this.topics.answersOn(topic, key), key as never, compute, onCycle);
  }

  /** Like `remember`, for a list or a plain value that edits seldom change. While it stays the same, what rests on it holds. */
  settle<T>(topic: string, key: object | string, compute: () => T, onCycle: T): T {
    return this.ledger.settle(this.topics.answersOn(topic, key), key as never, compute, onCycle);
  }

  /** An answer for each item, under a key that says all that it rests on outside the ledger. Those of items that are gone are dropped. */
  rememberEach<I, T>(topic: string, items: readonly I[], keyOf: (item: I) => string, compute: (item: I) => T): T[] {
    const answers = this.keep(topic, () => new Generations());
    const values = items.map((item) => this.ledger.remember(answers, keyOf(item), () => compute(item), undefined) as T);
    answers.sweep();
    return values;
  }

  /** One object for as long as the evaluator lives. It must see to its own freshness. */
  keep<T>(topic: string, make: () => T): T {
    return remember(this.kept, topic, make) as T;
  }

  /** Runs `compute` unless it is already running for this key, whatever the frame. */
  once<T>(key: object, compute: () => T, onCycle: T): T {
    const isFirst = !this.running.has(key);
    try {
      return this.ledger.remember(this.running, key, compute, onCycle);
    } finally {
      if (isFirst) this.running.delete(key);
    }
  }

  /**
   * An outdated answer that nobody asks for again keeps the syntax that it was about. The answers about that syntax would keep
   * further old files, and so on through every edit.
   */
  private retire(module: Module): void {
    this.topics.forget(module);
    for (const fn of withNested(module.main)) this.openFrames.get(fn)?.forget();
  }

  private touch(file: string): void {
    let input = this.texts.get(file);
    if (!input) this.texts.set(file, (input = new Answer()));
    this.ledger.read(input);
  }
}
