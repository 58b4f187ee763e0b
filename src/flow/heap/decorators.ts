import { defineQuery } from '../../query/define';
import type { Class, Expr, Fn } from '../../syntax/tree';
import { parameterBehind } from '../contexts/receivers';
import { enter, returnsOf } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { slotValues } from '../eval/members';
import type { Flow } from '../flow';
import { constant, known, NOTHING, type ClassValue, type Instance, type Lazy, type Slot, type Value, type Values } from '../values/value';
import { classValue, construct, fieldValues } from './classes';
import { slotsWrittenIn } from './stores';

// What decorators do to the class that they stand on.

/** A decorator that calls another, which calls another. */
export const NESTED_DECORATORS = 4;

/** One decorator as it is written, what it stands on, and the arguments that the language calls it with. */
export interface Application {
  by: Expr;
  on: Class | Fn;
  args: readonly Lazy[];
}

/** The decorators that NestJS's `applyDecorators(…)` is made of. Any other is itself. */
export function partsOfDecorator(flow: Flow, decorator: Value): Values {
  const parts = decorator.kind === 'external' && decorator.path === 'applyDecorators()' ? decorator.last?.args : undefined;
  return parts ? parts.flatMap((part) => force(flow, part)).flatMap((part) => partsOfDecorator(flow, part)) : [decorator];
}

/** Those, and the decorators of packages that one of the application's own applies in turn: `(...target) => Process(name)(...target)`. */
export function packageDecoratorsIn(flow: Flow, decorator: Value, depth = 0): Values {
  if (decorator.kind !== 'function')
    return partsOfDecorator(flow, decorator).flatMap((part) =>
      part.kind === 'function' ? packageDecoratorsIn(flow, part, depth + 1) : [part],
    );
  const frame = enter(decorator, undefined);
  const isTarget = (expr: Expr | undefined): boolean =>
    expr !== undefined && parameterBehind(expr.kind === 'spread' ? expr.value : expr)?.fn === decorator.fn;
  return (depth < NESTED_DECORATORS ? decorator.fn.calls : [])
    .filter(({ callee, args }) => callee.kind !== 'member' && isTarget(args[0]))
    .flatMap(({ callee }) => evaluate(flow, callee, frame))
    .flatMap((inner) => packageDecoratorsIn(flow, inner, depth + 1));
}

/** The decorators of a class and of its members. */
export function applicationsIn(of: ClassValue): Application[] {
  const { node } = of;
  const onMembers = node.members.flatMap(({ name, fn, decorators, isStatic }) => {
    if (decorators.length === 0) return [];
    const self = isStatic ? of : construct(of, undefined);
    const method: Values = fn ? [{ kind: 'function', fn, closure: of.frame, self: [self] }] : [];
    const descriptor: Value = { kind: 'table', isMap: false, slots: [{ key: constant('value'), value: known(method) }] };
    const args = [known([self]), known([constant(name)]), known([descriptor])];
    return decorators.map((by) => ({ by, on: fn ?? node, args }));
  });
  return [...node.decorators.map((by) => ({ by, on: node, args: [known([of])] })), ...onMembers];
}

/** What the application's own decorators write to a class and to its prototype, and the subclasses that they put in its place. */
interface Changes {
  class: Slot[];
  instance: Slot[];
  subclasses: ClassValue[];
}

const changesTo = defineQuery({ onCycle: undefined }, (flow: Flow, node: Class): Changes | undefined => {
  const of = classValue(flow, node);
  const changes: Changes = { class: [], instance: [], subclasses: [] };
  for (const { by, on, args } of applicationsIn(of)) {
    for (const decorator of evaluate(flow, by, of.frame)) {
      if (decorator.kind !== 'function') continue;
      const { fn } = decorator;
      const frame = enter(decorator, args);
      for (const write of fn.module.writes) {
        if (write.fn !== fn || (write.how !== 'property' && write.how !== 'merge')) continue;
        for (const target of evaluate(flow, write.target, frame))
          if ((target.kind === 'class' && target.node === node) || (target.kind === 'instance' && target.of.node === node))
            changes[target.kind].push(...slotsWrittenIn(flow, write, frame).filter(({ key }) => key.kind === 'constant'));
      }
      if (on === node && fn.module.classes.some(({ parent }) => parent === fn))
        changes.subclasses.push(
          ...returnsOf(flow, frame).filter((made): made is ClassValue => made.kind === 'class' && made.node !== node),
        );
    }
  }
  return changes;
});

const isDecorated = ({ node }: ClassValue): boolean =>
  node.decorators.length > 0 || node.members.some(({ decorators }) => decorators.length > 0);

/** A field that a decorator gives to one of these classes. The first class to have it counts. */
export function setByDecorators(flow: Flow, classes: readonly ClassValue[], self: Instance | ClassValue, name: string): Values {
  for (const { node } of classes.filter(isDecorated)) {
    const changes = changesTo(flow, node);
    const values = changes ? [...fieldValues(flow, changes.subclasses, self, name), ...slotValues(flow, changes[self.kind], name)] : [];
    if (values.length > 0) return values;
  }
  return NOTHING;
}
