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
export const PROCEDURE = { end: /^(query|mutation|subscription|handler)$/, start: /procedure|^input$/i };

/** NestJS, routing-controllers, tsoa and TypeGraphQL. */
export const DECORATORS = {
  controller: /^(Controller|JsonController|RestController|Route)$/i,
  verb: /^(?:http)?(Get|Post|Put|Patch|Delete|All|Options|Head|Sse)$/,
  operation: /^(Query|Mutation|Subscription|ResolveField|FieldResolver|SubscribeMessage)$/,
};

export const RESOLVER_MAP = /^(Query|Mutation|Subscription)$/;

/** A function whose registration is not found is a handler if it reads one of these of its first parameter, or answers through its second. */
export const REQUEST_FIELDS = /^(body|params|query|headers|cookies|request|req)$/;
export const RESPONSE_METHODS = /^(json|send|sendStatus|status|code|end|redirect|render|writeHead|setHeader)$/;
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
