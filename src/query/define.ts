import type { Memo, MemoTable, QueryDatabase } from './database';

interface Declaration<T> {
  /** Stands in where the query leads back to itself. */
  onCycle: T;
  /** For what edits seldom change: where it comes out the same after one, whatever depends on it still holds. */
  earlyCutoff?: boolean;
}

const isObject = (argument: unknown): argument is object =>
  typeof argument === 'function' || (typeof argument === 'object' && argument !== null);

/**
 * The memos of one query for one number of arguments, in a tree with a level for each. `at` goes by those before the last, and
 * `get` and `set` by the last. Objects and functions count by identity and are held weakly.
 */
export class MemoTree implements MemoTable<unknown> {
  private byNothing: MemoTree | Memo | undefined;
  private byObject: WeakMap<object, MemoTree | Memo> | undefined;
  private byValue: Map<unknown, MemoTree | Memo> | undefined;

  get(argument: unknown): Memo | undefined {
    return this.under(argument) as Memo | undefined;
  }

  set(argument: unknown, entry: MemoTree | Memo): void {
    if (argument === undefined) this.byNothing = entry;
    else if (isObject(argument)) (this.byObject ??= new WeakMap()).set(argument, entry);
    else (this.byValue ??= new Map()).set(argument, entry);
  }

  at(argument: unknown): MemoTree {
    let branch = this.under(argument) as MemoTree | undefined;
    if (!branch) this.set(argument, (branch = new MemoTree()));
    return branch;
  }

  /** Drops the memos whose first argument is this object. */
  forget(argument: object): void {
    this.byObject?.delete(argument);
  }

  private under(argument: unknown): MemoTree | Memo | undefined {
    if (argument === undefined) return this.byNothing;
    return isObject(argument) ? this.byObject?.get(argument) : this.byValue?.get(argument);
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
    let tree = host.db.memosOf(declaration, args.length);
    for (let index = 0; index < args.length - 1; index++) tree = tree.at(args[index]);
    return host.db.memo(tree, args.at(-1), () => compute(host, ...args), onCycle, earlyCutoff);
  };
}
