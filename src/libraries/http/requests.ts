import type { HttpRoute } from '../../callgraph/route';
import { routesEndingIn, routesServing } from '../../callgraph/route-table';
import { ApiValue, force, invocationsOf, isNullish, patternOf, tagsOf, union, unknown, type Flow, type Value } from '../../flow';
import { guessRouteBySuffix } from '../../heuristics/route-suffix';
import { defineQuery } from '../../query/define';
import type { ReproductionShape } from '../behaviour';
import type { ConsumerSpec, JobShape, ProducerSpec, RequestedUrl } from '../library';

// What the carriers that call a URL share: the URL's path is the queue, and the route that serves it is the consumer.

/** Where Next.js, Hono, Express, Fastify, Koa and an application's own wrapper have the body. */
export const REQUEST_SHAPE: JobShape = { payload: ['body', 'req.body', 'request.body'] };

const textOf = (parts: readonly (string | Value)[]): string => parts.map((part) => (typeof part === 'string' ? part : '\0')).join('');

/** The parts of a URL, with nested templates spelled out and `new URL(path, base)` seen through. */
function partsOf(flow: Flow, value: Value): (string | Value)[][] {
  if (value.kind === 'constant') return isNullish(value) ? [] : [[String(value.value)]];
  if (value.kind === 'text') return [[...value.parts]];
  const made = value.kind === 'external' && /^URL\(\)(\.href|\.toString\(\))?$/.test(value.path) ? invocationsOf(value).at(-1) : undefined;
  return made ? force(flow, made.args?.[0]).flatMap((inner) => partsOf(flow, inner)) : [[value]];
}

function pathValue(value: Value, parts: readonly (string | Value)[]): Value {
  const text = textOf(parts);
  const start = /^([^/]*\/\/)?[^/?#]*/.exec(text)?.[0].length ?? 0;
  const written = /^[^?#]*/.exec(text.slice(start))?.[0] ?? '';
  // With no slash after the host, what is not known may hold the whole path.
  if (written === '' && (text.slice(0, start).endsWith('\0') || !text.includes('//')))
    return value.kind === 'env' ? value : { ...unknown(value.at), dependsOn: value.dependsOn };
  const holes = parts.filter((part) => typeof part !== 'string').slice(text.slice(0, start).split('\0').length - 1);
  const [first = '', ...rest] = (written.replace(/\/+$/, '').replace(/^\/+/, '/') || '/').split('\0');
  const tags = { at: value.at, trail: value.trail, guess: value.guess, ambiguous: value.ambiguous };
  if (rest.length === 0) return { kind: 'constant', value: first, ...tags };
  const inPath = holes.slice(0, rest.length);
  return {
    kind: 'text',
    parts: [first, ...rest.flatMap((after, index) => [inPath[index] ?? unknown(), after])],
    ...tags,
    dependsOn: tagsOf(inPath).dependsOn,
  };
}

/** A URL's path, without host and query. A variable that is the whole URL stays that variable. */
export const pathOfUrl = (url: ApiValue): ApiValue =>
  new ApiValue(
    url.flow,
    () => union(url.values.flatMap((value) => partsOf(url.flow, value).map((parts) => pathValue(value, parts)))),
    url.source,
  );

/** The fields of a producer that has a URL called. */
export function requestTo(url: ApiValue, method: string): Pick<ProducerSpec, 'queue' | 'request' | 'route'> {
  return {
    queue: pathOfUrl(url),
    request: { method: method.toUpperCase(), url },
    // A committed `.env` gives a whole URL.
    route: (around, found) => [
      found.queue.text.includes('//')
        ? { ...found, queue: { ...found.queue, text: pathOfUrl(ApiValue.of(around.flow, found.queue.text)).string ?? '*' } }
        : found,
    ],
  };
}

export function consumerOfRoute({ handler, at, takesBody }: HttpRoute, queue: string): ConsumerSpec {
  return { queue: ApiValue.of(handler.flow, queue), handler, at, shape: takesBody ? { payload: [''] } : undefined };
}

/** The same route and path give the same object in every scan, so that what is worked out from it is remembered. */
export const routeConsumer = defineQuery(
  { onCycle: undefined as never },
  (_flow: Flow, route: HttpRoute, path: string, isGuess: boolean): ConsumerSpec => ({
    ...consumerOfRoute(route, path),
    guess: isGuess ? guessRouteBySuffix(path, route.path) : undefined,
  }),
);

/** The routes that serve the URLs that producers call. */
export function consumersServing(flow: Flow, calls: readonly RequestedUrl[]): ConsumerSpec[] {
  const found = calls.flatMap(({ path, file, request: { method, url } }) => {
    const exact = routesServing(flow, method, path, file);
    const hasOpenBase = url.values.some((value) => value.kind === 'text' && /^(\w+:\/\/)?\*/.test(patternOf(value)));
    const alike = exact.length === 0 && hasOpenBase ? routesEndingIn(flow, method, path) : [];
    return [
      ...exact.map((route) => routeConsumer(flow, route, path, false)),
      ...(alike.length === 1 ? alike.map((route) => routeConsumer(flow, route, path, true)) : []),
    ];
  });
  return [...new Set(found)];
}

/** A handler that answers with an error has failed, though it throws nothing. */
export const REQUEST_REPRODUCTION: ReproductionShape = {
  arguments: ({ consumer, code }) =>
    /(^|\/)(route|\+server)\.\w+$/.test(consumer.file)
      ? "[new Request('http://localhost' + QUEUE, { method: 'POST', headers: { 'content-type': 'application/json' }, body }), { params: Promise.resolve({}) }]"
      : /@Body\(/.test(code) || code.trimStart().startsWith('@')
        ? undefined
        : `[
    { method: 'POST', url: QUEUE, headers: {}, query: {}, params: {}, body: payload, request: { body: payload },
      req: { json: async () => payload, text: async () => body, valid: () => payload, header() {} }, json: Response.json, text: (text, status) => new Response(text, { status }) },
    { status(code) { if (code >= 300) throw new Error('HTTP ' + code); return this; }, code(code) { return this.status(code); }, sendStatus(code) { return this.status(code); }, json() {}, send() {}, end() {} },
  ]`,
  check: "(answer) => { if (answer instanceof Response && !answer.ok) throw new Error('HTTP ' + answer.status); }",
};
