import { defineQuery } from '../../query/define';
import type { Call, Class, Fn } from '../../syntax/tree';
import { extend, invocationsOf } from '../builtins/externals';
import { argumentsOf, enter, type CallSite } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { classValue, lineageOf } from '../heap/classes';
import { elementsOf } from '../heap/collections';
import { applicationsIn, NESTED_DECORATORS, partsOfDecorator } from '../heap/decorators';
import { writesTo } from '../heap/stores';
import {
  constant,
  each,
  known,
  listOf,
  onlyString,
  stringOf,
  tagAll,
  tagsOf,
  union,
  type ApiNode,
  type ClassValue,
  type Instance,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';
import { tokenKey } from './nest-modules';

// What decorators store on classes and methods, and the calls that read it back.

/** One stored value. `on` is the class, or the method's function; `property` is set where it is stored under a member's name. */
interface Mark {
  key: Values;
  value: Lazy;
  on: Class | Fn;
  property?: string;
  /** The decorator, as it is written on the class or member. */
  by: Call;
}

const holderOf = (value: Value): Class | Fn | undefined =>
  value.kind === 'class' ? value.node : value.kind === 'instance' ? value.of.node : value.kind === 'function' ? value.fn : undefined;

/** A decorator from `Reflector.createDecorator()` is its own key, and goes by the call that made it. */
export function metadataKey(key: Value): unknown {
  const maker = key.kind === 'external' ? invocationsOf(key).find(({ path }) => path === 'Reflector.createDecorator()') : undefined;
  return maker ? maker.call : tokenKey(key);
}

/** What is stored by a list that is read, added to and stored again. */
function withPushed(flow: Flow, stored: Lazy): Lazy {
  if (!('expr' in stored) || stored.expr.kind !== 'ref') return stored;
  const { expr, frame } = stored;
  const pushed = writesTo(frame.fn.module, expr.name).filter(({ how, fn }) => how === 'push' && fn === frame.fn);
  return pushed.length > 0
    ? known([
        listOf(
          pushed.map(({ value }) => ({ expr: value, frame })),
          false,
        ),
      ])
    : stored;
}

/** The marks that one decorator leaves, when it is applied with these arguments. */
function marksLeftBy(flow: Flow, decorator: Value, applied: readonly Lazy[], on: Class | Fn, by: Call, depth = 0): Mark[] {
  if (depth > NESTED_DECORATORS) return [];
  if (decorator.kind === 'external') {
    const [first, second] = decorator.last?.args ?? [];
    if (decorator.path === 'SetMetadata()' && second) return [{ key: force(flow, first), value: second, on, by }];
    if (decorator.path === 'Reflect.metadata()' && second)
      return [{ key: force(flow, first), value: second, on: by.decorates?.owner ?? on, property: by.decorates?.member?.name, by }];
    if (decorator.path === 'Reflector.createDecorator()()') return [{ key: [decorator], value: first ?? known([]), on, by }];
    const parts = partsOfDecorator(flow, decorator).filter((part) => part !== decorator);
    return parts.flatMap((part) => marksLeftBy(flow, part, applied, on, by, depth + 1));
  }
  if (decorator.kind !== 'function') return [];
  const frame = enter(decorator, applied);
  return decorator.fn.calls.flatMap((call): Mark[] => {
    const args = argumentsOf(flow, call.args, frame);
    if (call.name !== 'defineMetadata')
      return call.callee.kind === 'call'
        ? evaluate(flow, call.callee, frame).flatMap((inner) => marksLeftBy(flow, inner, args, on, by, depth + 1))
        : [];
    const [key, value = known([]), target, property] = args;
    const mark = { key: force(flow, key), value: withPushed(flow, value), property: onlyString(force(flow, property)), by };
    return force(flow, target)
      .flatMap((holder) => holderOf(holder) ?? [])
      .map((holder) => ({ ...mark, on: holder }));
  });
}

/** All that the decorators of a class and of its members store. */
export const marksIn = defineQuery({ onCycle: [] }, (flow: Flow, node: Class): readonly Mark[] => {
  const of = classValue(flow, node);
  return applicationsIn(of).flatMap(({ by, on, args }) =>
    by.kind === 'call' ? evaluate(flow, by, of.frame).flatMap((decorator) => marksLeftBy(flow, decorator, args, on, by)) : [],
  );
});

/** What is stored under a key on a class, an instance's class or a method. Undefined where the target is none of these. */
export function metadataOn(flow: Flow, keys: Values, target: Value, property?: string): Values | undefined {
  const holder = holderOf(target);
  const owner = holder?.kind === 'class' ? holder : holder?.owner;
  if (!holder || owner?.kind !== 'class' || (target.kind !== 'function' && (target as ClassValue | Instance).inexact)) return undefined;
  const wanted = keys.map(metadataKey);
  const found = lineageOf(flow, classValue(flow, owner)).classes.map(({ node }) =>
    marksIn(flow, node).filter(
      (mark) =>
        (mark.on === holder || (holder.kind === 'class' && mark.on === node)) &&
        mark.property === property &&
        mark.key.some((key) => wanted.includes(metadataKey(key))),
    ),
  );
  const values = (found.find((marks) => marks.length > 0) ?? []).flatMap(({ value, by }) => tagAll(force(flow, value), { markedBy: by }));
  return values.length > 0 ? union(values) : [constant(undefined)];
}

/** `Reflect.getMetadata(key, target)` and NestJS's `reflector.get(key, target)`. */
export function metadataCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const isReflect = callee.package === 'global' && /^Reflect\.get(Own)?Metadata$/.test(callee.path);
  if (!isReflect && !(callee.package === '@nestjs/core' && /^Reflector\(\)\.(get|getAllAndOverride)$/.test(callee.path))) return undefined;
  const targets = each(force(flow, args[1]), (target) => (target.kind === 'array' ? elementsOf(flow, target) : [target]));
  const properties = args[2] ? force(flow, args[2]).map(stringOf) : [undefined];
  const found = targets.flatMap((target) =>
    properties.flatMap((property) => (args[2] && property === undefined ? [] : [metadataOn(flow, force(flow, args[0]), target, property)])),
  );
  if (found.some(Boolean)) return union(found.flatMap((values) => values ?? []));
  // A caller that knows the target knows what is stored on it.
  const { dependsOn } = tagsOf(targets);
  return dependsOn && [{ ...extend(callee, args, site), dependsOn }];
}
