import { invoke, type CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import { concatenate } from '../eval/operators';
import type { Flow } from '../flow';
import { keysOf } from '../heap/collections';
import { appSettingCall } from '../packages/app-settings';
import { asyncStorageCall } from '../packages/async-storage';
import { awilixCall, awilixMember } from '../packages/awilix';
import { bottleMember } from '../packages/bottle';
import { decodedBy, revivedBy } from '../packages/codecs';
import { effectCall } from '../packages/effect';
import { environmentCall, environmentMember } from '../packages/environment';
import { fastifyMember } from '../packages/fastify';
import { feathersCall } from '../packages/feathers';
import { generatedExport } from '../packages/generated';
import { containerCall, factoryParameter } from '../packages/injection';
import { iteratorCall, iteratorParameter } from '../packages/iterators';
import { lodashCall, lodashCallbackParameter } from '../packages/lodash';
import { metadataCall } from '../packages/metadata';
import { endOfLine } from '../packages/middleware';
import { discoveryCall, discoveryCallbackParameter } from '../packages/nest-discovery';
import { runtimeConfigCall } from '../packages/nitro';
import { passThroughCall } from '../packages/pass-through';
import { helperResult, helperTarget } from '../packages/sails';
import { readsRows } from '../packages/rows';
import { schemaMember } from '../packages/schemas';
import { settingsCall, settingsMember } from '../packages/settings';
import { validatedJobPart } from '../packages/validators';
import type { Frame } from '../values/frame';
import {
  constant,
  copyOf,
  each,
  known,
  listOf,
  onlyString,
  unknown,
  type ApiNode,
  type Invocation,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';
import { parsedFile } from './data-files';
import { callGlobal, globalMember, indexesFrom } from './globals';
import { listingCall } from './listings';
import { loaderCall } from './loaders';
import { tableOf } from './objects';
import { pathCall } from './paths';

/** Event emitters and promises hand back what they were called on. */
const RETURNS_RECEIVER = /\(\)\.(on|once|off|addListener|removeListener|setMaxListeners|catch|finally)$/;
/** These make a function that calls the given one with the arguments that it gets. */
const PASSES_ARGUMENTS =
  /^((lodash(-es)?|ramda|es-toolkit|underscore)[ /.](memoize|curry|debounce|throttle|once) ?|(p-memoize|p-debounce|mem|memoize|memoizee|moize) )$/;
const NAMED_HANDLE = /^(\w*(Queue|Worker)\w*)?\(\)(<injected>)?$|^(Sequelize)?\(\)\.define\(\)$/;
/** A declaration matches a path by how it starts and how it ends, and each is far shorter than this. So the middle can be left out. */
const PATH_END = 150;

const shortened = (path: string): string => (path.length > 3 * PATH_END ? `${path.slice(0, PATH_END)}…${path.slice(-PATH_END)}` : path);

function movedTo(external: ApiNode, path: string, origin: string | undefined): ApiNode {
  const moved = copyOf(external);
  moved.path = path;
  moved.origin = origin;
  return moved;
}

/** The result of calling or constructing an external. Without `args`, it is an instance known only by its type. */
export function extend(callee: ApiNode, args?: readonly Lazy[], site?: CallSite, step = '()'): ApiNode {
  const path = shortened(callee.path + step);
  const last: Invocation = {
    path,
    args,
    call: site?.call,
    frame: site?.frame,
    typeArguments: site?.call.typeArguments,
    previous: callee.last,
    readsRows: callee.last?.readsRows === true || readsRows(callee),
  };
  const result = movedTo(callee, path, undefined);
  result.last = last;
  if (site) result.at = site.frame.at(site.call);
  return result;
}

/** The calls on an external's path, last first. */
export function invocationsOf(external: ApiNode): Invocation[] {
  const invocations: Invocation[] = [];
  for (let invocation = external.last; invocation; invocation = invocation.previous) invocations.push(invocation);
  return invocations;
}

/** The handle that a package's method belongs to. */
export const receiverOf = (method: Value): Values =>
  method.kind === 'external' && method.last ? [{ ...method, path: method.path.replace(/\.\w+$/, '') }] : [];

/** A constant or setting of a package that is not in the workspace, such as `Topics.Paid`, is the same wherever it is read. */
function originOf({ origin, last, path, package: from }: ApiNode, name: string): string | undefined {
  if (origin) return `${origin}.${name}`;
  // The application may keep a table of constants on a package's object, such as a model: `Task.KINDS.EXPORT`.
  const table = /\.([A-Z]\w*\.[A-Z][A-Z\d_]+)$/.exec(path)?.[1];
  if (table !== undefined && !path.includes('<')) return `${table}.${name}`;
  if (last || path !== '' || from === 'global') return undefined;
  const isSetting = /(^|[/-])(config|settings)$/.test(from) && name !== 'get';
  return isSetting || /^[A-Z]|^(topics|queues|subjects|events|constants|config|settings)$/.test(name) ? name : undefined;
}

/** So is a setting that a package reads by its key. */
function settingRead(flow: Flow, read: ApiNode, args: readonly Lazy[]): ApiNode {
  const key = /(config\w*(\(\))?|nconf|settings)\W+get\(\)$/i.test(`${read.package} ${read.path}`)
    ? onlyString(force(flow, args[0]))
    : undefined;
  return key === undefined ? read : { ...read, origin: key };
}

export function externalMember(flow: Flow, base: ApiNode, name: string, reader?: Frame): Values {
  const modelled =
    (base.package === 'global' || base.package === 'process' ? globalMember(flow, base, name, reader) : undefined) ??
    environmentMember(flow, base, name) ??
    settingsMember(flow, base, name, reader?.fn.module.file) ??
    schemaMember(flow, base, name) ??
    fastifyMember(flow, base, name) ??
    awilixMember(flow, base, name) ??
    bottleMember(flow, base, name);
  if (modelled) return modelled;
  // A handle that is made from a name hands that name back.
  const madeWith = name === 'name' && NAMED_HANDLE.test(base.path) ? force(flow, base.last?.args?.[0]) : [];
  if (
    madeWith.some(({ kind, dependsOn }) => kind === 'constant' || kind === 'text' || kind === 'env' || dependsOn) &&
    base.last?.args?.length
  )
    return madeWith;
  if (base.path === '' && name === 'default') return [base];
  if (base.package === 'path' && name === 'sep') return [constant('/')];
  const generated = base.path === '' ? generatedExport(name) : undefined;
  if (generated) return [generated];
  const path = base.path ? shortened(`${base.path}.${name}`) : name;
  const member = movedTo(base, path, originOf(base, name));
  // A run that knows which job it has knows that of the validated payload too.
  const told = validatedJobPart(flow, member).filter(({ kind }) => kind === 'constant');
  return told.length > 0 ? told : [member];
}

export function callExternal(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values {
  const modelled =
    parsedFile(flow, callee, args) ??
    (callee.package === 'global' ? callGlobal(flow, callee, args, site) : undefined) ??
    loaderCall(flow, callee, args, site) ??
    pathCall(flow, callee, args, site) ??
    listingCall(flow, callee, args, site) ??
    lodashCall(flow, callee, args, site) ??
    iteratorCall(flow, callee, args, site) ??
    passThroughCall(flow, callee, args, site) ??
    effectCall(flow, callee, args, site) ??
    environmentCall(flow, callee, args, site) ??
    containerCall(flow, callee, args, site) ??
    metadataCall(flow, callee, args, site) ??
    awilixCall(flow, callee, args) ??
    appSettingCall(flow, callee, args) ??
    asyncStorageCall(flow, callee) ??
    feathersCall(flow, callee, args) ??
    discoveryCall(flow, callee, args, site) ??
    runtimeConfigCall(flow, callee, site?.frame.fn.module.file) ??
    settingsCall(flow, callee, args, site?.frame.fn.module.file);
  if (modelled) return modelled;
  const helper = helperTarget(flow, callee, args, site?.frame);
  if (helper) return helperResult(flow, helper, site);
  // SST's `use(Stack)` gives what that stack returned.
  if (callee.path === 'use' && /^(sst\/constructs|@serverless-stack\/resources)$/.test(callee.package))
    return each(force(flow, args[0]), (stack) => invoke(flow, stack, []));
  // Whichever package has it, it gives a list's elements in lists.
  if (callee.path === 'chunk' && args[0]) return [listOf([args[0]], false)];
  const encoded = force(flow, decodedBy(callee, args)).filter(({ kind }) => kind === 'job');
  if (encoded.length > 0) return [...encoded, ...revivedBy(flow, callee, args)];
  if (
    callee.package === 'util' &&
    callee.path === 'promisify' &&
    force(flow, args[0]).some((method) => method.kind === 'external' && method.last)
  )
    return force(flow, args[0]);
  if (callee.package === 'util' && callee.path === 'format') return formatted(flow, args, site) ?? [unknown(site?.frame.at(site.call))];
  if (/^key-?mirror$/.test(callee.package))
    return force(flow, args[0]).map((object) => tableOf(keysOf(flow, object).map((key) => ({ key, value: known([key]) }))));
  if (callee.package === 'generic-pool' && callee.path === 'createPool().acquire')
    return each(fieldOf(flow, force(flow, callee.last?.args?.[0]), 'create'), (create) => invoke(flow, create, [], site));
  if (callee.package === 'ts-pattern' && /\.(otherwise|exhaustive|run)$/.test(callee.path))
    return matchedValues(flow, extend(callee, args), site);
  if (RETURNS_RECEIVER.test(callee.path) || flow.returnsHandle(callee.package, /\(\)\.(\w+)$/.exec(callee.path)?.[1] ?? ''))
    return [{ ...callee, path: callee.path.slice(0, callee.path.lastIndexOf('.')) }];
  if (callee.path.endsWith('.bind') && callee.last)
    return boundMethod(flow, { ...callee, path: callee.path.slice(0, -'.bind'.length) }, args[0]);
  const wrapped = wrappedFunctions(flow, callee);
  return wrapped.length > 0
    ? each(wrapped, (value) => invoke(flow, value, args, site))
    : [settingRead(flow, extend(callee, args, site), args)];
}

/** `format('%s:%s', area, name)` */
function formatted(flow: Flow, [format, ...args]: readonly Lazy[], site?: CallSite): Values | undefined {
  const texts = onlyString(force(flow, format))?.split(/%[sd]/);
  if (!site || texts?.length !== args.length + 1) return undefined;
  const parts = texts.flatMap((text, index) => (index > 0 ? [force(flow, args[index - 1]), [constant(text)]] : [[constant(text)]]));
  return concatenate(parts, site.frame.at(site.call));
}

/** `one.add.bind(other)` is the method of `other`. */
function boundMethod(flow: Flow, method: ApiNode, receiver: Lazy | undefined): Values {
  const receivers = force(flow, receiver).filter(
    (value): value is ApiNode =>
      value.kind === 'external' &&
      value.package === method.package &&
      `${value.path}.` === method.path.slice(0, method.path.lastIndexOf('.') + 1),
  );
  return receivers.length > 0 ? receivers.map((value) => ({ ...value, path: method.path })) : [method];
}

/** What any branch of a `match(…).with(…)` gives. */
function matchedValues(flow: Flow, match: ApiNode, site?: CallSite): Values {
  const [subject, ...branches] = invocationsOf(match).toReversed();
  const callbacks = branches.flatMap(({ args = [] }) => force(flow, args.at(-1))).filter(({ kind }) => kind === 'function');
  return each(callbacks, (callback) => invoke(flow, callback, subject?.args ?? [], site));
}

/** What a package made of a function, and is then called, stands for that function: `memoize(f)`, `trace('name', f)`. */
export function wrappedFunctions(flow: Flow, value: ApiNode): Values {
  const args = value.path.endsWith('()') && !value.last?.call?.isNew ? (value.last?.args ?? []) : [];
  const end = endOfLine(flow, value);
  if (end) return end;
  for (const arg of args) {
    const wrapped = force(flow, arg).find(({ kind }) => kind === 'function');
    if (wrapped) return [wrapped];
  }
  return [];
}

/** A parameter of a callback that is handed to a package. `path` leads to the callback inside an options object. */
export function externalCallbackParameter(
  flow: Flow,
  callee: ApiNode,
  args: readonly Lazy[],
  site: CallSite,
  path: readonly string[],
  index: number,
): Values {
  const modelled =
    path.at(-1) === 'useFactory'
      ? factoryParameter(flow, callee, args, path, index)
      : (lodashCallbackParameter(flow, callee, args, site, index) ??
        iteratorParameter(flow, callee, args, site, index) ??
        discoveryCallbackParameter(flow, callee, args));
  if (modelled) return modelled;
  // Whoever calls the result gives the function its arguments.
  if (PASSES_ARGUMENTS.test(`${callee.package} ${callee.path}`)) return [];
  if (callee.package === 'global') return callee.path === 'Array.from' && index === 1 ? indexesFrom(flow, args[0], site) : [unknown()];
  const name = path.filter((key) => key !== '*').at(-1);
  return [extend(callee, args, site, `()<${name ? `${name}:` : ''}${index}>`)];
}
