/** One remembered answer, or one input (a file's text, a search), with the answers and inputs that it rests on. */
export class Answer {
  value: unknown;
  restsOn: Answer[] | undefined;
  stale = false;
  checkedAt = -1;
  /** Its place on the stack while it is being worked out. */
  depth = -1;
  /** The outermost unfinished answer that it ran into. */
  cutAt = Infinity;
}

export interface Answers<K> {
  get(key: K): Answer | undefined;
  set(key: K, answer: Answer): unknown;
  delete(key: K): unknown;
}

/**
 * Remembers answers together with what they read. After an edit, an answer is checked when it is next asked for,
 * so only the questions that read the edited file are worked out again.
 */
export class Ledger {
  private readonly stack: Answer[] = [];
  private revision = 0;

  /** `onCycle` stands in where a question leads back to itself. An answer that was cut short is not remembered. */
  remember<K, T>(answers: Answers<K>, key: K, compute: () => T, onCycle: T): T {
    const known = answers.get(key);
    if (known && known.depth >= 0) {
      this.cut(known.depth);
      return onCycle;
    }
    if (known && this.holds(known)) {
      if (known.restsOn) this.read(known);
      return known.value as T;
    }
    const answer = new Answer();
    const depth = this.stack.length;
    answer.depth = depth;
    answer.checkedAt = this.revision;
    answers.set(key, answer);
    this.stack.push(answer);
    let finished = false;
    try {
      answer.value = compute();
      finished = true;
      return answer.value as T;
    } finally {
      this.stack.pop();
      answer.depth = -1;
      if (answer.restsOn && answer.restsOn.length > 8) answer.restsOn = [...new Set(answer.restsOn)];
      if (answer.restsOn) this.read(answer);
      if (answer.cutAt < depth) this.cut(answer.cutAt);
      if (answer.cutAt < depth || !finished) answers.delete(key);
    }
  }

  read(input: Answer): void {
    const reader = this.stack[this.stack.length - 1];
    if (!reader) return;
    if (!reader.restsOn) reader.restsOn = [input];
    else if (reader.restsOn[reader.restsOn.length - 1] !== input) reader.restsOn.push(input);
  }

  get depth(): number {
    return this.stack.length;
  }

  /** Keeps every unfinished answer deeper than `depth` from being remembered. */
  cut(depth: number): void {
    const reader = this.stack[this.stack.length - 1];
    if (reader && depth < reader.cutAt) reader.cutAt = depth;
  }

  invalidate(input: Answer): void {
    input.stale = true;
    this.revision += 1;
  }

  private holds(answer: Answer): boolean {
    if (!answer.stale && answer.checkedAt !== this.revision) {
      answer.checkedAt = this.revision;
      answer.stale = answer.restsOn?.some((input) => !this.holds(input)) ?? false;
    }
    return !answer.stale;
  }
}
