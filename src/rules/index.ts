import type { Analysis } from '../chains/analyse';
import type { Flow } from '../flow';
import type { Finding } from '../model/finding';
import type { Report } from '../model/report';
import { findingsFrom } from './findings';
import { hiddenEnds } from './hidden-ends';
import { MISUSE_RULES } from './misuse-rules';
import { REQUEST_RULES } from './request-rules';
import type { Rule, RuleContext } from './rule';
import { tempered } from './tempered';
import { WORKER_RULES } from './worker-rules';

const RULES: readonly Rule[] = [...REQUEST_RULES, ...WORKER_RULES, ...MISUSE_RULES];

/** The findings of every rule, in the order of their places. */
export function check(flow: Flow, analysis: Analysis, gaps: Pick<Report, 'unresolved' | 'skipped'>): Finding[] {
  const { workspace } = flow;
  const context: RuleContext = { analysis, flow, mayBeHidden: hiddenEnds(workspace, gaps) };
  return findingsFrom(
    workspace,
    RULES.flatMap((rule) =>
      analysis.chains.flatMap((facts) =>
        rule.check(facts, context).map((fault) => ({ rule, chain: facts.chain, fault: tempered(fault, rule, facts, analysis) })),
      ),
    ),
  );
}
