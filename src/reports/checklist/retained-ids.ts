import type { Chain, Producer } from '../../model/chain';
import type { Report } from '../../model/report';
import { isKept, type RetryPolicy } from '../../model/retry';
import { retention } from '../wording/retry';
import { ask, type Question } from './question';
import { findingsOf, type Subject } from './subject';

/** A job's own id is taken for as long as the job is stored, where a dedupe key is freed when the job ends. */
export const isJobId = ({ dedupeKey }: RetryPolicy): boolean => dedupeKey?.option === 'jobId';

const keepsFailedId = ({ kind, retry }: Producer): boolean => kind === 'enqueue' && isJobId(retry) && isKept(retry.keepFailed);

/** The enqueues whose id surely comes again, and which only a failed job would block, as completed ones are removed. */
function blockable(chain: Chain, report: Report): Producer[] {
  const findings = findingsOf(report, chain.id).filter(({ rule }) => rule === 'job-id-retained');
  const isScheduled = (id: string): boolean =>
    report.chains.some((other) => other.id === id && other.producers.some(({ schedule }) => schedule));
  return chain.producers.filter(keepsFailedId).filter(({ retry, file, line, triggers = [] }) => {
    const isRecordId = findings.some((finding) => finding.file === file && finding.line === line);
    const recurs = triggers.some(({ kind, name }) => kind === 'schedule' || (kind === 'job' && isScheduled(name)));
    return Boolean(retry.keepCompleted?.value) && !isKept(retry.keepCompleted) && (retry.dedupeKey?.constant || (isRecordId && recurs));
  });
}

/** A change that lets one failed job keep out the later ones. Where the rule warns of it, the warning is the box. */
export function retainedIds({ chain, report, change, findings }: Subject): Question[] {
  const isWarned = findings.some(({ rule, severity }) => ['job-id-retained', 'dedupe-key-constant'].includes(rule) && severity !== 'info');
  const [producer] = isWarned || change?.before?.producers.some(keepsFailedId) ? [] : blockable(chain, report);
  const { dedupeKey, keepFailed } = producer?.retry ?? {};
  if (!producer || !dedupeKey || !keepFailed) return [];
  const id = dedupeKey.constant ? '' : (dedupeKey.value ?? '');
  const at = dedupeKey.constant && dedupeKey.file && dedupeKey.line ? { file: dedupeKey.file, line: dedupeKey.line } : producer;
  return [ask('effect', 'review.retainedId', { fixed: dedupeKey.constant, id, at, kept: retention(keepFailed.value) })];
}
