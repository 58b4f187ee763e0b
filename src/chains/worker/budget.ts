import { evaluate, type Flow, type Frame, type Source, type Values } from '../../flow';
import { CONDITION_STEPS, LIMITS } from '../../query/limits';
import type { SearchScope } from '../../query/scope';
import type { Expr } from '../../syntax/tree';

/** Evaluates something under a handler within a small budget. One function of thousands must not take most of a scan. */
export function withinBudget<T>(flow: Flow, at: Source, ask: () => T, otherwise: T, scope?: SearchScope): T {
  const result = flow.attempt(LIMITS.summarySteps, ask, scope);
  if (result === undefined) flow.giveUp(at, 'summarySteps');
  return result ?? otherwise;
}

/** What an expression can be, where that is quick to find out. Otherwise nothing, and no limit is reported. */
export const asked = (flow: Flow, expr: Expr | undefined, frame: Frame): Values =>
  (expr && flow.attempt(CONDITION_STEPS, () => evaluate(flow, expr, frame))) ?? [];
