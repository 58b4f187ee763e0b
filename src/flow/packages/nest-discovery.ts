import { filesImportedBy } from '../../index/module-graph';
import { filesCalling, filesNaming } from '../../index/searches';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import type { Call, Class } from '../../syntax/tree';
import { callersOf, callsOfResult } from '../contexts/callers';
import type { CallSite } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { lookUp } from '../eval/members';
import type { Flow } from '../flow';
import { className, classValue, construct, lineageOf } from '../heap/classes';
import { concreteClasses } from '../types/hierarchy';
import {
  constant,
  isSubstantial,
  known,
  listOfValues,
  union,
  unknown,
  type ApiNode,
  type ClassValue,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';
import { metadataKey, metadataOn } from './metadata';

// NestJS hands a module every provider, for it to pick out those with its metadata. Only those matter here.

const DEFINERS = ['SetMetadata', 'defineMetadata', 'createDecorator'];
const READERS = ['get', 'getAllAndOverride', 'getMetadata', 'getOwnMetadata'];

/** The keys that a file, or one that it imports, reads metadata under. */
function keysReadNear(flow: Flow, file: string): unknown[] {
  const reading = new Set(['Reflector', 'getMetadata', 'getOwnMetadata'].flatMap((word) => filesNaming(flow, word)));
  return [file, ...filesImportedBy(flow, file)]
    .filter((near) => reading.has(near))
    .flatMap((near) => flow.module(near)?.calls ?? [])
    .filter(({ name, args }) => READERS.includes(name) && args.length > 1)
    .flatMap(({ args: [key], fn }) => (key ? evaluate(flow, key, flow.open(fn)).map(metadataKey) : []));
}

function classesDecoratedBy(flow: Flow, call: Call, seen = new Set<Call>()): Class[] {
  if (seen.size === seen.add(call).size) return [];
  const decorated = call.decorates ?? call.argumentOf?.decorates;
  if (decorated) return [decorated.owner];
  let factory = call.fn;
  while (factory.parent?.parent) factory = factory.parent;
  const uses = factory.parent ? callersOf(flow, factory) : callsOfResult(flow, call);
  return uses.flatMap((use) => classesDecoratedBy(flow, use, seen));
}

/** The classes with metadata under a key, on themselves or on a member. */
const classesMarked = defineQuery({ onCycle: [] }, (flow: Flow, key: unknown): readonly Class[] =>
  flow.query(() => {
    const storesIt = (call: Call): boolean =>
      call === key ||
      (call.args[0] !== undefined && evaluate(flow, call.args[0], flow.open(call.fn)).some((value) => metadataKey(value) === key));
    const definers = DEFINERS.flatMap((name) =>
      filesCalling(flow, name).flatMap((file) => flow.module(file)?.calls.filter((call) => call.name === name) ?? []),
    );
    const marked = definers.filter(storesIt).flatMap((call) => classesDecoratedBy(flow, call));
    return distinct(marked.flatMap((node) => (node.isAbstract ? concreteClasses(flow, node) : [node])));
  }),
);

/** An object with these fields, and others that are not known. */
const objectWith = (fields: Record<string, Value>): Value => ({
  kind: 'table',
  isMap: false,
  slots: [
    ...Object.entries(fields).map(([name, value]) => ({ key: constant(name), value: known([value]) })),
    { key: unknown(), value: known([unknown()]) },
  ],
});

const wrapperOf = (of: ClassValue): Value =>
  objectWith({ instance: construct(of, undefined), metatype: of, name: constant(className(of.node)) });

/** The names of an object's methods, as its prototype lists them. */
export function methodNames(flow: Flow, prototype: Value): Values | undefined {
  if (prototype.kind !== 'instance') return undefined;
  const members = lineageOf(flow, prototype.of).classes.flatMap(({ node }) => node.members);
  return distinct(members.filter(({ kind, isStatic }) => kind === 'method' && !isStatic).map(({ name }) => name)).map((name) =>
    constant(name),
  );
}

/** What `@golevelup/nestjs-discovery` gives for a key. */
function discoveredAt(flow: Flow, keys: Values, onMethods: boolean): Values {
  return keys
    .flatMap((key) => classesMarked(flow, metadataKey(key)))
    .flatMap((node) => {
      const instance = construct(classValue(flow, node), undefined);
      const parentClass = wrapperOf(instance.of);
      const metaOn = (target: Value): Values => metadataOn(flow, keys, target)?.filter(isSubstantial) ?? [];
      if (!onMethods) return metaOn(instance.of).map((meta) => objectWith({ meta, discoveredClass: parentClass }));
      return (methodNames(flow, instance) ?? []).flatMap((methodName) =>
        lookUp(flow, instance, methodName).flatMap((handler) =>
          metaOn(handler).map((meta) => objectWith({ meta, discoveredMethod: objectWith({ handler, methodName, parentClass }) })),
        ),
      );
    });
}

/** The calls by which a module finds providers and their methods. Undefined for all others. */
export function discoveryCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  if (callee.package === '@golevelup/nestjs-discovery' && callee.path.endsWith('WithMetaAtKey'))
    return [listOfValues(discoveredAt(flow, force(flow, args[0]), callee.path.includes('Methods')))];
  if (!callee.package.startsWith('@nestjs/core') || !site) return undefined;
  if (/^MetadataScanner\(\)\.getAll(Filtered)?MethodNames$/.test(callee.path)) {
    const names = force(flow, args[0]).flatMap((prototype) => methodNames(flow, prototype) ?? []);
    return names.length > 0 ? [listOfValues(union(names))] : undefined;
  }
  if (!/^DiscoveryService\(\)\.get(Providers|Controllers)$/.test(callee.path)) return undefined;
  const classes = distinct(
    distinct(keysReadNear(flow, site.frame.fn.module.file)).flatMap((key) => (key === undefined ? [] : classesMarked(flow, key))),
  );
  return classes.length > 0 ? [listOfValues(classes.map((node) => wrapperOf(classValue(flow, node))))] : undefined;
}

/** The method name that `scanFromPrototype(instance, prototype, callback)` passes to its callback. */
export function discoveryCallbackParameter(flow: Flow, callee: ApiNode, args: readonly Lazy[]): Values | undefined {
  const names =
    callee.path === 'MetadataScanner().scanFromPrototype'
      ? force(flow, args[0]).flatMap((instance) => methodNames(flow, instance) ?? [])
      : [];
  return names.length > 0 ? union(names) : undefined;
}
