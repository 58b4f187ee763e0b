import { fingerprintOf } from './fingerprint';
import { type Range, BIT, EVERY_RANGE, rangesFrom } from './range';

/** One remembered answer, or one input (a file's text, a search), with the answers and inputs that it rests on. */
export class Answer {
  value: unknown = undefined;
  restsOn: Answer[] | undefined = undefined;
  stale = false;
  checkedAt = -1;
  /** Its place on the stack while it is being worked out. */
  depth = -1;
  /** The outermost unfinished answer that it ran into. It is good only until that one is finished. */
  head: Answer | undefined = undefined;
  /** The ranges in which it comes out like this. It serves no other, or a result would depend on who asked first. */
  ranges = EVERY_RANGE;
  /** The next answer to the same question, for other ranges. */
  twin: Answer | undefined = undefined;
  /** If a bound cut it short, the steps that it had. It is good only for those who have no more. */
  starvedAt = -1;
  /** What was noted on the way to it. Whoever uses it notes the same. */
  notes: ReadonlySet<object> | undefined = undefined;
  /** For a settled answer: how to work it out again. */
  redo: { compute: () => unknown; range: Range | undefined } | undefined = undefined;
}

export interface Answers<K> {
  get(key: K): Answer | undefined;
  set(key: K, answer: Answer): unknown;
}

export class OnlyAnswer implements Answers<undefined> {
  private answer: Answer | undefined;

  get(): Answer | undefined {
    return this.answer;
  }

  set(_key: undefined, answer: Answer): void {
    this.answer = answer;
  }
}

/** Steps are compared in rungs, since two askers with the same budget have seldom spent quite the same. */
const rungOf = (steps: number): number => (steps <= 0 ? 0 : (32 - Math.clz32(Math.min(steps, 2 ** 30))) >> 1);

/**
 * Remembers answers together with what they read. After an edit, an answer is checked when it is next asked for,
 * so only the questions that read the edited file are worked out again.
 */
export class Ledger {
  private readonly stack: Answer[] = [];
  private top: Answer | undefined;
  private revision = 0;
  /** The answers below this depth are outside the current question, whose result is final for them. */
  floor = 0;
  /** That of the current question, if there is one. */
  range: Range | undefined;
  /** How often a bound has cut something short, or such an answer was used. */
  starvings = 0;
  /** The notes of the answers that were used outside any other. */
  readonly notes = new Set<object>();

  constructor(
    private readonly stepsLeft: () => number,
    private readonly ask: (run: () => void, range: Range) => void,
  ) {}

  /** `onCycle` stands in where a question leads back to itself. */
  remember<K, T>(answers: Answers<K>, key: K, compute: () => T, onCycle: T, isSettled = false): T {
    const known = answers.get(key);
    if (known && known.depth >= 0) {
      this.runInto(known);
      return onCycle;
    }
    for (let one = known; one; one = one.twin) {
      if (!this.isGood(one)) continue;
      this.use(one);
      return one.value as T;
    }
    const answer = new Answer();
    answer.twin = this.forOtherRanges(known);
    if (isSettled) answer.redo = { compute, range: this.range };
    answers.set(key, answer);
    this.work(answer, compute);
    this.use(answer);
    return answer.value as T;
  }

  /** Like `remember`, for what edits seldom change. If it comes out the same after one, whatever rests on it still holds. */
  settle<K, T>(answers: Answers<K>, key: K, compute: () => T, onCycle: T): T {
    return this.remember(answers, key, compute, onCycle, true);
  }

  read(input: Answer): void {
    const reader = this.top;
    if (!reader) return;
    if (!reader.restsOn) reader.restsOn = [input];
    else if (reader.restsOn[reader.restsOn.length - 1] !== input) reader.restsOn.push(input);
  }

  get depth(): number {
    return this.stack.length;
  }

  /** Whether the question has this range at least. What is being worked out then holds only for the ranges that say the same. */
  reaches(least: Range): boolean {
    const ranges = rangesFrom(least);
    const does = (ranges & this.rangeBit) !== 0;
    this.narrow(does ? ranges : ~ranges);
    return does;
  }

  /** Notes that a bound has cut short what is being worked out. */
  starve(): void {
    this.starvings += 1;
    if (this.top && this.top.depth >= this.floor) this.top.starvedAt = 0;
  }

  note(note: object): void {
    if (!this.top) this.notes.add(note);
    else if (!this.top.notes?.has(note)) this.top.notes = new Set(this.top.notes).add(note);
  }

  invalidate(input: Answer): void {
    input.stale = true;
    this.revision += 1;
  }

  private get rangeBit(): number {
    return BIT[this.range ?? 'far'];
  }

  private narrow(ranges: number): void {
    if (this.top && this.top.depth >= this.floor) this.top.ranges &= ranges;
  }

  private forOtherRanges(answer: Answer | undefined): Answer | undefined {
    if (!answer) return undefined;
    const rest = this.forOtherRanges(answer.twin);
    const isKept = !answer.stale && (answer.ranges & this.rangeBit) === 0;
    answer.twin = isKept ? rest : undefined;
    return isKept ? answer : rest;
  }

  private work(answer: Answer, compute: () => unknown): void {
    const outer = this.top;
    const steps = this.stepsLeft();
    answer.depth = this.stack.length;
    answer.checkedAt = this.revision;
    // It stays stale if the scan is cancelled meanwhile.
    answer.stale = true;
    this.stack.push((this.top = answer));
    try {
      answer.value = compute();
    } finally {
      this.stack.pop();
      this.top = outer;
      answer.depth = -1;
    }
    answer.stale = false;
    if (answer.restsOn && answer.restsOn.length > 1)
      answer.restsOn = answer.restsOn.length > 8 ? [...new Set(answer.restsOn)] : answer.restsOn.slice();
    if (answer.head === answer) answer.head = undefined;
    if (answer.starvedAt >= 0) answer.starvedAt = rungOf(steps);
  }

  private use(answer: Answer): void {
    if (answer.restsOn) this.read(answer);
    if (answer.ranges !== EVERY_RANGE) this.narrow(answer.ranges);
    if (answer.starvedAt >= 0) this.starve();
    if (answer.notes) for (const note of answer.notes) this.note(note);
    const head = answer.head && unfinishedHead(answer);
    if (head) this.runInto(head);
  }

  private runInto(head: Answer): void {
    const reader = this.top;
    if (reader && (!reader.head || head.depth < reader.head.depth)) reader.head = head;
  }

  private isGood(answer: Answer): boolean {
    if (answer.head && !unfinishedHead(answer)) return false;
    if (answer.ranges !== EVERY_RANGE && (answer.ranges & this.rangeBit) === 0) return false;
    if (answer.starvedAt >= 0 && rungOf(this.stepsLeft()) > answer.starvedAt) return false;
    return this.holds(answer);
  }

  private holds(answer: Answer): boolean {
    if (answer.stale || answer.checkedAt === this.revision) return !answer.stale;
    const inputsHold = !answer.restsOn || this.allHold(answer.restsOn);
    // Checking a settled input runs it again, which may have asked for this very answer and dropped it.
    const holds = inputsHold ? !isStale(answer) : this.comesOutTheSame(answer);
    answer.checkedAt = this.revision;
    answer.stale = !holds;
    if (!holds) answer.restsOn = answer.value = answer.redo = answer.notes = undefined;
    return holds;
  }

  private allHold(inputs: readonly Answer[]): boolean {
    for (const input of inputs) if (!this.holds(input)) return false;
    return true;
  }

  private comesOutTheSame(answer: Answer): boolean {
    if (!answer.redo || answer.notes) return false;
    const { compute, range } = answer.redo;
    const again = new Answer();
    answer.stale = true;
    // The check may come from outside any question, where nothing else bounds it.
    if (range) this.ask(() => this.work(again, compute), range);
    else this.work(again, compute);
    answer.restsOn = again.restsOn;
    const isWhole = !again.head && again.starvedAt < 0 && !again.notes && again.ranges === answer.ranges;
    return isWhole && fingerprintOf(again.value) === fingerprintOf(answer.value);
  }
}

const isStale = ({ stale }: Answer): boolean => stale;

function unfinishedHead(answer: Answer): Answer | undefined {
  let { head } = answer;
  while (head && head.depth < 0) head = head.head;
  return head;
}
