import type { Memo, QueryDatabase } from './database';

interface Declaration<T> {
  /** Stands in where the query leads back to itself. */
  onCycle: T;
  /** For what edits seldom change: where it comes out the same after one, whatever depends on it still holds. */
  earlyCutoff?: boolean;
}

/** The memos of one query, in a tree with a level for each argument. Objects and functions count by identity and are held weakly. */
export class MemoTree {
  private memo: Memo | undefined;
  private byObject: WeakMap<object, MemoTree> | undefined;
  private byValue: Map<unknown, MemoTree> | undefined;

  get(): Memo | undefined {
    return this.memo;
  }

  set(_key: undefined, memo: Memo): void {
    this.memo = memo;
  }

  at(argument: unknown): MemoTree {
    const isObject = typeof argument === 'function' || (typeof argument === 'object' && argument !== null);
    const branches = (isObject ? (this.byObject ??= new WeakMap()) : (this.byValue ??= new Map())) as Map<unknown, MemoTree>;
    let branch = branches.get(argument);
    if (!branch) branches.set(argument, (branch = new MemoTree()));
    return branch;
  }

  /** Drops the memos whose first argument is this object. */
  forget(argument: object): void {
    this.byObject?.delete(argument);
  }
}

/**
 * Declares a function whose results are remembered by its arguments, each for as long as what it read is unchanged.
 * `compute` must get all that it uses from its arguments, and reach the workspace only through the first.
 */
export function defineQuery<Host extends { db: QueryDatabase }, Args extends unknown[], T>(
  declaration: Declaration<NoInfer<T>>,
  compute: (host: Host, ...args: Args) => T,
): (host: Host, ...args: Args) => T {
  const { onCycle, earlyCutoff = false } = declaration;
  return (host, ...args) => {
    let tree = host.db.memosOf(declaration);
    for (const argument of args) tree = tree.at(argument);
    return host.db.memo(tree, undefined, () => compute(host, ...args), onCycle, earlyCutoff);
  };
}
