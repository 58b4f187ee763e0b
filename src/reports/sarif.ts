import type { Finding } from '../model/finding';
import { message } from '../model/message';
import type { Place } from '../model/place';
import type { Report } from '../model/report';
import { RULE_IDS } from '../model/rule-ids';
import type { Translate } from '../model/translate';
import { jsonText } from './json';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

function artifact(file: string): object {
  return { uri: file.split('/').map(encodeURIComponent).join('/') };
}

function physicalLocation({ file, line, column, endLine, endColumn }: Place): object {
  return { artifactLocation: artifact(file), region: { startLine: line, startColumn: column, endLine, endColumn } };
}

/** SARIF reads `[text](target)` in a plain message as a link. */
function plainText(text: string): { text: string } {
  return { text: text.replace(/\[([^\]]*)\]\(/g, '\\[$1\\](') };
}

function result(finding: Finding, translate: Translate): object {
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_IDS.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: plainText(translate(finding.message)),
    locations: [{ physicalLocation: physicalLocation(finding) }],
    relatedLocations: finding.related.map((place, id) => ({
      id,
      physicalLocation: physicalLocation(place),
      message: plainText(translate(place.message)),
    })),
    partialFingerprints: { 'jobtrailFindingId/v1': finding.id },
    properties: { chain: finding.chain },
  };
}

/** The findings as a SARIF 2.1.0 log. What was skipped goes into notifications of the run. */
export function sarifText({ findings, skipped }: Report, version: string, translate: Translate): string {
  const rules = RULE_IDS.map((id) => ({ id, shortDescription: { text: message(`ruleTitle.${id}`) } }));
  const notifications = skipped.map(({ file, line, reason }) => ({
    level: 'warning',
    message: plainText(translate(reason)),
    locations: [{ physicalLocation: { artifactLocation: artifact(file), region: line && { startLine: line } } }],
  }));
  const run = {
    tool: { driver: { name: 'Jobtrail', version, rules } },
    invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
    columnKind: 'utf16CodeUnits',
    results: findings.map((finding) => result(finding, translate)),
  };
  return jsonText({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, translate);
}
