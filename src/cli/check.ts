import { Option, type Command } from 'commander';
import { version } from '../../package.json';
import { message } from '../model/message';
import type { Report } from '../model/report';
import { SEVERITIES, type Severity } from '../model/rule-ids';
import type { Translate } from '../model/translate';
import { checkResult, type CheckResult } from '../reports/check-result';
import type { Past } from '../reports/checklist/generate';
import { jsonPieces } from '../reports/json';
import { sarifLog } from '../reports/sarif';
import { escapeTerminal } from '../reports/wording/escape';
import { layoutOf } from '../workspace/layout';
import { prefixInCheckout } from '../workspace/repository';
import { readBaseline, writeBaseline } from './baseline-file';
import { cacheOption, formatOption, languageOption, wantsColour } from './options';
import { complain, print } from './output';
import { holdSource, scanFolders, scanPast } from './scan-folders';

interface CheckOptions {
  format: 'text' | 'json' | 'sarif';
  failOn: Severity | 'none';
  cache: boolean;
  strict?: boolean;
  verbose?: boolean;
  since?: string;
  baseline?: string;
  writeBaseline?: string;
}

async function render(checked: CheckResult, folders: string[], options: CheckOptions, translate: Translate): Promise<Iterable<string>> {
  const { report, inBaseline, staleInBaseline, incomplete, since } = checked;
  if (options.format === 'sarif') {
    // Folders on different drives have no common parent, and their paths are whole already.
    const { base } = layoutOf(folders);
    return jsonPieces(sarifLog(checked, { version, translate, prefix: base && prefixInCheckout(base) }), translate);
  }
  if (options.format === 'json') {
    const { schemaVersion, findings, unresolved, skipped, notFollowed } = report;
    return jsonPieces(
      { schemaVersion, findings, inBaseline, unresolved, skipped, notFollowed, staleInBaseline, incomplete, since },
      translate,
    );
  }
  const { checkText } = await import('../reports/text');
  const text = checkText(report, inBaseline, {
    translate,
    since,
    verbose: options.verbose || options.failOn === 'info',
    colour: wantsColour(),
  });
  if (staleInBaseline.length === 0) return [text];
  const stale = translate(message('cli.baselineStale', { n: staleInBaseline.length }));
  return [text, `\n${stale}\n`, ...staleInBaseline.map((id) => `  ${escapeTerminal(id)}\n`)];
}

async function newSince({ ref, report: base }: Past, now: Report, checked: CheckResult): Promise<CheckResult> {
  const { newFindings } = await import('../reports/checklist/changes');
  const fresh = new Set(newFindings(base, now));
  const findings = checked.report.findings.filter((finding) => fresh.has(finding));
  return { ...checked, report: { ...checked.report, findings }, since: { ref, already: checked.report.findings.length - findings.length } };
}

async function check(folders: string[], options: CheckOptions, translate: Translate): Promise<void> {
  const accepted = options.baseline === undefined ? new Set<string>() : await readBaseline(options.baseline);
  const past = options.since === undefined ? undefined : await scanPast(folders, options.since, options.cache);
  const report = await scanFolders(folders, options);
  const whole = checkResult(report, accepted, report.chains.length > 0 || (await holdSource(folders)));
  const checked = past ? await newSince(past, report, whole) : whole;
  const isIncomplete = checked.incomplete.length > 0;
  const failsAsIncomplete = isIncomplete && options.strict;
  if (failsAsIncomplete) process.exitCode = 1;

  if (options.writeBaseline === undefined) {
    const failing = options.failOn === 'none' ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(options.failOn) + 1);
    if (checked.report.findings.some(({ severity }) => failing.includes(severity))) process.exitCode = 1;
    await print(await render(checked, folders, options, translate));
  } else if (!failsAsIncomplete) {
    await writeBaseline(options.writeBaseline, report.findings);
    const written = message('cli.baselineWritten', { n: report.findings.length, path: options.writeBaseline });
    await print([`${escapeTerminal(translate(written))}\n`]);
  }
  if (isIncomplete) complain(translate(message('cli.incomplete', { causes: checked.incomplete, strict: options.strict ? 'yes' : 'no' })));
}

export function addCheckCommand(program: Command, translate: Translate): void {
  program
    .command('check')
    .description(translate(message('cli.check')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .addOption(new Option('--fail-on <severity>', translate(message('cli.failOn'))).choices([...SEVERITIES, 'none']).default('warning'))
    .option('--strict', translate(message('cli.strict')))
    .addOption(formatOption(['text', 'json', 'sarif'], translate))
    .option('--since <ref>', translate(message('review.cli.since')))
    .option('--baseline <file>', translate(message('cli.baseline')))
    .addOption(new Option('--write-baseline <file>', translate(message('cli.writeBaseline'))).conflicts(['baseline', 'since']))
    .option('--verbose', translate(message('cli.listInfo')))
    .addOption(cacheOption(translate))
    .addOption(languageOption(translate))
    .action((folders: string[], options: CheckOptions) => check(folders, options, translate));
}
