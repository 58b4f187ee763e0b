import { type CallSite, enter } from '../eval/calls';
import { chooseAmong } from '../eval/conditions';
import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { type ApiNode, type Lazy, type Value, type Values, each, unknown } from '../values/value';

const CALLED = /^effect(?: Effect\.|\/Effect )(\w+)$/;

const nameOf = ({ package: from, path }: ApiNode): string | undefined =>
  from.startsWith('effect') ? CALLED.exec(`${from} ${path}`)?.[1] : undefined;

export const isEffectType = (type: ApiNode): boolean => nameOf(type) === 'Effect';

/** A generator's first return stands for its iterator. The others give the result. */
function resultOf(flow: Flow, generator: Value, site?: CallSite): Values {
  if (generator.kind !== 'function' || generator.fn.returns.length < 2) return [unknown(generator.at)];
  const { returns } = generator.fn;
  return flow.once(returns, () => chooseAmong(flow, returns.slice(1), enter(generator, [], site), true), [unknown()]);
}

/** An Effect stands for its result, as a promise does. Undefined for the calls that make or run none. */
export function effectCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const name = nameOf(callee);
  if (name === 'gen') return each(force(flow, args.at(-1)), (generator) => resultOf(flow, generator, site));
  return name === 'succeed' || name === 'runPromise' || name === 'runSync' ? force(flow, args[0]) : undefined;
}
