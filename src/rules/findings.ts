import { comparePlaces, compareText, placeKey } from '../chains/order';
import type { Chain } from '../model/chain';
import type { Finding } from '../model/finding';
import type { Place } from '../model/place';
import { type RuleId, SEVERITIES } from '../model/rule-ids';
import { annotationsIn } from '../index/annotations';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { oneForEachCause } from './causes';
import { type Fault, type Rule, placeOnly } from './rule';

export interface Found {
  rule: Rule;
  chain: Chain;
  fault: Fault;
}

/** A statement may start this many lines above the part of it that a finding points at. */
const STATEMENT_LINES = 8;

const ignoresIn = perText((text, file) => {
  const ignores = annotationsIn(text, file).filter(({ kind }) => kind === 'ignore');
  const lines = ignores.length > 0 ? text.split('\n') : [];
  return ignores.map(({ argument, target }) => {
    let last = target;
    while (last < target + STATEMENT_LINES && (/[=(,]\s*$/.test(lines[last - 1] ?? '') || /^\s*\./.test(lines[last] ?? ''))) last += 1;
    return { rules: argument.split(','), first: target, last };
  });
});

function isIgnored(workspace: Workspace, rule: RuleId, { file, line }: Place): boolean {
  return ignoresIn(workspace, file).some(({ rules, first, last }) => rules.includes(rule) && line >= first && line <= last);
}

/** Leaves out what is ignored or switched off, and all but the first info of a chain or queue. Config sets the severity of the rest. */
function wanted(workspace: Workspace, all: readonly Found[]): Found[] {
  const informed = new Set<string>();
  return all.flatMap(({ rule, chain, fault }) => {
    const severity = workspace.configOf(fault.at.file).rules[rule.id] ?? fault.severity;
    if (severity === 'off' || isIgnored(workspace, rule.id, fault.at)) return [];
    const scope = `${rule.id} ${rule.infoPer === 'queue' ? `${chain.library}:${chain.queue}` : chain.id}`;
    if (fault.severity === 'info' && informed.has(scope)) return [];
    if (fault.severity === 'info') informed.add(scope);
    return [{ rule, chain, fault: { ...fault, severity } }];
  });
}

/** What stood last in the finding's id in an earlier release: its chain's id then, or the command that its enqueue sends. */
function formerSubjects({ subject }: Fault, chain: Chain): readonly string[] | undefined {
  if (subject === undefined) return chain.formerIds;
  const isSend = /(^|\.)send$/.test(subject) && chain.effects.some(({ kind, name }) => kind === 'enqueue' && name === subject);
  return isSend ? ['SendMessageCommand', 'SendMessageBatchCommand'] : undefined;
}

/** One finding for each fault, however many chains have it. Its id is its rule, file and subject, numbered where those repeat. */
export function findingsFrom(workspace: Workspace, all: readonly Found[]): Finding[] {
  const rank = ({ fault }: Found): number => SEVERITIES.indexOf(fault.severity);
  const byPlace = new Map<string, Finding>();
  const causes = new Map<Finding, string>();
  for (const { rule, chain, fault } of wanted(workspace, all).sort((a, b) => rank(a) - rank(b))) {
    const key = `${rule.id} ${placeKey(fault.at)} ${fault.subject ?? ''}`;
    const first = byPlace.get(key);
    if (!first) {
      const id = `${rule.id}:${fault.at.file}:${fault.subject ?? chain.id}`;
      const formerIds = formerSubjects(fault, chain)?.map((former) => `${rule.id}:${fault.at.file}:${former}`);
      const finding: Finding = {
        id,
        formerIds,
        rule: rule.id,
        severity: fault.severity,
        ...placeOnly(fault.at),
        message: fault.message,
        chain: chain.id,
        related: fault.related ?? [],
        fix: fault.fix,
      };
      byPlace.set(key, finding);
      if (fault.cause !== undefined) causes.set(finding, fault.cause);
    } else if (first.chain !== chain.id && !first.otherChains?.includes(chain.id)) (first.otherChains ??= []).push(chain.id);
  }
  const counts = new Map<string, number>();
  const findings = [...byPlace.values()].sort((a, b) => comparePlaces(a, b) || compareText(a.id, b.id));
  for (const finding of findings) {
    const count = (counts.get(finding.id) ?? 0) + 1;
    counts.set(finding.id, count);
    if (count > 1) finding.id += `#${count}`;
  }
  return oneForEachCause(findings, causes);
}
