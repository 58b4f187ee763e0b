import type { Analysis } from '../chains/analyse';
import type { Finding } from '../model/finding';
import type { Report } from '../model/report';
import type { Workspace } from '../workspace/workspace';
import { findingsFrom } from './findings';
import { hiddenEnds } from './hidden-ends';
import { REQUEST_RULES } from './request-rules';
import type { Rule, RuleContext } from './rule';
import { WORKER_RULES } from './worker-rules';

const RULES: readonly Rule[] = [...REQUEST_RULES, ...WORKER_RULES];

/** The findings of every rule, in the order of their places. */
export function check(workspace: Workspace, analysis: Analysis, gaps: Pick<Report, 'unresolved' | 'skipped'>): Finding[] {
  const context: RuleContext = { analysis, mayBeHidden: hiddenEnds(workspace, gaps) };
  return findingsFrom(
    workspace,
    RULES.flatMap((rule) =>
      analysis.chains.flatMap((facts) => rule.check(facts, context).map((fault) => ({ rule, chain: facts.chain, fault }))),
    ),
  );
}
