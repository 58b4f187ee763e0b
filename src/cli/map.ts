import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { message } from '../model/message';
import type { Translate } from '../model/translate';
import { writeAtomically } from '../notes/atomic-write';
import { causeOf } from '../notes/atomic-write';
import { voiceOf } from '../reports/outline/row';
import { placeText } from '../reports/wording/chain';
import { decode } from '../workspace/decode';
import { layoutOf } from '../workspace/layout';
import { InputError } from './input-error';
import { cacheOption, languageOption } from './options';
import { complain, print } from './output';
import { scanFolders } from './scan-folders';

interface MapOptions {
  out?: string;
  check?: boolean;
  cache: boolean;
}

function onDisk<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw new InputError(message('map.cli.unusable', { file, cause: causeOf(error) }));
  }
}

/** Empty where there is no file. A checkout on Windows may have changed the line ends. */
function textAt(file: string): string {
  return onDisk(file, () => (statSync(file, { throwIfNoEntry: false }) ? decode(readFileSync(file)).replaceAll('\r\n', '\n') : ''));
}

async function map(dirs: string[], { out, check, cache }: MapOptions, translate: Translate): Promise<void> {
  if (check && out === undefined) throw new InputError(message('map.cli.checkWhat'));
  const { MAP_MARK, mapMarkdown } = await import('../reports/map/markdown');
  const kept = out === undefined ? '' : textAt(out);
  if (kept.trim() !== '' && !kept.startsWith(MAP_MARK)) throw new InputError(message('map.cli.notOurs', { file: out ?? '' }));

  const report = await scanFolders(dirs, { cache });
  const layout = layoutOf(dirs);
  const linkTo = (file: string): string =>
    out === undefined
      ? file
      : relative(resolve(dirname(out)), layout.toAbsolute(file))
          .split(sep)
          .join('/');
  const text = mapMarkdown(report, voiceOf(translate, placeText), linkTo);
  if (out === undefined) return print([text]);
  if (wordsOf(text) === wordsOf(kept)) return;
  if (check) {
    complain(translate(message('map.cli.stale', { file: out })));
    process.exitCode = 1;
    return;
  }
  onDisk(out, () => {
    mkdirSync(dirname(out), { recursive: true });
    writeAtomically(out, text);
  });
}

/** A formatter pads a table's cells, adds blank lines and changes escapes, which leaves the jobs as they were. */
function wordsOf(markdown: string): string {
  return markdown.replace(/-{3,}|[\s\\]+/g, '');
}

export function addMapCommand(program: Command, translate: Translate): void {
  program
    .command('map')
    .description(translate(message('map.cli.about')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .option('--out <file>', translate(message('map.cli.out')))
    .option('--check', translate(message('map.cli.check')))
    .addOption(cacheOption(translate))
    .addOption(languageOption(translate))
    .action((dirs: string[], options: MapOptions) => map(dirs, options, translate));
}
