import { InvalidArgumentError, Option } from 'commander';
import { LANGUAGES, message, type Language } from '../model/message';
import { languageOf, type Translate } from '../model/translate';

/** Read before the commands are set up, so that their help is translated too. The locale plays no part: output is the same everywhere. */
export function languageIn(argv: readonly string[]): Language {
  const at = argv.findLastIndex((argument) => /^--lang(=|$)/.test(argument));
  return languageOf(at < 0 ? undefined : (argv[at]?.split('=')[1] ?? argv[at + 1]));
}

export function languageOption(translate: Translate): Option {
  return new Option('--lang <language>', translate(message('cli.language'))).argParser((tag): Language => {
    if (languageOf(tag) !== 'en' || /^en([-_]|$)/i.test(tag)) return languageOf(tag);
    throw new InvalidArgumentError(translate(message('cli.unknownLanguage', { languages: LANGUAGES })));
  });
}

export function formatOption(formats: readonly string[], translate: Translate): Option {
  return new Option('--format <format>', translate(message('cli.format'))).choices(formats).default('text');
}

export function cacheOption(translate: Translate): Option {
  return new Option('--no-cache', translate(message('cli.noCache')));
}

/** Honours NO_COLOR and FORCE_COLOR on a terminal; a pipe or a file gets plain text. */
export function wantsColour(): boolean {
  return process.stdout.isTTY && process.stdout.hasColors();
}
