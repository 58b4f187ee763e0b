import type { Flow, Source } from '../../flow';
import { LIMITS } from '../../query/limits';
import type { SearchScope } from '../../query/scope';

/** Evaluates something under a handler within a small budget. One function of thousands must not take most of a scan. */
export function withinBudget<T>(flow: Flow, at: Source, ask: () => T, otherwise: T, scope?: SearchScope): T {
  const result = flow.attempt(LIMITS.summarySteps, ask, scope);
  if (result === undefined) flow.giveUp(at, 'summarySteps');
  return result ?? otherwise;
}
