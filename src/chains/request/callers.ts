import type { Flow, Members } from '../../flow';
import { changesRecords, saysItEnqueues } from '../../heuristics/function-role';
import { looksLikeLogging } from '../../heuristics/log-method';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import { calledName, functionName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { publicCallName, publicFunctionName } from '../../syntax/public-names';
import type { Call, Fn } from '../../syntax/tree';
import { comparePlaces, placeKey } from '../order';
import { incomingCalls, rulesOut } from './incoming-calls';

const MAX_LEVELS = 3;

/** Beside the enqueue, such a function may look a thing or two up. */
const MAX_OTHER_WORK = 2;

/** Whether a function is there to make this call: it waits for little else, and changes nothing. */
function isThereFor(fn: Fn, call: Call, enqueues: Members): boolean {
  const holds = (other: Call): boolean => other.start <= call.start && other.end >= call.end;
  const work = fn.calls.filter(
    (other) => other.use !== 'value' && other.use !== 'chained' && !holds(other) && !looksLikeLogging(other) && !enqueues.has(other),
  );
  const changes = work.some((other) => changesRecords(publicCallName(other)));
  return work.length === 0 || (!changes && work.length <= MAX_OTHER_WORK * (saysItEnqueues(publicFunctionName(fn)) ? 2 : 1) - 1);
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
  return uniqueBy(callsAbove(flow, call, stops, enqueues, 0), placeKey).sort(comparePlaces);
}
