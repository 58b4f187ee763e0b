// A handler's factory may be given its stores and services by an interface that no class implements:
//   makeHandler({ stores }) … await stores.orders.save(order)
// What such a call runs is what start-up has put under those keys.
import { argumentsOf, each, evaluate, isSubstantial, memberOf, type Flow, type Frame, type Target, type Values } from '../../flow';
import { defineQuery } from '../../query/define';
import { CONDITION_STEPS } from '../../query/limits';
import { uncast } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import { isWaitedFor } from '../../syntax/uses';
import { setsUp } from './captured';
import { MAX_HOPS, MAX_KEYS, startUpCallers, stepBack, type Keys, type Trace } from './start-up-trace';

/** Follows a trace for as long as the code shows where it comes from. */
function startOf(flow: Flow, trace: Trace, hops = 0): Trace {
  const earlier = hops < MAX_HOPS && trace.keys.length <= MAX_KEYS ? stepBack(flow, trace) : undefined;
  return earlier ? startOf(flow, earlier, hops + 1) : { ...trace, expr: uncast(trace.expr) };
}

function valuesAt(flow: Flow, { expr, frame, keys }: Trace): Values {
  if (expr.kind === 'parameter' && !frame.of(expr.fn)?.args) return givenTo(flow, expr.fn, expr.index, JSON.stringify(keys));
  const ask = (): Values => keys.reduce((values, key) => each(values, (value) => memberOf(flow, value, key)), evaluate(flow, expr, frame));
  return flow.attempt(CONDITION_STEPS, ask) ?? [];
}

/** What the one caller of a function gives under some keys of a parameter. Of several callers, each may start another job's worker. */
const givenTo = defineQuery({ onCycle: [] }, (flow: Flow, fn: Fn, index: number, path: string): Values => {
  const [call, other] = startUpCallers(flow, fn);
  const expr = other ? undefined : call?.args[index];
  return call && expr ? valuesAt(flow, startOf(flow, { expr, frame: flow.open(call.fn), keys: JSON.parse(path) as Keys })) : [];
});

/** The targets of a lost call whose function start-up has handed down. */
export function handedTargets(flow: Flow, call: Call, frame: Frame, found: readonly Target[]): readonly Target[] {
  const isLost = found.every(({ callee }) => !isSubstantial(callee) || callee.kind === 'typed');
  if (!isLost || call.callee.kind !== 'member' || !isWaitedFor(call)) return found;
  const start = startOf(flow, { expr: call.callee, frame, keys: [] });
  const { expr } = start;
  const isOfStartUp = expr.kind === 'parameter' && !start.frame.of(expr.fn)?.args && setsUp(expr.fn, frame.fn) && expr.fn !== frame.fn;
  const callees = isOfStartUp ? valuesAt(flow, start).filter(({ kind }) => kind === 'function' || kind === 'external') : [];
  return callees.length > 0 ? callees.map((callee) => ({ callee, args: argumentsOf(flow, call.args, frame) })) : found;
}
