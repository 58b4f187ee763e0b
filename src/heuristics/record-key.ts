import { makesFreshValue } from './fresh-value';
import { hasWord, wordsOf } from './words';

// Whether a job's key names one record for good is told from the public names of its parts, and whether the record comes again from the
// names of its routes. A part that has no public name may be anything, so nothing is said of its key.

const IDENTIFIES = ['id', 'uid', 'uuid', 'guid', 'slug', 'name', 'number', 'email', 'sku', 'code', 'ref', 'reference', 'identifier'];
/** With such a part, the same record gets another key each time that it matters. */
const CHANGES =
  'version revision rev hash digest checksum etag updated modified time timestamp date day month week period attempt seq sequence count nonce delivery iso at'.split(
    ' ',
  );
const OCCASIONS = ['event', 'request', 'message'];
/** A record is deleted only once, however many ways there are to do it. */
const ONCE = ['delete', 'purge', 'erase', 'destroy', 'deletion'];
const REPEATS =
  'put patch retry resend rerun reprocess regenerate reindex rebuild recalculate recompute re refresh sync resync update edit'.split(' ');
const CREATES = ['create', 'insert'];

export const namesRecord = (part: string): boolean => IDENTIFIES.includes(wordsOf(part).at(-1) ?? '');

export const changesEachTime = (part: string): boolean =>
  part === '' ||
  hasWord(part, CHANGES) ||
  (hasWord(part, OCCASIONS) && hasWord(part, ['id']) && !part.includes('.')) ||
  (part.endsWith('()') && makesFreshValue(part.slice(0, -2)));

export const happensOnce = (job: string): boolean => hasWord(job, ONCE);

export const happensAgain = (route: string): boolean => hasWord(route, REPEATS);

/** `name` is that of a function that is called. */
export const createsRecord = (name: string): boolean => {
  const [first = '', second = ''] = wordsOf(name);
  return CREATES.includes(first === 'bulk' ? second : first) || (makesFreshValue(name) && !['Date', 'now'].includes(name));
};
