import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import { allWithId } from '../model/former-ids';
import { uniqueBy } from '../model/lists';
import { message, type Language } from '../model/message';
import type { Translate } from '../model/translate';
import { chainNamed } from './chain-named';
import { InputError } from './input-error';
import { cacheOption, languageOption } from './options';
import { assertFolders, scanFolders, scanPast } from './scan-folders';

interface ChecklistOptions {
  since?: string;
  chain?: string[];
  full?: boolean;
  out?: string;
  linkBase?: string;
  lang?: Language;
  cache: boolean;
}

async function checklist(
  dirs: string[],
  { since: ref, chain: names, full, out, linkBase, lang = 'en', cache }: ChecklistOptions,
): Promise<void> {
  assertFolders(dirs);
  if (linkBase !== undefined && !/^https?:\/\/[^\s()<>]+$/.test(linkBase)) {
    throw new InputError(message('checklist.badLinkBase', { url: linkBase }));
  }
  const since = ref === undefined ? undefined : await scanPast(dirs, ref, cache);
  const [{ diskSource }, { OpenWorkspace }, { generateChecklist }, { writeChecklist }] = await Promise.all([
    import('../workspace/disk-source'),
    import('../workspace/open-workspace'),
    import('../reports/checklist/generate'),
    import('../reports/checklist/file'),
  ]);
  const report = await scanFolders(dirs, { cache });

  const known = uniqueBy([...report.chains, ...(since?.report.chains ?? [])], ({ id }) => id);
  const chains = names?.flatMap((name) =>
    (allWithId(known, name).length > 0 ? allWithId(known, name) : [chainNamed(name, known)]).map(({ id }) => id),
  );

  const present = { dirs, report, workspace: new OpenWorkspace(diskSource(dirs)) };
  const links = linkBase === undefined ? { from: resolve(out === undefined ? (dirs[0] ?? '.') : dirname(out)) } : { url: linkBase };
  const generate = (previous?: string): string => generateChecklist(present, { since, chains, full, language: lang, links, previous });
  if (out === undefined) process.stdout.write(generate());
  else writeChecklist(out, generate, { since: ref, chains }, lang);
}

export function addChecklistCommand(program: Command, translate: Translate): void {
  program
    .command('checklist')
    .description(translate(message('checklist.cli.about')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .option('--since <ref>', translate(message('checklist.cli.since')))
    .option('--full', translate(message('review.cli.full')))
    .option('--chain <chain>', translate(message('checklist.cli.chain')), (id: string, earlier: string[] = []) => [...earlier, id])
    .option('--out <file>', translate(message('checklist.cli.out')))
    .option('--link-base <url>', translate(message('checklist.cli.linkBase')))
    .addOption(cacheOption(translate))
    .addOption(languageOption(translate))
    .action((dirs: string[], options: ChecklistOptions) => checklist(dirs, options));
}
