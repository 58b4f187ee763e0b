import { RUNS_IN_TRANSACTION } from '../../libraries/transactions';
import { nameOf, regionsOf, rootOf } from '../../syntax/names';
import type { Call, Operation } from '../../syntax/tree';
import type { ProducerEndpoint } from '../join';
import { isForEach } from '../worker/control';
import { isUnused } from '../worker/promise-uses';
import type { Hop } from './incoming-calls';

/** Their result waits for their callback's. */
const PASSES_ON = /^(then|finally|map|flatMap)$/;

/** A later call in the same function on what this one made: a builder's `save()`, or the `send` of a command. */
function completedBy(call: Call, name: string): Call | undefined {
  const isIt = (expr: Call['callee']): boolean =>
    expr === call || (expr.kind === 'ref' && expr.binding?.definitions.some(({ value }) => value === call) === true);
  for (let next = call.then; next; next = next.then) if (next.name === name) return next;
  return call.fn.calls.find((other) => other.name === name && (isIt(rootOf(other.callee)) || other.args.some(isIt)));
}

/** The call whose promise says that the job was accepted. Some libraries have none, and send at once. */
export function promiseOf({ calls, site, behaviour }: ProducerEndpoint): Call | undefined {
  const call = calls.at(-1);
  if (!call || call.decorates || behaviour.isTimer || site.library.sendsAtOnce?.(call)) return undefined;
  const { builder } = behaviour;
  const sending = call.isNew ? completedBy(call, 'send') : call.name === builder?.from ? completedBy(call, builder.commit) : call;
  return sending?.args.at(-1)?.kind === 'function' ? undefined : sending;
}

/** A `catch` around it ends without throwing again. */
export function isCaught({ region, fn }: Operation): boolean {
  return regionsOf(region).some((one) => one.kind === 'try' && one.handler && !fn.throws.some((thrown) => thrown.region === one.handler));
}

/** What becomes of a call's promise: the call at which it is dropped, whether its function hands it on, or neither. */
function fateOf(call: Call): Call | 'handed on' | undefined {
  const { then, argumentOf, use } = call;
  if (use === 'chained' && then) {
    const isHandled = then.name === 'catch' || then.name === 'subscribe' || (then.name === 'then' && then.args.length > 1);
    const fate = isHandled ? undefined : fateOf(then);
    return fate === then ? call : fate;
  }
  if (use === 'dropped' || isUnused(call)) return call;
  if (use === 'returned' || (use === 'awaited' && !isCaught(call))) return 'handed on';
  const isGathered =
    use === 'value' && argumentOf && /^(all|race)$/.test(argumentOf.name) && nameOf(rootOf(argumentOf.callee)) === 'Promise';
  return isGathered ? fateOf(argumentOf) : undefined;
}

/** Where the promise of an enqueue is dropped with nothing to catch it. `hops` lead down to the function that holds `promise`. */
export function droppedOn(hops: readonly Hop[], promise: Call | undefined): Call | undefined {
  let fate = promise && fateOf(promise);
  for (const { call, isCallback } of hops.toReversed()) {
    if (fate !== 'handed on') break;
    // Awaiting a list of promises waits for none of them.
    if (isCallback && (isForEach(call) || (call.name === 'map' && call.use === 'awaited'))) return call;
    fate = !isCallback || PASSES_ON.test(call.name) || RUNS_IN_TRANSACTION.test(call.name) ? fateOf(call) : undefined;
  }
  return fate === 'handed on' ? undefined : fate;
}
