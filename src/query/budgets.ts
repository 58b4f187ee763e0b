import { remember } from '../workspace/remember';
import { QueryDatabase } from './database';
import { LIMITS, STEPS_PER_FILE, WASTE, type Limit } from './limits';
import type { SearchScope } from './scope';

/** A place in the code. Two with the same `span` are one. */
export interface Located {
  span: object;
}

/** A place where a limit stopped the analysis. */
export interface LimitHit<At> {
  at: At;
  limit: Limit;
}

/** Asks queries within their bounds, and notes where a bound stopped one. */
export class Budgets<At extends Located> {
  readonly db = new QueryDatabase(
    () => this.limit - this.steps,
    (run, scope) => this.query(run, scope),
  );
  /** Called before each query and each file. It may throw to stop the scan; nothing unfinished is remembered. */
  onQuery: (() => void) | undefined;
  /** Every step so far, for bounding work that spans many queries. */
  allSteps = 0;
  /** The outermost expression of the query at hand that was cut short. */
  exhaustedIn: At | undefined;
  private readonly hits = new WeakMap<object, Map<Limit, LimitHit<At>>>();
  private wastedSteps = 0;
  private steps = 0;
  private limit = Infinity;
  private nesting = 0;
  private isAttempt = false;

  /** With a `parent`, what is given up counts as that one's. */
  constructor(private readonly parent?: Budgets<At>) {}

  /**
   * Runs `ask` with a budget of its own, or in the middle of an evaluation with what is left of that one's.
   * What a limit cut short inside it is reused only by queries that have no more steps left. Its own result is final.
   */
  query<T>(ask: () => T, scope: SearchScope = 'far'): T {
    this.onQuery?.();
    const { steps, limit, nesting, db } = this;
    const { floor, scope: outerScope, exhaustions } = db;
    if (nesting === 0) this.limit = steps + this.allowance(LIMITS.steps);
    db.floor = db.depth;
    db.scope = scope;
    try {
      return ask();
    } finally {
      if (nesting === 0) this.endQuery(steps);
      this.limit = limit;
      this.nesting = nesting;
      db.floor = floor;
      db.scope = outerScope;
      if (nesting > 0 && db.exhaustions > exhaustions) db.exhaust();
    }
  }

  /** A query that does not search the workspace for callers. A scan asks thousands of these, and a search parses many files. */
  withoutCallerSearch<T>(ask: () => T): T {
    return this.query(ask, 'near');
  }

  /** A query that the asker can do without. Undefined where it takes more than these steps. */
  attempt<T>(steps: number, ask: () => T, scope: SearchScope = 'near'): T | undefined {
    const { db, exhaustedIn, isAttempt } = this;
    return this.query(() => {
      const { limit } = this;
      const { exhaustions } = db;
      if (this.steps + steps >= limit) return ask();
      this.limit = this.steps + steps;
      // Queries inside this one go on with its budget.
      this.nesting += 1;
      this.isAttempt = true;
      try {
        const result = ask();
        if (db.exhaustions === exhaustions) return result;
      } finally {
        this.nesting -= 1;
        this.isAttempt = isAttempt;
        this.limit = limit;
      }
      db.exhaustions = exhaustions;
      this.exhaustedIn = exhaustedIn;
      return undefined;
    }, scope);
  }

  /** Whether the query at hand may take up one more file. Only an attempt pays for files. */
  protected mayOpenFile(): boolean {
    if (!this.isAttempt) return true;
    this.steps += STEPS_PER_FILE;
    if (this.exhausted) this.db.exhaust();
    return !this.exhausted;
  }

  /** Spends the budget of the query at hand, or is a query of its own where there is none. */
  bounded<T>(ask: () => T): T {
    return this.db.scope ? ask() : this.query(ask);
  }

  /** Goes on with the evaluation at hand, or is a query of its own between two. */
  within<T>(ask: () => T): T {
    return this.nesting > 0 ? ask() : this.query(ask);
  }

  private endQuery(steps: number): void {
    if (this.exhaustedIn) this.giveUp(this.exhaustedIn, this.exhausted ? 'steps' : 'nesting', this.steps - steps);
    this.exhaustedIn = undefined;
    this.steps = steps;
  }

  /** Notes for the report that something was not followed to its end. */
  giveUp(at: At, limit: Limit, stepsSpent = 0): void {
    this.wastedSteps += stepsSpent;
    if (this.parent) this.parent.giveUp(at, limit, stepsSpent);
    else
      this.db.note(
        remember(
          remember(this.hits, at.span, () => new Map()),
          limit,
          () => ({ at, limit }),
        ),
      );
  }

  /** Whether a count is within its limit. If it is not, that is noted for the report. */
  allows(limit: Limit, count: number, at: At | undefined): boolean {
    if (count > LIMITS[limit] && at) this.giveUp(at, limit);
    return count <= LIMITS[limit];
  }

  /** The steps that a budget comes to. */
  allowance(budget: number): number {
    return this.parent?.allowance(budget) ?? (this.wastedSteps < WASTE.steps ? budget : budget * WASTE.share);
  }

  /** Begins a scan. */
  begin(): void {
    this.wastedSteps = 0;
    this.db.notes.clear();
  }

  /** What the scan has given up so far, also in the memos that it took from earlier scans. */
  get limitHits(): LimitHit<At>[] {
    return [...this.db.notes] as LimitHit<At>[];
  }

  /** Takes one step, which `leave` ends. False past a bound. */
  enter(): boolean {
    this.steps += 1;
    this.allSteps += 1;
    if (this.exhausted || this.nesting >= LIMITS.nesting) {
      this.db.exhaust();
      return false;
    }
    this.nesting += 1;
    return true;
  }

  /** Counts work that is as dear as this many steps. */
  charge(steps: number): void {
    this.steps += steps;
    this.allSteps += steps;
  }

  /** Whether the query may search the workspace for callers. */
  maySearch(least: SearchScope = 'wiring'): boolean {
    return this.db.reaches(least);
  }

  leave(): void {
    this.nesting -= 1;
  }

  get exhausted(): boolean {
    return this.steps > this.limit;
  }
}
