/** State that lives as long as one request. `reads` and `fills` match an access path. */
export interface ContextSource {
  packages: RegExp;
  reads: RegExp;
  fills?: RegExp;
  /** Outside a request the read itself throws, so no guard on its result helps. */
  throws?: boolean;
}

export const CONTEXT_SOURCES: readonly ContextSource[] = [
  { packages: /^async_hooks$/, reads: /^AsyncLocalStorage\(\)\.getStore$/, fills: /^AsyncLocalStorage\(\)\.(run|enterWith)$/ },
  { packages: /^(cls-hooked|continuation-local-storage)$/, reads: /Namespace\(\)\.get$/, fills: /Namespace\(\)\.(run\w*|set)$/ },
  { packages: /^nestjs-cls$/, reads: /^(ClsService|ClsServiceManager\.getClsService)\(\)\.get$/, fills: /\(\)\.(run\w*|enter\w*|set)$/ },
  // `set` opens no context: it writes to the open one.
  {
    packages: /^(cls-hooked|continuation-local-storage)$/,
    reads: /Namespace\(\)\.set$/,
    fills: /Namespace\(\)\.(run|bind)\w*$/,
    throws: true,
  },
  {
    packages: /^nestjs-cls$/,
    reads: /^(ClsService|ClsServiceManager\.getClsService)\(\)\.set$/,
    fills: /\(\)\.(run|enter)\w*$/,
    throws: true,
  },
  { packages: /^express-http-context$/, reads: /^get$/, fills: /^(set|ns\.run\w*)$/ },
  { packages: /^@fastify\/request-context$/, reads: /^requestContext\.get$/, fills: /^(requestContext\.set|asyncLocalStorage\.run)$/ },
  { packages: /^hono\/context-storage$/, reads: /^getContext$/, throws: true },
  { packages: /^next\/headers$/, reads: /^(cookies|headers|draftMode)$/, throws: true },
  { packages: /^next-auth(\/next)?$/, reads: /^(getServerSession|\(\)\.auth)$/, throws: true },
  { packages: /^\$app\/server$/, reads: /^getRequestEvent$/, throws: true },
  { packages: /^@clerk\/nextjs/, reads: /^(auth|currentUser)$/, throws: true },
];

/** A method's decorator that opens a context of its own. */
export const OPENS_CONTEXT = /^(UseCls|CreateRequestContext|EnsureRequestContext)$/;

/** In a NestJS processor, `REQUEST` is the job: it has none of these. */
export const HTTP_REQUEST_FIELDS = /^(user|headers|cookies|session|ip|params|query|body|hostname|tenant\w*)$/;

/** The methods by which NestJS runs a middleware, an interceptor or a guard. */
export const REQUEST_HOOKS = /^(use|intercept|canActivate|setup)$/;

/** The fields of a request that say who is being served. */
export const IDENTITY_FIELDS = /^(user|session|auth|tenant\w*|headers|cookies|locale)$/;
