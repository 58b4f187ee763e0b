import type { Finding } from '../model/finding';
import type { Place } from '../model/place';
import type { RuleId } from '../model/rule-ids';
import type { Verdict } from '../notes/note';
import type { Step } from './incident-steps';

const RULES: Record<Verdict, readonly RuleId[]> = {
  'payload-shape': ['payload-field-missing', 'payload-not-serializable', 'secret-in-payload'],
  'worker-config': [
    'worker-env-missing',
    'worker-switched-off',
    'worker-volume-missing',
    'request-context-in-worker',
    'worker-only-in-request',
    'prefix-mismatch',
  ],
  'retry-path': [
    'retry-without-idempotency',
    'retry-without-backoff',
    'retry-option-ignored',
    'effect-outside-step',
    'error-swallowed',
    'ack-before-work',
    'poison-message-loop',
    'no-failure-path',
    'job-id-retained',
    'dedupe-key-constant',
  ],
  'downstream-consumer': ['no-consumer', 'unhandled-job-name', 'unawaited-work', 'done-never-called'],
};

/** The findings that speak for a verdict. They are listed beside it; the person decides. */
export function findingsFor(verdict: Verdict, findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => RULES[verdict].includes(finding.rule));
}

export function findingsAt({ place, covers = [], stage }: Step, findings: readonly Finding[]): Finding[] {
  // These borrow the place of another step.
  if (stage === 'queue' || stage === 'payload') return [];
  const isAt = (finding: Finding, { file, line }: Place): boolean => finding.file === file && finding.line === line;
  const here = findings.filter((finding) => [...(place ? [place] : []), ...covers].some((candidate) => isAt(finding, candidate)));
  return stage === 'retry' ? here.filter(({ rule }) => rule.startsWith('retry-')) : here;
}
