import { fingerprintOf } from './fingerprint';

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
  /** If a bound cut it short, the steps that it had. It is good only for those who have no more. */
  starvedAt = -1;
  /** For a settled answer: how to work it out again, and the steps that it had. */
  redo: { compute: () => unknown; steps: number } | undefined = undefined;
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

  constructor(
    private readonly stepsLeft: () => number,
    private readonly withSteps: (run: () => void, steps: number) => void,
  ) {}

  /** `onCycle` stands in where a question leads back to itself. */
  remember<K, T>(answers: Answers<K>, key: K, compute: () => T, onCycle: T): T {
    const known = answers.get(key);
    if (known && known.depth >= 0) {
      this.runInto(known);
      return onCycle;
    }
    if (known && this.isGood(known)) {
      this.use(known);
      return known.value as T;
    }
    const answer = new Answer();
    answers.set(key, answer);
    this.work(answer, compute);
    this.use(answer);
    return answer.value as T;
  }

  /** Like `remember`, for what edits seldom change. If it comes out the same after one, whatever rests on it still holds. */
  settle<K, T>(answers: Answers<K>, key: K, compute: () => T, onCycle: T): T {
    const steps = this.stepsLeft();
    const value = this.remember(answers, key, compute, onCycle);
    const answer = answers.get(key);
    if (answer) answer.redo ??= { compute, steps };
    return value;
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

  /** Notes that a bound has cut short what is being worked out. */
  starve(): void {
    if (this.top && this.top.depth >= this.floor) this.top.starvedAt = 0;
  }

  invalidate(input: Answer): void {
    input.stale = true;
    this.revision += 1;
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
    if (answer.starvedAt >= 0) this.starve();
    const head = answer.head && unfinishedHead(answer);
    if (head) this.runInto(head);
  }

  private runInto(head: Answer): void {
    const reader = this.top;
    if (reader && (!reader.head || head.depth < reader.head.depth)) reader.head = head;
  }

  private isGood(answer: Answer): boolean {
    if (answer.head && !unfinishedHead(answer)) return false;
    if (answer.starvedAt >= 0 && rungOf(this.stepsLeft()) > answer.starvedAt) return false;
    return this.holds(answer);
  }

  private holds(answer: Answer): boolean {
    if (answer.stale || answer.checkedAt === this.revision) return !answer.stale;
    const holds = (answer.restsOn?.every((input) => this.holds(input)) ?? true) || this.comesOutTheSame(answer);
    answer.checkedAt = this.revision;
    answer.stale = !holds;
    if (!holds) answer.restsOn = answer.value = answer.redo = undefined;
    return holds;
  }

  private comesOutTheSame(answer: Answer): boolean {
    if (!answer.redo) return false;
    const { compute, steps } = answer.redo;
    const again = new Answer();
    answer.stale = true;
    // The check may come from outside any question, where nothing else bounds it.
    if (steps === Infinity) this.work(again, compute);
    else this.withSteps(() => this.work(again, compute), steps);
    answer.restsOn = again.restsOn;
    return !again.head && again.starvedAt < 0 && fingerprintOf(again.value) === fingerprintOf(answer.value);
  }
}

function unfinishedHead(answer: Answer): Answer | undefined {
  let { head } = answer;
  while (head && head.depth < 0) head = head.head;
  return head;
}
