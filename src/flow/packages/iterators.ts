import { callMethod } from '../builtins/methods';
import type { CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { elementsOf } from '../heap/collections';
import { each, unknown, type ApiNode, type Lazy, type Values } from '../values/value';

// Packages that go through a list for the application.

const ITERATING = /^(bluebird (Promise\.)?(each|map|mapSeries)|p-(map|map-series|each-series) |async (each|forEach|map)(Limit|Series)?)$/;
const WRAPPING = /^(lodash(-es)? (chain)?|highland )\(\)$/;

export const iterates = ({ package: from, path }: ApiNode, method = ''): boolean =>
  ITERATING.test(`${from} ${[path, method].filter(Boolean).join('.')}`);

/** What `pMap(list, callback)` and its like pass to their callback. Undefined for any other call. */
export function iteratorParameter(
  flow: Flow,
  callee: ApiNode,
  args: readonly Lazy[],
  { frame }: CallSite,
  index: number,
): Values | undefined {
  return index === 0 && iterates(callee) ? each(force(flow, args[0]), (list) => elementsOf(flow, list, frame)) : undefined;
}

/** The list that a mapping call gives, where it gives one and does not pass it to a callback. */
export function iteratorCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  if (!site || callee.package === 'async' || !iterates(callee) || !/map/.test(callee.package + callee.path)) return undefined;
  return each(force(flow, args[0]), (list) => callMethod(flow, list, 'map', args.slice(1), site) ?? [unknown(list.at)]);
}

/** The list in `_(list)`. */
export const wrappedList = ({ package: from, path, last }: ApiNode): Lazy | undefined =>
  WRAPPING.test(`${from} ${path}`) ? last?.args?.[0] : undefined;
