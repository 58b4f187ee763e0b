import { force } from '../evaluate';
import type { Flow } from '../flow';
import { type External, type Lazy, type Values, stringOf, tag, unknown } from '../value';

const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

const JOINS: Readonly<Record<string, (words: string[]) => string>> = {
  snake: (words) => words.join('_'),
  kebab: (words) => words.join('-'),
  param: (words) => words.join('-'),
  constant: (words) => words.join('_').toUpperCase(),
  camel: (words) => words.map((word, index) => (index > 0 ? capitalised(word) : word)).join(''),
};

/** `snakeCase('OrderPaid')` and its like, by which a queue is named after a class. */
export function caseCall(flow: Flow, callee: External, args: readonly Lazy[]): Values | undefined {
  const [, style = ''] =
    /^(?:lodash(?:-es)?|change-case)[ /.](snake|kebab|param|constant|camel)[cC]ase ?$/.exec(`${callee.package} ${callee.path}`) ?? [];
  const join = JOINS[style];
  if (!join) return undefined;
  return force(flow, args[0]).map((value) => {
    const words = stringOf(value)?.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g);
    return words && value.kind === 'constant'
      ? { ...value, value: join(words.map((word) => word.toLowerCase())) }
      : tag(unknown(value.at), value);
  });
}
