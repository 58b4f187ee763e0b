import type { Command } from 'commander';
import { message } from '../model/message';
import type { Translate } from '../model/translate';
import { escapeTerminal } from '../reports/wording/escape';
import { chainNamed } from './chain-named';
import { codeIn, recordsIn } from './explain';
import { InputError } from './input-error';
import { cacheOption, languageOption } from './options';

interface ReproOptions {
  out: string;
  record?: string;
  cache: boolean;
}

async function repro(name: string, dirs: string[], { out, record, cache }: ReproOptions, translate: Translate): Promise<void> {
  if (!/\.[cm]?[jt]s$/.test(out)) throw new InputError(message('repro.badExtension', { path: out }));
  const reading = record === undefined ? undefined : await recordsIn(record);
  const code = await codeIn(dirs, cache);
  const [{ explain }, { generateReproduction }, { writeReproduction }, { layoutOf }] = await Promise.all([
    import('../records/explain'),
    import('../reports/reproduction/generate'),
    import('../reports/reproduction/file'),
    import('../workspace/layout'),
  ]);
  const chain = chainNamed(name, code.report.chains);
  const group = reading && (await explain(reading, code, [chain.id])).groups.find(({ chains }) => chains.includes(chain.id));
  if (record !== undefined && !group) throw new InputError(message('repro.otherRecord', { path: record, id: chain.id }));

  const declared = await code.declaredPayload(chain.id);
  writeReproduction(
    out,
    generateReproduction({ chain, declared, group, workspace: code.workspace, layout: layoutOf(dirs), out, translate }),
  );
  process.stdout.write(`${escapeTerminal(translate(message('repro.written', { path: out })))}\n`);
}

export function addReproCommand(program: Command, translate: Translate): void {
  program
    .command('repro')
    .description(translate(message('repro.cli.about')))
    .argument('<chain>', translate(message('repro.cli.chain')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .requiredOption('--out <file>', translate(message('repro.cli.out')))
    .option('--record <file>', translate(message('repro.cli.record')))
    .addOption(cacheOption(translate))
    .addOption(languageOption(translate))
    .action((chain: string, dirs: string[], options: ReproOptions) => repro(chain, dirs, options, translate));
}
