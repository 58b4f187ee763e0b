// How web frameworks are told of a handler. Routers often arrive untyped, so these go by spelling and not by import.

export const HTTP_VERB = /^(get|post|put|patch|delete|del|all|options|head)$/i;

/** Express, Fastify, Koa, Hono and their like. Under such a name, a route's path need not start with a slash. */
export const ROUTER_NAME = /router$|routes?$|app$|^(server|fastify|instance|hono|express|koa|api)$/i;

/** Calls that put a function on the path of many requests. */
export const MIDDLEWARE = /^(use|addHook|param)$/;

/** Calls whose function is given every request, or those of the file that holds the call. */
export const SERVERS = /^(createServer|createSecureServer|defineEventHandler|eventHandler)$/;

/** Calls that take `{ method, url or path, handler }`, or such an object and then the handler. */
export const DESCRIBED = /^(route|openapi)$/;

export const MOUNTS = /^(use|route|register|mount)$/;

/** tRPC and oRPC: the last step of a builder that starts at a procedure. */
export const PROCEDURE = { end: /^(query|mutation|subscription|handler)$/, start: /procedure|\.input\s*\(/i };

/** NestJS, routing-controllers, tsoa and TypeGraphQL. */
export const DECORATORS = {
  controller: /^(Controller|JsonController|RestController|Route)$/i,
  verb: /^(?:http)?(Get|Post|Put|Patch|Delete|All|Options|Head|Sse)$/,
  operation: /^(Query|Mutation|Subscription|ResolveField|FieldResolver|SubscribeMessage)$/,
};

export const RESOLVER_MAP = /^(Query|Mutation|Subscription)$/;

/** The parameters of a handler or middleware whose registration is not found. */
export const REQUEST_PARAMETERS = /^_?(req|request) _?(res|response|reply)\b|^(ctx|c) next\b/;
export const REQUEST_TYPES = /^(APIGatewayProxy\w+|NextApiRequest|NextRequest|FastifyRequest|HttpContext\w*)$/;

/** Frameworks that route by file. The first group of `file` is the URL's path. */
export const ROUTE_FILES: readonly { file: RegExp; exports: RegExp }[] = [
  { file: /(?:^|\/)pages(\/api\/.*)\.[cm]?[jt]sx?$/, exports: /^(default|GET|POST|PUT|PATCH|DELETE|ALL)$/ },
  { file: /(?:^|\/)pages(\/.*)\.[jt]sx?$/, exports: /^getServerSideProps$/ },
  { file: /(?:^|\/)app((?:\/.*)?)\/route\.[cm]?[jt]sx?$/, exports: /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/ },
  { file: /(?:^|\/)app((?:\/.*)?)\/page\.[jt]sx?$/, exports: /^default$/ },
  { file: /(?:^|\/)routes((?:\/.*)?)\/\+(?:page\.)?server\.[jt]s$/, exports: /^(GET|POST|PUT|PATCH|DELETE|actions|load)$/ },
  { file: /(?:^|\/)app\/routes(\/.*?)(?:\/route)?\.[jt]sx?$/, exports: /^(action|loader)$/ },
];

/** The directive of a server action, at the start of a file or of a function's body. */
export const USE_SERVER = { file: /^(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*['"]use server['"]/, body: /^[^{]*\{\s*['"]use server['"]/ };
