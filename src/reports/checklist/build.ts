import type { Chain } from '../../model/chain';
import type { Finding } from '../../model/finding';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import { SEVERITIES } from '../../model/rule-ids';
import { chainTitle } from '../wording/chain';
import { checks } from './checks';
import { differences } from './differences';
import { namedAt, phrase, type Phrase } from './phrase';
import { findingsOf, type ChainChange, type Subject } from './subject';
import { verificationSteps } from './verify';

export interface ChecklistInput {
  report: Report;
  since?: { ref: string; report: Report; changes: ReadonlyMap<string, ChainChange> };
  /** Without these and `since`, every chain with an error or a warning is taken. */
  chains?: readonly string[];
  /** Undefined where there is no CODEOWNERS file. */
  ownersOf(file: string): readonly string[] | undefined;
  testsOf(chain: Chain): Place[];
  openNotes: readonly { chain: string; title: string; file: string }[];
}

/** An item that is no task is there to be known, and has no box. */
export interface Item {
  text: Phrase;
  isTask: boolean;
}

export interface ChainChecklist {
  id: string;
  title: string;
  changed: Phrase[];
  /** The titles of further chains that nothing but the same edit of shared code touches. */
  alsoTouched: string[];
  sections: Record<'findings' | 'check' | 'verify' | 'leftOpen', Item[]>;
}

export interface Checklist {
  since?: string;
  chains: ChainChecklist[];
}

const MOST_ALIKE = 3;

export function buildChecklist(input: ChecklistInput): Checklist {
  const chains = selectedChains(input).map((chain) => chainChecklist(chain, input));
  chains.sort((a, b) => openFindings(b) - openFindings(a));
  return { since: input.since?.ref, chains: input.chains?.length ? chains : folded(chains) };
}

function openFindings({ sections }: ChainChecklist): number {
  return sections.findings.filter((item) => item.isTask).length;
}

/** One line changed in a dispatcher would otherwise bring the checks of fifty jobs. */
function folded(chains: readonly ChainChecklist[]): ChainChecklist[] {
  const sharedEdit = (chain: ChainChecklist): string | undefined =>
    chain.changed[0]?.says === 'checklist.changed.code' && openFindings(chain) === 0 ? JSON.stringify(chain.changed) : undefined;
  const edits = chains.map(sharedEdit);
  return chains.flatMap((chain, index) => {
    const alike = chains.filter((_, other) => edits[index] !== undefined && edits[other] === edits[index]);
    if (alike.length <= MOST_ALIKE) return [chain];
    return alike[0] === chain ? [{ ...chain, alsoTouched: alike.slice(1).map(({ title }) => title) }] : [];
  });
}

function selectedChains({ report, since, chains }: ChecklistInput): Chain[] {
  const touched = since && [...since.changes.values()].flatMap(({ before, after }) => after ?? before ?? []);
  if (chains?.length) return (touched ?? report.chains).filter((chain) => chains.includes(chain.id));
  return touched ?? report.chains.filter((chain) => findingsOf(report, chain.id).some(isFault));
}

function isFault(finding: Finding): boolean {
  return finding.severity !== 'info';
}

function chainChecklist(chain: Chain, input: ChecklistInput): ChainChecklist {
  const { report, ownersOf } = input;
  const change = input.since?.changes.get(chain.id);
  const subject: Subject = { chain, report, change, ownersOf, findings: findingsOf(report, chain.id), tests: input.testsOf(chain) };
  const tasks = (texts: Phrase[]): Item[] => texts.map((text) => ({ text, isTask: true }));
  return {
    id: chain.id,
    title: chainTitle(chain),
    changed: change ? whatChanged(change) : [],
    alsoTouched: [],
    sections: {
      findings: findingItems(subject, input),
      check: tasks(checks(subject)),
      verify: tasks(verificationSteps(subject)),
      leftOpen: leftOpen(subject, input).map((text) => ({ text, isTask: false })),
    },
  };
}

function whatChanged({ before, after, edited }: ChainChange): Phrase[] {
  if (!before || !after) return [phrase(after ? 'checklist.changed.added' : 'checklist.changed.removed')];
  const told = [
    ...differences(before, after),
    ...(edited.length > 0 ? [phrase('checklist.changed.code', { places: edited.map(namedAt) })] : []),
  ];
  return told.length > 0 ? told : [phrase('checklist.changed.surroundings')];
}

function findingItems({ findings, change }: Subject, { since }: ChecklistInput): Item[] {
  const faults = findings.filter(isFault).sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const facts = (finding: Finding): Phrase['facts'] => ({ error: finding.severity === 'error', message: finding.message, at: finding });
  if (!since) return faults.map((finding) => ({ text: phrase('checklist.finding', facts(finding)), isTask: true }));

  // A finding's id may hold its chain's name, which a rename changes.
  const renamed = change?.before && change.before.id !== change.after?.id ? findingsOf(since.report, change.before.id) : [];
  const ref = { text: since.ref };
  const isOld = (finding: Finding): boolean =>
    since.report.findings.some(({ id, severity }) => id === finding.id && severity !== 'info') ||
    renamed.some((old) => isFault(old) && old.rule === finding.rule && old.file === finding.file);
  return [
    ...faults
      .filter((finding) => !isOld(finding))
      .map((finding) => ({ text: phrase('checklist.finding.new', facts(finding)), isTask: true })),
    ...faults.filter(isOld).map((finding) => ({ text: phrase('checklist.finding.old', { ...facts(finding), ref }), isTask: false })),
  ];
}

function leftOpen({ chain, report, change }: Subject, { openNotes }: ChecklistInput): Phrase[] {
  const sites = report.unresolved.filter((site) => site.library === chain.library && couldBe(site.queue, chain.queue));
  const byRole = (['producer', 'consumer'] as const).flatMap((role) => {
    const places = sites.filter((site) => site.role === role);
    return places.length > 0 ? [phrase(`checklist.open.${role}`, { places })] : [];
  });
  const opaque =
    chain.consumers.length > 0 && chain.reads?.length ? chain.producers.filter(({ payload }) => payload?.open.includes('')) : [];
  const unserved = chain.consumers.length === 0 && !chain.elsewhere && chain.producers[0];
  const notes = openNotes.filter((note) => note.chain === chain.id || note.chain === change?.before?.id);
  return [
    ...byRole,
    ...(unserved ? [phrase('checklist.open.noWorker', { at: unserved })] : []),
    ...(opaque.length > 0 ? [phrase('checklist.open.payload', { places: opaque })] : []),
    ...notes.map(({ title, file }) => phrase('checklist.open.note', { title: { text: title }, at: { file, line: 1 } })),
  ];
}

/** Whether a name of which parts are unknown (`mail-*`) may be this one. */
function couldBe(pattern: string, name: string): boolean {
  const parts = pattern.split('*');
  return parts.length === 1 ? pattern === name : name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '');
}
