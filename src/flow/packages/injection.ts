import { filesImportingPackage } from '../../index/module-graph';
import { filesProviding, filesRegistering } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { nameOf } from '../../syntax/names';
import type { Call, ClassMember, Expr, Fn, Module, ObjectLiteral } from '../../syntax/tree';
import { extend } from '../builtins/externals';
import { invoke, type CallSite } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import type { Flow } from '../flow';
import { anyInstance, className } from '../heap/classes';
import { elementsOf, itemsOf } from '../heap/collections';
import { typeValues } from '../types/types';
import type { Frame } from '../values/frame';
import {
  each,
  isSubstantial,
  known,
  NOTHING,
  stringOf,
  union,
  unknown,
  type ApiNode,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';

const tokenKey = (token: Value): string | undefined =>
  token.kind === 'class' ? className(token.node) : token.kind === 'external' ? token.path : stringOf(token);

/** The object literals with a `provide` key in a file, each with the function that it stands in. */
function providersIn(module: Module): { node: ObjectLiteral; fn: Fn }[] {
  const found: { node: ObjectLiteral; fn: Fn }[] = [];
  const visit = (expr: Expr, fn: Fn): void => {
    if (expr.kind === 'array') for (const element of expr.elements) visit(element, fn);
    else if (expr.kind === 'object' && expr.properties.some(({ name }) => name === 'provide')) found.push({ node: expr, fn });
    else if (expr.kind === 'object') for (const { value } of expr.properties) visit(value, fn);
  };
  const inFunction = (fn: Fn): void => {
    for (const { value } of fn.returns) visit(value, fn);
    for (const call of fn.calls) for (const arg of call.args) visit(arg, fn);
    fn.children.forEach(inFunction);
  };
  inFunction(module.main);
  for (const { value, fn } of module.bindings.flatMap(({ definitions }) => definitions)) visit(value, fn);
  return found;
}

function providedBy(flow: Flow, provider: Value): Values {
  const part = (name: string): Values => fieldOf(flow, [provider], name);
  const args = part('inject')
    .flatMap((list) => itemsOf(flow, list).items)
    .map((token) => known(resolve(flow, force(flow, token))));
  return [
    ...part('useValue'),
    ...each(part('useFactory'), (factory) => invoke(flow, factory, args)),
    ...[...part('useClass'), ...part('useExisting')].flatMap((value) =>
      value.kind === 'class' ? [{ ...anyInstance(value), inexact: false }] : [],
    ),
  ].filter(isSubstantial);
}

/** What one call puts into a container of Inversify, tsyringe or TypeDI. */
function registeredBy(flow: Flow, call: Call): Values {
  const { name, args, fn } =
    call.name === 'bind' ? (call.fn.calls.find(({ callee }) => callee.kind === 'member' && callee.object === call) ?? call) : call;
  const last = args.at(-1);
  return each(last ? evaluate(flow, last, flow.open(fn)) : NOTHING, (value) => {
    if (value.kind === 'class') return [{ ...anyInstance(value), inexact: false }];
    if (name === 'toDynamicValue') return invoke(flow, value, []);
    return name === 'register' && value.kind === 'object' ? providedBy(flow, value) : [value];
  }).filter(isSubstantial);
}

function registeredUnder(flow: Flow, key: string, spelling: string): Values {
  const containers = new Set(['inversify', 'tsyringe', 'typedi'].flatMap((name) => filesImportingPackage(flow, name)));
  const namesIt = ({ name, args: [token], fn }: Call): boolean =>
    /^(bind|register\w*|set)$/.test(name) &&
    token !== undefined &&
    evaluate(flow, token, flow.open(fn)).some((value) => tokenKey(value) === key);
  return filesRegistering(flow, spelling)
    .filter((file) => containers.has(file))
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .filter(namesIt)
    .flatMap((call) => registeredBy(flow, call));
}

/** What the providers of a token give. `word` is how the token is spelled where it is asked for. */
function provided(flow: Flow, token: Value, word: string | undefined): Values {
  const key = tokenKey(token);
  return key === undefined ? NOTHING : providedUnder(flow, key, word);
}

const providedUnder = defineQuery({ onCycle: [] }, (flow: Flow, key: string, word: string | undefined): Values => {
  const spellings = [...new Set([word, /^[\w$]+$/.test(key) ? key : key.split(/\W+/).find(Boolean)])].flatMap((spelling) => spelling ?? []);
  const files = new Set(spellings.flatMap((spelling) => filesProviding(flow, spelling)));
  const registered = spellings.flatMap((spelling) => registeredUnder(flow, key, spelling));
  if (files.size === 0) return union(registered);
  return union(
    [...files]
      .flatMap((file) => flow.module(file) ?? [])
      .flatMap(providersIn)
      .flatMap(({ node, fn }) => {
        const provider: Value = { kind: 'object', node, frame: flow.open(fn) };
        return fieldOf(flow, [provider], 'provide').some((other) => tokenKey(other) === key) ? providedBy(flow, provider) : [];
      }),
  );
});

/** What a container gives for a token. A package's own token is left to that package's declaration: `getQueueToken()<injected>`. */
function resolve(flow: Flow, tokens: Values, word?: string): Values {
  const values = each(tokens, (token): Values => {
    const given = provided(flow, token, word ?? token.trail?.name);
    if (given.length > 0) return given;
    if (token.kind === 'class') return [anyInstance(token)];
    if (token.kind !== 'external') return NOTHING;
    if (token.path === 'forwardRef()')
      return resolve(
        flow,
        each(force(flow, token.last?.args?.[0]), (thunk) => invoke(flow, thunk, [])),
      );
    return [token.last ? { ...token, path: `${token.path}<injected>` } : extend(token)];
  });
  return values.length > 0 ? values : [unknown()];
}

function decoratedValues(flow: Flow, decorators: readonly Expr[], frame: Frame, typed: () => Values): Values {
  return union(
    decorators
      .flatMap((expr) => evaluate(flow, expr, frame))
      .flatMap((decorator): Values => {
        if (decorator.kind !== 'external' || !/(^|\(\)\.)inject/i.test(decorator.path)) return NOTHING;
        if (!/^[iI]nject\(\)$/.test(decorator.path)) return [{ ...decorator, path: `${decorator.path}<injected>` }];
        const [token] = decorator.last?.args ?? [];
        const values = resolve(flow, force(flow, token), token && 'expr' in token ? nameOf(token.expr) : undefined).filter(isSubstantial);
        // A client that a package's module provides is known by its type, and the token says which one it is.
        return values.length > 0
          ? values
          : typed().map((value) =>
              value.kind === 'external' && value.last ? { ...value, last: { ...value.last, previous: decorator.last } } : value,
            );
      }),
  );
}

/** What a container passes for a constructor's parameter, where a decorator or a provider says so. */
export function injectedValues(flow: Flow, frame: Frame, index: number): Values {
  const { fn } = frame;
  const parameter = fn.parameters[index];
  if (!parameter || fn.owner?.kind !== 'class' || fn.owner.construct !== fn) return NOTHING;
  const typed = (): Values => (parameter.type ? typeValues(flow, parameter.type, frame) : NOTHING);
  if (parameter.decorators.length > 0) return decoratedValues(flow, parameter.decorators, frame.parent ?? frame, typed);
  if (fn.owner.decorators.length === 0) return NOTHING;
  return each(typed(), (value) => {
    const given = value.kind === 'instance' ? provided(flow, value.of, className(value.of.node)) : NOTHING;
    return given.length > 0 || value.kind !== 'instance' ? given : [value];
  });
}

export function injectedField(flow: Flow, member: ClassMember, frame: Frame): Values {
  const decorators = member.decorators.filter((expr) => expr.kind === 'call' && /inject/i.test(expr.name));
  return decoratedValues(flow, decorators, frame, () => (member.type ? typeValues(flow, member.type, frame) : NOTHING));
}

/** `container.resolve(Mailer)`, `moduleRef.get(token)`. */
export function containerCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  if (!/\.(get|resolve|make)$/.test(callee.path) || !/^(@nestjs\/core|tsyringe|typedi|inversify|@n8n\/di|@adonisjs\/)/.test(callee.package))
    return undefined;
  const values = resolve(flow, force(flow, args[0]));
  if (values.some(isSubstantial)) return values;
  const type = site?.call.typeArguments?.[0];
  const typed = site && type ? typeValues(flow, type, site.frame) : NOTHING;
  return typed.length > 0 ? typed : undefined;
}

/** A parameter of `useFactory`, from the `inject` list beside it. */
export function factoryParameter(flow: Flow, args: readonly Lazy[], path: readonly string[], index: number): Values | undefined {
  const options = path
    .slice(0, -1)
    .reduce<Values>(
      (values, key) => (key === '*' ? each(values, (list) => elementsOf(flow, list)) : fieldOf(flow, values, key)),
      args.length === 1 ? force(flow, args[0]) : NOTHING,
    );
  const [list, ...others] = fieldOf(flow, options, 'inject');
  return list && others.length === 0 ? resolve(flow, force(flow, itemsOf(flow, list).items[index])) : [unknown()];
}
