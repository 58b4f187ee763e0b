import { uncast } from '../../syntax/names';
import type { Fn, Write } from '../../syntax/tree';
import { chooseAmong } from '../eval/conditions';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import { isSubstantial, NOTHING, tagAll, type Instance, type Value, type Values } from '../values/value';
import { writesTo } from './stores';

// Fields that a method sets, and not the constructor: `job().on('mail')`, `lane.open('mail')`.

const fieldsSetBy = (fn: Fn): Write[] =>
  writesTo(fn.module, 'this').filter((write) => write.fn === fn && write.how === 'property' && write.key?.kind === 'literal');

/** A method that sets fields from its arguments and returns its own object. */
export const isChainedSetter = (fn: Fn): boolean =>
  fn.returns.length === 1 &&
  fn.parameters.length > 0 &&
  fn.returns.every(({ value }) => uncast(value).kind === 'this') &&
  fieldsSetBy(fn).length > 0;

/** An object as it is after a run of a chained setter. */
export const afterSetter = (value: Value, run: Frame): Value =>
  value.kind === 'instance' ? { ...value, setBy: [run, ...(value.setBy ?? [])] } : value;

/** What the last setter of an object's chain that sets a field has put there. */
export function setInChain(flow: Flow, { setBy = [] }: Instance, name: string): Values {
  for (const run of setBy) {
    const writes = fieldsSetBy(run.fn).filter(({ key }) => key?.kind === 'literal' && key.value === name);
    if (writes.length > 0) return flow.db.memo(run.memos, `set ${name}`, () => chooseAmong(flow, writes, run, false), NOTHING);
  }
  return NOTHING;
}

/** Where the callers of one setter have put several values into a field, it takes knowing the object to tell which it holds. */
export function amongSetValues(values: Values, writes: readonly Write[], self: Instance, hasSeveral: () => boolean): Values {
  const [setter, ...others] = new Set(writes.map(({ fn }) => fn).filter((fn) => fn !== self.of.node.construct));
  if (!setter || others.length > 0 || setter.parameters.length === 0 || values.filter(isSubstantial).length < 2) return values;
  const isOpen = isChainedSetter(setter) || (self.dependsOn !== undefined && hasSeveral());
  return isOpen ? tagAll(values, { dependsOn: self.dependsOn, ambiguous: true }) : values;
}
