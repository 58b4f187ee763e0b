import { wasKnownAs } from '../model/former-ids';
import { distinct } from '../model/lists';
import { message, type Message } from '../model/message';
import type { Report } from '../model/report';
import { gapsIn, isConfigFault } from './gaps';

/** What `check` tells, in whichever format. */
export interface CheckResult {
  /** Without the findings that the baseline accepts. */
  report: Report;
  inBaseline: number;
  /** With `--since`: how many findings are left out because the commit already had them. */
  since?: { ref: string; already: number };
  /** The baseline's ids that no finding has any more. */
  staleInBaseline: string[];
  /** Why findings may be missing. Empty for a complete check. */
  incomplete: Message[];
}

const unnumbered = (id: string): string => id.replace(/#\d+$/, '');

export function checkResult(report: Report, accepted: ReadonlySet<string>, hasSource: boolean): CheckResult {
  const found = new Set(report.findings.map(({ id }) => id));
  const gone = [...accepted].filter((id) => !found.has(id));
  const findings = report.findings.filter(
    (finding) => !accepted.has(finding.id) && !gone.some((id) => wasKnownAs(finding, unnumbered(id))),
  );
  const incomplete = hasSource ? causes(report) : [...causes(report), message('cli.incomplete.noSource')];
  return {
    report: { ...report, findings },
    inBaseline: report.findings.length - findings.length,
    // An incomplete check cannot tell a finding that is mended from one that it did not see.
    staleInBaseline:
      incomplete.length > 0 ? [] : gone.filter((id) => !report.findings.some((finding) => wasKnownAs(finding, unnumbered(id)))).sort(),
    incomplete,
  };
}

function causes({ skipped }: Report): Message[] {
  const gaps = gapsIn(skipped);
  const configs = distinct(gaps.filter(isConfigFault).map(({ file }) => file));
  const files = distinct(gaps.filter((gap) => !isConfigFault(gap)).map(({ file }) => file));
  return [
    ...configs.map((file) => message('cli.incomplete.config', { file })),
    ...files.slice(0, 1).map((file) => message('cli.incomplete.files', { file, others: files.length - 1 })),
  ];
}
