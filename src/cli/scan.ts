import { Option, type Command } from 'commander';
import { EFFECT_KINDS } from '../model/effect-kinds';
import { message } from '../model/message';
import type { Translate } from '../model/translate';
import type { EffectKind } from '../model/worker';
import { jsonPieces } from '../reports/json';
import { cacheOption, formatOption, languageOption, wantsColour } from './options';
import { print } from './output';
import { scanFolders } from './scan-folders';

interface ScanOptions {
  format: 'text' | 'json';
  cache: boolean;
  filter?: string;
  effect?: EffectKind;
  verbose?: boolean;
}

async function scan(folders: string[], options: ScanOptions, translate: Translate): Promise<void> {
  const report = await scanFolders(folders, options);
  if (options.format === 'json') return print(jsonPieces(report, translate));
  const { scanText } = await import('../reports/text');
  process.stdout.write(
    scanText(report, { translate, filter: options.filter, effect: options.effect, verbose: options.verbose, colour: wantsColour() }),
  );
}

export function addScanCommand(program: Command, translate: Translate): void {
  program
    .command('scan')
    .description(translate(message('cli.scan')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .addOption(formatOption(['text', 'json'], translate))
    .option('--filter <text>', translate(message('cli.filter')))
    .addOption(new Option('--effect <kind>', translate(message('cli.effect'))).choices(EFFECT_KINDS))
    .option('--verbose', translate(message('cli.verbose')))
    .addOption(cacheOption(translate))
    .addOption(languageOption(translate))
    .action((folders: string[], options: ScanOptions) => scan(folders, options, translate));
}
