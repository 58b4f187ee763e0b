import { remember } from '../workspace/remember';
import { hasWord, wordsOf } from './words';

// Evaluating all that a function reads would take most of a scan. So a call is evaluated for the settings that it may give, and
// synchronous code is followed for the settings that it may read, only where a public name speaks of them.

const SETTINGS = ['env', 'environment', 'config', 'configuration', 'setting'];
const OUTSIDE = [
  'encrypt',
  'decrypt',
  'fs',
  'sync',
  'spawn',
  'fetch',
  'cls',
  'context',
  'namespace',
  'cookies',
  'headers',
  'req',
  'request',
];

export const namesSettings = (name: string): boolean => hasWord(name, SETTINGS);

/** `name` is the public name of what is called, or empty for a function of the file itself. */
export const mayGiveSettings = (name: string): boolean => name === '' || name === 'get' || name === 'getOrThrow' || namesSettings(name);

export const buildsSettings = (name: string): boolean => namesSettings(wordsOf(name).at(-1) ?? '');

/** A constant that is named as the variables are that say where a service is, or how to get into it: `BASE_URL`. */
const isSettingConstant = (name: string): boolean => /^[A-Z\d_]+_(UR[LI]|HOST|DOMAIN|ORIGIN|KEY|SECRET|TOKEN|BUCKET|ENABLED)$/.test(name);

const verdicts = new Map<string, boolean>();

/** Whether a name speaks of settings, or of anything else outside the function's arguments. */
export const namesOutside = (name: string): boolean =>
  remember(verdicts, name, () => name === 'getStore' || namesSettings(name) || hasWord(name, OUTSIDE) || isSettingConstant(name));
