import type { Memo, MemoTable } from './database';

/** Answers under keys that edits put out of use, such as fingerprints. Each is kept for as long as every round of work asks for it. */
export class Generations implements MemoTable<string> {
  private old = new Map<string, Memo>();
  private young = new Map<string, Memo>();

  get(key: string): Memo | undefined {
    const answer = this.young.get(key) ?? this.old.get(key);
    if (answer) this.young.set(key, answer);
    return answer;
  }

  set(key: string, answer: Memo): void {
    this.young.set(key, answer);
  }

  /** Ends a round. A cancelled one is not ended, and so forgets nothing. */
  sweep(): void {
    this.old = this.young;
    this.young = new Map();
  }
}
