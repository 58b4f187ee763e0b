import { looksSecret } from '../model/secrets';
import { hasWord, wordsOf } from './words';

// A payload's field is taken for a credential by the public names of what is put into it. The finding quotes the name that decided.

const PASSWORDS = ['password', 'passwd', 'passphrase', 'secret', 'secret key', 'secret access key', 'private key'];
const TOKEN_KINDS = 'access refresh auth bearer oauth api bot session github gitlab slack personal'.split(' ');
const KEY_OWNERS = 'stripe openai ai anthropic sendgrid mailgun resend provider user customer tenant client account raw'.split(' ');
const HARMLESS = (
  'encrypt encrypted hash hashed seal sealed cipher ciphertext masked reset verify verification invite invitation confirm confirmation ' +
  'magic unsubscribe page cursor public'
).split(' ');
const ASKING = ['has', 'is', 'needs', 'require', 'requires', 'with', 'use', 'forgot', 'include'];
const OPENS_DOORS = ['token', 'key', 'secret', 'password', 'credential', 'connection', 'dsn', 'auth'];

/** It names something that is hashed, encrypted, good for one use, or only a question about a credential. */
export const namesNoCredential = (name: string): boolean => hasWord(name, HARMLESS) || ASKING.includes(wordsOf(name)[0] ?? '');

export function isCredential(name: string): boolean {
  const words = ` ${wordsOf(name).join(' ').replace('apikey', 'api key')}`;
  const endings = [...PASSWORDS, ...TOKEN_KINDS.map((kind) => `${kind} token`), ...KEY_OWNERS.map((owner) => `${owner} api key`)];
  return (words === ' api key' || endings.some((ending) => words.endsWith(` ${ending}`))) && !namesNoCredential(name);
}

export const isSecretVariable = (name: string): boolean =>
  looksSecret(name, '') &&
  ['secret', 'password', 'pass', 'token', 'key'].includes(wordsOf(name).at(-1) ?? '') &&
  !hasWord(name, ['public', 'publishable']);

export const decrypts = (name: string): boolean => ['decrypt', 'unseal'].includes(wordsOf(name)[0] ?? '') || name.startsWith('getSecret');

export const opensDoors = (name: string): boolean => hasWord(name, OPENS_DOORS);

/** A type that describes what a client sent. A stored record's `password` is a hash. */
export const namesInput = (type: string): boolean =>
  ['dto', 'input', 'body', 'request', 'credentials'].includes(wordsOf(type).at(-1) ?? '');
