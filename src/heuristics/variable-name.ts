import { looksSecret } from '../model/secrets';
import { hasWord, wordsOf } from './words';

// What sort of setting an environment variable is, where its uses do not show it. This orders and groups a chain's config.

const SWITCHING = ['enable', 'enabled', 'disable', 'disabled', 'dry', 'dryrun'];
const LEADING = ['is', 'use', 'skip', 'allow', 'ignore'];
const SECRETS = ['secret', 'token', 'password', 'key'];
const CHOOSING = ['mode', 'driver', 'provider', 'transport', 'backend', 'env'];
const VALUES = 'url uri host port id bucket path dir folder endpoint address email user name region arn domain prefix'.split(' ');
const MEASURES = [
  'ttl',
  'seconds',
  'ms',
  'in',
  'url',
  'length',
  'size',
  'limit',
  'tokens',
  'prefix',
  'days',
  'minutes',
  'expiry',
  'timeout',
];
const SHARED = 'database db pg postgres mysql mongo mongodb clickhouse redis log otel sentry dd'.split(' ');

const lastWord = (name: string): string => (name.includes('_') ? (wordsOf(name).at(-1) ?? '') : '');

/** It turns something on or off, so unset is one of its values. */
export const namesToggle = (name: string): boolean =>
  hasWord(name, SWITCHING) ||
  wordsOf(name)
    .slice(0, -1)
    .some((word) => LEADING.includes(word));

/** `DISABLE_THRESHOLD` says when something is turned off, and `DISABLE_RATE_LIMIT` whether it is. */
const isAmount = (name: string): boolean => ['threshold', 'count', 'ms', 'seconds', 'minutes', 'hours', 'days'].includes(lastWord(name));

export const namesSwitch = (name: string): boolean => (namesToggle(name) && !isAmount(name)) || CHOOSING.includes(lastWord(name));

/** A function of this public name reads a variable as a switch. */
export const givesBoolean = (name: string): boolean => wordsOf(name)[0] === 'is' || hasWord(name, ['bool', 'boolean', 'yn']);

export const namesAddress = (name: string): boolean => hasWord(name, ['url', 'uri', 'dsn']);

export const namesValue = (name: string): boolean => hasWord(lastWord(name), VALUES);

export const namesCredential = (name: string): boolean =>
  looksSecret(name, '') && !MEASURES.includes(lastWord(name)) && (!namesToggle(name) || SECRETS.includes(lastWord(name)));

/** It sets up what most code shares: the database, Redis, logging. */
export const namesSharedSetUp = (name: string): boolean =>
  name === 'NODE_ENV' || name === 'DEBUG' || (name.includes('_') && SHARED.includes(wordsOf(name)[0] ?? ''));
