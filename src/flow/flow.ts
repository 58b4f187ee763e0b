import { Sources } from '../index/sources';
import type { Memo } from '../query/database';
import { Generations } from '../query/generations';
import { withNested } from '../syntax/names';
import type { Fn, Module } from '../syntax/tree';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { Frame } from './values/frame';
import type { Source, Values } from './values/value';

export interface Modules {
  /** Undefined for a file that cannot be read or parsed. */
  get(file: string): Module | undefined;
}

/** The state of the evaluator: its way to the files, its memory and its bounds. Whatever it reads, it reads through here. */
export class Flow extends Sources<Source> {
  /** What a variable that cannot be followed is taken for, by its name alone: an untyped `channel`. */
  implied: (name: string) => Values = () => [];
  /** Whether a method of a package's handle hands back that handle. */
  returnsHandle: (from: string, method: string) => boolean = () => false;
  /** Handles that the platform puts on an object under these names, as a file sees them. */
  provided: ReadonlyMap<string, (file: string) => Values> = new Map();
  private readonly openFrames = new WeakMap<Fn, Frame>();

  private readonly versions = new Map<string, Module>();
  private readonly kept = new Map<string, unknown>();
  private readonly running = new Map<object, Memo>();

  constructor(
    workspace: Workspace,
    private readonly modules: Modules,
    readonly assumed?: ReadonlyMap<string, string>,
    parent?: Flow,
  ) {
    super(workspace, parent);
    if (parent) this.returnsHandle = parent.returnsHandle;
  }

  /** An evaluator of its own, in which these environment variables are set. */
  assuming(variables: ReadonlyMap<string, string>): Flow {
    return new Flow(this.workspace, { get: (file) => this.module(file) }, variables, this);
  }

  module(file: string): Module | undefined {
    this.track(file);
    this.onQuery?.();
    if (!this.mayOpenFile()) return undefined;
    const module = this.modules.get(file);
    const before = this.versions.get(file);
    if (module !== before) {
      if (before) this.retire(before);
      if (module) this.versions.set(file, module);
      else this.versions.delete(file);
    }
    return module;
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

  /** An answer for each item, under a key that says all that it rests on outside the ledger. Those of items that are gone are dropped. */
  rememberEach<I, T>(topic: string, items: readonly I[], keyOf: (item: I) => string, compute: (item: I) => T): T[] {
    const memos = this.keep(topic, () => new Generations());
    const values = items.map((item) => this.db.memo(memos, keyOf(item), () => compute(item), undefined) as T);
    memos.sweep();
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
      return this.db.memo(this.running, key, compute, onCycle);
    } finally {
      if (isFirst) this.running.delete(key);
    }
  }

  /**
   * An outdated answer that nobody asks for again keeps the syntax that it was about. The answers about that syntax would keep
   * further old files, and so on through every edit.
   */
  private retire(module: Module): void {
    this.db.forget([module, ...withNested(module.main), ...module.calls, ...module.classes, ...module.bindings]);
    for (const fn of withNested(module.main)) this.openFrames.get(fn)?.forget();
  }
}
