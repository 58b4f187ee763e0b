import { hasWord, wordsOf } from './words';

// What a function is there for, by its public name. These choose what the request side lists beside a producer, and decide no link.

const ENQUEUES = ['enqueue', 'queue', 'schedule', 'dispatch', 'trigger', 'publish', 'emit', 'send', 'notify', 'job', 'task'];
const CHANGES = ['create', 'update', 'upsert', 'insert', 'delete', 'save', 'destroy', 'remove', 'query'];

export const saysItEnqueues = (name: string): boolean => hasWord(name, ENQUEUES);

export const changesRecords = (name: string): boolean => CHANGES.includes(wordsOf(name)[0] ?? '');

export const setsUp = (name: string): boolean => ['init', 'initialize', 'bootstrap', 'main'].includes(name);

/** An audit trail is written after the record that a job is about, and is not that record. */
export const writesAuditTrail = (names: readonly string[]): boolean => names.some((name) => hasWord(name, ['audit']));

/** In a `catch`, it undoes or lets go, and tells nobody of the error. */
export const onlyCleansUp = (name: string): boolean => hasWord(name, ['rollback', 'release']);

/** A transaction that is there to hold a lock has no rows for a job to miss. */
export const takesLock = (name: string): boolean => hasWord(name, ['lock', 'advisory']);

/** A platform or a framework may call a function for having this name. */
export const mayBeConvention = (name: string): boolean =>
  /^(default|constructor|main|action|loader|load|register|seed|up|down|[A-Z]+|(on|before|after)[A-Z]\w*|\w*[hH]andler)$/.test(name);
