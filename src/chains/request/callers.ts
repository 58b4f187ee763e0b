import type { Flow, Members } from '../../flow';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import { calledName, functionName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Fn } from '../../syntax/tree';
import { comparePlaces, placeKey } from '../order';
import { isLogging } from '../worker/call-steps';
import { incomingCalls, rulesOut } from './incoming-calls';

const MAX_LEVELS = 3;
const MAX_CALLERS = 60;
/** Beside the enqueue, such a function may look a thing or two up. */
const MAX_OTHER_WORK = 2;
const SAYS_SO = /^_?(enqueue|queue|schedule|dispatch|trigger|publish|emit|send|notify)|(Job|Jobs|Queue|Task)$/;

/** Whether a function is there to make this call: it waits for little else, and changes nothing. */
function isThereFor(fn: Fn, call: Call, enqueues: Members): boolean {
  const holds = (other: Call): boolean => other.start <= call.start && other.end >= call.end;
  const work = fn.calls.filter(
    (other) => other.use !== 'value' && other.use !== 'chained' && !holds(other) && !isLogging(other) && !enqueues.has(other),
  );
  const changes = work.some(({ name }) => /^(create|update|upsert|insert|delete|save|destroy|remove|query)/.test(name));
  return work.length === 0 || (!changes && work.length <= MAX_OTHER_WORK * (SAYS_SO.test(fn.home?.name ?? '') ? 2 : 1) - 1);
}

function callsAbove(flow: Flow, call: Call, stops: Members, enqueues: Members, level: number): NamedPlace[] {
  const { fn } = call;
  if (level >= MAX_LEVELS || stops.has(fn) || (fn.passedTo && stops.has(fn.passedTo.call)) || !isThereFor(fn, call, enqueues)) return [];
  return incomingCalls(flow, fn).hops.flatMap(({ call: caller, isCallback }) => {
    if (isCallback) return caller === fn.passedTo?.call ? callsAbove(flow, caller, stops, enqueues, level) : [];
    if (rulesOut(flow, caller, call)) return [];
    return [
      { ...placeOf(caller.fn.module, calledName(caller)), name: functionName(fn) },
      ...callsAbove(flow, caller, stops, enqueues, level + 1),
    ];
  });
}

/** The calls of the function that is there to make an enqueue, and of the thin ones above it. */
export function callersOfEnqueue(flow: Flow, call: Call, stops: Members, enqueues: Members): NamedPlace[] {
  return uniqueBy(callsAbove(flow, call, stops, enqueues, 0), placeKey)
    .sort(comparePlaces)
    .slice(0, MAX_CALLERS);
}
