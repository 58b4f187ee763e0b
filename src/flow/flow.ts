import { withNested } from '../syntax/names';
import type { Fn, Module } from '../syntax/tree';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { Frame } from './frame';
import { Generations } from './generations';
import { Answer, Ledger } from './ledger';
import type { Range } from './range';
import { Topics } from './topics';
import type { Source, Values } from './value';

/** Evaluation steps for one question, and how deeply they may nest. */
const MAX_STEPS = 200_000;
const MAX_NESTING = 350;
/** Once a scan has spent this many steps on what it then gave up, each budget shrinks to a share, so that the scan still ends soon. */
const MAX_WASTED_STEPS = 1_000_000;
const LEAN_SHARE = 1 / 40;

/** A place where a limit stopped the analysis. */
export interface Cut {
  at: Source;
  limit: 'steps' | 'ways' | 'walk';
}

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
export class Flow {
  readonly ledger = new Ledger(
    () => this.limit - this.steps,
    (run, range) => this.question(run, range),
  );
  /** Called before each question and each file. It may throw to stop the scan; nothing unfinished is remembered. */
  onQuestion: (() => void) | undefined;
  /** What a variable that cannot be followed is taken for, by its name alone: an untyped `channel`. */
  implied: (name: string) => Values = () => [];
  private readonly texts = new Map<string, Answer>();
  private readonly searches = new Map<string, Search>();
  private readonly openFrames = new WeakMap<Fn, Frame>();
  private readonly topics = new Topics();
  private readonly versions = new Map<string, Module>();
  private readonly kept = new Map<string, unknown>();
  private readonly running = new Map<object, Answer>();
  /** Every step so far, for bounding work that spans many questions. */
  allSteps = 0;
  /** The outermost expression of the question at hand that was cut short. */
  tangled: Source | undefined;
  private wastedSteps = 0;
  private steps = 0;
  private limit = Infinity;
  private nesting = 0;

  constructor(
    readonly workspace: Workspace,
    private readonly modules: Modules,
    readonly assumed?: ReadonlyMap<string, string>,
    private readonly parent?: Flow,
  ) {}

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

  /**
   * Runs `ask` with a budget of its own, or in the middle of an evaluation with what is left of that one's.
   * What was cut short inside it serves only questions as poor; its own result is final.
   */
  question<T>(ask: () => T, range: Range = 'far'): T {
    this.onQuestion?.();
    const { steps, limit, nesting, ledger } = this;
    const { floor, range: outerRange, starvings } = ledger;
    if (nesting === 0) this.limit = steps + this.allowance(MAX_STEPS);
    ledger.floor = ledger.depth;
    ledger.range = range;
    try {
      return ask();
    } finally {
      if (nesting === 0) this.endQuestion(steps);
      this.limit = limit;
      this.nesting = nesting;
      ledger.floor = floor;
      ledger.range = outerRange;
      if (nesting > 0 && ledger.starvings > starvings) ledger.starve();
    }
  }

  /** A question that does not search the workspace for callers. A scan asks thousands of these, and a search parses many files. */
  nearby<T>(ask: () => T): T {
    return this.question(ask, 'near');
  }

  /** Spends the budget of the question at hand, or is a question of its own where there is none. */
  bounded<T>(ask: () => T): T {
    return this.ledger.range ? ask() : this.question(ask);
  }

  /** Goes on with the evaluation at hand, or is a question of its own between two. */
  within<T>(ask: () => T): T {
    return this.nesting > 0 ? ask() : this.question(ask);
  }

  private endQuestion(steps: number): void {
    if (this.tangled) this.giveUp(this.tangled, 'steps', this.steps - steps);
    this.tangled = undefined;
    this.steps = steps;
  }

  /** Notes for the report that something was not followed to its end. */
  giveUp(at: Source, limit: Cut['limit'], stepsSpent = 0): void {
    this.wastedSteps += stepsSpent;
    if (this.parent) this.parent.giveUp(at, limit, stepsSpent);
    else this.ledger.note({ at, limit } satisfies Cut);
  }

  /** The steps that a budget comes to. */
  allowance(budget: number): number {
    return this.parent?.allowance(budget) ?? (this.wastedSteps < MAX_WASTED_STEPS ? budget : budget * LEAN_SHARE);
  }

  /** Begins a scan. */
  begin(): void {
    this.wastedSteps = 0;
    this.ledger.notes.clear();
  }

  /** What the scan has given up so far, also in the answers that it took from earlier scans. */
  get cuts(): Cut[] {
    return [...this.ledger.notes] as Cut[];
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

  /** Takes one step, which `leave` ends. False past a bound. */
  enter(): boolean {
    this.steps += 1;
    this.allSteps += 1;
    if (this.exhausted || this.nesting >= MAX_NESTING) {
      this.ledger.starve();
      return false;
    }
    this.nesting += 1;
    return true;
  }

  /** Whether the question may search the workspace for callers. */
  maySearch(least: Range = 'wiring'): boolean {
    return this.ledger.reaches(least);
  }

  leave(): void {
    this.nesting -= 1;
  }

  get exhausted(): boolean {
    return this.steps > this.limit;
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
