import { candidateCalls, isSubstantial, targetsOf, type Flow, type Value } from '../../flow';
import { message, type Message } from '../../model/message';
import { functionName } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import { quoteOf } from '../quote';
import { forwardsJob } from '../sites/forwarders';
import type { ProducerSite } from '../sites/producers';
import { isDecorated } from '../worker/conditions';

/** Whether a call is seen to run some other function of the same name. */
function isOfAnother(flow: Flow, call: Call, fn: Fn): boolean {
  const callees = call.name === fn.home?.name ? targetsOf(flow, call, flow.open(call.fn)).map(({ callee }) => callee) : [];
  return callees.length > 0 && callees.every((callee) => callee.kind === 'external' || (callee.kind === 'function' && callee.fn !== fn));
}

/** A callback and a decorated method are called by a package. */
const isHandedOver = (fn: Fn): boolean => fn.passedTo !== undefined || isDecorated(fn);

/** A wrapper whose argument picks the queue or is the job, and that nothing calls, sends nothing. This says so. */
export function uncalledReason(flow: Flow, { spec, run }: ProducerSite, handlers: ReadonlySet<Fn>): Message | undefined {
  const call = run && (run.context.edges[0]?.call ?? run.call);
  // A framework may call what a file exports by default, or under the name of an HTTP method.
  if (!call?.fn.home || /^(default|[A-Z]+)$/.test(call.fn.home.name)) return undefined;
  const { fn } = call;
  const names = spec.queue.values.filter(isSubstantial);
  const isPicked = ({ ambiguous, guess, dependsOn = [] }: Value): boolean =>
    ambiguous === true && !guess && dependsOn.some((need) => need.fn === fn && !need.self);
  const picksQueue = names.length > 0 && names.every(isPicked);
  if (!(picksQueue || (call === run?.call && forwardsJob(call, spec))) || isHandedOver(fn) || handlers.has(fn)) return undefined;
  const role = picksQueue ? 'queue' : 'job';
  return flow.query(() => candidateCalls(flow, fn, 'thorough').every((other) => isOfAnother(flow, other, fn)))
    ? message('links.unresolved.callers', { role, code: quoteOf(fn.module, call.callee, 50), name: functionName(fn) ?? '' })
    : undefined;
}
