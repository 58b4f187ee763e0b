import type { Flow, Members } from '../../flow';
import type { Fn, Operation } from '../../syntax/tree';
import { incomingCalls, rulesOut, type Hop, type WaysIn } from './incoming-calls';
import type { Route } from './routes';

/** One way to an operation. `top` is the outermost function on it, and `hops` lead down from there. */
export interface Way {
  top: Fn;
  hops: readonly Hop[];
  /** Absent where nothing known leads to `top`. */
  route?: Route;
  /** The climb ended here at a bound. */
  isCut?: boolean;
}

export interface ClimbOptions {
  /** Where to stop without a result: the handlers of jobs, and the calls that register them. */
  stops: Members;
  /** Two ways through the same call are both followed if this differs between them. */
  difference?(hops: readonly Hop[]): string;
  /** Functions that count as start-up, whoever calls them. */
  isStartUp?(fn: Fn): boolean;
  /** Told where a caller is left out, at a bound or for not being definite. */
  onGap?(): void;
  maxDepth?: number;
  maxFunctions?: number;
}

const MAX_DEPTH = 8;
const MAX_FUNCTIONS = 48;

/** The ways from routes and other outermost functions down to an operation, shortest first. */
export function callPathsTo(
  flow: Flow,
  start: Operation,
  { stops, difference, isStartUp, onGap, maxDepth = MAX_DEPTH, maxFunctions = MAX_FUNCTIONS }: ClimbOptions,
): Way[] {
  const ways: Way[] = [];
  const asked = new Set<Fn>();
  const seen = new Map<object, Set<string>>();
  const waiting: Hop[][] = [[]];
  for (const hops of waiting) {
    const operation = hops[0]?.call ?? start;
    const top = operation.fn;
    if (stops.has(top) || (top.passedTo && stops.has(top.passedTo.call))) continue;
    const isAtBound = hops.filter(({ isCallback }) => !isCallback).length > maxDepth || (!asked.has(top) && asked.size >= maxFunctions);
    const isCut = isAtBound || isStartUp?.(top) === true;
    if (!isCut) asked.add(top);
    const { routes, hops: above, isPartial }: WaysIn = isCut ? { routes: [], hops: [], isPartial: isAtBound } : incomingCalls(flow, top);
    if (isPartial) onGap?.();
    ways.push(...routes.map((route) => ({ top, hops, route })));
    if (routes.length + above.length === 0) ways.push({ top, hops, isCut });
    for (const hop of above) {
      if (stops.has(hop.call) || hops.some(({ call }) => call === hop.call) || (!hop.isCallback && rulesOut(flow, hop.call, operation)))
        continue;
      const kinds = seen.get(hop.call) ?? new Set<string>();
      const kind = difference?.([hop, ...hops]) ?? '';
      if (!kinds.has(kind)) waiting.push([hop, ...hops]);
      seen.set(hop.call, kinds.add(kind));
    }
  }
  return ways;
}
