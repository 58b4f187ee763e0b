import {
  ApiValue,
  callersOf,
  classValue,
  evaluate,
  force,
  invocationsOf,
  isOfPackage,
  wrappedFunctions,
  type ApiNode,
  type Flow,
  type Value,
  type Values,
} from '../flow';
import { filesImportingPackage } from '../index/module-graph';
import { filesCalling, filesDecoratedWith, filesRouting } from '../index/searches';
import { distinct, groupBy } from '../model/lists';
import { defineQuery } from '../query/define';
import { rootOf } from '../syntax/names';
import type { Call, Expr, Fn } from '../syntax/tree';
import { joinedPath, segmentsOf, type HttpRoute } from './route';

// Routes that calls and decorators register: Express, Fastify, Hono, Koa and NestJS.

const FRAMEWORKS = [
  'express',
  'fastify',
  'hono',
  '@hono/zod-openapi',
  'koa',
  '@koa/router',
  'koa-router',
  'express-promise-router',
  'elysia',
  'polka',
];
const VERBS = ['get', 'post', 'put', 'patch', 'delete', 'all'];
const MOUNTS = ['use', 'route', 'register', 'mount'];
const MAX_MOUNTS = 6;

/** What tells one router from another: the call that made it, or the plugin function that is given it. */
type Router = Call | Fn;

const valueOf = (flow: Flow, expr: Expr | undefined, fn: Fn): ApiValue =>
  new ApiValue(flow, () => (expr ? flow.withoutCallerSearch(() => evaluate(flow, expr, flow.open(fn))) : []));

const receiverOf = ({ callee }: Call): Expr | undefined => (callee.kind === 'member' ? callee.object : undefined);

const pathsIn = (value: ApiValue): string[] =>
  value
    .items()
    .filter(({ isText }) => isText)
    .flatMap(({ patterns }) => patterns)
    .map((path) =>
      joinedPath(
        ...segmentsOf(path).map((segment, index, all) =>
          /^(\{?\*|\(\.\*\))/.test(segment) && index === all.length - 1 ? '**' : /[:*]/.test(segment) ? '*' : segment,
        ),
      ),
    );

function routersIn(flow: Flow, values: Values): Router[] {
  return values.flatMap((value): Router[] => {
    if (value.kind === 'function') return [value.fn];
    if (value.kind === 'module') return routersIn(flow, ApiValue.exportOf(flow, value.file, 'default').values);
    if (value.kind !== 'external') return [];
    const made = invocationsOf(value).at(-1)?.call;
    return isOfPackage(value.package, FRAMEWORKS) && made ? [made] : routersIn(flow, wrappedFunctions(flow, value));
  });
}

const routingCalls = defineQuery({ onCycle: [] }, (flow: Flow): Call[] =>
  FRAMEWORKS.some((name) => filesImportingPackage(flow, name).length > 0)
    ? filesRouting(flow).flatMap((file) => flow.module(file)?.calls.filter(({ callee }) => callee.kind === 'member') ?? [])
    : [],
);

const mountsOf = defineQuery({ onCycle: new Map() }, (flow: Flow): ReadonlyMap<Router, readonly { call: Call }[]> => {
  const mounts = routingCalls(flow)
    .filter(({ name }) => MOUNTS.includes(name))
    .flatMap((call) =>
      call.args.flatMap((arg) => flow.query(() => routersIn(flow, valueOf(flow, arg, call.fn).values))).map((router) => ({ router, call })),
    );
  return groupBy(mounts, ({ router }) => router);
});

/** The prefixes that a router gets as it is made: `new Router({ prefix })`, `basePath(prefix)`, `register(plugin, { prefix })`, `route(path)`. */
function ownPrefix(flow: Flow, router: ApiNode): string {
  const parts = invocationsOf(router)
    .toReversed()
    .flatMap(({ path, args = [], previous }) => {
      const arg = (index: number): ApiValue => new ApiValue(flow, () => force(flow, args[index]));
      if (/\.(basePath|prefix)\(\)$|\.group\(\)<0>$/.test(path) || (path.endsWith('.route()') && args.length === 1)) return pathsIn(arg(0));
      const options = path.endsWith('.register()<0>') ? arg(1) : previous ? undefined : arg(0);
      return options?.isObject ? pathsIn(options.get('prefix')) : [];
    });
  return joinedPath(...parts);
}

/** The function whose parameter an expression starts from. */
function parameterAt(expr: Expr): { fn: Fn; index: number } | undefined {
  const root = rootOf(expr);
  const source = root.kind === 'ref' ? root.binding?.definitions[0]?.value : undefined;
  return source?.kind === 'parameter' ? source : undefined;
}

/** Each path under which the router that an expression gives is served. */
function prefixesOf(flow: Flow, expr: Expr | undefined, fn: Fn, depth = 0): string[] {
  if (!expr || depth > MAX_MOUNTS) return ['/'];
  const mounted = (router: Router): string[] =>
    (mountsOf(flow).get(router) ?? []).flatMap(({ call }) => {
      const [first, second] = call.args.map((arg) => valueOf(flow, arg, call.fn));
      const given =
        call.name === 'register' ? (second?.isObject ? pathsIn(second.get('prefix')) : []) : first && second ? pathsIn(first) : [];
      return prefixesOf(flow, receiverOf(call), call.fn, depth + 1).flatMap((outer) =>
        (given.length > 0 ? given : ['']).map((own) => joinedPath(outer, own)),
      );
    });
  const orRoot = (paths: string[]): string[] => (paths.length > 0 ? distinct(paths) : ['/']);
  const made = valueOf(flow, expr, fn).values.flatMap((value) =>
    value.kind === 'external'
      ? routersIn(flow, [value]).flatMap((router) => orRoot(mounted(router)).map((outer) => joinedPath(outer, ownPrefix(flow, value))))
      : [],
  );
  const parameter = made.length > 0 ? undefined : parameterAt(expr);
  if (!parameter) return orRoot(made);
  const asPlugin = mounted(parameter.fn);
  return orRoot(
    asPlugin.length > 0
      ? asPlugin
      : callersOf(flow, parameter.fn).flatMap((call) => prefixesOf(flow, call.args[parameter.index], call.fn, depth + 1)),
  );
}

function registeredBy(flow: Flow, call: Call): HttpRoute[] {
  const args = call.args.map((arg) => valueOf(flow, arg, call.fn));
  const [first, last] = [args[0], args.at(-1)];
  const receiver = valueOf(flow, receiverOf(call), call.fn);
  const isForeign = (value: Value): boolean =>
    value.kind !== 'unknown' && value.kind !== 'typed' && !(value.kind === 'external' && isOfPackage(value.package, FRAMEWORKS));
  if (!first || !last || receiver.values.every(isForeign)) return [];
  const isDescribed = call.name === 'route';
  const hasOwnPath = !isDescribed && !first.isText && receiver.is(/\.route\(\)/);
  const paths = isDescribed
    ? first.isObject
      ? pathsIn(first.get('url').or(first.get('path')))
      : []
    : hasOwnPath
      ? ['']
      : args.length > 1
        ? pathsIn(first)
        : [];
  const handler = last.isObject ? last.get('handler') : last;
  if (paths.length === 0 || !handler.isCallable) return [];
  const methods = isDescribed
    ? first
        .get('method')
        .items()
        .flatMap(({ string }) => string ?? [])
    : [call.name];
  const route = { handler, middleware: args.slice(hasOwnPath ? 0 : 1, -1), at: { module: call.fn.module, span: call } };
  return prefixesOf(flow, receiverOf(call), call.fn).flatMap((prefix) =>
    paths.flatMap((path) => methods.map((method) => ({ ...route, method: method.toUpperCase(), path: joinedPath(prefix, path) }))),
  );
}

function controllerRoutes(flow: Flow): HttpRoute[] {
  const controllers = filesDecoratedWith(flow, 'Controller').flatMap((file) => flow.module(file)?.classes ?? []);
  const globalPrefixes = (controllers.length > 0 ? filesCalling(flow, 'setGlobalPrefix') : [])
    .flatMap((file) => flow.module(file)?.calls.filter(({ name }) => name === 'setGlobalPrefix') ?? [])
    .flatMap((call) =>
      pathsIn(valueOf(flow, call.args[0], call.fn)).map((path) => ({ path, home: flow.workspace.packageOf(call.fn.module.file) })),
    );
  const orRoot = (value: ApiValue): string[] => (value.isGiven ? pathsIn(value.isObject ? value.get('path') : value) : ['']);
  return controllers.flatMap((node) => {
    const controller = node.decorators
      .map((expr) => valueOf(flow, expr, node.parent))
      .find((decorator) => decorator.is(/^Controller\(\)$/));
    if (!controller) return [];
    const global = globalPrefixes.find(({ home }) => home === flow.workspace.packageOf(node.module.file))?.path ?? '';
    return new ApiValue(flow, () => [classValue(flow, node)])
      .decoratedMethods(/^(Get|Post|Put|Patch|Delete|All)\(\)$/)
      .flatMap(({ method: handler, decorator, at }) => {
        const method = VERBS.find((verb) => decorator.is(new RegExp(`^${verb}`, 'i')))?.toUpperCase() ?? 'ALL';
        const takesBody = handler.values.some(
          (value) =>
            value.kind === 'function' && value.fn.parameters[0]?.decorators.some((expr) => expr.kind === 'call' && expr.name === 'Body'),
        );
        return orRoot(controller.argumentOf(/./, 0)).flatMap((base) =>
          orRoot(decorator.argumentOf(/./, 0)).map((path) => ({
            method,
            path: joinedPath(global, base, path),
            handler,
            middleware: [],
            at,
            takesBody,
          })),
        );
      });
  });
}

export const registeredRoutes = defineQuery({ onCycle: [] }, (flow: Flow): HttpRoute[] => [
  ...routingCalls(flow)
    .filter(({ name }) => VERBS.includes(name) || name === 'route')
    .flatMap((call) => flow.query(() => registeredBy(flow, call))),
  ...flow.query(() => controllerRoutes(flow)),
]);
