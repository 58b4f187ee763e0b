import type { Answer, Answers } from './ledger';

/** Answers under keys that edits put out of use, such as fingerprints. Each is kept for as long as every round of work asks for it. */
export class Generations implements Answers<string> {
  private old = new Map<string, Answer>();
  private young = new Map<string, Answer>();

  get(key: string): Answer | undefined {
    const answer = this.young.get(key) ?? this.old.get(key);
    if (answer) this.young.set(key, answer);
    return answer;
  }

  set(key: string, answer: Answer): void {
    this.young.set(key, answer);
  }

  /** Ends a round. A cancelled one is not ended, and so forgets nothing. */
  sweep(): void {
    this.old = this.young;
    this.young = new Map();
  }
}
