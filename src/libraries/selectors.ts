import type { ApiCall, ApiValue } from '../flow';
import type { SelectorData } from '../workspace/declaration-schema';
import type { Option } from './policy';

/** Where a call holds something. A function is the way out, for what data cannot say. */
export type Selector = SelectorData | ((call: ApiCall, item: ApiValue | undefined) => ApiValue);
type Source = Exclude<SelectorData, string | number | unknown[]>;

export const arg = (index: number, path?: string): Source => ({ arg: index, path });
export const lastArg = (path?: string): Source => arg(-1, path);
/** An argument of the call that made the receiver: `argOf('Queue', 0)` in `new Queue(name).add()`. `()` is a default export. */
export const argOf = (of: string, index: number, path?: string): Source => ({ of, arg: index, path });
/** An argument of a builder's step: `stepArg('retries', 0)` in `createJob().retries(3)`. */
export const stepArg = (step: string, index: number, path?: string): Source => ({ step, arg: index, path });
/** The element of the list that a rule's `each` selects. */
export const item = (path?: string): Source => ({ item: true, path });

function sourceValue(call: ApiCall, { arg: index = 0, of, step, item: isItem, method }: Source, element: ApiValue | undefined): ApiValue {
  if (isItem) return element ?? call.term(undefined);
  if (method !== undefined) return call.decorated.owner.instance().get(method);
  if (of !== undefined) return call.makerArgument(of.replace(/\(\)$/, ''), index);
  return step === undefined ? call.arg(index) : (call.later(step).at(-1)?.arg(index) ?? call.term(undefined));
}

export function select(call: ApiCall, selector: Selector | undefined, element?: ApiValue): ApiValue {
  if (typeof selector === 'function') return selector(call, element);
  if (typeof selector !== 'object') return call.term(selector);
  if (Array.isArray(selector)) return selector.map((one) => select(call, one, element)).reduce((first, next) => first.or(next));
  const value = sourceValue(call, selector, element);
  return selector.path === undefined ? value : value.get(selector.path);
}

/** The first choice that is given, and who gives it. A fixed value is the library's own. */
export function selectOption(call: ApiCall, selector: Selector | undefined, element?: ApiValue): Option | undefined {
  for (const choice of Array.isArray(selector) ? selector : [selector]) {
    const term = select(call, choice, element);
    const isFixed = typeof choice === 'string' || typeof choice === 'number';
    if (term.isGiven && !term.isDoubtful)
      return { term, origin: isFixed ? 'library' : typeof choice === 'object' && choice.of ? 'queue' : 'call' };
  }
  return undefined;
}
