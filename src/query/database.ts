import { remember } from '../workspace/remember';
import { MemoTree } from './define';
import { fingerprintOf } from './fingerprint';
import { BIT, EVERY_SCOPE, scopesFrom, type SearchScope } from './scope';

/** One memo, or one input (a file's text, a search), with the memos and inputs that it depends on. */
export class Memo {
  value: unknown = undefined;
  dependencies: Memo[] | undefined = undefined;
  stale = false;
  checkedAt = -1;
  /** Its place on the stack while it is being worked out. */
  depth = -1;
  /** The outermost unfinished memo that it ran into. It is good only until that one is finished. */
  head: Memo | undefined = undefined;
  /** The scopes in which it comes out like this. It serves no other, or a result would depend on who asked first. */
  scopes = EVERY_SCOPE;
  /** The next memo to the same query, for other scopes. */
  twin: Memo | undefined = undefined;
  /** If a bound cut it short, the steps that it had. It is good only for those who have no more. */
  exhaustedAt = -1;
  /** What was noted on the way to it. Whoever uses it notes the same. */
  notes: ReadonlySet<object> | undefined = undefined;
  /** For a memo with early cutoff: how to work it out again. */
  redo: { compute: () => unknown; scope: SearchScope | undefined } | undefined = undefined;
}

export interface MemoTable<K> {
  get(key: K): Memo | undefined;
  set(key: K, memo: Memo): unknown;
}

const FEW_DEPENDENCIES = 6;

/** Steps are compared in rungs, since two askers with the same budget have seldom spent quite the same. */
const rungOf = (steps: number): number => (steps <= 0 ? 0 : (32 - Math.clz32(Math.min(steps, 2 ** 30))) >> 1);

/**
 * Remembers results together with what they read. After an edit, a memo is checked when it is next asked for,
 * so only the queries that read the edited file are worked out again.
 */
export class QueryDatabase {
  private readonly stack: Memo[] = [];
  private top: Memo | undefined;
  private revision = 0;
  private readonly trees = new Map<object, Map<number, MemoTree>>();
  /** The memos below this depth are outside the current query, whose result is final for them. */
  floor = 0;
  /** That of the current query, if there is one. */
  scope: SearchScope | undefined;
  /** How often a bound has cut something short, or such a memo was used. */
  exhaustions = 0;
  /** The notes of the memos that were used outside any other. */
  readonly notes = new Set<object>();

  constructor(
    private readonly stepsLeft: () => number,
    private readonly ask: (run: () => void, scope: SearchScope) => void,
  ) {}

  /** `onCycle` stands in where a query leads back to itself. */
  memo<K, T>(memos: MemoTable<K>, key: K, compute: () => T, onCycle: T, earlyCutoff = false): T {
    const known = memos.get(key);
    if (known && known.depth >= 0) {
      this.runInto(known);
      return onCycle;
    }
    for (let one = known; one; one = one.twin) {
      if (!this.isGood(one)) continue;
      this.use(one);
      return one.value as T;
    }
    const memo = new Memo();
    memo.twin = this.forOtherScopes(known);
    if (earlyCutoff) memo.redo = { compute, scope: this.scope };
    memos.set(key, memo);
    this.work(memo, compute);
    this.use(memo);
    return memo.value as T;
  }

  /** Like `memo`, for what edits seldom change. If it comes out the same after one, whatever depends on it still holds. */
  memoWithCutoff<K, T>(memos: MemoTable<K>, key: K, compute: () => T, onCycle: T): T {
    return this.memo(memos, key, compute, onCycle, true);
  }

  /** Where a declared query keeps the memos that have this many arguments. */
  memosOf(query: object, count: number): MemoTree {
    const byCount = remember(this.trees, query, () => new Map<number, MemoTree>());
    return remember(byCount, count, () => new MemoTree());
  }

  /** Drops every declared query's memos about these things. */
  forget(things: readonly object[]): void {
    for (const byCount of this.trees.values()) for (const tree of byCount.values()) for (const thing of things) tree.forget(thing);
  }

  read(input: Memo): void {
    const reader = this.top;
    if (!reader) return;
    if (!reader.dependencies) reader.dependencies = [input];
    else if (reader.dependencies[reader.dependencies.length - 1] !== input) reader.dependencies.push(input);
  }

  get depth(): number {
    return this.stack.length;
  }

  /** Whether the query has this scope at least. What is being worked out then holds only for the scopes that say the same. */
  reaches(least: SearchScope): boolean {
    const scopes = scopesFrom(least);
    const does = (scopes & this.scopeBit) !== 0;
    this.narrow(does ? scopes : ~scopes);
    return does;
  }

  /** Notes that a bound has cut short what is being worked out. */
  exhaust(): void {
    this.exhaustions += 1;
    if (this.top && this.top.depth >= this.floor) this.top.exhaustedAt = 0;
  }

  note(note: object): void {
    if (!this.top) this.notes.add(note);
    else if (!this.top.notes?.has(note)) this.top.notes = new Set(this.top.notes).add(note);
  }

  invalidate(input: Memo): void {
    input.stale = true;
    this.revision += 1;
  }

  private get scopeBit(): number {
    return BIT[this.scope ?? 'far'];
  }

  private narrow(scopes: number): void {
    if (this.top && this.top.depth >= this.floor) this.top.scopes &= scopes;
  }

  private forOtherScopes(memo: Memo | undefined): Memo | undefined {
    if (!memo) return undefined;
    const rest = this.forOtherScopes(memo.twin);
    const isKept = !memo.stale && (memo.scopes & this.scopeBit) === 0;
    memo.twin = isKept ? rest : undefined;
    return isKept ? memo : rest;
  }

  private work(memo: Memo, compute: () => unknown): void {
    const outer = this.top;
    const steps = this.stepsLeft();
    memo.depth = this.stack.length;
    memo.checkedAt = this.revision;
    // It stays stale if the scan is cancelled meanwhile.
    memo.stale = true;
    this.stack.push((this.top = memo));
    try {
      memo.value = compute();
    } finally {
      this.stack.pop();
      this.top = outer;
      memo.depth = -1;
    }
    memo.stale = false;
    if (memo.dependencies && memo.dependencies.length > 1) memo.dependencies = condensed(memo.dependencies, memo.checkedAt);
    if (memo.head === memo) memo.head = undefined;
    if (memo.exhaustedAt >= 0) memo.exhaustedAt = rungOf(steps);
  }

  private use(memo: Memo): void {
    // The reader takes over what the memo read, and so does not keep its value: most memos belong to one call, and go with its frame.
    if (memo.dependencies && memo.redo) this.read(memo);
    else if (memo.dependencies) for (const input of memo.dependencies) this.read(input);
    if (memo.scopes !== EVERY_SCOPE) this.narrow(memo.scopes);
    if (memo.exhaustedAt >= 0) this.exhaust();
    if (memo.notes) for (const note of memo.notes) this.note(note);
    const head = memo.head && unfinishedHead(memo);
    if (head) this.runInto(head);
  }

  private runInto(head: Memo): void {
    const reader = this.top;
    if (reader && (!reader.head || head.depth < reader.head.depth)) reader.head = head;
  }

  private isGood(memo: Memo): boolean {
    if (memo.head && !unfinishedHead(memo)) return false;
    if (memo.scopes !== EVERY_SCOPE && (memo.scopes & this.scopeBit) === 0) return false;
    if (memo.exhaustedAt >= 0 && rungOf(this.stepsLeft()) > memo.exhaustedAt) return false;
    return this.holds(memo);
  }

  private holds(memo: Memo): boolean {
    if (memo.stale || memo.checkedAt === this.revision) return !memo.stale;
    const inputsHold = !memo.dependencies || this.allHold(memo.dependencies);
    // Checking an input with early cutoff runs it again, which may have asked for this very memo and dropped it.
    const holds = inputsHold ? !isStale(memo) : this.cutsOffEarly(memo);
    memo.checkedAt = this.revision;
    memo.stale = !holds;
    if (!holds) memo.dependencies = memo.value = memo.redo = memo.notes = undefined;
    return holds;
  }

  private allHold(inputs: readonly Memo[]): boolean {
    for (const input of inputs) if (!this.holds(input)) return false;
    return true;
  }

  private cutsOffEarly(memo: Memo): boolean {
    if (!memo.redo || memo.notes) return false;
    const { compute, scope } = memo.redo;
    const again = new Memo();
    memo.stale = true;
    // The check may come from outside any query, where nothing else bounds it.
    if (scope) this.ask(() => this.work(again, compute), scope);
    else this.work(again, compute);
    memo.dependencies = again.dependencies;
    const isWhole = !again.head && again.exhaustedAt < 0 && !again.notes && again.scopes === memo.scopes;
    return isWhole && fingerprintOf(again.value) === fingerprintOf(memo.value);
  }
}

/** Each dependency once. More than a few go behind one memo without a value, which their readers share. */
function condensed(dependencies: readonly Memo[], checkedAt: number): Memo[] {
  const inputs = [...new Set(dependencies)];
  if (inputs.length <= FEW_DEPENDENCIES) return inputs;
  const shared = new Memo();
  shared.dependencies = inputs;
  shared.checkedAt = checkedAt;
  return [shared];
}

const isStale = ({ stale }: Memo): boolean => stale;

function unfinishedHead(memo: Memo): Memo | undefined {
  let { head } = memo;
  while (head && head.depth < 0) head = head.head;
  return head;
}
