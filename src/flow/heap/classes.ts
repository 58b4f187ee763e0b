import { ingredientsOf, parameterAt } from '../../syntax/expressions';
import { thisOwner } from '../../syntax/names';
import type { Class, ClassMember, Expr, Write } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { extend } from '../builtins/externals';
import { propertiesSetOn } from '../builtins/objects';
import { argumentsOf, enter, returnsOf } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import { memberOf, slotValues } from '../eval/members';
import { passedThrough } from '../eval/variables';
import type { Flow } from '../flow';
import { injectedField } from '../packages/injection';
import { injectedByKey } from '../packages/keyed-injection';
import { heirsNaming, implementersOf, possibleReceivers, subclassesOf } from '../types/hierarchy';
import { orTyped } from '../types/types';
import type { Frame } from '../values/frame';
import {
  ABSENT,
  constant,
  each,
  isSubstantial,
  NOTHING,
  tag,
  tagAll,
  union,
  unknown,
  type ApiNode,
  type ClassValue,
  type FunctionValue,
  type Instance,
  type Lazy,
  type Slot,
  type Source,
  type Value,
  type Values,
} from '../values/value';
import { allocationSiteOf } from './allocation-sites';
import { setByDecorators } from './decorators';
import { amongSetValues, setInChain } from './setters';
import { computedSlots, hasComputedKey, writesTo, writtenValues } from './stores';
import { isWiring } from './wiring';

export const classValue = (flow: Flow, node: Class): ClassValue => ({ kind: 'class', node, frame: flow.open(node.parent) });
export const className = (node: Class): string => node.name || (node.home?.name ?? '');

export function construct(of: ClassValue, args: readonly Lazy[] | undefined, at?: Source): Instance {
  return { kind: 'instance', of, args, inexact: of.inexact, memos: new Map(), at, dependsOn: of.dependsOn, ambiguous: of.ambiguous };
}

export const anyInstance = (of: ClassValue): Instance => construct({ ...of, inexact: true }, undefined);

/** A class and its base classes, and the package's class at the top, if any. */
export interface Lineage {
  classes: readonly ClassValue[];
  external?: ApiNode;
}

export function lineageOf(flow: Flow, of: ClassValue): Lineage {
  const own: ClassValue = { kind: 'class', node: of.node, frame: of.frame };
  const base = of.node.extends;
  if (!base) return { classes: [own] };
  return flow.db.memo<Class, Lineage>(
    of.frame.memos,
    of.node,
    () => {
      const bases = evaluate(flow, base, of.frame);
      const parent = bases.find((value) => value.kind === 'class');
      const above = parent ? lineageOf(flow, parent) : { classes: [], external: bases.find((value) => value.kind === 'external') };
      return { classes: [own, ...above.classes], external: above.external };
    },
    { classes: [own] },
  );
}

export const descendsFrom = (flow: Flow, of: ClassValue, base: Class): boolean =>
  lineageOf(flow, of).classes.some(({ node }) => node === base);

export function isInstanceOf(flow: Flow, value: Value, type: Value): boolean | undefined {
  if (type.kind !== 'class' || value.kind !== 'instance') return value.kind === 'constant' ? false : undefined;
  if (descendsFrom(flow, value.of, type.node)) return true;
  return value.inexact && descendsFrom(flow, type, value.of.node) ? undefined : false;
}

interface Construction {
  frames: Map<Class, Frame>;
  /** What reaches the package's constructor. */
  args?: readonly Lazy[];
  site?: { call: Class['module']['calls'][number]; frame: Frame };
}

/** The constructors' frames for an instance, each with the arguments that `super()` hands up. */
export function constructionOf(flow: Flow, instance: Instance): Construction {
  return flow.db.memo<string, Construction>(
    instance.memos,
    `construction ${instance.dependsOn?.length ?? 0}`,
    () => {
      const construction: Construction = { frames: new Map(), args: instance.args };
      for (const { node, frame: closure } of lineageOf(flow, instance.of).classes) {
        if (!node.construct) continue;
        const frame = enter({ kind: 'function', fn: node.construct, closure, self: [instance] }, construction.args);
        frame.fromTypeOnly = !construction.args;
        construction.frames.set(node, frame);
        const call = node.construct.calls.find(({ callee }) => callee.kind === 'super');
        construction.args = call && argumentsOf(flow, call.args, frame);
        construction.site = call && { call, frame };
      }
      return construction;
    },
    { frames: new Map() },
  );
}

export function selfOf(flow: Flow, frame: Frame): Values {
  const fn = thisOwner(frame.fn);
  const own = frame.of(fn) ?? flow.open(fn);
  const { owner } = fn;
  if (own.self) return own.self;
  // `exports.later = function () { … }` is called on the module, unless it is made another object's method.
  const asExport: Values = fn.home?.kind === 'export' && fn.home.name !== 'default' ? [{ kind: 'module', file: fn.module.file }] : [];
  if (!owner) return [...asExport, unknown(frame.at(fn.head))];
  const closure = own.parent ?? flow.open(fn.module.main);
  if (owner.kind === 'object') return [{ kind: 'object', node: owner, frame: closure }];
  return flow.db.memo(
    own.memos,
    'this',
    () => {
      const of: ClassValue = { kind: 'class', node: owner, frame: closure, inexact: true, dependsOn: [{ fn, self: true }] };
      return [fn.isStatic ? of : construct(of, undefined)];
    },
    NOTHING,
  );
}

/** The bases of the class whose method runs in `frame`. */
function basesAt(flow: Flow, frame: Frame): Lineage {
  const fn = thisOwner(frame.fn);
  if (fn.owner?.kind !== 'class') return { classes: [] };
  const { classes, external } = lineageOf(flow, {
    kind: 'class',
    node: fn.owner,
    frame: frame.of(fn)?.parent ?? flow.open(fn.owner.parent),
  });
  return { classes: classes.slice(1), external };
}

export function superConstructors(flow: Flow, frame: Frame): Values {
  const { classes, external } = basesAt(flow, frame);
  const base = classes.find(({ node }) => node.construct);
  if (base?.node.construct) return [{ kind: 'function', fn: base.node.construct, closure: base.frame, self: selfOf(flow, frame) }];
  return external ? [external] : NOTHING;
}

export function superMember(flow: Flow, frame: Frame, name: string): Values {
  return each(selfOf(flow, frame), (self) =>
    self.kind === 'instance' || self.kind === 'class' ? lookUpIn(flow, basesAt(flow, frame), self, name, frame) : NOTHING,
  );
}

const writesByField = new WeakMap<Class, Map<string, Write[]>>();

function fieldWrites(node: Class, name: string, isStatic: boolean): Write[] {
  const fields = remember(writesByField, node, () => new Map<string, Write[]>());
  return remember(fields, isStatic ? `static ${name}` : name, () => findFieldWrites(node, name, isStatic));
}

function findFieldWrites(node: Class, name: string, isStatic: boolean): Write[] {
  const toThis = writesTo(node.module, 'this').filter(
    ({ fn }) => thisOwner(fn).owner === node && Boolean(thisOwner(fn).isStatic) === isStatic,
  );
  const toClass = isStatic ? writesTo(node.module, className(node)) : [];
  return [...toThis, ...toClass].filter(({ how, key }) => how === 'property' && key?.kind === 'literal' && key.value === name);
}

function memberNamed(node: Class, name: string, isStatic: boolean): ClassMember | undefined {
  for (const member of node.members) if (member.name === name && member.isStatic === isStatic) return member;
  return undefined;
}

export function fieldValues(flow: Flow, classes: readonly ClassValue[], self: Instance | ClassValue, name: string, reader?: Frame): Values {
  const isStatic = self.kind === 'class';
  const values: Value[] = [];
  for (const { node, frame } of classes) {
    const member = memberNamed(node, name, isStatic);
    if (member?.kind === 'method' || member?.kind === 'getter') break;
    const writes = fieldWrites(node, name, isStatic);
    const home = (writes.length > 0 && self.kind === 'instance' ? constructionOf(flow, self).frames.get(node) : undefined) ?? frame;
    // The reader's run counts only where it is a run on this same object.
    const sameObject =
      isStatic ||
      reader?.of(thisOwner(reader.fn))?.self?.some((other) => other.kind === 'instance' && other.memos === self.memos) !== false;
    const written = writtenValues(flow, writes, { home, self, reader: sameObject ? reader : undefined });
    const hasSeveral = (): boolean => flow.maySearch('far') && possibleReceivers(flow, node, false).length > 1;
    values.push(...(self.kind === 'instance' && written.length > 1 ? amongSetValues(written, writes, self, hasSeveral) : written));
    if (!member) continue;
    values.push(...injectedField(flow, node, member, frame));
    const { fn } = member;
    if (!fn) continue;
    const memos = self.kind === 'instance' ? self.memos : self.inexact ? new Map() : self.frame.memos;
    const key = self.kind === 'class' && self.node !== node ? `${self.node.start} ${name}` : member;
    const initial = flow.db.memo(
      memos,
      key,
      () => returnsOf(flow, enter({ kind: 'function', fn, closure: frame, self: [self] }, [])),
      NOTHING,
    );
    values.push(...passedThrough(injectedByKey(flow, member, frame, initial) ?? initial, name, frame.at(fn.head)));
    break;
  }
  return union(values);
}

/** What an instance's field gets from `Object.assign(this, options)` in a constructor, or from the code that made it. */
function givenLater(flow: Flow, classes: readonly ClassValue[], self: Instance, name: string): Values {
  const merged = classes.flatMap(({ node }) => {
    const merges = node.construct ? writesTo(node.module, 'this').filter(({ how, fn }) => how === 'merge' && fn === node.construct) : [];
    const frame = merges.length > 0 ? constructionOf(flow, self).frames.get(node) : undefined;
    const values = frame ? merges.flatMap(({ value }) => each(evaluate(flow, value, frame), (source) => memberOf(flow, source, name))) : [];
    return values.filter((value) => isSubstantial(value) || value.dependsOn);
  });
  const made = allocationSiteOf(self);
  return made?.home ? [...merged, ...propertiesSetOn(flow, made, flow.open(made.fn), name)] : merged;
}

/** The fields that a class's own code gives to an instance under names that it works out. */
export function computedFields(flow: Flow, self: Instance, classes = lineageOf(flow, self.of).classes): readonly Slot[] {
  return classes.flatMap(({ node, frame }) => {
    // Finding a setter's keys takes all its callers. That of a base class has those of every kind of record, and tells nothing of this one.
    const isOwn = !self.inexact && node === self.of.node;
    const writes = computedWritesIn(node).filter(
      (write) => !(isSetter(write, node) || decodesRow(write, node)) || (isOwn && flow.maySearch('far')),
    );
    return writes.length > 0 ? computedSlots(flow, writes, { home: constructionOf(flow, self).frames.get(node) ?? frame, self }) : [];
  });
}

/** `set(column, value) { this[column] = value; }` */
const isSetter = ({ key, fn }: Write, owner: Class): boolean =>
  key !== undefined && parameterAt(key)?.fn === fn && fn.owner === owner && fn !== owner.construct;

/** `load(row) { this[column] = decode(row.get(column)); }`, as the base class of an application's own records has it. */
function decodesRow({ value, fn }: Write, owner: Class): boolean {
  const method = thisOwner(fn);
  const isGiven = (part: Expr): boolean => part.kind === 'parameter' && part.fn === method;
  return method !== owner.construct && !isWiring(value) && ingredientsOf(value).some(isGiven);
}

export const computedWritesIn = (node: Class): Write[] =>
  writesTo(node.module, 'this').filter((write) => hasComputedKey(write) && thisOwner(write.fn).owner === node);

/** What a member is that no code sets by its name: a computed key or a decorator may. */
function givenUnnamed(flow: Flow, classes: readonly ClassValue[], self: Instance | ClassValue, name: string): Values {
  const computed = self.kind === 'instance' ? slotValues(flow, computedFields(flow, self, classes), name) : NOTHING;
  return computed.length > 0 ? computed : setByDecorators(flow, classes, self, name);
}

function lookUpIn(flow: Flow, { classes, external }: Lineage, self: Instance | ClassValue, name: string, reader?: Frame): Values {
  const isStatic = self.kind === 'class';
  const holder = classes.find(({ node }) => memberNamed(node, name, isStatic));
  const member = holder && memberNamed(holder.node, name, isStatic);
  if (holder && member?.fn && member.kind !== 'field') {
    const method: FunctionValue = { kind: 'function', fn: member.fn, closure: holder.frame, self: [self] };
    return member.kind === 'getter' ? returnsOf(flow, enter(method, [], reader?.call && { call: reader.call, frame: reader })) : [method];
  }
  const declared = fieldValues(flow, classes, self, name, reader);
  const later = self.kind === 'instance' ? givenLater(flow, classes, self, name) : NOTHING;
  const named = later.length > 0 ? union([...declared, ...later]) : declared;
  const values = named.length > 0 ? named : givenUnnamed(flow, classes, self, name);
  if (holder && member) return orTyped(flow, values.length > 0 ? values : [unknown(holder.frame.at(member))], member.type, holder.frame);
  if (values.length > 0) return values;
  if (!external) return classes.at(-1)?.node.extends || self.inexact ? [unknown()] : [ABSENT];
  const { args, site } = self.kind === 'instance' ? constructionOf(flow, self) : { args: undefined, site: undefined };
  return memberOf(flow, self.kind === 'instance' ? extend(external, args, site) : external, name);
}

const defines = (node: Class, name: string, isStatic: boolean): boolean =>
  memberNamed(node, name, isStatic)?.fn !== undefined || fieldWrites(node, name, isStatic).length > 0;

/** On what may be a subclass, a member is any of its overrides, and knowing the object would tell which. */
function withOverrides(flow: Flow, self: Instance | ClassValue, name: string, reader?: Frame): Values {
  const of = self.kind === 'class' ? self : self.of;
  const isStatic = self.kind === 'class';
  const own = lookUpIn(flow, lineageOf(flow, of), self, name, reader);
  const isFixed = !self.inexact || memberNamed(of.node, name, isStatic)?.isPrivate;
  const isOnlyDeclared =
    of.node.isAbstract && !isStatic && memberNamed(of.node, name, false) !== undefined && !defines(of.node, name, false);
  const overriding = isFixed
    ? []
    : [
        ...heirsNaming(flow, of.node, name).filter((node) => defines(node, name, isStatic)),
        ...(isOnlyDeclared ? implementersOf(flow, of.node) : []),
      ];
  if (overriding.length === 0) return own.map((value) => (value.kind === 'unknown' && self.inexact ? tag(value, self) : value));
  const overrides = overriding.flatMap((node) => {
    const subclass = classValue(flow, node);
    return lookUpIn(flow, lineageOf(flow, subclass), isStatic ? subclass : construct(subclass, undefined), name);
  });
  const isAbstract = !own.some(isSubstantial) || own.every(({ kind }) => kind === 'typed');
  return tagAll(union([...(isAbstract ? [] : own), ...overrides]), {
    dependsOn: self.dependsOn,
    ambiguous: overriding.length > 1 || !isAbstract || undefined,
  });
}

export function instanceMember(flow: Flow, instance: Instance, name: string, reader?: Frame): Values {
  if (name === 'constructor') return [{ ...instance.of, inexact: instance.inexact, dependsOn: instance.dependsOn }];
  const set = setInChain(flow, instance, name);
  return set.length > 0 ? set : withOverrides(flow, instance, name, reader);
}

export function staticMember(flow: Flow, of: ClassValue, name: string, reader?: Frame): Values {
  if (name === 'prototype') return [construct(of, undefined)];
  if (name !== 'name' || memberNamed(of.node, name, true)) return withOverrides(flow, of, name, reader);
  const at = of.frame.at(of.node.head);
  return [of.inexact && subclassesOf(flow, of.node).length > 0 ? tag(unknown(at), of) : constant(className(of.node), at)];
}
