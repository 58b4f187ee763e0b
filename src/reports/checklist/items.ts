import type { Chain } from '../../model/chain';
import type { Finding } from '../../model/finding';
import { wasKnownAs } from '../../model/former-ids';
import { groupBy, uniqueBy } from '../../model/lists';
import type { Report } from '../../model/report';
import { SEVERITIES } from '../../model/rule-ids';
import { unresolvedFor } from '../gaps';
import { guessedEnds } from '../wording/guess';
import type { ChecklistInput, Item } from './build';
import { namedAt, phrase, type Phrase } from './phrase';
import { findingsOf, wasFound, type ChainChange, type Subject } from './subject';

export const tasks = (texts: Phrase[]): Item[] => texts.map((text) => ({ text, isTask: true }));

export function subjectOf(chain: Chain, report: Report, { ownersOf, testsOf }: ChecklistInput, change?: ChainChange): Subject {
  return { chain, report, change, ownersOf, findings: findingsOf(report, chain.id), tests: testsOf(chain) };
}

export function isFault(finding: Finding): boolean {
  return finding.severity !== 'info';
}

export function whatChanged({ before, after, edited, differences, unanalysed }: ChainChange): Phrase[] {
  if (unanalysed) return [phrase('cli.incomplete.change', { files: unanalysed })];
  if (!before || !after) return [phrase(after ? 'checklist.changed.added' : 'checklist.changed.removed')];
  const told = [...differences, ...(edited.length > 0 ? [phrase('checklist.changed.code', { places: edited.map(namedAt) })] : [])];
  return told.length > 0 ? told : [phrase('checklist.changed.surroundings')];
}

export function findingItems({ findings, report, change }: Subject, { since }: ChecklistInput): Item[] {
  const faults = findings.filter(isFault).sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  // One fault at several places is one item.
  const items = (says: Phrase['says'], these: readonly Finding[], more: Phrase['facts'] = {}): Phrase[] =>
    [...groupBy(these, ({ severity, message }) => JSON.stringify([severity, message])).values()].map((all) =>
      phrase(says, { error: all[0].severity === 'error', message: all[0].message, at: { all }, ...more }),
    );
  if (!since) return tasks(items('checklist.finding', faults));

  const ref = { text: since.ref };
  const isInOldWorker = ({ file }: Finding): boolean =>
    change?.workerWasHidden === true && change.before?.consumers.some(({ handler }) => handler.file === file) === true;
  const isOld = (finding: Finding): boolean => isInOldWorker(finding) || wasFound(finding, since.report, report, change);
  const fresh = faults.filter((finding) => !isOld(finding));
  const old = items('checklist.finding.old', faults.filter(isOld), { ref });
  return [...tasks(items('checklist.finding.new', fresh)), ...old.map((text) => ({ text, isTask: false }))];
}

export function leftOpen({ chain, report, change }: Subject, { openNotes }: ChecklistInput): Phrase[] {
  const byRole = (['producer', 'consumer'] as const).flatMap((role) => {
    const places = unresolvedFor(chain, report.unresolved, role);
    return places.length > 0 ? [phrase(`checklist.open.${role}`, { places })] : [];
  });
  const opaque =
    chain.consumers.length > 0 && chain.reads?.length ? chain.producers.filter(({ payload }) => payload?.open.includes('')) : [];
  const unserved = chain.consumers.length === 0 && !chain.elsewhere && (!change || change.after) && chain.producers[0];
  // Those that the change brings come first.
  const isOld = ({ name }: { name: string }): number => Number(change?.before?.notFollowed?.some((call) => call.name === name) ?? false);
  const unknown = change && !change.after ? [] : uniqueBy(chain.notFollowed ?? [], ({ name }) => name).sort((a, b) => isOld(a) - isOld(b));
  const guesses = guessedEnds(chain);
  const notes = openNotes.filter((note) => note.chain === chain.id || wasKnownAs(chain, note.chain) || note.chain === change?.before?.id);
  return [
    ...byRole,
    ...(unknown.length > 0 ? [phrase('review.open.calls', { calls: unknown.map(namedAt) })] : []),
    ...(guesses.length > 0 ? [phrase('review.open.guess', { places: guesses })] : []),
    ...(unserved ? [phrase('checklist.open.noWorker', { at: unserved })] : []),
    ...(opaque.length > 0 ? [phrase('checklist.open.payload', { places: opaque })] : []),
    ...notes.map(({ title, file }) => phrase('checklist.open.note', { title: { text: title }, at: { file, line: 1 } })),
  ];
}
