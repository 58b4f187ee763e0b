import type { Call, Fn, Module } from '../syntax/tree';
import { Memo, type QueryDatabase } from '../query/database';

export type Members = Pick<Watched<unknown>, 'has'>;

const moduleOf = (key: Call | Fn): Module => (key.kind === 'function' ? key.module : key.fn.module);

/**
 * What one stage of a scan has found out about calls and functions, for later stages to look up. An answer that looked one up
 * holds until something else is found about that file.
 */
export class Watched<V> {
  private readonly inputs = new WeakMap<Module, Memo>();
  private found: ReadonlyMap<Call | Fn, V> = new Map();

  constructor(private readonly ledger: QueryDatabase) {}

  get(key: Call | Fn): V | undefined {
    const module = moduleOf(key);
    let input = this.inputs.get(module);
    if (!input) this.inputs.set(module, (input = new Memo()));
    this.ledger.read(input);
    return this.found.get(key);
  }

  has(key: Call | Fn): boolean {
    return this.get(key) !== undefined;
  }

  /** `printOf` tells whether two values are the same. */
  update(found: ReadonlyMap<Call | Fn, V>, printOf: (value: V) => unknown = (value) => value): this {
    const before = this.found;
    this.found = found;
    for (const key of before.keys()) if (!found.has(key)) this.changed(key);
    for (const [key, value] of found) {
      const old = before.get(key);
      if (old === undefined || printOf(old) !== printOf(value)) this.changed(key);
    }
    return this;
  }

  private changed(key: Call | Fn): void {
    const input = this.inputs.get(moduleOf(key));
    if (input) this.ledger.invalidate(input);
    this.inputs.delete(moduleOf(key));
  }
}
