import type { Chain } from '../../model/chain';
import type { Finding } from '../../model/finding';
import { groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import { SEVERITIES } from '../../model/rule-ids';
import { gapsIn } from '../gaps';
import { chainTitle } from '../wording/chain';
import { checks } from './checks';
import { differences } from './differences';
import { identityOf, namedAt, phrase, type Fact, type Phrase } from './phrase';
import { findingsOf, type ChainChange, type Subject } from './subject';
import { experiments, verificationSteps } from './verify';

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
  title: Fact;
  changed: Phrase[];
  /** Where one change touches many chains alike, they share a section, and these are their titles. */
  members: string[];
  sections: Record<'findings' | 'check' | 'verify' | 'leftOpen', Item[]>;
}

export interface Checklist {
  since?: string;
  chains: ChainChecklist[];
}

const MOST_ALIKE = 3;

export function buildChecklist(input: ChecklistInput): Checklist {
  const subjects = selectedChains(input).map((chain) => subjectOf(chain, input.report, input, input.since?.changes.get(chain.id)));
  const alike = groupBy(subjects, (subject) => (input.chains?.length ? subject.chain.id : likeness(subject, input)));
  const chains = [...alike.values()].flatMap((group) =>
    group.length > MOST_ALIKE ? [sharedChecklist(group, input)] : group.map((subject) => chainChecklist(subject, input)),
  );
  const onlyCode = ({ changed }: ChainChecklist): number => Number(changed[0]?.says === 'checklist.changed.code');
  chains.sort((a, b) => openFindings(b) - openFindings(a) || onlyCode(a) - onlyCode(b));
  return { since: input.since?.ref, chains: [...gapsSection(input.report), ...chains] };
}

/** It comes first, and keeps an empty checklist from reading as "nothing to review". */
function gapsSection({ skipped }: Report): ChainChecklist[] {
  const items = gapsIn(skipped).map(({ file, line = 1, reason }) => phrase('cli.incomplete.item', { at: { file, line }, reason }));
  const sections = { findings: [], check: [], verify: [], leftOpen: items.map((text) => ({ text, isTask: false })) };
  return items.length > 0 ? [{ id: 'gaps', title: phrase('cli.incomplete.checklist'), changed: [], members: [], sections }] : [];
}

function openFindings({ sections }: ChainChecklist): number {
  return sections.findings.filter((item) => item.isTask).length;
}

const keyOf = (fact: Fact): string => JSON.stringify(identityOf(fact));
const tasks = (texts: Phrase[]): Item[] => texts.map((text) => ({ text, isTask: true }));

function subjectOf(chain: Chain, report: Report, { ownersOf, testsOf }: ChecklistInput, change?: ChainChange): Subject {
  return { chain, report, change, ownersOf, findings: findingsOf(report, chain.id), tests: testsOf(chain) };
}

/** Equal for old chains that have had the same change, with the same new findings. */
function likeness(subject: Subject, input: ChecklistInput): string {
  const { chain, change } = subject;
  if (change?.unanalysed) return keyOf(change.unanalysed);
  if (!change?.before || !change.after) return chain.id;
  const newFindings = findingItems(subject, input).filter(({ isTask }) => isTask);
  return keyOf([whatChanged(change), newFindings.map(({ text }) => text)]);
}

/** One line changed in a queue's defaults or a helper would bring the checks of fifty jobs. This asks only what the change raises. */
function sharedChecklist(group: [Subject, ...Subject[]], input: ChecklistInput): ChainChecklist {
  const [first] = group;
  const raised = (ask: (subject: Subject) => Phrase[], subject: Subject): Phrase[] => {
    const before = subject.change?.before;
    const standing = before && input.since ? ask(subjectOf(before, input.since.report, input)).map(keyOf) : [];
    return ask(subject).filter((item) => !standing.includes(keyOf(item)));
  };
  const merged = (ask: (subject: Subject) => Phrase[]): Phrase[] => {
    const asked = group.flatMap((subject) => ask(subject).map((item) => ({ item, chain: chainTitle(subject.chain) })));
    const same = [...groupBy(asked, ({ item }) => keyOf(item)).values()];
    return same
      .sort((a, b) => b.length - a.length)
      .map(([one, ...more]) => (more.length > 0 ? one.item : phrase('checklist.inChain', one)));
  };
  const steps = merged((subject) => verificationSteps(subject, raised(experiments, subject)));
  const changed = first.change ? whatChanged(first.change) : [];
  return {
    id: keyOf(changed),
    title: phrase('checklist.manyChains', { n: group.length }),
    changed,
    members: group.map(({ chain }) => chainTitle(chain)),
    sections: {
      findings: findingItems(first, input).filter(({ isTask }) => isTask),
      check: tasks(merged((subject) => raised(checks, subject))),
      verify: tasks(steps.slice(0, 1)),
      leftOpen: [],
    },
  };
}

function selectedChains({ report, since, chains }: ChecklistInput): Chain[] {
  const touched = since && [...since.changes.values()].flatMap(({ before, after }) => after ?? before ?? []);
  if (chains?.length) return (touched ?? report.chains).filter((chain) => chains.includes(chain.id));
  return touched ?? report.chains.filter((chain) => findingsOf(report, chain.id).some(isFault));
}

function isFault(finding: Finding): boolean {
  return finding.severity !== 'info';
}

function chainChecklist(subject: Subject, input: ChecklistInput): ChainChecklist {
  const { chain, change } = subject;
  return {
    id: chain.id,
    title: { text: chainTitle(chain) },
    changed: change ? whatChanged(change) : [],
    members: [],
    sections: {
      findings: findingItems(subject, input),
      check: tasks(checks(subject)),
      verify: tasks(verificationSteps(subject)),
      leftOpen: leftOpen(subject, input).map((text) => ({ text, isTask: false })),
    },
  };
}

function whatChanged({ before, after, edited, unanalysed }: ChainChange): Phrase[] {
  if (unanalysed) return [phrase('cli.incomplete.change', { files: unanalysed })];
  if (!before || !after) return [phrase(after ? 'checklist.changed.added' : 'checklist.changed.removed')];
  const told = [
    ...differences(before, after),
    ...(edited.length > 0 ? [phrase('checklist.changed.code', { places: edited.map(namedAt) })] : []),
  ];
  return told.length > 0 ? told : [phrase('checklist.changed.surroundings')];
}

function findingItems({ findings, change }: Subject, { since }: ChecklistInput): Item[] {
  const faults = findings.filter(isFault).sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  // One fault at several places is one item.
  const items = (says: Phrase['says'], these: readonly Finding[], more: Phrase['facts'] = {}): Phrase[] =>
    [...groupBy(these, ({ severity, message }) => JSON.stringify([severity, message])).values()].map((all) =>
      phrase(says, { error: all[0].severity === 'error', message: all[0].message, at: { all }, ...more }),
    );
  if (!since) return tasks(items('checklist.finding', faults));

  // A finding's id may hold its chain's name, which a rename changes.
  const renamed = change?.before && change.before.id !== change.after?.id ? findingsOf(since.report, change.before.id) : [];
  const ref = { text: since.ref };
  const isOld = (finding: Finding): boolean =>
    since.report.findings.some(({ id, severity }) => id === finding.id && severity !== 'info') ||
    renamed.some((old) => isFault(old) && old.rule === finding.rule && old.file === finding.file);
  const fresh = faults.filter((finding) => !isOld(finding));
  const old = items('checklist.finding.old', faults.filter(isOld), { ref });
  return [...tasks(items('checklist.finding.new', fresh)), ...old.map((text) => ({ text, isTask: false }))];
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
