import type { Finding } from '../../model/finding';
import { distinct } from '../../model/lists';
import { SEVERITIES, type Severity } from '../../model/rule-ids';
import { titleOfId } from '../wording/chain';
import { childrenIfAny, facts, placeRow, type Row, type Voice } from './row';

/** Each chain's findings, the most severe first. */
export function findingsByChain(findings: readonly Finding[]): Map<string, Finding[]> {
  const byChain = new Map<string, Finding[]>();
  for (const finding of findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))) {
    for (const id of distinct([finding.chain, ...(finding.otherChains ?? [])])) {
      if (!byChain.get(id)?.push(finding)) byChain.set(id, [finding]);
    }
  }
  return byChain;
}

/** Errors and warnings. Info is only worth a look, so it raises no mark. */
export function faults(findings: readonly Finding[]): Finding[] {
  return findings.filter(({ severity }) => severity !== 'info');
}

export function faultMark(findings: readonly Finding[]): string | undefined {
  const count = faults(findings).length;
  return count > 0 ? `⚠ ${count}` : undefined;
}

export function worstFault(findings: readonly Finding[]): Severity | undefined {
  return SEVERITIES.find((level) => faults(findings).some(({ severity }) => severity === level));
}

export function findingRows(findings: readonly Finding[], voice: Voice, chainId?: string): Row[] {
  if (findings.length === 0) return [];
  const { say, t, at } = voice;
  const title = ({ rule }: Finding): string => t(`ruleTitle.${rule}`);
  const tone = worstFault(findings);
  // A finding that several chains share has the related places of the first.
  const relatedRows = ({ related, chain }: Finding): Row[] =>
    related.map((place) => ({
      ...placeRow(say(place.message), 'link', place, voice),
      description: facts(at(place), chainId !== undefined && chain !== chainId && t('worker.ofChain', { chain: titleOfId(chain) })),
    }));
  return [
    {
      label: t('tree.findings'),
      description: facts(String(findings.length), ...distinct(findings.map(title)).slice(0, 2)),
      icon: tone ?? 'info',
      tone,
      kind: 'findings',
      children: () =>
        findings.map((finding) => ({
          label: title(finding),
          key: finding.id,
          description: at(finding),
          details: [say(finding.message), finding.rule],
          icon: finding.severity,
          tone: finding.severity,
          place: finding,
          children: childrenIfAny(relatedRows(finding)),
        })),
    },
  ];
}
