import { filesAssigning, filesNaming, globalsSet } from '../../index/searches';
import { LIMITS } from '../../query/limits';
import { thisOwner } from '../../syntax/names';
import type { Ref, Write } from '../../syntax/tree';
import { invoke, type CallSite } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { lookUp, memberOf } from '../eval/members';
import type { Flow } from '../flow';
import { itemsOf, keysOf, listedSlots, pairOf, slotsFromPairs, slotsOf, type Items } from '../heap/collections';
import { writtenValues } from '../heap/stores';
import { methodNames } from '../packages/nest-discovery';
import { autoImported } from '../packages/nitro';
import type { Frame } from '../values/frame';
import {
  constant,
  cutBy,
  each,
  isNullish,
  isSubstantial,
  known,
  listOf,
  tag,
  tagAll,
  union,
  tagsOf,
  unknown,
  type ApiNode,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';
import { groupedBy, mergedObjects, tableOf } from './objects';
import { absolutePath } from './paths';
import { promised, resolvedBy, resolvers } from './promises';

function argumentsObject(frame: Frame, ref: Ref): Value {
  const fn = thisOwner(frame.fn);
  const args = frame.of(fn)?.args;
  return args ? listOf(args, true) : { ...unknown(frame.at(ref), 'parameter'), dependsOn: [{ fn, self: false }] };
}

function globalValue(ref: Ref, frame: Frame): Value {
  const { file } = frame.fn.module;
  if (ref.name === '__dirname') return constant(absolutePath(file, '..'));
  if (ref.name === '__filename') return constant(absolutePath(file));
  if (ref.name === 'arguments') return argumentsObject(frame, ref);
  if (ref.name === 'exports') return { kind: 'module', file };
  return { kind: 'external', package: 'global', path: ref.name === 'global' ? 'globalThis' : ref.name, at: frame.at(ref) };
}

/** `globalThis.queue`, as code that survives hot reloading keeps its singletons. */
function globalVariable(flow: Flow, name: string, reader?: Frame): Values {
  const usingGlobal = new Set(['globalThis', 'global'].flatMap((word) => filesNaming(flow, word)));
  const isOnGlobal = ({ key, target, fn }: Write): boolean =>
    key?.kind === 'literal' &&
    key.value === name &&
    target.kind !== 'this' &&
    evaluate(flow, target, flow.open(fn)).some((value) => value.kind === 'external' && value.path === 'globalThis');
  return union(
    filesAssigning(flow, name)
      .flatMap((file) => (usingGlobal.has(file) ? (flow.module(file) ?? []) : []))
      .flatMap((module) => writtenValues(flow, module.writes.filter(isOnGlobal), { home: flow.open(module.main), reader })),
  );
}

/** A name that nothing declares: the platform's, one that the application has put on the global object, or one that its framework imports. */
export function undeclaredValues(flow: Flow, ref: Ref, frame: Frame): Values {
  // A polyfill changes nothing of what a name of the platform means.
  if (ref.name in globalThis || ref.name === 'require') return [globalValue(ref, frame)];
  const written = globalsSet(flow).includes(ref.name) ? globalVariable(flow, ref.name, frame) : [];
  return written.length > 0 ? written : (autoImported(flow, frame.fn.module.file, ref.name) ?? [globalValue(ref, frame)]);
}

export function globalMember(flow: Flow, base: ApiNode, name: string, reader?: Frame): Values | undefined {
  const file = base.at?.module.file;
  const path = base.package === 'process' && base.path === '' ? 'process' : base.path;
  if (name === 'env' && ['process', 'import.meta', 'Bun'].includes(path)) return [{ kind: 'environment' }];
  if (path === 'Number' && name === 'MAX_SAFE_INTEGER') return [constant(Number.MAX_SAFE_INTEGER, base.at)];
  if (path === 'module' && name === 'filename' && file) return [constant(absolutePath(file))];
  if (path === 'module' && name === 'exports' && file) return [{ kind: 'module', file }];
  if (path === 'import.meta' && file && name !== 'glob' && name !== 'resolve')
    return [constant(absolutePath(file, name === 'dirname' || name === 'dir' ? '..' : '.'))];
  if (path !== 'globalThis') return undefined;
  const written = globalVariable(flow, name, reader);
  return written.length > 0 ? [...written, constant(undefined)] : [{ ...base, path: name }];
}

function toNumber(value: Value): Value {
  if (value.kind === 'env' || value.kind === 'job') return value;
  const number = value.kind === 'constant' && !isNullish(value) ? Number(value.value) : NaN;
  return tag<Value>(Number.isNaN(number) ? unknown(value.at) : { ...constant(number, value.at), trail: value.trail }, value);
}

/** The items that `Array.from` takes out of a value, and the index of each. */
function itemsFrom(flow: Flow, value: Value, site?: CallSite): Items & { indexOf(position: number): Value } {
  const [length] = value.kind === 'object' ? memberOf(flow, value, 'length') : [];
  const given = length?.kind === 'constant' && typeof length.value === 'number' ? length.value : undefined;
  const count = given !== undefined && given <= LIMITS.spelled ? given : undefined;
  const generated = { items: Array.from({ length: count ?? 1 }, () => known([constant(undefined)])), exact: count !== undefined };
  const { items, exact } = length ? generated : itemsOf(flow, value, site?.frame);
  const anyIndex = given === count ? unknown() : cutBy('spelled', site?.frame.at(site.call));
  return { items, exact, indexOf: (position) => (exact ? constant(position) : anyIndex) };
}

/** What `Array.from` passes to its callback as the index. */
export const indexesFrom = (flow: Flow, source: Lazy | undefined, site: CallSite): Values =>
  each(force(flow, source), (value) => {
    const { items, indexOf } = itemsFrom(flow, value, site);
    return union(items.map((_, position) => indexOf(position)));
  });

function arrayFrom(flow: Flow, [source, mapper]: readonly Lazy[], site?: CallSite): Values {
  return each(force(flow, source), (value) => {
    const { items, exact, indexOf } = itemsFrom(flow, value, site);
    const mapped = (item: Lazy, position: number): Lazy =>
      known(each(force(flow, mapper), (callee) => invoke(flow, callee, [item, known([indexOf(position)])], site)));
    return [listOf(mapper ? items.map(mapped) : items, exact)];
  });
}

function calculate(flow: Flow, name: string, args: readonly Lazy[]): Values | undefined {
  const operation = { max: Math.max, min: Math.min, floor: Math.floor, ceil: Math.ceil, round: Math.round, pow: Math.pow }[name];
  const operands = args.flatMap((arg) => force(flow, arg));
  const numbers = operands.flatMap((value) => (value.kind === 'constant' && typeof value.value === 'number' ? [value.value] : []));
  if (!operation || numbers.length !== args.length || operands.length !== args.length) return undefined;
  return [operands.reduce<Value>(tag, constant((operation as (...operands: number[]) => number)(...numbers), operands[0]?.at))];
}

function isArray(value: Value): Value {
  if (value.kind === 'array' || value.kind === 'list') return constant(true);
  return ['constant', 'text', 'object', 'function', 'instance'].includes(value.kind) ? constant(false) : unknown();
}

/** The built-in functions that names, tables and handlers pass through. Undefined for all others. */
export function callGlobal(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const first = (): Values => force(flow, args[0]);
  const reader = site?.frame;
  const listing = (items: (value: Value) => Lazy[]): Values =>
    each(first(), (value) => [tag(listOf(items(value), false), { dependsOn: value.dependsOn })]);
  switch (callee.path) {
    case 'Object.freeze':
    case 'Object.seal':
    case 'Promise.resolve':
    case 'Promise.all':
    case 'structuredClone':
    case 'Symbol.for':
      return first();
    // A symbol goes by its description, or else by what holds it.
    case 'Symbol':
      return args[0] || !site?.call.home ? first() : [constant(site.call.home.name, site.frame.at(site.call))];
    case 'String':
      return first().map((value) => (value.kind === 'constant' && !isNullish(value) ? { ...value, value: String(value.value) } : value));
    case 'Number':
    case 'parseInt':
    case 'parseFloat':
    case 'Number.parseInt':
    case 'Number.parseFloat':
      return union(first().map(toNumber));
    case 'Boolean':
      return first().map((value) => (value.kind === 'constant' ? { ...value, value: Boolean(value.value) } : value));
    case 'Array.isArray':
      return union(first().map(isArray));
    case 'Array.from':
      return arrayFrom(flow, args, site);
    case 'Object.keys':
    case 'Reflect.ownKeys':
      return listing((value) => keysOf(flow, value, reader).map((key) => known([key])));
    case 'Object.getPrototypeOf':
      return first().map((value) => (value.kind === 'instance' ? value : tag(unknown(value.at), value)));
    case 'Object.getOwnPropertyNames':
      return listing((value) => (methodNames(flow, value) ?? keysOf(flow, value, reader)).map((key) => known([key])));
    case 'Object.values':
      return listing((value) => listedSlots(flow, value, reader).map((slot) => slot.value));
    case 'Object.entries':
      return listing((value) => listedSlots(flow, value, reader).map(pairOf));
    case 'Reflect.get':
      return each(first(), (base) => each(force(flow, args[1]), (key) => lookUp(flow, base, key, reader)));
    case 'Object.groupBy':
      return [groupedBy(flow, first(), (item) => each(force(flow, args[1]), (by) => invoke(flow, by, [known([item])], site)))];
    case 'Object.fromEntries':
      return [{ kind: 'table', isMap: false, slots: slotsFromPairs(flow, first()), node: site?.call, frame: reader }];
    case 'Object.create':
      return [
        {
          ...tableOf(first().flatMap((base) => (base.kind === 'object' ? slotsOf(flow, base, reader) : []))),
          node: site?.call,
          frame: reader,
        },
      ];
    case 'Map':
    case 'WeakMap':
      return [
        {
          kind: 'table',
          isMap: true,
          slots: args[0] ? slotsFromPairs(flow, first()) : [],
          node: site?.call,
          frame: reader,
          at: site?.frame.at(site.call),
        },
      ];
    case 'Set':
      return [
        {
          ...listOf(args[0] ? first().flatMap((value) => itemsOf(flow, value, reader).items) : [], false),
          env: args[0] && tagsOf(first()).env,
          node: site?.call,
          frame: reader,
          at: site?.frame.at(site.call),
        },
      ];
    case 'Promise':
      return promised(
        flow,
        each(first(), (executor) => resolvedBy(flow, executor)),
        site,
      );
    case 'Promise.withResolvers':
      return site && [resolvers(flow, callee, site)];
    case 'Proxy':
      return each(force(flow, args[1]), (traps) => [{ kind: 'proxy', target: args[0] ?? known([]), traps, memos: new Map() }]);
    case 'Object.assign': {
      const target = first();
      const sources = (): Values => args.slice(1).flatMap((arg) => force(flow, arg));
      if (target.length === 1 && target[0]?.kind === 'function')
        return [{ ...target[0], properties: mergedObjects(flow, sources(), false, reader) }];
      if (target.every(({ kind }) => kind === 'object')) return [mergedObjects(flow, [...target, ...sources()], false, reader)];
      // What a package made has no room for further methods, so they stand beside it.
      const hasMethods = (source: Value): boolean =>
        source.kind === 'object' && source.node.properties.some(({ value }) => value.kind === 'function');
      return target.every(({ kind }) => kind === 'external') ? [...target, ...sources().filter(hasMethods)] : target;
    }
    case 'Reflect.construct':
      return each(first(), (made) =>
        invoke(
          flow,
          made,
          force(flow, args[1]).flatMap((list) => itemsOf(flow, list).items),
          site,
        ),
      );
    case 'String.raw':
      return first();
    case 'JSON.parse': {
      const [text, other] = first();
      if (text?.kind === 'constant' && !other && (text.value === 'true' || text.value === 'false'))
        return [{ ...text, value: text.value === 'true' }];
      const original = text?.kind === 'external' && text.path === 'JSON.stringify()' ? force(flow, text.last?.args?.[0]) : first();
      const parts = original.filter(({ kind }) => kind === 'job' || kind === 'object');
      return parts.length > 0 ? parts : tagAll([unknown(site?.frame.at(site.call))], { env: first().find(isSubstantial)?.env });
    }
    default:
      return callee.path.startsWith('Math.') ? calculate(flow, callee.path.slice(5), args) : undefined;
  }
}
