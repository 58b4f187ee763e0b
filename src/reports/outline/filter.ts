import type { Report } from '../../model/report';
import type { EffectKind } from '../../model/worker';
import { findingsByChain } from './finding-rows';
import type { NoteSummary } from './note-rows';
import { containsEveryWord, matchesText, touchesFile, withMatchingTriggers } from './search';

/** Every part that is set must hold. */
export interface Filter {
  text?: string;
  file?: string;
  /** The worker has an effect of this kind that does more than read. */
  effect?: EffectKind;
  withFindings?: boolean;
  withNotes?: boolean;
  /** The ids of the chains that a change touches. */
  changed?: ReadonlySet<string>;
}

export function filterReport(report: Report, filter: Filter, notes: readonly NoteSummary[] = []): Report {
  const { text, file, effect, withFindings, withNotes, changed } = filter;
  const findings = findingsByChain(report.findings);
  const chains = report.chains.filter(
    (chain) =>
      (!text || matchesText(chain, text)) &&
      (file === undefined || touchesFile(chain, file)) &&
      (!effect || chain.effects.some(({ kind, writes }) => kind === effect && (writes || kind === 'wait'))) &&
      (!withFindings || findings.has(chain.id)) &&
      (!withNotes || notes.some((note) => note.chain === chain.id)) &&
      (!changed || changed.has(chain.id)),
  );
  const kept = new Set(chains.flatMap((chain) => findings.get(chain.id) ?? []));
  const keepsSite = (site: { file: string; queue?: string }): boolean =>
    !effect &&
    !withFindings &&
    !withNotes &&
    !changed &&
    (!text || containsEveryWord(`${site.file}\n${site.queue ?? ''}`, text)) &&
    (file === undefined || site.file === file);
  return {
    ...report,
    chains: text ? chains.map((chain) => withMatchingTriggers(chain, text)) : chains,
    findings: report.findings.filter((finding) => kept.has(finding)),
    unresolved: report.unresolved.filter(keepsSite),
    skipped: report.skipped.filter(keepsSite),
    notFollowed: report.notFollowed?.filter((library) => keepsSite({ ...library, queue: library.package })),
  };
}
