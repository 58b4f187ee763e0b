import { groupBy, uniqueBy } from '../../model/lists';
import { SEVERITIES } from '../../model/rule-ids';
import type { ChainChecklist, Checklist, ChecklistInput } from './build';
import { diffChecks, movedTimer, outlivedChain, removedJob, stepSummary } from './diff-checks';
import { throwSummary } from './failure-checks';
import { findingItems, isFault, leftOpen, whatChanged } from './items';
import { isFedOnAnotherQueue, newJobSummary } from './new-job';
import { onlyEdited } from './only-edited';
import { keyOf, phrase, type Phrase } from './phrase';
import { staked, STAKES, type Question } from './question';
import { withSharedBoxes } from './shared-boxes';
import { titleOf, wasFound, type Subject } from './subject';
import { experiments, verificationSteps } from './verify';

type Input = ChecklistInput & Required<Pick<ChecklistInput, 'since'>>;

interface Reviewed {
  subject: Subject;
  /** The facts that differ. Edited code is none. */
  changed: Phrase[];
  questions: Question[];
}

/** Each experiment of a review, with the rule that calls for it. That for a kept job id would only repeat its finding. */
const AIMS: Partial<Record<Phrase['says'], string>> = {
  'checklist.verify.throwOnce': 'retry-without-idempotency',
  'checklist.verify.payloadOf': 'payload-field-missing',
  'checklist.verify.variable': 'worker-env-missing',
  'checklist.verify.switch': 'worker-switched-off',
};
const SAYS_NOTHING_OF_JOB: readonly Phrase['says'][] = [
  'checklist.changed.added',
  'checklist.changed.removed',
  'review.changed.nameUnused',
  'review.changed.seen',
  'review.changed.unfollowed',
  'review.changed.unfed',
];
const MOST_NAMED = 3;
const rankOf = ({ stake }: Question): number => STAKES.indexOf(stake);

/** The review of a diff: every box is caused by it, and the most consequential comes first. */
export function buildReview(subjects: readonly Subject[], input: Input): Pick<Checklist, 'chains' | 'closing'> {
  const isSpare = ({ subject, questions }: Reviewed): boolean =>
    !subject.change?.before && questions.length === 0 && isFedOnAnotherQueue(subject);
  const reviewed = withSharedBoxes(subjects.map((subject) => review(subject, input)).filter((one) => !isSpare(one)));
  const isQuiet = ({ changed, questions }: Reviewed): boolean => changed.length + questions.length === 0;
  const alike = groupBy(
    reviewed.filter((one) => !isQuiet(one)),
    likeness,
  );
  const gravest = (group: readonly Reviewed[]): number =>
    Math.min(STAKES.length, ...group.flatMap(({ questions }) => questions.map(rankOf)));
  const groups = [...alike.values()].sort((a, b) => gravest(a) - gravest(b));
  const askedAbove = new Set<string>();
  const chains = groups.map((group) => {
    const made = section(group, askedAbove, input);
    for (const { cause } of group.flatMap(({ questions }) => questions)) if (cause) askedAbove.add(keyOf(cause));
    return made;
  });
  const quiet = reviewed.filter(isQuiet).map(({ subject }) => subject);
  const asked = reviewed.filter(({ questions }) => questions.length > 0).map(({ subject }) => subject);
  return { chains, closing: onlyEdited(quiet, asked, subjects) };
}

/** Equal for old chains that had the same change or whose edits raise the same questions, for a queue's new jobs that raise the same questions, and for chains that only come or go. */
function likeness({ subject: { chain, change }, changed, questions }: Reviewed): string {
  const isOnlyEdited = changed[0]?.says === 'checklist.changed.code' || changed[0]?.says === 'checklist.changed.surroundings';
  if (isOnlyEdited) return keyOf(questions.map(({ text, cause }) => cause ?? text));
  if (change?.unanalysed || (change?.before && change.after)) return keyOf(changed);
  if (questions.length === 0 && changed.every(({ says }) => SAYS_NOTHING_OF_JOB.includes(says))) return keyOf(changed);
  return change?.after && questions.length > 0 ? keyOf([chain.library, chain.queue, questions.map(({ text }) => text)]) : chain.id;
}

function review(subject: Subject, input: Input): Reviewed {
  const { change } = subject;
  if (change?.isOnlySeen) return { subject, questions: [], changed: [phrase('review.changed.seen', { now: !change.before })] };
  // A fault that several chains share is listed under the one that its message names.
  const own = {
    ...subject,
    findings: subject.findings.filter(({ id, chain }) => chain === subject.chain.id && !change?.unprompted?.includes(id)),
  };
  const findings = staked('finding', newFaults(own, input));
  const asked = [...findings, ...diffChecks(subject, input.since.report)];
  const questions = [...asked, ...verification(own, asked, input)];
  if (change?.hadWorker) {
    const names = subject.chain.producers.map(({ name, file }) => name ?? file);
    return { subject, questions, changed: [phrase('review.changed.newName', { names })] };
  }
  const isTold = questions.some(({ text }) => text.says === 'review.newJob');
  const summary = change?.steps && !change.before && !isTold ? newJobSummary(subject, change.steps) : undefined;
  if (summary) return { subject, questions, changed: [summary] };
  const senders = change?.before?.producers.map(({ name, file }) => name ?? file) ?? [];
  if (change?.handlerStays && senders.length > 0)
    return { subject, questions, changed: [phrase('checklist.changed.producerNoMore', { names: senders })] };
  const removed = change?.handlerStays
    ? undefined
    : (outlivedChain(subject, input.since.report) ?? removedJob(subject, input.since.report));
  if (removed) return { subject, questions, changed: [removed] };
  if (!change?.before || !change.after || change.unanalysed) return { subject, questions, changed: change ? whatChanged(change) : [] };
  const steps = change.steps ? [...stepSummary(change.steps), ...throwSummary(change.steps.throws, change.before, change.after)] : [];
  // The steps tell of effects only where the diff shows them.
  const facts = change.differences.filter(({ says }) => !says.startsWith('checklist.changed.effect'));
  const changed = [...facts, ...movedTimer(change.before, change.after, change.steps), ...steps];
  return { subject, questions, changed: changed.length === 0 && questions.length > 0 ? whatChanged(change) : changed };
}

/** Findings that differ only in their names and places are one habit, and get one box. */
function newFaults(subject: Subject, input: Input): Phrase[] {
  const gravestFirst = subject.findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return [...groupBy(gravestFirst, ({ rule, message }) => `${rule} ${message.key}`).values()].flatMap((findings) => {
    const [first, ...others] = findingItems({ ...subject, findings }, input).flatMap(({ text, isTask }) => (isTask ? text : []));
    const places = others.map(({ facts }) => phrase('review.name', { name: facts.at ?? '' }));
    return first && others.length > 0 ? phrase('review.alsoAt', { item: first, others: { each: places } }) : (first ?? []);
  });
}

/** One experiment, for a fault that the diff brings. */
function verification(subject: Subject, asked: readonly Question[], input: Input): Question[] {
  const fresh = subject.findings.filter((one) => isFault(one) && !wasFound(one, input.since.report, subject.report, subject.change));
  const [step] = experiments(subject).filter(({ says }) => fresh.some(({ rule }) => rule === AIMS[says]));
  if (!step || asked.length === 0) return [];
  return verificationSteps(subject, [step]).map((text) => ({ text: phrase('review.verify', { step: text }), stake: 'verify' }));
}

/** Sentences that differ only in their lists of places become one. */
function joinedLists(texts: readonly Phrase[]): Phrase[] {
  const listOf = ({ facts }: Phrase): string | undefined => Object.keys(facts).find((name) => Array.isArray(facts[name]));
  return [...groupBy(texts, (text) => (listOf(text) ? text.says : keyOf(text))).values()].map((all) => {
    const name = listOf(all[0]);
    return name ? phrase(all[0].says, { [name]: all.flatMap(({ facts }) => facts[name] ?? []) }) : all[0];
  });
}

/** Chains that had the same change share a section. A question that only one of them raises names it, and one about an edit in `askedAbove` is left out. */
function section(group: [Reviewed, ...Reviewed[]], askedAbove: ReadonlySet<string>, input: Input): ChainChecklist {
  const [{ subject }] = group;
  const jobs = subject.change?.before
    ? group[0].changed
    : uniqueBy(
        group.flatMap((one) => one.changed),
        keyOf,
      );
  const changed =
    subject.change?.before || jobs.length <= 2 ? jobs : [...jobs.slice(0, 1), phrase('checklist.more', { n: jobs.length - 1 })];
  const titles = group.map((one) => titleOf(one.subject));
  const asked = group
    .flatMap((one) => one.questions.map((question) => ({ ...question, chain: titleOf(one.subject) })))
    .filter(({ cause }) => !cause || !askedAbove.has(keyOf(cause)));
  const questions = [...groupBy(asked, ({ text, cause }) => keyOf(cause ?? text)).values()].map(([{ text, stake, chain }, ...more]) => ({
    stake,
    text: group.length > 1 && more.length === 0 ? phrase('checklist.inChain', { item: text, chain }) : text,
  }));
  const old = uniqueBy(
    group.flatMap((one) => findingItems(one.subject, input).filter(({ isTask }) => !isTask)),
    ({ text }) => keyOf(text),
  );
  const open = [
    ...joinedLists(group.flatMap((one) => leftOpen(one.subject, input))).slice(0, 2 * MOST_NAMED),
    ...uniqueBy(
      group.flatMap((one) => unprompted(one.subject, input)),
      keyOf,
    ),
    ...(old.length > 0 ? [phrase('review.oldWarnings', { n: old.length, ref: { text: input.since.ref } })] : []),
  ];
  const isMany = titles.length > MOST_NAMED;
  return {
    id: group.length > 1 ? likeness(group[0]) : subject.chain.id,
    title: isMany ? phrase('checklist.manyChains', { n: titles.length }) : { text: titles.join(', ') },
    changed,
    members: isMany ? titles : [],
    sections: {
      findings: [],
      check: questions.sort((a, b) => rankOf(a) - rankOf(b)).map(({ text }) => ({ text, isTask: true })),
      verify: [],
      leftOpen: open.map((text) => ({ text, isTask: false })),
    },
  };
}

/** The findings that the earlier report lacks, and that get no box. */
function unprompted({ findings, change, report }: Subject, { since }: Input): Phrase[] {
  return findings
    .filter((one) => isFault(one) && change?.unprompted?.includes(one.id) && !wasFound(one, since.report, report, change))
    .map((one) => phrase('review.open.finding', { rule: one.rule, at: one }));
}
