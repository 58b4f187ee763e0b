import { wordsOf } from './words';

/** `isAllowed`, `hasQuota`: a name that stands for a yes or no, and not for a record that may be missing. */
export const looksLikeFlag = (name: string): boolean => ['is', 'has', 'can', 'should', 'may'].includes(wordsOf(name)[0] ?? '');
