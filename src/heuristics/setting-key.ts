import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { namesSettings } from './settings-name';
import { wordsOf } from './words';

// Where the application's settings go through code that cannot be followed, a setting's key says which variable gives it.

/** The keys after the last name that speaks of settings: `mail`, `host` for `config().mail.host`. Empty where there is no such name. */
export function settingKeys(names: readonly string[]): readonly string[] {
  const last = names.slice(0, -1).findLastIndex((name) => namesSettings(wordsOf(name).at(-1) ?? ''));
  return last < 0 ? [] : names.slice(last + 1);
}

/** The variable that is named as these keys are: `MAIL_HOST`. One word alone says too little. */
export function variableNamedAfter(keys: readonly string[]): string | undefined {
  const words = keys.flatMap((key) => wordsOf(key));
  const name = words.join('_').replace(/_(\d)/g, '$1').toUpperCase();
  return words.length > 1 ? name : undefined;
}

export const guessByKey = (keys: readonly string[]): Guess => ({
  id: 'setting-key',
  reason: message('worker.guess.setting', { key: keys.join('.') }),
});

export const isSpelledAsVariable = (key: string): boolean => /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/.test(key);
