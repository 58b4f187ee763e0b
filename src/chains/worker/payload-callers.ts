// A function such as `enqueueWelcome(data)` names its job itself, so it is the producer, but only its callers know the payload.
import { callersOf, enter, evaluate, targetsOf, union, type Flow, type Frame, type Value, type Values } from '../../flow';
import { uncast } from '../../syntax/names';
import type { Call, Expr, Fn, Ref } from '../../syntax/tree';
import { within } from './control';

const MAX_LEVELS = 2;

const isParameter = (expr: Expr, fn: Fn): expr is Ref =>
  expr.kind === 'ref' && expr.binding?.fn === fn && expr.binding.definitions.every(({ value }) => value.kind === 'parameter');

/** The runs of a function by its callers, each with the outermost call that had to be read. */
function runsOf(flow: Flow, fn: Fn, level: number): { call: Call; frame: Frame }[] {
  const callers = level < MAX_LEVELS && fn.parent ? callersOf(flow, fn) : [];
  return callers.flatMap((call) => {
    const [only, other] = call.args.map(uncast);
    const outer = only && !other && isParameter(only, call.fn) ? runsOf(flow, call.fn, level + 1) : [];
    return (outer.length > 0 ? outer : [{ call, frame: flow.open(call.fn) }]).flatMap((from) => {
      const [target, another] = flow.withoutCallerSearch(() => targetsOf(flow, call, from.frame));
      const isDefinite = target?.callee.kind === 'function' && target.callee.fn === fn && !another;
      return isDefinite && target.callee.kind === 'function'
        ? [{ call: from.call, frame: enter(target.callee, target.args, { call, frame: from.frame }) }]
        : [];
    });
  });
}

/** What stands for the payload in the enqueuing function: an object that it writes out, or the parameter that it hands on whole. */
function payloadIn(flow: Flow, enqueue: Call, payload: Value): Expr | undefined {
  const { fn } = enqueue;
  if (payload.kind === 'object') return payload.frame.fn === fn && !payload.frame.args ? payload.node : undefined;
  // A field of a parameter that nothing is known of looks like the parameter, so only a parameter that stands alone counts.
  const isIt = (value: Value): boolean =>
    value.kind === 'typed' && payload.kind === 'typed'
      ? value.type === payload.type
      : value.at?.span === payload.at?.span && union([value, payload]).length === 1;
  const reads = fn.reads.filter((read) => within(read, enqueue));
  const handed = reads.map(({ expr }) => expr).filter((expr) => isParameter(expr, fn) && evaluate(flow, expr, flow.open(fn)).some(isIt));
  return handed.length === 1 ? handed[0] : undefined;
}

/** The payload as each caller of the enqueuing function gives it. */
export function payloadsByCaller(flow: Flow, enqueue: Call, [payload, other]: Values): { call: Call; values: Values }[] {
  const { fn } = enqueue;
  const expr = payload && !other && fn.parameters.length > 0 ? payloadIn(flow, enqueue, payload) : undefined;
  const isChanged = fn.module.writes.some((write) => write.fn === fn && isParameter(write.target, fn));
  if (!expr || isChanged) return [];
  return runsOf(flow, fn, 0).map(({ call, frame }) => ({ call, values: flow.withoutCallerSearch(() => evaluate(flow, expr, frame)) }));
}
