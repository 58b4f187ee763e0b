import type { Flow } from '../../flow';
import { hasServerDirective } from '../../index/side-searches';
import { DESCRIBED, HTTP_VERB, MIDDLEWARE, PROCEDURE, ROUTE_FILES, ROUTER_NAME, SERVERS } from '../../libraries/routes';
import { defineQuery } from '../../query/define';
import { stemOf, uncast } from '../../syntax/names';
import { namesAlong } from '../../syntax/public-names';
import type { Call, Expr, Module, Span } from '../../syntax/tree';
import { handedIn, type Handed } from './handed';
import { fieldIn, joinPaths, pathIn, prefixOf } from './mounts';

/** A place where a file gives handlers to a web framework. */
export interface Registration {
  module: Module;
  span: Span;
  call?: Call;
  handed: Handed[];
  /** Worked out only for the routes that lead somewhere, since it may read other files. */
  name(handed: Handed): string;
}

const textOf = (expr: Expr | undefined): unknown => {
  const first =
    expr?.kind === 'template'
      ? expr.parts.find((part) => part.kind === 'literal' && part.value)
      : expr?.kind === 'array'
        ? expr.elements[0]
        : expr;
  return first?.kind === 'literal' ? first.value : undefined;
};

function isOnRouter({ callee }: Call): boolean {
  if (callee.kind !== 'member') return false;
  return namesAlong(callee.object).some((name) => ROUTER_NAME.test(name));
}

/** `router.route('/x').get(a).post(b)` */
function routeBefore({ callee }: Call): Call | undefined {
  const receiver = callee.kind === 'member' ? uncast(callee.object) : undefined;
  if (receiver?.kind !== 'call') return undefined;
  return receiver.name === 'route' && receiver.args.length === 1 ? receiver : routeBefore(receiver);
}

function httpName(flow: Flow, call: Call, verb: string, path: Expr | undefined): string {
  const own = pathIn(flow, path, call.fn) ?? (path ? '*' : '');
  const prefix = prefixOf(flow, call);
  return `${verb.toUpperCase().replace(/^DEL$/, 'DELETE')} ${joinPaths(prefix, own)}`;
}

/** `bookings.create` for the `create` of `bookingsRouter`. */
function procedureName(call: Call): string {
  const router = call.argumentOf?.home?.name.replace(/Router$/, '');
  return [router === 'default' ? undefined : router, call.home?.name ?? call.name].filter(Boolean).join('.');
}

function registeredBy(flow: Flow, call: Call): (Pick<Registration, 'name'> & { handlers: readonly Expr[] }) | undefined {
  const { name, args, callee, fn } = call;
  const [first, ...rest] = args;
  if (!first) return undefined;
  if (SERVERS.test(name)) return { handlers: args, name: () => stemOf(fn.module.file) };
  if (callee.kind !== 'member') return undefined;
  if (HTTP_VERB.test(name)) {
    const route = routeBefore(call);
    if (route) return { handlers: args, name: () => httpName(flow, call, name, route.args[0]) };
    const isRoute = rest.length > 0 && (isOnRouter(call) || String(textOf(first)).startsWith('/'));
    return isRoute ? { handlers: rest, name: () => httpName(flow, call, name, first) } : undefined;
  }
  // Koa: `router.register(path, methods, handlers)`
  if (name === 'register' && rest[0]?.kind === 'array' && isOnRouter(call))
    return { handlers: rest, name: () => httpName(flow, call, String(textOf(rest[0])), first) };
  if (DESCRIBED.test(name)) {
    const path = fieldIn(first, 'url', 'path');
    const verb = String(textOf(fieldIn(first, 'method')) ?? 'ALL');
    return path || name === 'openapi' ? { handlers: args, name: () => httpName(flow, call, verb, path ?? first) } : undefined;
  }
  if (MIDDLEWARE.test(name) && isOnRouter(call))
    return {
      handlers: args,
      name: () => httpName(flow, call, 'ALL', String(textOf(first)).startsWith('/') ? first : undefined),
    };
  return PROCEDURE.end.test(name) && namesAlong(callee).some((one) => PROCEDURE.start.test(one))
    ? { handlers: args, name: () => procedureName(call) }
    : undefined;
}

export const isRouteFile = (file: string): boolean => ROUTE_FILES.some((convention) => convention.file.test(file));

function exportedRoutes(flow: Flow, module: Module): Registration[] {
  const convention = ROUTE_FILES.find(({ file }) => file.test(module.file));
  const hasActions = !convention && hasServerDirective(flow, module.file);
  if (!convention && !hasActions) return [];
  // Route groups and a last `index` are no part of the URL.
  const path = joinPaths((convention?.file.exec(module.file)?.[1] ?? '').replace(/\/\([^/]*\)|\/index$/g, ''));
  const exported = [...module.exports, ...module.assigned.map((expr) => ['default', expr] as const)];
  return exported
    .filter(([key]) => convention?.exports.test(key) ?? true)
    .map(([key, expr]) => {
      const handed = handedIn(expr, module.main, HTTP_VERB.test(key) ? key : undefined);
      const span = expr.kind === 'ref' ? (expr.binding ?? expr) : expr.kind === 'function' ? expr.head : expr;
      return {
        module,
        span,
        handed,
        name: ({ verb }) => (hasActions ? (key === 'default' ? stemOf(module.file) : key) : verb ? `${verb} ${path}` : path),
      };
    });
}

/** The routes that a file registers by calls, or exports where its path makes it a route. */
export const registrationsIn = defineQuery({ onCycle: [] }, (flow: Flow, module: Module): readonly Registration[] => [
  ...module.calls.flatMap((call) => {
    const found = registeredBy(flow, call);
    const start = call.callee.kind === 'member' && call.callee.object.kind === 'call' ? call.callee.key.start : call.start;
    return found
      ? [
          {
            module,
            call,
            span: { start, end: call.args[0]?.kind === 'literal' ? call.args[0].end : call.callee.end },
            name: found.name,
            handed: found.handlers.flatMap((arg) => handedIn(arg, call.fn)),
          },
        ]
      : [];
  }),
  ...exportedRoutes(flow, module),
]);
