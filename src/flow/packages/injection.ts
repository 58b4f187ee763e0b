import { filesImportingPackage } from '../../index/module-graph';
import { filesProviding, filesRegistering } from '../../index/searches';
import { distinct, uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { nameOf, withNested } from '../../syntax/names';
import type { Call, Class, ClassMember, Expr, Fn, Module, ObjectLiteral } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { extend } from '../builtins/externals';
import { lift, type Reading } from '../contexts/lifting';
import { invoke, type CallSite } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { fieldOf, memberOf } from '../eval/members';
import type { Flow } from '../flow';
import { anyInstance, className } from '../heap/classes';
import { elementsOf, itemsOf } from '../heap/collections';
import { typeValues } from '../types/types';
import type { Frame } from '../values/frame';
import {
  each,
  isSubstantial,
  known,
  listOfValues,
  NOTHING,
  tagsOf,
  union,
  unknown,
  type ApiNode,
  type Lazy,
  type ObjectValue,
  type Value,
  type Values,
} from '../values/value';
import { buildOfToken, optionsGiven } from './configurable-modules';
import { injectedInto, modulesOf, soleRunOf } from './dynamic-modules';
import { behindForwardRef, modulesMaking, objectsWithKey, providersVisibleIn, tokenKey, type Provider } from './nest-modules';

/** `given` is what a factory with no `inject` list is called with. */
function providedBy(flow: Flow, { provider, module }: Provider, given: readonly Lazy[] = []): Values {
  if (provider.kind === 'class') return [{ ...anyInstance(provider), inexact: false }];
  const part = (name: string): Values => fieldOf(flow, [provider], name);
  const within = (): Values => (module ? [module] : NOTHING);
  const args = part('inject')
    .flatMap((list) => itemsOf(flow, list).items)
    .map((token) => known(resolve(flow, force(flow, token), undefined, within)));
  return [
    ...part('useValue'),
    ...each(part('useFactory'), (factory) => invoke(flow, factory, args.length > 0 ? args : given)),
    ...[...part('useClass'), ...part('useExisting'), ...part('useToken')].flatMap((value) =>
      value.kind === 'class' ? providedBy(flow, { provider: value }) : resolve(flow, [value], undefined, within),
    ),
  ].filter(isSubstantial);
}

/** One object for each provider, whoever asks, as in a container. */
const valuesOfProvider = defineQuery(
  { onCycle: [] },
  (flow: Flow, node: ObjectLiteral, frame: Frame, module: ObjectLiteral | undefined, moduleFrame: Frame | undefined): Values =>
    providedBy(flow, {
      provider: { kind: 'object', node, frame },
      module: module && moduleFrame && { kind: 'object', node: module, frame: moduleFrame },
    }),
);

function valuesOf(flow: Flow, { provider, module }: Provider): Values {
  const listing = module?.kind === 'object' ? module : undefined;
  if (provider.kind !== 'object') return providedBy(flow, { provider });
  const valuesIn = (frame: Frame): Values => valuesOfProvider(flow, provider.node, frame, listing?.node, listing?.frame);
  const values = valuesIn(provider.frame);
  const { fn, args } = provider.frame;
  return values.length === 0 && !args && fn.isStatic && fn.parameters.length > 0 ? soleRunOf(flow, fn).flatMap(valuesIn) : values;
}

const CONTAINERS = ['inversify', 'tsyringe', 'typedi'];

/** What such a container hands to a factory, which asks it for what it needs. */
const CONTAINER: ApiNode = { kind: 'external', package: 'tsyringe', path: 'container' };

const isRegistering = ({ name, args }: Call): boolean => /^(bind|register\w*|set)$/.test(name) && args.length > 0;

/** What one call puts into a container of Inversify, tsyringe or TypeDI. */
function registeredBy(flow: Flow, call: Call): Values {
  const { name, args, fn } =
    call.name === 'bind' ? (call.fn.calls.find(({ callee }) => callee.kind === 'member' && callee.object === call) ?? call) : call;
  const last = args.at(-1);
  return each(last ? evaluate(flow, last, flow.open(fn)) : NOTHING, (value) => {
    if (value.kind === 'class') return [{ ...anyInstance(value), inexact: false }];
    if (name === 'toDynamicValue') return invoke(flow, value, [known([CONTAINER])]);
    return name === 'register' && value.kind === 'object' ? providedBy(flow, { provider: value }, [known([CONTAINER])]) : [value];
  }).filter(isSubstantial);
}

/** A call that puts something into a container. The token is its first argument. */
export interface Registration {
  call: Call;
  values(): Values;
}

export function containerRegistrations(flow: Flow, { file, calls }: Module): Registration[] {
  const usesContainer = CONTAINERS.some((name) => filesImportingPackage(flow, name).includes(file));
  return usesContainer ? calls.filter(isRegistering).map((call) => ({ call, values: () => registeredBy(flow, call) })) : [];
}

const registeredUnder = defineQuery({ onCycle: [] }, (flow: Flow, key: unknown, spelling: string): Values => {
  const usingContainer = new Set(CONTAINERS.flatMap((name) => filesImportingPackage(flow, name)));
  const namesIt = ({ args: [token], fn }: Call): boolean =>
    token !== undefined && evaluate(flow, token, flow.open(fn)).some((value) => tokenKey(value) === key);
  return (usingContainer.size > 0 ? filesRegistering(flow, spelling) : [])
    .filter((file) => usingContainer.has(file))
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .filter((call) => isRegistering(call) && namesIt(call))
    .flatMap((call) => registeredBy(flow, call));
});

/** An object in a factory or a loop that works out its token is another provider for each caller and element. */
const providersMadeAt = defineQuery({ onCycle: [] }, (flow: Flow, node: ObjectLiteral, fn: Fn): readonly ObjectValue[] => {
  const isWorkedOut = fn.parent && node.properties.some(({ name, value }) => name === 'provide' && value.kind === 'call');
  const madeIn = (frame: Frame): ObjectValue => ({ kind: 'object', node, frame });
  if (!isWorkedOut) return [madeIn(flow.open(fn))];
  const read = (frame: Frame): Reading[] => [{ fields: [memberOf(flow, madeIn(frame), 'provide')] }];
  const site = { fn, region: undefined, start: node.start, end: node.end };
  return flow.query(() => lift(flow, site, { read, limit: 'passers', isQuick: true })).map(({ frame }) => madeIn(frame));
});

/** The function that put a token together, as `tokenOf` does in `tokenOf('mail')`. Its provider calls that function too. */
function builderOf({ kind, at }: Value): string | undefined {
  return kind === 'constant' && at ? withNested(at.module.main).findLast((fn) => contains(fn, at.span))?.home?.name : undefined;
}

/** The provider objects of a token, in the files that spell it like this. */
const providersSpelled = defineQuery({ onCycle: [] }, (flow: Flow, key: unknown, spelling: string): readonly ObjectValue[] =>
  filesProviding(flow, spelling)
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap((module) => objectsWithKey(flow, module, ['provide']))
    .flatMap(({ node, frame }) => providersMadeAt(flow, node, frame.fn))
    .filter((provider) => fieldOf(flow, [provider], 'provide').some((token) => tokenKey(token) === key)),
);

/** The modules in which a token is asked for. They are worked out only where it has several providers. */
type Within = () => Values;

/** What the providers of a token give. `word` is how the token is spelled where it is asked for. */
function provided(flow: Flow, token: Value, word: string | undefined, within?: Within): Values {
  const key = tokenKey(token);
  if (key === undefined) return NOTHING;
  const name = token.kind === 'class' ? className(token.node) : String(key);
  const spellings = distinct(
    [word, token.trail?.name, builderOf(token), /^[\w$]+$/.test(name) ? name : name.split(/\W+/).find(Boolean)].flatMap(
      (spelling) => spelling ?? [],
    ),
  );
  const all = uniqueBy(
    spellings.flatMap((spelling) => providersSpelled(flow, key, spelling)),
    ({ node }) => node,
  );
  const registered = all.length === 0 ? union(spellings.flatMap((spelling) => registeredUnder(flow, key, spelling))) : NOTHING;
  if (registered.length > 0 || (all.length === 0 && token.kind !== 'constant')) return registered;
  // A class may also be listed by itself, and a dynamic module may be told its token, so that no provider spells it.
  const isTold = all.some(({ frame }) => frame.fn.parameters.length > 0) && flow.maySearch('far');
  const visible =
    all.length !== 1 || token.kind === 'class' || isTold
      ? (within?.() ?? []).flatMap((module) => providersVisibleIn(flow, module, key))
      : [];
  const providers = visible.length > 0 ? visible : all.map((provider) => ({ provider, module: moduleAround(flow, provider) }));
  return union(providers.flatMap((provider) => valuesOf(flow, provider)));
}

const moduleAround = (flow: Flow, { node, frame }: ObjectValue): Value | undefined =>
  objectsWithKey(flow, frame.fn.module, ['providers']).find((module) => contains(module.node, node));

const moduleOptions = (flow: Flow, build: Call): Values =>
  optionsGiven(flow, build).flatMap(({ given, isAsync }) => (isAsync ? each(given, (provider) => providedBy(flow, { provider })) : given));

/** What a container gives for a token. A package's own token is left to that package's declaration: `getQueueToken()<injected>`. */
function resolve(flow: Flow, tokens: Values, word?: string, within?: Within): Values {
  const values = each(tokens, (token): Values => {
    const build = buildOfToken(token);
    const given = build ? moduleOptions(flow, build) : provided(flow, token, word, within);
    if (given.length > 0) return given;
    if (token.kind === 'class') return [anyInstance(token)];
    if (token.kind !== 'external') return NOTHING;
    if (token.path === 'forwardRef()') return resolve(flow, behindForwardRef(flow, token), undefined, within);
    return [token.last ? { ...token, path: `${token.path}<injected>` } : extend(token)];
  });
  return values.length > 0 ? values : [unknown()];
}

/** The list of all that is registered under a token. */
function allUnder(flow: Flow, token: Lazy | undefined): Values {
  const all = resolve(flow, force(flow, token), token && 'expr' in token ? nameOf(token.expr) : undefined).filter(isSubstantial);
  return all.length > 0 ? [listOfValues(all)] : NOTHING;
}

function decoratedValues(flow: Flow, decorators: readonly Expr[], frame: Frame, typed: () => Values, within: Within): Values {
  return union(
    decorators
      .flatMap((expr) => evaluate(flow, expr, frame))
      .flatMap((decorator): Values => {
        if (decorator.kind === 'external' && /^(multiInject|injectAll)\(\)$/.test(decorator.path))
          return allUnder(flow, decorator.last?.args?.[0]);
        if (decorator.kind !== 'external' || !/(^|\(\)\.)inject/i.test(decorator.path)) return NOTHING;
        if (!/^[iI]nject\(\)$/.test(decorator.path)) return [{ ...decorator, path: `${decorator.path}<injected>` }];
        const [token] = decorator.last?.args ?? [];
        const values = resolve(flow, force(flow, token), token && 'expr' in token ? nameOf(token.expr) : undefined, within).filter(
          isSubstantial,
        );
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
  const [self] = frame.self ?? [];
  const made = self?.kind === 'instance' ? self.of.node : fn.owner;
  const within = (): Values => modulesOf(flow, made, self);
  if (parameter.decorators.length > 0) return decoratedValues(flow, parameter.decorators, frame.parent ?? frame, typed, within);
  if (fn.owner.decorators.length === 0) return NOTHING;
  return each(typed(), (value) => {
    const given = value.kind === 'instance' ? provided(flow, value.of, undefined, within) : NOTHING;
    return given.length > 0 || value.kind !== 'instance' ? given : [injectedInto(flow, value, made)];
  });
}

export function injectedField(flow: Flow, owner: Class, member: ClassMember, frame: Frame): Values {
  const decorators = member.decorators.filter((expr) => expr.kind === 'call' && /inject/i.test(expr.name));
  return decoratedValues(
    flow,
    decorators,
    frame,
    () => (member.type ? typeValues(flow, member.type, frame) : NOTHING),
    () => modulesMaking(flow, owner),
  );
}

/** `container.resolve(Mailer)`, `moduleRef.get(token)`. */
export function containerCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const all = CONTAINERS.includes(callee.package) && /\.(getAll|resolveAll)$/.test(callee.path) ? allUnder(flow, args[0]) : NOTHING;
  if (all.length > 0) return all;
  if (!/\.(get|resolve|make)$/.test(callee.path) || !/^(@nestjs\/core|tsyringe|typedi|inversify|@n8n\/di|@adonisjs\/)/.test(callee.package))
    return undefined;
  if (callee.path.startsWith('Reflector')) return undefined;
  const tokens = force(flow, args[0]);
  const values = resolve(flow, tokens);
  if (values.some(isSubstantial)) return values;
  const type = site?.call.typeArguments?.[0];
  const typed = site && type ? typeValues(flow, type, site.frame) : NOTHING;
  // A caller that knows the token knows the object.
  const { dependsOn } = tagsOf(tokens);
  if (dependsOn && !typed.some(isSubstantial)) return [{ ...unknown(site?.frame.at(site.call), 'parameter'), dependsOn }];
  return typed.length > 0 ? typed : undefined;
}

/** A parameter of `useFactory`: the container itself, or what the `inject` list beside it names. */
export function factoryParameter(flow: Flow, callee: ApiNode, args: readonly Lazy[], path: readonly string[], index: number): Values {
  if (CONTAINERS.includes(callee.package)) return [CONTAINER];
  const options = path
    .slice(0, -1)
    .reduce<Values>(
      (values, key) => (key === '*' ? each(values, (list) => elementsOf(flow, list)) : fieldOf(flow, values, key)),
      args.length === 1 ? force(flow, args[0]) : NOTHING,
    );
  const [list, ...others] = fieldOf(flow, options, 'inject');
  return list && others.length === 0 ? resolve(flow, force(flow, itemsOf(flow, list).items[index])) : [unknown()];
}
