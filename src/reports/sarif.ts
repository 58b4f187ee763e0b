import type { Finding } from '../model/finding';
import { message, type Message } from '../model/message';
import type { Place } from '../model/place';
import { RULE_IDS, type RuleId } from '../model/rule-ids';
import type { Translate } from '../model/translate';
import type { CheckResult } from './check-result';
import { gapsIn } from './gaps';
import { notFollowedReason } from './wording/not-followed';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

export interface SarifOptions {
  version: string;
  translate: Translate;
  /** The way from the repository's top to where the report's paths start: empty, or ending in `/`. */
  prefix: string;
}

/** Code hosts look a path up from the repository's top, whichever folder was scanned. */
function artifact(file: string, { prefix }: SarifOptions): object {
  return { uri: (prefix + file).split('/').map(encodeURIComponent).join('/') };
}

function physicalLocation({ file, line, column, endLine, endColumn }: Place, options: SarifOptions): object {
  return { artifactLocation: artifact(file, options), region: { startLine: line, startColumn: column, endLine, endColumn } };
}

/** SARIF reads `[text](target)` in a plain message as a link. */
function plainText(text: string): { text: string } {
  return { text: text.replace(/\[([^\]]*)\]\(/g, '\\[$1\\](') };
}

function rule(id: RuleId, translate: Translate): object {
  const about = message(`ruleAbout.${id}`);
  const help = translate(message('ruleHelp.text', { rule: id, about, remedy: message(`ruleRemedy.${id}`) }));
  return {
    id,
    shortDescription: { text: translate(message(`ruleTitle.${id}`)) },
    fullDescription: { text: translate(about) },
    help: { text: help, markdown: help },
  };
}

function result(finding: Finding, options: SarifOptions): object {
  const { translate } = options;
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_IDS.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: plainText(translate(finding.message)),
    locations: [{ physicalLocation: physicalLocation(finding, options) }],
    relatedLocations: finding.related.map((place, id) => ({
      id,
      physicalLocation: physicalLocation(place, options),
      message: plainText(translate(place.message)),
    })),
    partialFingerprints: { 'jobtrailFindingId/v1': finding.id },
    properties: { chain: finding.chain },
  };
}

/** An error is what makes the check incomplete, and a warning is whatever else was skipped or not followed. */
function notifications({ report, incomplete, staleInBaseline }: CheckResult, options: SarifOptions): object[] {
  const note = (level: string, text: Message): object => ({ level, message: plainText(options.translate(text)) });
  const at = ({ file, line }: { file: string; line?: number }): object => ({
    locations: [{ physicalLocation: { artifactLocation: artifact(file, options), region: line && { startLine: line } } }],
  });
  const gaps = new Set(gapsIn(report.skipped));
  const stale = { ...note('note', message('cli.baselineStale', { n: staleInBaseline.length })), properties: { staleInBaseline } };
  return [
    ...report.skipped.map((skipped) => ({ ...note(gaps.has(skipped) ? 'error' : 'warning', skipped.reason), ...at(skipped) })),
    ...(report.notFollowed ?? []).map((library) => ({
      ...note('warning', message('notFollowed.named', { name: library.package, reason: notFollowedReason(library) })),
      ...at(library),
    })),
    ...(incomplete.length > 0 ? [note('error', message('cli.incomplete', { causes: incomplete, strict: 'yes' }))] : []),
    ...(staleInBaseline.length > 0 ? [stale] : []),
  ];
}

/** A check as a SARIF 2.1.0 log. */
export function sarifLog(checked: CheckResult, options: SarifOptions): object {
  const run = {
    tool: { driver: { name: 'Jobtrail', version: options.version, rules: RULE_IDS.map((id) => rule(id, options.translate)) } },
    invocations: [{ executionSuccessful: checked.incomplete.length === 0, toolExecutionNotifications: notifications(checked, options) }],
    columnKind: 'utf16CodeUnits',
    results: checked.report.findings.map((finding) => result(finding, options)),
  };
  return { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
}
