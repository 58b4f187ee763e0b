import { assignedTo, ingredientsOf } from '../syntax/expressions';
import { rootOf } from '../syntax/names';
import { publicCallName } from '../syntax/public-names';
import type { Call, Expr } from '../syntax/tree';
import { hasWord } from './words';

// A value is taken to be another one each time, a time or a random id, by the public name of what makes it.

const RANDOM = ['uuid', 'uuidv', 'random', 'nanoid', 'cuid', 'uid', 'ulid'];
const MAKERS = ['Date', 'now', 'dayjs', 'moment', 'v4', 'v7', 'createId', 'generateId'];

/** `name` is that of a function that is called. */
export const makesFreshValue = (name: string): boolean => MAKERS.includes(name) || hasWord(name, RANDOM);

const ID_PACKAGE = /^(nanoid|@paralleldrive\/cuid2|ulid|hyperid)\b/;

/** The function that is called comes from a package of ids, or was made by one: `const nextId = customAlphabet(letters, 9)`. */
export function drawsId({ callee }: Call): boolean {
  const isOfPackage = (expr: Expr, depth: number): boolean => {
    const root = rootOf(expr);
    return root.kind === 'import'
      ? ID_PACKAGE.test(root.specifier)
      : depth < 2 && assignedTo(root).some((value) => isOfPackage(value, depth + 1));
  };
  return callee.kind === 'ref' && isOfPackage(callee, 0);
}

const isFreshCall = (call: Call): boolean =>
  drawsId(call) || ((call.args.length === 0 || !MAKERS.includes(publicCallName(call))) && makesFreshValue(publicCallName(call)));

export const isFreshValue = (expr: Expr): boolean => ingredientsOf(expr).some((part) => part.kind === 'call' && isFreshCall(part));
