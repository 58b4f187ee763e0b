import { ingredientsOf } from '../syntax/expressions';
import { publicCallName } from '../syntax/public-names';
import type { Call, Expr } from '../syntax/tree';
import { hasWord } from './words';

// A value is taken to be another one each time, a time or a random id, by the public name of what makes it.

const RANDOM = ['uuid', 'uuidv', 'random', 'nanoid', 'cuid', 'uid', 'ulid'];
const MAKERS = ['Date', 'now', 'dayjs', 'moment', 'v4', 'v7', 'createId', 'generateId'];

/** `name` is that of a function that is called. */
export const makesFreshValue = (name: string): boolean => MAKERS.includes(name) || hasWord(name, RANDOM);

const isFreshCall = (call: Call): boolean =>
  (call.args.length === 0 || !MAKERS.includes(publicCallName(call))) && makesFreshValue(publicCallName(call));

export const isFreshValue = (expr: Expr): boolean => ingredientsOf(expr).some((part) => part.kind === 'call' && isFreshCall(part));
