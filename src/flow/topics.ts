import { withNested } from '../syntax/names';
import type { Module } from '../syntax/tree';
import type { Answer, Answers } from './ledger';

/** The tables of remembered answers, by topic. All keys of one topic are strings, or all are objects. */
export class Topics {
  private readonly byString = new Map<string, Map<string, Answer>>();
  private readonly byObject = new Map<string, WeakMap<object, Answer>>();

  answersOn(topic: string, key: object | string): Answers<never> {
    const tables: Map<string, Answers<never>> = typeof key === 'string' ? this.byString : this.byObject;
    let answers = tables.get(topic);
    if (!answers) tables.set(topic, (answers = typeof key === 'string' ? new Map() : new WeakMap()));
    return answers;
  }

  /** Drops what is known about a file's syntax. */
  forget(module: Module): void {
    const keys = [module, ...withNested(module.main), ...module.calls, ...module.classes, ...module.bindings];
    for (const answers of this.byObject.values()) for (const key of keys) answers.delete(key);
  }
}
