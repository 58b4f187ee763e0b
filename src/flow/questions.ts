import { Ledger } from './ledger';
import type { Range } from './range';
import type { Source } from './value';

/** Evaluation steps for one question, and how deeply they may nest. */
const MAX_STEPS = 2_000_000;
const MAX_NESTING = 350;
/** Once a scan has spent this many steps on what it then gave up, each budget shrinks to a share, so that the scan still ends soon. */
const MAX_WASTED_STEPS = 3_000_000;
const LEAN_SHARE = 1 / 100;

/** A place where a limit stopped the analysis. */
export interface Cut {
  at: Source;
  limit: 'steps' | 'ways' | 'walk';
}

/** Asks questions within their bounds, and notes where a bound stopped one. */
export class Questions {
  readonly ledger = new Ledger(
    () => this.limit - this.steps,
    (run, range) => this.question(run, range),
  );
  /** Called before each question and each file. It may throw to stop the scan; nothing unfinished is remembered. */
  onQuestion: (() => void) | undefined;
  /** Every step so far, for bounding work that spans many questions. */
  allSteps = 0;
  /** The outermost expression of the question at hand that was cut short. */
  tangled: Source | undefined;
  private wastedSteps = 0;
  private steps = 0;
  private limit = Infinity;
  private nesting = 0;

  /** With a `parent`, what is given up counts as that one's. */
  constructor(private readonly parent?: Questions) {}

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
}
