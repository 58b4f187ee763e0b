import { asksForInjection, asksForInstance, guessRegistered, isRegistration } from '../../heuristics/registered-key';
import { filesRegistering } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { uncast } from '../../syntax/names';
import type { ClassMember } from '../../syntax/tree';
import { evaluate, force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { className, construct } from '../heap/classes';
import type { Frame } from '../values/frame';
import { typeValues } from '../types/types';
import { NOTHING, onlyString, tag, union, type Lazy, type Values } from '../values/value';

/** An object of the class that is registered under a key, where there is only one such class. */
const registeredUnderKey = defineQuery({ onCycle: [] }, (flow: Flow, key: string): Values => {
  const registered = filesRegistering(flow, key)
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .flatMap(({ name, args: [first, second], fn }) =>
      isRegistration(name) && first?.kind === 'literal' && first.value === key && second ? evaluate(flow, second, flow.open(fn)) : [],
    );
  const [only, other] = union(registered);
  return only?.kind === 'class' && !other ? [construct(only, undefined)] : NOTHING;
});

/**
 * What a field holds that is written as `inject('key')`, where that call gives no object of a class by itself. It is a guess, unless
 * the field's declared type is that same class.
 */
export function injectedByKey(flow: Flow, { fn, type }: ClassMember, frame: Frame, initial: Values): Values | undefined {
  const written = fn?.returns[0] && uncast(fn.returns[0].value);
  if (written?.kind !== 'call' || !asksForInjection(written.name) || initial.some(({ kind }) => kind === 'instance')) return undefined;
  const [first] = written.args;
  const key = first && onlyString(evaluate(flow, first, flow.open(written.fn)));
  const [made] = key ? registeredUnderKey(flow, key) : NOTHING;
  if (!key || made?.kind !== 'instance') return undefined;
  const isDeclared = type && typeValues(flow, type, frame).some((value) => value.kind === 'instance' && value.of.node === made.of.node);
  return [isDeclared ? made : tag(made, { guess: guessRegistered(key, className(made.of.node)) })];
}

/** What `box.instantiate(Class)` gives where the call cannot be followed to an object of a class, marked as a guess. */
export function orInstantiated(flow: Flow, method: string, args: readonly Lazy[], result: Values): Values {
  if (!asksForInstance(method) || result.some(({ kind }) => kind === 'instance')) return result;
  const made = force(flow, args[0]).flatMap((value) =>
    value.kind === 'class' ? [tag(construct(value, undefined), { guess: guessRegistered(`${method}()`, className(value.node)) })] : [],
  );
  return made.length > 0 ? made : result;
}
