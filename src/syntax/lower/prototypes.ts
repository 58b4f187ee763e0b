import type { Class, Expr, Fn, Module, Write } from '../tree';

/** The class that a constructor function stands for. It takes the function's place in its variable. */
function classOf(module: Module, name: Expr): Class | undefined {
  const [definition, ...others] = name.kind === 'ref' ? (name.binding?.definitions ?? []) : [];
  const fn = definition?.value;
  if (fn?.kind === 'class') return fn;
  if (!definition || others.length > 0 || name.kind !== 'ref' || fn?.kind !== 'function' || !fn.parent) return undefined;
  const owner: Class = {
    kind: 'class',
    module,
    parent: fn.parent,
    name: name.name,
    head: fn.head,
    home: fn.home,
    isAbstract: false,
    implements: [],
    construct: fn,
    members: [],
    decorators: [],
    start: fn.start,
    end: fn.end,
  };
  Object.assign(fn, { owner, home: { kind: 'property', name: 'constructor' } });
  definition.value = owner;
  module.classes.push(owner);
  return owner;
}

/** `Mailer.prototype.send = function () {}`, or `Mailer.prototype = { send() {} }`. */
function methodsIn({ how, target, key, value }: Write): { of: Expr; name: string; fn: Fn }[] {
  if (how !== 'property' || key?.kind !== 'literal') return [];
  if (target.kind === 'member' && target.name === 'prototype' && value.kind === 'function')
    return [{ of: target.object, name: String(key.value), fn: value }];
  if (key.value !== 'prototype' || value.kind !== 'object') return [];
  return value.properties.flatMap(({ name, value: fn, isGetter }) =>
    name !== undefined && fn.kind === 'function' && !isGetter ? [{ of: target, name, fn }] : [],
  );
}

/** The names of the functions that give their object all its members themselves, and that the file constructs or exports. */
function plainConstructors({ writes, calls, assigned }: Module): Expr[] {
  const filling = new Set<Expr>(writes.flatMap(({ target, fn }) => (target.kind === 'this' && !fn.owner && !fn.isArrow ? [fn] : [])));
  const isFilling = (name: Expr): boolean =>
    name.kind === 'ref' && (name.binding?.definitions.some(({ value }) => filling.has(value)) ?? false);
  return filling.size > 0 ? [...calls.flatMap(({ isNew, callee }) => (isNew ? [callee] : [])), ...assigned].filter(isFilling) : [];
}

/** Reads constructor functions, and the methods on their prototypes, as classes. Names must be resolved first. */
export function lowerPrototypes(module: Module): void {
  for (const name of plainConstructors(module)) classOf(module, name);
  for (const { of, name, fn } of module.writes.flatMap(methodsIn)) {
    const owner = classOf(module, of);
    if (!owner || fn.isArrow || fn.parent !== owner.parent) continue;
    Object.assign(fn, { owner, isStatic: false, home: { kind: 'property', name } });
    owner.members.push({ name, kind: 'method', isStatic: false, isPrivate: false, fn, decorators: [], start: fn.start, end: fn.end });
  }
}
