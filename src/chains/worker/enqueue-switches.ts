import { callersOf, type Flow } from '../../flow';
import { defineQuery } from '../../query/define';
import { regionsOf } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import type { ProducerEndpoint } from '../join';
import { verdictOn } from './exits';

const MAX_CALLERS = 6;

function variablesOver(flow: Flow, { fn, region }: Pick<Call, 'fn' | 'region'>, depth: number): string[] {
  const own = regionsOf(region).flatMap((around) => verdictOn(flow, around, flow.open(fn)).env ?? []);
  const outer = (holder: Fn): string[] => {
    if (holder.parent && holder.passedTo) return variablesOver(flow, { fn: holder.parent, region: holder.region }, depth);
    const callers = holder.parent && depth > 0 ? flow.query(() => callersOf(flow, holder)) : [];
    const [first = [], ...others] = callers.length > MAX_CALLERS ? [] : callers.map((call) => variablesOver(flow, call, depth - 1));
    return first.filter((name) => others.every((names) => names.includes(name)));
  };
  return [...own, ...outer(fn)];
}

/** The variables that every one of these enqueues is behind, at the call or in its nearest callers. */
export const enqueueSwitches = defineQuery(
  { onCycle: new Set<string>() },
  (flow: Flow, producers: readonly ProducerEndpoint[]): ReadonlySet<string> => {
    const [first = [], ...others] = producers.map(({ calls }) =>
      calls.flatMap((call, index) => variablesOver(flow, call, index === 0 ? 2 : 0)),
    );
    return new Set(first.filter((name) => others.every((names) => names.includes(name))));
  },
);
