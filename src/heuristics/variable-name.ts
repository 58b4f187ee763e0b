import { looksSecret } from '../model/secrets';
import { hasWord, wordsOf } from './words';

// What sort of setting an environment variable is, where its uses do not show it. This orders and groups a chain's config.

const SWITCHING = ['enable', 'enabled', 'disable', 'disabled', 'dry', 'dryrun'];
const LEADING = ['is', 'use', 'skip', 'allow'];
const CHOOSING = ['mode', 'driver', 'provider', 'transport', 'backend', 'env'];
const VALUES = 'url uri host port id bucket path dir folder endpoint address email user name region arn domain prefix'.split(' ');
const MEASURES = ['ttl', 'seconds', 'ms', 'in', 'url', 'length', 'size', 'limit', 'tokens'];
const SHARED = 'database db pg postgres mysql mongo mongodb clickhouse redis log otel sentry dd'.split(' ');

const lastWord = (name: string): string => (name.includes('_') ? (wordsOf(name).at(-1) ?? '') : '');

export const namesSwitch = (name: string): boolean =>
  hasWord(name, SWITCHING) ||
  CHOOSING.includes(lastWord(name)) ||
  wordsOf(name)
    .slice(0, -1)
    .some((word) => LEADING.includes(word));

export const namesValue = (name: string): boolean => hasWord(lastWord(name), VALUES);

export const namesCredential = (name: string): boolean => looksSecret(name, '') && !MEASURES.includes(lastWord(name));

/** It sets up what most code shares: the database, Redis, logging. */
export const namesSharedSetUp = (name: string): boolean =>
  name === 'NODE_ENV' || name === 'DEBUG' || (name.includes('_') && SHARED.includes(wordsOf(name)[0] ?? ''));
