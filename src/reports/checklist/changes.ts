import type { Chain } from '../../model/chain';
import { differences } from './differences';
import { CodeComparison, type Snapshot } from './edited-code';
import { findingsOf, type ChainChange } from './subject';
import { unanalysedBehind } from './unanalysed';

/** The chains that a change touches, by their present id; a removed chain by its old one. */
export function chainChanges(base: Snapshot, now: Snapshot): Map<string, ChainChange> {
  const code = new CodeComparison(base, now);
  const oldChains = new Map(base.report.chains.map((chain) => [chain.id, chain]));
  const newIds = new Set(now.report.chains.map((chain) => chain.id));
  const removed = new Set(base.report.chains.filter((chain) => !newIds.has(chain.id)));
  const oldFindings = new Set(base.report.findings.map((finding) => finding.id));
  const changes = new Map<string, ChainChange>();

  for (const after of now.report.chains) {
    const before = oldChains.get(after.id) ?? [...removed].find((chain) => isRenamed(chain, after));
    if (before) removed.delete(before);
    const edited = before ? code.edits(before, after) : [];
    const hasNewFinding = findingsOf(now.report, after.id).some((finding) => finding.severity !== 'info' && !oldFindings.has(finding.id));
    if (edited || hasNewFinding || (before && differences(before, after).length > 0)) {
      changes.set(after.id, { before, after, edited: edited ?? [] });
    }
  }
  for (const before of removed) changes.set(before.id, { before, edited: [] });
  for (const change of changes.values()) {
    const unanalysed = unanalysedBehind(change, base.report, now.report);
    if (unanalysed.length > 0) change.unanalysed = unanalysed;
  }
  return changes;
}

/** The same functions send and take it, under another name. */
function isRenamed(before: Chain, after: Chain): boolean {
  const handlers = (chain: Chain): string[] => chain.consumers.map(({ handler }) => `${handler.file}#${handler.name ?? ''}`);
  const senders = (chain: Chain): string[] => chain.producers.map(({ file, name }) => `${file}#${name ?? ''}`);
  const share = (ends: (chain: Chain) => string[]): boolean => ends(before).some((end) => ends(after).includes(end));
  const agree = (ends: (chain: Chain) => string[]): boolean => share(ends) || ends(before).length === 0 || ends(after).length === 0;
  return (share(handlers) || share(senders)) && agree(handlers) && agree(senders);
}
