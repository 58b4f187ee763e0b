import { ApiCall, enter, isOfPackage, targetsOf, type ApiValue } from '../../flow';
import { ingredientsOf } from '../../syntax/expressions';
import { withNested } from '../../syntax/names';
import type { Fn } from '../../syntax/tree';

// What a call of a plain HTTP client posts, and where to.

export interface Post {
  url: ApiValue;
  /** Before it is serialised. */
  body: ApiValue;
}

const LIKE_FETCH = 'node-fetch node-fetch-native cross-fetch isomorphic-fetch isomorphic-unfetch undici ofetch ky got'.split(' ');
const LIKE_AXIOS = ['axios', '@nestjs/axios', 'xior'];
const MAKER = /(^|\.)(create|extend)\(\)$/;

/** A URL under the base that its client was made with. */
function under({ callee }: ApiCall, url: ApiValue): ApiValue {
  const options = callee.argumentOf(MAKER, 0);
  const base = options.get('baseURL').or(options.get('prefixUrl'));
  return base.isText && !url.patterns.some((text) => text.includes('://')) ? url.joined([base, url], '/') : url;
}

function postOfClient(call: ApiCall): Post | undefined {
  const [callee] = call.callee.values;
  if (callee?.kind !== 'external' || call.node.isNew) return undefined;
  const method = /[\w$]*$/.exec(callee.path)?.[0] ?? '';
  const [first, second] = [call.arg(0), call.arg(1)];
  if (isOfPackage(callee.package, LIKE_AXIOS)) {
    if (method === 'post') return { url: under(call, first), body: second.decoded() };
    if (!['', 'request'].includes(method)) return undefined;
    const [url, config] = first.isObject ? [first.get('url'), first] : [first, second];
    return { url: under(call, url), body: config.get('data').decoded() };
  }
  const isFetch =
    callee.package === 'global'
      ? /^((globalThis|window|self)\.)?\$?fetch$/.test(callee.path)
      : isOfPackage(callee.package, LIKE_FETCH) && /^(|[$o]?fetch|request|post|got)$/.test(method);
  const body = second.get('json');
  return isFetch
    ? { url: under(call, first), body: (body.isDoubtful ? second.get('body') : body.or(second.get('body'))).decoded() }
    : undefined;
}

/** The requests with a body that a call makes: itself, or in a function of the application, such as `postJson(url, body)`. */
export function postsOf(call: ApiCall, entered: readonly Fn[] = []): Post[] {
  const { flow, node, frame } = call;
  const [callee] = call.callee.values;
  if (callee?.kind !== 'function') return [postOfClient(call) ?? []].flat().filter(({ body }) => body.isGiven);
  // A function that is given nothing of its caller's arguments cannot get the URL.
  const isHandedOn = entered.length === 0 || ingredientsOf(...node.args).some(({ kind }) => kind === 'parameter');
  if (entered.includes(callee.fn) || !isHandedOn) return [];
  const run = enter(callee, targetsOf(flow, node, frame).find((target) => target.callee.kind === 'function')?.args, { call: node, frame });
  return withNested(callee.fn)
    .flatMap(({ calls }) => calls)
    .flatMap((inner) => {
      const at = run.descend(inner.fn);
      return targetsOf(flow, inner, at).flatMap((target) =>
        postsOf(new ApiCall(flow, inner, at, target.callee, target.args), [...entered, callee.fn]),
      );
    });
}
