import { callsOfResult, candidateCalls, type Flow } from '../../flow';
import { filesImporting } from '../../index/module-graph';
import { filesRouting, opensWithServerDirective } from '../../index/side-searches';
import { DECORATORS, REQUEST_FIELDS, REQUEST_TYPES, RESOLVER_MAP, RESPONSE_METHODS } from '../../libraries/routes';
import { DECLARES_TRANSACTION } from '../../libraries/transactions';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { parameterAt, subexpressionsOf } from '../../syntax/expressions';
import { functionName, nameOf, stemOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAmong } from '../../syntax/public-names';
import type { Call, ClassMember, Expr, Fn, Type } from '../../syntax/tree';
import { standsFor } from './handed';
import { fieldIn, hasGlobalPrefix, joinPaths, lacksMount, pathIn } from './mounts';
import { isRouteFile, registrationsIn } from './registrations';

/** A name in more files than this says nothing of which of them use the function. */
const FEW_FILES = 6;

export interface Route {
  name: string;
  place: Place;
  /** A middleware that runs the handler in a database transaction. */
  transaction?: Place;
  prefixUnknown?: boolean;
}

export const isCall = (expr: Expr): expr is Call => expr.kind === 'call';

/** The method that a function is, or the field that holds it. */
export function memberOfClass(fn: Fn): ClassMember | undefined {
  const own = fn.owner?.kind === 'class' || !fn.isReturned ? fn : fn.parent;
  return own?.owner?.kind === 'class'
    ? own.owner.members.find((member) => member.fn === own && (own === fn || member.kind === 'field'))
    : undefined;
}

function decoratedRoutes(flow: Flow, fn: Fn): Route[] {
  const member = memberOfClass(fn);
  return (member?.decorators ?? []).filter(isCall).flatMap((decorator) => {
    const place = placeOf(fn.module, decorator);
    const verb = DECORATORS.verb.exec(decorator.name)?.[1];
    const [first, second] = decorator.args;
    if (!verb) {
      const given = first?.kind === 'literal' ? first : fieldIn(second, 'name');
      return DECORATORS.operation.test(decorator.name)
        ? [{ place, name: `${decorator.name}.${pathIn(flow, given, decorator.fn) ?? member?.name ?? ''}` }]
        : [];
    }
    const [prefix] = decorator.decorates?.owner.decorators.filter(isCall).find(({ name }) => DECORATORS.controller.test(name))?.args ?? [];
    const parts = [prefix?.kind === 'object' ? fieldIn(prefix, 'path') : prefix, first].map(
      (part) => pathIn(flow, part, decorator.fn) ?? '',
    );
    return [
      {
        place,
        name: `${verb === 'Sse' ? 'GET' : verb.toUpperCase()} ${joinPaths(...parts)}`,
        prefixUnknown: hasGlobalPrefix(flow) || undefined,
      },
    ];
  });
}

/** The wrappers' calls that a function is written in, innermost first. */
function wrappersAround(fn: Fn): Call[] {
  const calls: Call[] = [];
  for (let call = fn.passedTo?.call; call; call = call.argumentOf) calls.push(call);
  return calls;
}

/** A resolver in a map of types, a field's `resolve`, or a server action by its own directive. */
function ownRouteName(flow: Flow, fn: Fn): string | undefined {
  const { owner, home, module, passedTo, parameters } = fn;
  if (owner?.kind === 'object' && home) {
    if (RESOLVER_MAP.test(owner.home?.name ?? '')) return `${owner.home?.name ?? ''}.${home.name}`;
    const isField = home.name === 'resolve' && owner.properties.some(({ name }) => name === 'type' || name === 'args');
    if (isField) return owner.home?.name ?? passedTo?.call.home?.name ?? functionName(fn.parent) ?? stemOf(module.file);
  }
  const body = parameters.at(-1)?.end ?? fn.start;
  return fn.isAsync && opensWithServerDirective(flow, module.file, body) ? functionName(fn) : undefined;
}

function routesAmong(flow: Flow, fn: Fn, files: Iterable<string>, names: ReadonlySet<string>): Route[] {
  return [...new Set(files)]
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap((module) => registrationsIn(flow, module))
    .flatMap((registration) => {
      const { module, span, call } = registration;
      const middleware = call?.args.find((arg) => DECLARES_TRANSACTION.test(arg.kind === 'call' ? arg.name : (nameOf(arg) ?? '')));
      return registration.handed
        .filter((handed) => standsFor(flow, handed, fn, names))
        .slice(0, 1)
        .map((handed) => ({
          name: registration.name(handed),
          place: placeOf(module, span),
          prefixUnknown: (call && lacksMount(flow, call)) || undefined,
          transaction: middleware && middleware.start <= (call?.args.at(-1)?.start ?? 0) ? placeOf(module, middleware) : undefined,
        }));
    });
}

/** The files that may hand a function over without passing it to a call: as an option, or as an export of a route's file. */
function filesNaming(flow: Flow, fn: Fn, name: string): readonly string[] {
  if (name === 'default') return filesImporting(flow, fn.module.file).filter(isRouteFile);
  const files = filesRouting(flow, name);
  return files.length <= FEW_FILES ? files : files.filter((file) => filesImporting(flow, fn.module.file).includes(file));
}

function registeredRoutes(flow: Flow, fn: Fn): Route[] {
  const homes = [fn.home, fn.isReturned ? fn.parent?.home : undefined, ...wrappersAround(fn).map(({ home }) => home)];
  const names = new Set(homes.flatMap((home) => home?.name ?? []));
  const inline = fn.passedTo ? routesAmong(flow, fn, [fn.module.file], new Set()) : [];
  if (inline.length > 0 || (fn.passedTo && fn.passedTo.call.use !== 'value')) return inline;
  const users = [...candidateCalls(flow, fn), ...(fn.isReturned && fn.parent?.parent ? candidateCalls(flow, fn.parent) : [])];
  // `export const create = withAuth(createBooking)` goes on under the wrapper's name.
  const wrapping = users.filter(
    ({ home, use, args, fn: { parent } }) => home && use === 'value' && !parent && args.some((arg) => names.has(nameOf(arg) ?? '')),
  );
  const further = [...wrapping, ...wrappersAround(fn).slice(1)].flatMap((call) => callsOfResult(flow, call));
  for (const { home } of wrapping) names.add(home?.name ?? '');
  const files = [...users, ...further].map((call) => call.fn.module.file);
  return routesAmong(flow, fn, [fn.module.file, ...files, ...[...names].flatMap((name) => filesNaming(flow, fn, name))], names);
}

/** The routes, procedures, resolvers and server actions whose handler this function is. */
export const routesOf = defineQuery({ onCycle: [] }, (flow: Flow, fn: Fn): readonly Route[] =>
  flow.query(() => {
    const decorated = decoratedRoutes(flow, fn);
    if (decorated.length > 0) return decorated;
    const name = ownRouteName(flow, fn);
    return name === undefined ? registeredRoutes(flow, fn) : [{ name, place: placeOf(fn.module, fn.head) }];
  }),
);

/** The names of the members that a function takes of one of its parameters. */
function membersTaken(fn: Fn, index: number): string[] {
  const isIt = (expr: Expr): boolean => parameterAt(expr)?.fn === fn && parameterAt(expr)?.index === index;
  const reads = withNested(fn).flatMap((inner) => inner.reads.map(({ expr }) => expr));
  return namesAmong(subexpressionsOf(...reads).filter((expr) => expr.kind === 'member' && isIt(expr.object)));
}

const isPlain = (type: Type | undefined): boolean => type?.kind === 'keyword' && type.name !== 'other';

/** A function that nothing is seen to call or register is a route all the same if it takes a request. */
export function routeByParameters(fn: Fn): Route | undefined {
  const type = fn.parameters[0]?.type;
  const typeNames = [type, fn.type].flatMap((one) => (one?.kind === 'name' ? (nameOf(one.name) ?? []) : []));
  // A database has a `query` too, but no response is a string or a number.
  const readsRequest = membersTaken(fn, 0).some((name) => REQUEST_FIELDS.test(name));
  const takesRequest =
    (fn.parameters.length > 1 &&
      (membersTaken(fn, 1).some((name) => RESPONSE_METHODS.test(name)) || (readsRequest && !isPlain(fn.parameters[1]?.type)))) ||
    typeNames.some((name) => REQUEST_TYPES.test(name));
  return takesRequest ? { name: functionName(fn) ?? stemOf(fn.module.file), place: placeOf(fn.module, fn.head) } : undefined;
}
