import { callersOf, invocationsOf, type Flow, type Value } from '../flow';
import { groupBy } from '../model/lists';
import { defineQuery } from '../query/define';
import { LIMITS } from '../query/limits';
import type { Call, Fn } from '../syntax/tree';
import { routeFiles, routeInFile } from './file-routes';
import { fitOf, type HttpRoute } from './route';
import { registeredRoutes } from './routers';

// Which function serves which URL.

const fileRoute = defineQuery({ onCycle: undefined }, routeInFile);

/** The routes for one method whose path `fits` ranks, the best first. */
function bestRoutes(flow: Flow, method: string, fits: (path: string) => string | undefined): HttpRoute[] {
  const found = [
    ...routeFiles(flow)
      .filter(({ path }) => fits(path) !== undefined)
      .flatMap((file) => fileRoute(flow, file, method) ?? []),
    ...registeredRoutes(flow).filter((route) => [method, 'ALL'].includes(route.method) && fits(route.path) !== undefined),
  ];
  const [best] = found.map(({ path }) => fits(path) ?? '').sort();
  return found.filter(({ path }) => fits(path) === best);
}

/** The routes that serve a path. Of several applications that have one, the one that holds the file `from` counts. */
export function routesServing(flow: Flow, method: string, path: string, from: string): HttpRoute[] {
  // A route that takes every path is the application's "not found", or another router's way in.
  const routes = bestRoutes(flow, method, (own) => (/^(\/\*+)+$/.test(own) ? undefined : fitOf(own, path)));
  const { workspace } = flow;
  const near = routes.filter(({ at }) => workspace.packageOf(at.module.file) === workspace.packageOf(from));
  return near.length > 0 ? near : routes;
}

/** The routes whose path ends in this one. */
export const routesEndingIn = (flow: Flow, method: string, path: string): HttpRoute[] =>
  bestRoutes(flow, method, (own) => (path !== '/' && own.endsWith(path) ? '' : undefined));

/** The routes for one method that are written in these files. */
export function routesIn(flow: Flow, method: string, files: ReadonlySet<string>): HttpRoute[] {
  return [
    ...routeFiles(flow)
      .filter(({ file }) => files.has(file))
      .flatMap((file) => fileRoute(flow, file, method) ?? []),
    ...registeredRoutes(flow).filter(
      (route) =>
        [method, 'ALL'].includes(route.method) && [route.at, route.handler.functionPlace].some((at) => at && files.has(at.module.file)),
    ),
  ];
}

/** The routes that run one of these calls, in the handler, in a wrapper around it or in a middleware. */
export function routesRunning(flow: Flow, method: string, seeds: readonly Call[]): HttpRoute[] {
  const calls = new Set(seeds);
  const asked = new Set<Fn>();
  for (const call of calls)
    for (let fn: Fn = call.fn; fn.parent && !asked.has(fn) && asked.size < LIMITS.namesakes * 10; fn = fn.parent) {
      asked.add(fn);
      for (const caller of flow.query(() => callersOf(flow, fn))) calls.add(caller);
    }
  const byFile = groupBy([...calls], ({ fn }) => fn.module.file);
  const isMade = (value: Value): boolean =>
    value.kind === 'function'
      ? asked.has(value.fn)
      : value.kind === 'external' && invocationsOf(value).some(({ call }) => call && (calls.has(call) || asked.has(call.fn)));
  return routesIn(flow, method, new Set(byFile.keys())).filter(({ handler, middleware }) =>
    flow.query(() => [handler, ...middleware].some(({ values }) => values.some(isMade))),
  );
}
