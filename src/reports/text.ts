import type { Finding } from '../model/finding';
import type { Report } from '../model/report';
import type { Severity } from '../model/rule-ids';
import type { Translate } from '../model/translate';
import type { EffectKind } from '../model/worker';
import type { CheckResult } from './check-result';
import { faults } from './outline/finding-rows';
import { notFollowedRows, outline, skippedRows } from './outline/outline';
import { facts, voiceOf, type Row, type Voice } from './outline/row';
import { placeText } from './wording/chain';
import { escapeTerminal } from './wording/escape';
import { noChainsFound } from './wording/not-followed';

interface TextOptions {
  translate: Translate;
  /** Unfold every row, and list findings of severity info. */
  verbose?: boolean;
  colour?: boolean;
}

/** With more chains than this, each is told by its two ends alone. */
const MOST_TOLD_IN_FULL = 10;
const DESCRIPTION_COLUMN = 44;
const STYLES = { plain: 0, bold: 1, dim: 2, error: 31, warning: 33, info: 36 };

/** All text passes through here, so the only control characters in the output are these colours. */
function paint(text: string, style: keyof typeof STYLES, { colour }: TextOptions): string {
  return colour && style !== 'plain' ? `\u001b[${STYLES[style]}m${escapeTerminal(text)}\u001b[0m` : escapeTerminal(text);
}

/** CJK characters take two columns of a terminal. */
function widthOf(text: string): number {
  return text.length + (text.match(/[\u2e80-\ud7a3\uff00-\uff60]/g)?.length ?? 0);
}

function rowLines(row: Row, depth: number, options: TextOptions, endsOnly = false): string[] {
  // Findings are listed whole, after the chains.
  if (row.kind === 'findings') return [];
  const isHeading = row.kind === 'queue' || row.kind === 'chain' || depth === 0;
  const unfolds = options.verbose || (row.open && !endsOnly) || isHeading || row.kind === 'sites';
  const isShown = ({ kind }: Row): boolean => !endsOnly || row.kind !== 'chain' || ['end', 'sites', 'edge', 'edges'].includes(kind ?? '');
  // A folded end still says why it is a guess.
  const children =
    unfolds || row.kind === 'end' ? (row.children?.() ?? []).filter((child) => (unfolds ? isShown(child) : child.kind === 'guess')) : [];
  const repeatsItsChild = row.kind === 'sites' && children.length === 1;
  const label = `${'  '.repeat(depth)}${row.label}`;
  const gap = ' '.repeat(Math.max(2, DESCRIPTION_COLUMN - widthOf(label)));
  const description = row.description && !repeatsItsChild ? gap + paint(row.description, 'dim', options) : '';
  return [
    paint(label, isHeading ? 'bold' : 'plain', options) + description,
    ...children.flatMap((child) => rowLines(child, depth + 1, options, endsOnly)),
  ];
}

function findingLines(finding: Finding, { say, t }: Voice, options: TextOptions): string[] {
  const { severity, rule, related } = finding;
  const head = [
    paint(placeText(finding), 'bold', options),
    paint(t('cli.severity', { severity }), severity, options),
    paint(rule, 'dim', options),
  ];
  return [
    head.join('  '),
    `  ${paint(say(finding.message), 'plain', options)}`,
    ...related.map((place) => `  ${paint(`${placeText(place)}  ${say(place.message)}`, 'dim', options)}`),
  ];
}

function findingBlocks(findings: readonly Finding[], voice: Voice, options: TextOptions): string[][] {
  return (options.verbose ? findings : faults(findings)).map((finding) => findingLines(finding, voice, options));
}

function counts(findings: readonly Finding[], { t }: Voice, options: TextOptions): string {
  const count = (level: Severity): number => findings.filter(({ severity }) => severity === level).length;
  const text = t('cli.counts', { errors: count('error'), warnings: count('warning'), infos: count('info') });
  return count('info') > 0 && !options.verbose ? `${text} (${t('cli.showInfo')})` : text;
}

function paragraphs(blocks: string[][]): string {
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

/** The chains as the editor's tree shows them, then the findings and a summary. */
export function scanText(report: Report, options: TextOptions & { filter?: string; effect?: EffectKind }): string {
  const voice = voiceOf(options.translate, placeText);
  const { t } = voice;
  const { rows, shown } = outline(report, voice, { text: options.filter, effect: options.effect });
  const summary =
    report.chains.length + report.unresolved.length === 0
      ? paint(voice.say(noChainsFound(report, 'cli.noChains')), 'plain', options)
      : facts(
          t('editor.chainCount', { n: shown.chains.length }),
          shown.unresolved.length > 0 && t('cli.unresolvedCount', { n: shown.unresolved.length }),
          !!shown.notFollowed?.length && t('notFollowed.count', { n: shown.notFollowed.length }),
          counts(shown.findings, voice, options),
        );
  const endsOnly = !options.verbose && shown.chains.length > MOST_TOLD_IN_FULL;
  const closing = endsOnly ? [summary, t('cli.showChain')] : [summary];
  return paragraphs([...rows.map((row) => rowLines(row, 0, options, endsOnly)), ...findingBlocks(shown.findings, voice, options), closing]);
}

/** The findings, and the libraries and files that could not be checked. `accepted` is how many findings a baseline has taken out. */
export function checkText(report: Report, accepted: number, options: TextOptions & Pick<CheckResult, 'since'>): string {
  const voice = voiceOf(options.translate, placeText);
  const summary = facts(
    counts(report.findings, voice, options),
    accepted > 0 && voice.t('cli.inBaseline', { n: accepted }),
    !!options.since?.already && voice.t('review.cli.already', { n: options.since.already, ref: options.since.ref }),
  );
  const skipped = [...notFollowedRows(report, voice), ...skippedRows(report, voice)].map((row) => rowLines(row, 0, options));
  return paragraphs([...findingBlocks(report.findings, voice, options), ...skipped, [summary]]);
}
