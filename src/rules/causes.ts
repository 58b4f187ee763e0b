import type { Finding } from '../model/finding';
import { message } from '../model/message';
import { relatedAt } from './rule';

/** Makes `first` stand for `other` too: it lists that place, and answers to its ids. */
function absorb(first: Finding, other: Finding): void {
  const chains = new Set([...(first.otherChains ?? []), other.chain, ...(other.otherChains ?? [])]);
  const formerIds = new Set([...(first.formerIds ?? []), other.id, ...(other.formerIds ?? [])]);
  chains.delete(first.chain);
  formerIds.delete(first.id);
  first.otherChains = chains.size > 0 ? [...chains] : undefined;
  first.formerIds = formerIds.size > 0 ? [...formerIds] : undefined;
  first.related = [...first.related, ...relatedAt(other, message('rules.related.sameCause'))];
}

/** Of the findings that share a rule, a severity and a cause, keeps the first. */
export function oneForEachCause(findings: readonly Finding[], causes: ReadonlyMap<Finding, string>): Finding[] {
  const firsts = new Map<string, Finding>();
  return findings.filter((finding) => {
    if (!causes.has(finding)) return true;
    const key = `${finding.rule} ${finding.severity} ${causes.get(finding)}`;
    const first = firsts.get(key);
    if (first) absorb(first, finding);
    else firsts.set(key, finding);
    return !first;
  });
}
