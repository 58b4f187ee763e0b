import type { Chain } from '../../model/chain';
import { groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import { gapsIn } from '../gaps';
import { chainTitle } from '../wording/chain';
import { checks } from './checks';
import { diffChecks } from './diff-checks';
import { findingItems, isFault, leftOpen, subjectOf, tasks, whatChanged } from './items';
import { keyOf, namedAt, phrase, type Fact, type Phrase } from './phrase';
import { buildReview } from './review';
import { findingsOf, type ChainChange, type Subject } from './subject';
import { experiments, verificationSteps } from './verify';

export interface ChecklistInput {
  report: Report;
  since?: { ref: string; report: Report; changes: ReadonlyMap<string, ChainChange> };
  /** Without these and `since`, every chain with an error or a warning is taken. */
  chains?: readonly string[];
  /** With `since`, also ask about the touched chains as they already were. Named chains are always asked about in full. */
  full?: boolean;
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
  formerIds?: readonly string[];
  title: Fact;
  changed: Phrase[];
  /** Where one change touches many chains alike, they share a section, and these are their titles. */
  members: string[];
  sections: Record<'findings' | 'check' | 'verify' | 'leftOpen', Item[]>;
}

export interface Checklist {
  since?: string;
  /** A diff's review has few boxes for each chain, and lists them with no headings between. */
  isReview: boolean;
  chains: ChainChecklist[];
  /** What is said of no one chain. */
  closing: Phrase[];
}

const MOST_ALIKE = 3;

export function buildChecklist(input: ChecklistInput): Checklist {
  const subjects = selectedChains(input).map((chain) => subjectOf(chain, input.report, input, input.since?.changes.get(chain.id)));
  const { since, report } = input;
  const libraries = report.notFollowed?.map((library) => namedAt({ ...library, name: library.package })) ?? [];
  const unknown = libraries.length > 0 ? [phrase('review.open.libraries', { libraries })] : [];
  if (since && !input.full && !input.chains?.length) {
    const { chains, closing } = buildReview(subjects, { ...input, since });
    const nothing = subjects.length === 0 ? [phrase('checklist.untouched', { ref: { text: since.ref } })] : [];
    return { since: since.ref, isReview: true, chains: [...gapsSection(report), ...chains], closing: [...nothing, ...closing, ...unknown] };
  }
  const alike = groupBy(subjects, (subject) => (input.chains?.length ? subject.chain.id : likeness(subject, input)));
  const chains = [...alike.values()].flatMap((group) =>
    group.length > MOST_ALIKE ? [sharedChecklist(group, input)] : group.map((subject) => chainChecklist(subject, input)),
  );
  const onlyCode = ({ changed }: ChainChecklist): number => Number(changed[0]?.says === 'checklist.changed.code');
  chains.sort((a, b) => openFindings(b) - openFindings(a) || onlyCode(a) - onlyCode(b));
  const all = [...gapsSection(report), ...chains];
  const nothing = since ? phrase('checklist.untouched', { ref: { text: since.ref } }) : phrase('checklist.noWarnings');
  return { since: since?.ref, isReview: false, chains: all, closing: [...(all.length === 0 ? [nothing] : []), ...unknown] };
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
      check: tasks(merged((subject) => withDiffChecks(raised(checks, subject), subject, input))),
      verify: tasks(steps.slice(0, 1)),
      leftOpen: [],
    },
  };
}

/** The full checklist asks all that the review does, so a tick holds in both. */
function withDiffChecks(standing: readonly Phrase[], subject: Subject, { since }: ChecklistInput): Phrase[] {
  const caused = since ? diffChecks(subject, since.report).map(({ text }) => text) : [];
  const isAskedAlready = ({ says }: Phrase): boolean => standing.some((other) => other.says === says);
  return [...caused.filter((text) => !isAskedAlready(text)), ...standing];
}

function selectedChains({ report, since, chains }: ChecklistInput): Chain[] {
  const touched = since && [...since.changes.values()].flatMap(({ before, after }) => after ?? before ?? []);
  if (chains?.length) return (touched ?? report.chains).filter((chain) => chains.includes(chain.id));
  return touched ?? report.chains.filter((chain) => findingsOf(report, chain.id).some(isFault));
}

function chainChecklist(subject: Subject, input: ChecklistInput): ChainChecklist {
  const { chain, change } = subject;
  return {
    id: chain.id,
    formerIds: chain.formerIds,
    title: { text: chainTitle(chain) },
    changed: change ? whatChanged(change) : [],
    members: [],
    sections: {
      findings: findingItems(subject, input),
      check: tasks(withDiffChecks(checks(subject), subject, input)),
      verify: tasks(verificationSteps(subject)),
      leftOpen: leftOpen(subject, input).map((text) => ({ text, isTask: false })),
    },
  };
}
