import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { message } from '../model/message';
import { translator, type Translate } from '../model/translate';
import { addCheckCommand } from './check';
import { addChecklistCommand } from './checklist';
import { addExplainCommand } from './explain';
import { reasonFor } from './input-error';
import { addMapCommand } from './map';
import { addMcpCommand } from './mcp/command';
import { languageIn } from './options';
import { complain } from './output';
import { addReproCommand } from './repro';
import { addScanCommand } from './scan';

const UNUSABLE = 2;

function programOf(translate: Translate): Command {
  const program = new Command('jobtrail')
    .description(translate(message('cli.description')))
    .version(version, '-v, --version', translate(message('cli.version')))
    .helpOption('-h, --help', translate(message('cli.help')))
    .helpCommand('help [command]', translate(message('cli.help')))
    .configureOutput({
      outputError: (text) =>
        complain(
          text
            .trim()
            .replace(/^error: /, '')
            .replace('\n(', ' ('),
        ),
    })
    .exitOverride();
  addScanCommand(program, translate);
  addCheckCommand(program, translate);
  addChecklistCommand(program, translate);
  addMapCommand(program, translate);
  addExplainCommand(program, translate);
  addReproCommand(program, translate);
  addMcpCommand(program, translate);
  return program;
}

/** Sets `process.exitCode` and never calls `process.exit`, which would cut off a large report on its way through a pipe. */
async function main(): Promise<void> {
  // A reader such as `head` may close the pipe early, which is no fault.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    complain(error.message);
    process.exitCode = UNUSABLE;
  });
  const translate = translator(languageIn(process.argv));
  try {
    await programOf(translate).parseAsync();
  } catch (error) {
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : UNUSABLE;
    if (error instanceof CommanderError) return;
    const reason = reasonFor(error);
    if (reason) complain(translate(reason));
    else console.error(error);
  }
}

void main();
