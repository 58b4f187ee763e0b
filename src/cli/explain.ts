import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import { message } from '../model/message';
import type { Translate } from '../model/translate';
import { causeOf } from '../notes/atomic-write';
import type { Code } from '../records/explain';
import type { Reading } from '../records/read';
import type { Workspace } from '../workspace/workspace';
import { chainNamed } from './chain-named';
import { InputError } from './input-error';
import { cacheOption, formatOption, languageOption, wantsColour } from './options';
import { MOST_INPUT_MEGABYTES, readInput } from './read-input';
import { assertFolders } from './scan-folders';

interface ExplainOptions {
  format: 'text' | 'json';
  chain?: string;
  cache: boolean;
}

/** `-` is standard input. */
export async function recordsIn(file: string): Promise<Reading> {
  const bytes = await readInput(file === '-' ? process.stdin : createReadStream(file)).catch((error: unknown) => {
    throw new InputError(message('record.fileUnreadable', { path: file, cause: causeOf(error) }));
  });
  if (!bytes) throw new InputError(message('record.tooLarge', { megabytes: MOST_INPUT_MEGABYTES }));
  const { readRecordBytes } = await import('../records/read');
  return readRecordBytes(bytes);
}

export async function codeIn(dirs: readonly string[], cache: boolean): Promise<Code & { workspace: Workspace }> {
  assertFolders(dirs);
  const [{ Scanner }, { diskSource }, { OpenWorkspace }] = await Promise.all([
    import('../scan/scanner'),
    import('../workspace/disk-source'),
    import('../workspace/open-workspace'),
  ]);
  const scanner = new Scanner(diskSource(dirs), { cache });
  const workspace = new OpenWorkspace(diskSource(dirs));
  return {
    report: scanner.scan(),
    workspace,
    sourceFiles: workspace.sourceFiles(),
    declaredPayload: (chain) => scanner.declaredPayload(chain),
  };
}

async function explainFile(file: string, dirs: string[], options: ExplainOptions, translate: Translate): Promise<void> {
  const reading = await recordsIn(file);
  const code = await codeIn(dirs, options.cache);
  const [{ explain }, { explanationText }] = await Promise.all([import('../records/explain'), import('../reports/explanation-formats')]);
  const chosen = options.chain === undefined ? [] : [chainNamed(options.chain, code.report.chains).id];
  const explanation = await explain(reading, code, chosen);
  if (options.format === 'text') {
    process.stdout.write(explanationText(explanation, code.report, translate, wantsColour()));
    return;
  }
  // A payload may look like a message, so only the reasons are put into words.
  const unreadable = explanation.unreadable.map(({ at, reason }) => ({ at, reason: translate(reason) }));
  process.stdout.write(`${JSON.stringify({ ...explanation, unreadable }, undefined, 2)}\n`);
}

export function addExplainCommand(program: Command, translate: Translate): void {
  program
    .command('explain')
    .description(translate(message('explain.cli.about')))
    .argument('<file>', translate(message('explain.cli.file')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .addOption(formatOption(['text', 'json'], translate))
    .option('--chain <chain>', translate(message('explain.cli.chain')))
    .addOption(cacheOption(translate))
    .addOption(languageOption(translate))
    .action((file: string, dirs: string[], options: ExplainOptions) => explainFile(file, dirs, options, translate));
}
