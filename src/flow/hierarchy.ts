import { nameOf } from '../syntax/names';
import type { Binding, Class, Module } from '../syntax/tree';
import { callsNamedAfter } from './callers';
import { evaluateCall } from './calls';
import { classValue, className, construct, lineageOf } from './classes';
import type { Flow } from './flow';
import { filesImporting } from './importers';
import { instancesMadeBy, isRepeated } from './makings';
import { declarationOf } from './types';
import type { ClassValue, Instance } from './value';
import { filesSeeing, serverCode } from './visibility';

const HERITAGE = /\b(?:extends|implements)\s[^{;=()]{0,200}| as (?!const)[\w$]+\s*[,}](?<=([\w$]+) as [\w$]+\s*[,}])/g;

/** The names that a file writes after `extends` or `implements`, or imports under another. */
function heritageOf(flow: Flow, file: string): readonly string[] {
  const names = (): string[] => [...flow.text(file).matchAll(HERITAGE)].flatMap(([clause, renamed]) => renamed ?? clause.split(/[^\w$]+/));
  return flow.settle('heritage', file, names, []);
}

/** The files that may hold a class that names this one after a keyword, also under an alias or a default import's name. */
function modulesWith(flow: Flow, home: Module, name: string, keyword: string): Module[] {
  const withKeyword = flow.remember('files with', keyword, () => new Set(flow.search(keyword)), new Set<string>());
  const naming = name ? flow.search(name) : [];
  const heirs = naming.filter((file) => file !== home.file && withKeyword.has(file) && heritageOf(flow, file).includes(name));
  const byName = filesSeeing(flow, serverCode(flow, heirs), home.file, name);
  const exported = home.exports.get('default') ?? home.assigned[0];
  const isDefault = exported && (exported.kind === 'class' || nameOf(exported) === name);
  const renames = (file: string): boolean => !name || (withKeyword.has(file) && !naming.includes(file));
  // Where the file is called as the class is, each import of it holds the name.
  const byImport = isDefault && !home.file.includes(`/${name}.`) ? filesImporting(flow, home.file).filter(renames) : [];
  return [...new Set([home.file, ...byName, ...serverCode(flow, byImport)])].flatMap((file) => flow.module(file) ?? []);
}

/** Every class below this one. */
export function subclassesOf(flow: Flow, base: Class): readonly Class[] {
  return flow.settle<readonly Class[]>(
    'subclasses',
    base,
    () => {
      const direct = modulesWith(flow, base.module, className(base), 'extends')
        .flatMap(({ classes }) => classes)
        .filter((node) => node.extends && lineageOf(flow, classValue(flow, node)).classes[1]?.node === base);
      return [...direct, ...direct.flatMap((node) => subclassesOf(flow, node))];
    },
    [],
  );
}

export function concreteClasses(flow: Flow, base: Class): Class[] {
  const below = subclassesOf(flow, base);
  return [base, ...below].filter((node) => !node.isAbstract && (node !== base || below.length === 0));
}

export function implementationsOf(flow: Flow, declared: Binding): readonly Class[] {
  return flow.settle<readonly Class[]>(
    'implementations',
    declared,
    () =>
      modulesWith(flow, declared.fn.module, declared.name, 'implements')
        .flatMap(({ classes }) => classes)
        .filter((node) => node.implements.some((type) => type.kind === 'name' && declarationOf(flow, type.name, node.module) === declared))
        .flatMap((node) => concreteClasses(flow, node)),
    [],
  );
}

/** Each `new` of exactly this class. */
export function constructionsOf(flow: Flow, node: Class): readonly Instance[] {
  return flow.remember<readonly Instance[]>(
    'constructions',
    node,
    () =>
      callsNamedAfter(flow, node)
        .filter(({ isNew }) => isNew)
        .flatMap((call) => (isRepeated(call) ? instancesMadeBy(flow, call, []) : evaluateCall(flow, call, flow.open(call.fn))))
        .filter((value): value is Instance => value.kind === 'instance' && value.of.node === node),
    [],
  );
}

/** What `this` can be in a class's methods. A class that nothing constructs is left to a container, unless it is only a base. */
export function selvesOf(flow: Flow, base: Class, isStatic: boolean): (Instance | ClassValue)[] {
  if (isStatic)
    return concreteClasses(flow, base).map((node) => ({ ...classValue(flow, node), at: { module: node.module, span: node.head } }));
  return [base, ...subclassesOf(flow, base)]
    .filter(({ isAbstract }) => !isAbstract)
    .flatMap((node) => {
      const made = constructionsOf(flow, node);
      if (made.length > 0 || subclassesOf(flow, node).length > 0) return made;
      return [construct(classValue(flow, node), undefined, { module: node.module, span: node.head })];
    });
}
