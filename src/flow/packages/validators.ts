import { force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import type { Flow } from '../flow';
import { NOTHING, type ApiNode, type Values } from '../values/value';

// What a validator gives back has the fields of what it was given, so a worker may dispatch on either.

interface Validator {
  /** Held against `package path`. Its group is the path inside the checked value. */
  result: RegExp;
  /** The position of the value among the arguments. */
  input: number;
}

const INSIDE = String.raw`((?:\.\w+)*)$`;
const validator = (result: string, input: number): Validator => ({ result: new RegExp(`^(?:${result})${INSIDE}`), input });

const PACKAGES = /^(zod|joi|@hapi\/joi|yup|valibot|arktype|superstruct|(@sinclair\/)?typebox)\b/;

const VALIDATORS = [
  validator(String.raw`zod\S* .*\.(?:parse(?:Async)?\(\)|safeParse(?:Async)?\(\)\.data)`, 0),
  validator(String.raw`\S*joi (?:.*\.)?(?:validate\(\)\.value|validateAsync\(\)|attempt\(\))`, 0),
  validator(String.raw`yup .*\.(?:validate|validateSync|cast)\(\)`, 0),
  validator(String.raw`valibot (?:parse(?:Async)?\(\)|safeParse(?:Async)?\(\)\.output)`, 1),
  validator(String.raw`arktype .*\.assert\(\)`, 0),
  validator(String.raw`superstruct (?:create|mask)\(\)`, 0),
  validator(String.raw`\S*typebox\S* (?:Value\.)?(?:Parse|Decode|Cast)\(\)`, -1),
];

/** The part of a job that a validator's result, or a field of it, stands for. Empty for any other value. */
export function validatedJobPart(flow: Flow, { package: from, path, last }: ApiNode): Values {
  for (const { result, input } of last?.args && PACKAGES.test(from) ? VALIDATORS : []) {
    const inside = result.exec(`${from} ${path}`)?.[1];
    if (inside === undefined) continue;
    const jobs = force(flow, last?.args?.at(input)).filter(({ kind }) => kind === 'job');
    return inside
      .split('.')
      .slice(1)
      .reduce<Values>((values, name) => fieldOf(flow, values, name), jobs);
  }
  return NOTHING;
}
