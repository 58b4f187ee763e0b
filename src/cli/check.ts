import { Option, type Command } from 'commander';
import { version } from '../../package.json';
import { message } from '../model/message';
import type { Report } from '../model/report';
import { SEVERITIES, type Severity } from '../model/rule-ids';
import type { Translate } from '../model/translate';
import { jsonText } from '../reports/json';
import { sarifText } from '../reports/sarif';
import { escapeTerminal } from '../reports/wording/escape';
import { readBaseline, writeBaseline } from './baseline-file';
import { cacheOption, formatOption, languageOption, wantsColour } from './options';
import { scanFolders } from './scan-folders';

interface CheckOptions {
  format: 'text' | 'json' | 'sarif';
  failOn: Severity | 'none';
  cache: boolean;
  verbose?: boolean;
  baseline?: string;
  writeBaseline?: string;
}

async function render(report: Report, inBaseline: number, options: CheckOptions, translate: Translate): Promise<string> {
  if (options.format === 'sarif') return sarifText(report, version, translate);
  if (options.format === 'json') {
    const { schemaVersion, findings, unresolved, skipped } = report;
    return jsonText({ schemaVersion, findings, inBaseline, unresolved, skipped }, translate);
  }
  const { checkText } = await import('../reports/text');
  return checkText(report, inBaseline, { translate, verbose: options.verbose || options.failOn === 'info', colour: wantsColour() });
}

async function check(folders: string[], options: CheckOptions, translate: Translate): Promise<void> {
  const accepted = options.baseline === undefined ? new Set<string>() : await readBaseline(options.baseline);
  const report = await scanFolders(folders, options);
  if (options.writeBaseline !== undefined) {
    await writeBaseline(options.writeBaseline, report.findings);
    const written = message('cli.baselineWritten', { n: report.findings.length, path: options.writeBaseline });
    process.stdout.write(`${escapeTerminal(translate(written))}\n`);
    return;
  }
  const findings = report.findings.filter(({ id }) => !accepted.has(id));
  const failing = options.failOn === 'none' ? [] : SEVERITIES.slice(0, SEVERITIES.indexOf(options.failOn) + 1);
  if (findings.some(({ severity }) => failing.includes(severity))) process.exitCode = 1;
  process.stdout.write(await render({ ...report, findings }, report.findings.length - findings.length, options, translate));
}

export function addCheckCommand(program: Command, translate: Translate): void {
  program
    .command('check')
    .description(translate(message('cli.check')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .addOption(new Option('--fail-on <severity>', translate(message('cli.failOn'))).choices([...SEVERITIES, 'none']).default('warning'))
    .addOption(formatOption(['text', 'json', 'sarif'], translate))
    .option('--baseline <file>', translate(message('cli.baseline')))
    .addOption(new Option('--write-baseline <file>', translate(message('cli.writeBaseline'))).conflicts('baseline'))
    .option('--verbose', translate(message('cli.listInfo')))
    .addOption(cacheOption(translate))
    .addOption(languageOption(translate))
    .action((folders: string[], options: CheckOptions) => check(folders, options, translate));
}
