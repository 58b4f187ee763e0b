import { queueLabel } from '../../model/chain';
import { groupBy } from '../../model/lists';
import type { Report } from '../../model/report';
import { notFollowedReason } from '../wording/not-followed';
import { queueRow } from './chain-rows';
import { filterReport, type Filter } from './filter';
import { findingsByChain } from './finding-rows';
import { orphanRows, type NoteSummary } from './note-rows';
import { librariesAt } from './producer-rows';
import { facts, firstFew, type Row, type Voice } from './row';
import { unresolvedRows } from './unresolved-rows';

export function notFollowedRows({ notFollowed = [] }: Report, voice: Voice): Row[] {
  if (notFollowed.length === 0) return [];
  const { say, t, at } = voice;
  const packages = notFollowed.map((library) => library.package);
  return [
    {
      label: t('notFollowed.title'),
      description: firstFew(packages, 3, voice).join(', '),
      icon: 'package',
      tone: 'info',
      kind: 'sites',
      children: () =>
        notFollowed.map((library) => ({
          label: library.package,
          description: facts(at(library), say(notFollowedReason(library))),
          details: [t('notFollowed.remedy')],
          icon: 'package',
          place: library,
        })),
    },
  ];
}

export function skippedRows({ skipped }: Report, { say, t }: Voice): Row[] {
  if (skipped.length === 0) return [];
  return [
    {
      label: t('tree.skipped'),
      description: String(skipped.length),
      icon: 'eye-closed',
      kind: 'sites',
      children: () =>
        skipped.map(({ file, line, reason }) => ({
          label: line ? `${file}:${line}` : file,
          description: say(reason),
          icon: 'file',
          place: { file, line: line ?? 1 },
        })),
    },
  ];
}

/** The top rows: queues, then what could not be placed in one. `shown` is the part of the report that passed the filter. */
export function outline(
  report: Report,
  voice: Voice,
  filter: Filter = {},
  notes: readonly NoteSummary[] = [],
): { rows: Row[]; shown: Report } {
  const shown = filterReport(report, filter, notes);
  const context = {
    voice,
    unresolved: report.unresolved,
    findings: findingsByChain(shown.findings),
    notes: groupBy(notes, (note) => note.chain ?? ''),
    libraries: librariesAt(report.chains),
  };
  const queues = [...groupBy(shown.chains, (chain) => `${queueLabel(chain).toLowerCase()}\0${queueLabel(chain)}\0${chain.library}`)].sort(
    ([a], [b]) => (a < b ? -1 : 1),
  );
  const ids = new Set(report.chains.map(({ id }) => id));
  const rows = [
    ...queues.map(([, chains]) => queueRow(chains, context)),
    ...orphanRows(
      notes.filter(({ chain }) => chain === undefined || !ids.has(chain)),
      voice,
    ),
    ...notFollowedRows(shown, voice),
    ...unresolvedRows(voice.t('tree.unresolved'), shown.unresolved, voice),
    ...skippedRows(shown, voice),
  ];
  return { rows, shown };
}
