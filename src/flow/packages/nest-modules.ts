import { filesImporting, filesUsing } from '../../index/module-graph';
import { filesNaming } from '../../index/searches';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { uncast, withNested } from '../../syntax/names';
import type { Class, Expr, Fn, Module } from '../../syntax/tree';
import { invoke } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import type { Flow } from '../flow';
import { className, classValue } from '../heap/classes';
import { elementsOf } from '../heap/collections';
import { each, NOTHING, stringOf, type ObjectValue, type Value, type Values } from '../values/value';

// Which provider a NestJS class gets, where several modules provide one token: its own module's, else one that an imported module exports.

/** What tells tokens apart. A class is itself, whatever other classes share its name. */
export const tokenKey = (token: Value): unknown =>
  token.kind === 'class' ? token.node : token.kind === 'external' ? token.path : stringOf(token);

/** The object literals of a file that have one of these keys, each as a value. */
export function objectsWithKey(flow: Flow, module: Module, keys: readonly string[]): ObjectValue[] {
  const found: ObjectValue[] = [];
  const visit = (written: Expr, fn: Fn): void => {
    const expr = uncast(written);
    if (expr.kind === 'array') for (const element of expr.elements) visit(element, fn);
    else if (expr.kind === 'conditional') for (const side of [expr.whenTrue, expr.whenFalse]) visit(side, fn);
    else if (expr.kind === 'spread') visit(expr.value, fn);
    else if (expr.kind === 'object' && expr.properties.some(({ name = '' }) => keys.includes(name)))
      found.push({ kind: 'object', node: expr, frame: flow.open(fn) });
    else if (expr.kind === 'object') for (const { value } of expr.properties) visit(value, fn);
  };
  const bindings = new Set(module.bindings);
  for (const fn of withNested(module.main)) {
    for (const { value } of fn.returns) visit(value, fn);
    for (const call of fn.calls) for (const arg of call.args) visit(arg, fn);
    for (const { expr } of fn.reads) if (expr.kind === 'ref' && expr.binding) bindings.add(expr.binding);
  }
  for (const { definitions } of bindings) for (const { value, fn } of definitions) visit(value, fn);
  return found;
}

/** `forwardRef(() => Thing)` stands for the thing. */
export function behindForwardRef(flow: Flow, value: Value): Values {
  if (value.kind !== 'external' || value.path !== 'forwardRef()') return [value];
  return each(force(flow, value.last?.args?.[0]), (thunk) => invoke(flow, thunk, []));
}

const listed = (flow: Flow, module: Value, key: string): Values =>
  each(fieldOf(flow, [module], key), (list) => each(elementsOf(flow, list), (item) => behindForwardRef(flow, item)));

/** The descriptions of the modules that make objects of a class: the arguments of `@Module`, and dynamic modules. */
export const modulesMaking = defineQuery({ onCycle: [] }, (flow: Flow, node: Class): Values => {
  const { file } = node.module;
  const isIt = (value: Value): boolean =>
    value.kind === 'class' ? value.node === node : value.kind === 'object' && fieldOf(flow, [value], 'useClass').some(isIt);
  const isModuleClass = node.decorators.some((decorator) => decorator.kind === 'call' && decorator.name === 'Module');
  if (isModuleClass) return descriptionsOf(flow, classValue(flow, node));
  return distinct([file, ...filesImporting(flow, file), ...filesUsing(flow, file, className(node))])
    .filter((user) => ['providers', 'controllers'].some((word) => filesNaming(flow, word).includes(user)))
    .flatMap((user) => flow.module(user) ?? [])
    .flatMap((module) => objectsWithKey(flow, module, ['providers', 'controllers']))
    .filter((module) => ['providers', 'controllers'].some((key) => listed(flow, module, key).some(isIt)));
});

/** An entry of `imports` is a module's class, or a dynamic module that adds to its class's description. */
function descriptionsOf(flow: Flow, imported: Value): Values {
  if (imported.kind === 'object')
    return [imported, ...each(fieldOf(flow, [imported], 'module'), (of) => (of.kind === 'class' ? descriptionsOf(flow, of) : []))];
  if (imported.kind !== 'class') return NOTHING;
  return imported.node.decorators.flatMap((decorator) =>
    decorator.kind === 'call' && decorator.name === 'Module' && decorator.args[0] ? evaluate(flow, decorator.args[0], imported.frame) : [],
  );
}

/** A provider object, with the module that lists it, where that is known. */
export interface Provider {
  provider: Value;
  module?: Value;
}

const tokensOf = (flow: Flow, entry: Value): Values => (entry.kind === 'object' ? fieldOf(flow, [entry], 'provide') : [entry]);

/** The providers of a token that a module's classes can get. */
export function providersVisibleIn(flow: Flow, module: Value, key: unknown, seen = new Set<unknown>()): Provider[] {
  const isOurs = (entry: Value): boolean => tokensOf(flow, entry).some((token) => tokenKey(token) === key);
  if (module.kind !== 'object' || seen.size === seen.add(module.node).size) return [];
  const own = listed(flow, module, 'providers').filter(isOurs);
  if (own.length > 0) return own.map((provider) => ({ provider, module }));
  return each(listed(flow, module, 'imports'), (imported) => descriptionsOf(flow, imported)).flatMap((imported) =>
    exportedBy(flow, imported, isOurs, key, seen),
  );
}

function exportedBy(flow: Flow, module: Value, isOurs: (entry: Value) => boolean, key: unknown, seen: Set<unknown>): Provider[] {
  const exported = listed(flow, module, 'exports');
  if (exported.some(isOurs)) return providersVisibleIn(flow, module, key, seen);
  if (module.kind !== 'object' || seen.size === seen.add(module.node).size) return [];
  return each(exported, (entry) => (entry.kind === 'class' ? descriptionsOf(flow, entry) : [])).flatMap((inner) =>
    exportedBy(flow, inner, isOurs, key, seen),
  );
}
