import { hasWord, wordsOf } from './words';

// The catalogue says that a call goes to a store or a service. Where it does not say what the call does there, the public names decide.

const CHANGES =
  'create update upsert insert delete del remove destroy save set put patch add send post upload write increment decrement incr decr cancel sync attach detach import reset clear purge drop truncate replace revoke publish archive'.split(
    ' ',
  );
const READS =
  'get head find list fetch read load retrieve search select count exists has describe scan lookup download check paginate first pluck sum min max'.split(
    ' ',
  );
const PRIVILEGE_TABLES = ['role', 'permission', 'acl', 'user role', 'role assignment'];
const PRIVILEGE_FIELDS = ['role', 'isAdmin', 'permissions'];

/** `name` is that of a method, or of an AWS command. */
export const changesSomething = (name: string): boolean => name !== 'send' && CHANGES.includes(wordsOf(name)[0] ?? '');

export const onlyReads = (name: string): boolean => READS.includes(wordsOf(name)[0] ?? '');

const HANDLES = ['client', 'repository', 'connection', 'collection', 'model', 'manager', 'builder', 'runner', 'entity', 'session', 'url'];

export const namesHandle = (name: string): boolean => hasWord(name, HANDLES);

/** It asks a store or a service for something, as opposed to giving a further handle on it: `getInvoice`, but not `getRepository`. */
export const namesRequest = (name: string): boolean => (changesSomething(name) || onlyReads(name)) && !namesHandle(name);

const LOCAL_WORK = ['sign', 'signer', 'encode', 'decode', 'parse', 'format', 'hash', 'encrypt', 'decrypt', 'populate', 'client'];

/** A client's method that works in the process, though it gives a promise: `signMessage`, `getClient`. */
export const worksLocally = (name: string): boolean => hasWord(name, LOCAL_WORK) || name === 'getAddress';

/** A write to a table of roles, or to a record's role. */
export const grantsPrivilege = (table: string, fields: readonly string[]): boolean =>
  PRIVILEGE_TABLES.includes(wordsOf(table).join(' ').replace(/s$/, '')) || fields.some((field) => PRIVILEGE_FIELDS.includes(field));

/** A URL whose last part names a question: `/users/get_current`. */
export const onlyAsks = (url: string): boolean =>
  url.includes('/') && ['get', 'list', 'search'].includes(wordsOf(url.slice(url.lastIndexOf('/')))[0] ?? '');

const ANY_TABLE = ['table', 'name', 'model', 'collection', 'entity', 'target', 'schema', 'db', 'string', 'base', 'mongoose', 'sequelize'];

/** A name such as `tableName` says that something is a table, and not which. */
export const namesAnyTable = (name: string): boolean => wordsOf(name).every((word) => ANY_TABLE.includes(word));

/** A field of a result that says that the call came through. */
export const namesSuccess = (name: string): boolean =>
  hasWord(name, ['ok', 'success', 'successful', 'succeeded', 'sent', 'delivered', 'accepted']);
