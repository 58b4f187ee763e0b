import type { Command } from 'commander';
import { message, type Language } from '../../model/message';
import type { Translate } from '../../model/translate';
import { cacheOption, languageOption } from '../options';
import { assertFolders } from '../scan-folders';

export function addMcpCommand(program: Command, translate: Translate): void {
  program
    .command('mcp')
    .description(translate(message('mcp.cli.about')))
    .argument('[dir...]', translate(message('cli.folders')), ['.'])
    .addOption(cacheOption(translate).hideHelp())
    .addOption(languageOption(translate))
    .action((dirs: string[], { lang = 'en' }: { lang?: Language }) => {
      assertFolders(dirs);
      // The server and its SDK are a bundle of their own, which no other command pays for.
      return (require('./mcp.js') as typeof import('./server')).serve(dirs, lang);
    });
}
