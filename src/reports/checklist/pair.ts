import type { Side } from './edited-code';

export interface Delta<T> {
  gained: T[];
  lost: T[];
  kept: { from: T; to: T }[];
}

/** The share of their words that two sets have in common. */
export function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared || 1);
}

/** Pairs the steps of two versions, the most alike first. So of five emails sent by the same call, the right two are found to be gone. */
export function pair<T>(
  from: readonly T[],
  to: readonly T[],
  wordsOf: (side: Side, step: T) => string[],
  leastLikeness: (from: T, to: T) => number,
): Delta<T> {
  const [oldWords, newWords] = [from.map((step) => wordsOf('before', step)), to.map((step) => wordsOf('after', step))].map((all) =>
    all.map((words) => new Set(words)),
  );
  const candidates = from.flatMap((old, i) =>
    to.map((now, j) => ({ from: old, to: now, score: likeness(oldWords?.[i] ?? new Set(), newWords?.[j] ?? new Set()) })),
  );
  const [lost, gained] = [new Set(from), new Set(to)];
  const kept = candidates
    .filter((candidate) => candidate.score >= leastLikeness(candidate.from, candidate.to))
    .sort((a, b) => b.score - a.score)
    .filter((candidate) => lost.has(candidate.from) && gained.delete(candidate.to) && lost.delete(candidate.from));
  return { gained: [...gained], lost: [...lost], kept };
}
