import { withNested } from '../syntax/names';
import type { Module } from '../syntax/tree';
import type { Memo, MemoTable } from '../query/database';

/** The tables of remembered answers, by topic. All keys of one topic are strings, or all are objects. */
export class Topics {
  private readonly byString = new Map<string, Map<string, Memo>>();
  private readonly byObject = new Map<string, WeakMap<object, Memo>>();

  answersOn(topic: string, key: object | string): MemoTable<never> {
    const tables: Map<string, MemoTable<never>> = typeof key === 'string' ? this.byString : this.byObject;
    let memos = tables.get(topic);
    if (!memos) tables.set(topic, (memos = typeof key === 'string' ? new Map() : new WeakMap()));
    return memos;
  }

  /** Drops what is known about a file's syntax. */
  forget(module: Module): void {
    const keys = [module, ...withNested(module.main), ...module.calls, ...module.classes, ...module.bindings];
    for (const memos of this.byObject.values()) for (const key of keys) memos.delete(key);
  }
}
