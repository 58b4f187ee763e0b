import { uncast } from '../../syntax/names';
import type { Binding, Call, Expr } from '../../syntax/tree';

/** Methods that only the language's own strings, arrays and numbers have. */
const BUILT_IN = new RegExp(`^(${[
  'map|flatMap|forEach|filter|reduce|some|every|findIndex|findLast|sort|toSorted|reverse|slice|splice|concat|flat|includes|indexOf|lastIndexOf',
  'unshift|shift|pop|split|trim|trimStart|trimEnd|startsWith|endsWith|toLowerCase|toUpperCase|replaceAll|match|matchAll|substring|substr|padStart|padEnd',
  'charAt|charCodeAt|localeCompare|toString|toFixed|toISOString|getTime',
].join('|')})$`);
const PURE_GLOBAL = /^(Array|Object|Math|Number|String|Boolean|Map|Set|WeakMap|RegExp|isNaN)$/;

/** A call of the language's own, which runs nothing but its callbacks. */
export function isBuiltIn({ callee, name }: Call): boolean {
  const head = callee.kind === 'member' ? callee.object : callee;
  return (head.kind === 'ref' && !head.binding && PURE_GLOBAL.test(head.name)) || (callee.kind === 'member' && head.kind !== 'this' && BUILT_IN.test(name));
}

const verdicts = new WeakMap<Binding, boolean>();

function holdsData(binding: Binding): boolean {
  let verdict = verdicts.get(binding);
  if (verdict === undefined) {
    verdicts.set(binding, true);
    verdict = !binding.topLevel && binding.definitions.length > 0 && binding.definitions.every(({ value }) => value.kind === 'literal' || isWorkingData(value));
    verdicts.set(binding, verdict);
  }
  return verdict;
}

/**
 * Whether an expression is a collection that a function fills as it goes, or comes out of one.
 * Evaluating those costs most of a walk's time, and they hold no configuration and no code.
 */
export function isWorkingData(written: Expr): boolean {
  const expr = uncast(written);
  switch (expr.kind) {
    case 'ref': return expr.binding !== undefined && holdsData(expr.binding);
    case 'array': return expr.elements.every((element) => element.kind === 'spread' && isWorkingData(element.value));
    case 'object': return expr.properties.length === 0;
    case 'member': return isWorkingData(expr.object);
    case 'element':
    case 'key':
    case 'default': return isWorkingData(expr.value);
    case 'binary': return isWorkingData(expr.left);
    case 'opaque': return true;
    case 'template': return expr.parts.some(isWorkingData);
    case 'parameter': {
      const { callee } = expr.fn.passedTo?.call ?? {};
      return callee?.kind === 'member' && isWorkingData(callee.object);
    }
    case 'call':
      if (expr.isNew) return /^(Weak)?(Map|Set)$/.test(expr.name);
      return expr.name === 'reduce' || (expr.callee.kind === 'member' && isWorkingData(expr.callee.object)) || (isBuiltIn(expr) && expr.args.some(isWorkingData));
    default: return false;
  }
}
