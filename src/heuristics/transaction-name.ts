import { hasWord } from './words';

// A field or a type that cannot be followed to its source is taken for a database transaction by its name. That only ever keeps a
// warning back.

export const namesTransaction = (name: string): boolean => hasWord(name, ['tx', 'trx', 'txn', 'transaction']) && !hasWord(name, ['id']);
