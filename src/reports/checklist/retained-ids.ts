import type { Chain, Producer } from '../../model/chain';
import type { Report } from '../../model/report';
import type { RetryPolicy } from '../../model/retry';
import { retention } from '../wording/retry';
import { ask, type Question } from './question';
import { findingsOf, type Subject } from './subject';

/** A job's own id is taken for as long as the job is stored, where a dedupe key is freed when the job ends. */
export const isJobId = ({ dedupeKey }: RetryPolicy): boolean => dedupeKey?.option === 'jobId';

/** The enqueues whose id is meant to be used again, as completed jobs are removed, and which a failed job would block. */
function blockable(chain: Chain, report: Report): Producer[] {
  const findings = findingsOf(report, chain.id).filter(({ rule }) => rule === 'job-id-retained');
  return chain.producers.filter(({ kind, retry, file, line }) => {
    const [completed, failed] = [retry.keepCompleted?.value?.keep, retry.keepFailed?.value?.keep];
    const isNoted = findings.some((finding) => finding.file === file && finding.line === line);
    return (
      kind === 'enqueue' &&
      isJobId(retry) &&
      completed === 'never' &&
      failed &&
      failed !== 'never' &&
      (retry.dedupeKey?.constant || isNoted)
    );
  });
}

/** A change that lets one failed job keep out the later ones. Where the rule warns of it, the warning is the box. */
export function retainedIds({ chain, report, change, findings }: Subject, base: Report): Question[] {
  const isWarned = findings.some(({ rule, severity }) => ['job-id-retained', 'dedupe-key-constant'].includes(rule) && severity !== 'info');
  const [producer] = isWarned || (change?.before && blockable(change.before, base).length > 0) ? [] : blockable(chain, report);
  const { dedupeKey, keepFailed } = producer?.retry ?? {};
  if (!producer || !dedupeKey || !keepFailed) return [];
  const id = dedupeKey.constant ? '' : (dedupeKey.value ?? '');
  const at = dedupeKey.constant && dedupeKey.file && dedupeKey.line ? { file: dedupeKey.file, line: dedupeKey.line } : producer;
  return [ask('effect', 'review.retainedId', { fixed: dedupeKey.constant, id, at, kept: retention(keepFailed.value) })];
}
