import { filesExtendingDefault, filesUsing } from '../../index/module-graph';
import { classNamesIn, filesDefining, filesNaming, filesWithHeirs, heritageOf } from '../../index/searches';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { nameOf } from '../../syntax/names';
import type { Binding, Class, Module, Type } from '../../syntax/tree';
import { callsNamedAfter } from '../contexts/callers';
import { evaluateCall } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { instancesMadeBy, isRepeated } from '../heap/allocation-sites';
import { className, classValue, construct, descendsFrom, lineageOf } from '../heap/classes';
import { madeByModules } from '../packages/dynamic-modules';
import type { ClassValue, Instance } from '../values/value';
import { declarationOf } from './types';

/** The files that may hold a class that names this one after a keyword, also under an alias or a default import's name. */
function modulesWith(flow: Flow, home: Module, name: string, keyword: 'extends' | 'implements'): Module[] {
  const withKeyword = filesWithHeirs(flow, keyword);
  const byName = filesNaming(flow, name).filter((file) => withKeyword.has(file) && heritageOf(flow, file).includes(name));
  const exported = home.exports.get('default') ?? home.assigned[0];
  const isDefault = exported && (exported.kind === 'class' || nameOf(exported) === name);
  const byImport = isDefault
    ? keyword === 'extends'
      ? filesExtendingDefault(flow, home.file)
      : filesUsing(flow, home.file, 'default').filter((file) => withKeyword.has(file))
    : [];
  return [...new Set([home.file, ...byName, ...byImport])].flatMap((file) => flow.module(file) ?? []);
}

/** What follows `extends` in a class's heirs: its name, or that of the function that makes it, as in `extends Queued('mail')`. */
const heritageName = (node: Class): string => (node.parent.parent && !node.parent.owner && node.parent.home?.name) || className(node);

/** Every class below this one. */
export const subclassesOf = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, base: Class): readonly Class[] => {
  const direct = modulesWith(flow, base.module, heritageName(base), 'extends')
    .flatMap(({ classes }) => classes)
    .filter((node) => node.extends && lineageOf(flow, classValue(flow, node)).classes[1]?.node === base);
  return [...direct, ...direct.flatMap((node) => subclassesOf(flow, node))];
});

/** The files that may hold a class below this one, by their text alone. */
export const filesBelow = defineQuery({ onCycle: new Set<string>(), earlyCutoff: true }, (flow: Flow, base: Class): ReadonlySet<string> => {
  const withHeirs = filesWithHeirs(flow, 'extends');
  const files = new Set([base.module.file]);
  const names = new Set([heritageName(base)]);
  for (const file of files) {
    for (const name of file === base.module.file ? [heritageName(base), ...classNamesIn(flow, file)] : classNamesIn(flow, file)) {
      if (names.has(name) && name !== heritageName(base)) continue;
      names.add(name);
      for (const other of filesNaming(flow, name)) if (withHeirs.has(other) && heritageOf(flow, other).includes(name)) files.add(other);
    }
    for (const other of filesExtendingDefault(flow, file)) files.add(other);
  }
  return files;
});

/** The classes below this one that may define a member. A base class may have a thousand heirs, and few of them need parsing. */
export const heirsNaming = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, base: Class, member: string): readonly Class[] => {
  const below = filesBelow(flow, base);
  const isPlainName = /^[\w$]+$/.test(member);
  return (below.size > 1 && isPlainName ? filesDefining(flow, member, below) : [...below])
    .flatMap((file) => flow.module(file)?.classes ?? [])
    .filter((node) => node !== base && node.extends && descendsFrom(flow, classValue(flow, node), base));
});

export function concreteClasses(flow: Flow, base: Class): Class[] {
  const below = subclassesOf(flow, base);
  return [base, ...below].filter((node) => !node.isAbstract && (node !== base || below.length === 0));
}

/** The classes that implement an interface, or one that extends it. */
export const implementationsOf = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, declared: Binding): readonly Class[] => {
  const namesIt = (types: readonly Type[], module: Module): boolean =>
    types.some(
      (type) =>
        type.kind === 'name' &&
        (/^(Omit|Pick|Partial)$/.test(nameOf(type.name) ?? '')
          ? namesIt(type.args.slice(0, 1), module)
          : declarationOf(flow, type.name, module) === declared),
    );
  const direct = modulesWith(flow, declared.fn.module, declared.name, 'implements')
    .flatMap(({ classes }) => classes)
    .filter((node) => namesIt(node.implements, node.module))
    .flatMap((node) => concreteClasses(flow, node));
  const extending = modulesWith(flow, declared.fn.module, declared.name, 'extends')
    .flatMap(({ bindings }) => bindings)
    .filter(({ alias, fn }) => alias?.kind === 'object' && namesIt(alias.extends, fn.module));
  return distinct([...direct, ...extending.flatMap((binding) => implementationsOf(flow, binding))]);
});

/** The classes that use this one as their interface: `class RedisBus implements Bus`, where `Bus` is an abstract class. */
export const implementersOf = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, base: Class): readonly Class[] => {
  const isBase = (type: Type, { parent }: Class): boolean =>
    type.kind === 'name' && evaluate(flow, type.name, flow.open(parent)).some((value) => value.kind === 'class' && value.node === base);
  return modulesWith(flow, base.module, className(base), 'implements')
    .flatMap(({ classes }) => classes)
    .filter((node) => node.implements.some((type) => isBase(type, node)))
    .flatMap((node) => concreteClasses(flow, node));
});

/** Each `new` of exactly this class. */
export const constructionsOf = defineQuery({ onCycle: [] }, (flow: Flow, node: Class): readonly Instance[] =>
  callsNamedAfter(flow, node)
    .filter(({ isNew }) => isNew)
    .flatMap((call) => (isRepeated(call) ? instancesMadeBy(flow, call, []) : evaluateCall(flow, call, flow.open(call.fn))))
    .filter((value): value is Instance => value.kind === 'instance' && value.of.node === node),
);

/** What `this` can be in a class's methods. A class that nothing constructs is left to a container, unless it is only a base. */
export function possibleReceivers(flow: Flow, base: Class, isStatic: boolean): (Instance | ClassValue)[] {
  if (isStatic)
    return concreteClasses(flow, base).map((node) => ({ ...classValue(flow, node), at: { module: node.module, span: node.head } }));
  return [base, ...subclassesOf(flow, base)]
    .filter(({ isAbstract }) => !isAbstract)
    .flatMap((node) => {
      const written = constructionsOf(flow, node);
      const made = written.length > 0 ? written : madeByModules(flow, node);
      if (made.length > 0 || subclassesOf(flow, node).length > 0) return made;
      return [construct(classValue(flow, node), undefined, { module: node.module, span: node.head })];
    });
}
