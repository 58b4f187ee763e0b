// An enqueue reads as if each run of its function made a job. These are the tests that may keep it from doing so.
import type { Flow } from '../../flow';
import { looksLikeLogging } from '../../heuristics/log-method';
import type { Producer } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import { LISTED_CONDITIONS } from '../../query/limits';
import { regionsOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import type { ProducerEndpoint } from '../join';
import { placeKey } from '../order';
import { chainEnd } from '../worker/call-steps';
import { branchesAround, conditionAt, type Branch } from '../worker/conditions';
import { oppositeOf } from '../worker/control';
import { isBuiltIn } from '../worker/plain-data';
import { calleeName } from '../worker/reach';
import { isOnlyCall } from './trigger-conditions';

const isWork = (call: Call): boolean => chainEnd(call).use !== 'value' && !isBuiltIn(call) && !looksLikeLogging(call);

/** The last thing that the other branch does, which is where a fallback runs the work itself. */
function insteadOf({ fn, region }: Branch): NamedPlace | undefined {
  const other = oppositeOf(fn, region);
  const call = other && fn.calls.findLast((one) => regionsOf(one.region).includes(other) && isWork(one));
  return call && { ...placeOf(fn.module, call.callee), name: calleeName(call) };
}

/** Those nearest to the library's call are kept. What the producer's `conditions` give already is here only if something runs instead. */
export function guardsOf(flow: Flow, { conditions = [] }: Producer, { calls }: ProducerEndpoint): Producer['guards'] {
  const branches = calls
    .filter((call, index) => !call.decorates && (index === 0 || isOnlyCall(call)))
    .flatMap((call) => branchesAround(flow, call));
  const guards = branches
    .map((branch) => ({ ...conditionAt(branch), otherwise: insteadOf(branch) }))
    .filter((guard) => guard.otherwise ?? !conditions.some((known) => placeKey(known) === placeKey(guard)));
  return guards.length > 0 ? uniqueBy(guards, placeKey).slice(-LISTED_CONDITIONS) : undefined;
}
