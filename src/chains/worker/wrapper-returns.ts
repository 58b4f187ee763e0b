// A wrapper may complete a job without calling its handler: it finds a lock taken, a tenant suspended, or the message seen before.
import type { Flow } from '../../flow';
import type { Exit } from '../../model/worker';
import { functionName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { ConsumerEndpoint } from '../join';
import { acksIn } from './acknowledgements';
import { conditionOf, failsJob, isWritten, oppositeOf, standsIn, testOf } from './control';
import { asksForJob, verdictOn } from './exits';
import { is, regionsOver, reported, type Reach } from './reach';

/** The early returns between the outermost wrapper, where `reach` starts, and the handler. */
export function returnsAround(flow: Flow, reach: Reach, end: ConsumerEndpoint): Exit[] {
  const handler = end.work.handler.frame.fn;
  const entry = reach.steps.find(({ step }) => step.op.fn === handler)?.via;
  const acks = end.behaviour.acknowledgement?.optional ? [] : acksIn(reach, end.behaviour);
  return (entry ? regionsOver(entry) : []).flatMap(({ region, at }): Exit[] => {
    const { frame } = at.step;
    const { fn } = at.step.op;
    const test = testOf(region);
    const other = oppositeOf(fn, region);
    if (!test || !other || isWritten(region) || fn.throws.some((op) => op.region === other)) return [];
    // A way round every acknowledgement completes nothing: a poller has no message yet, or leaves it in the queue.
    if (acks.length > 0 && acks.every((ack) => standsIn(ack, at, region))) return [];
    // A branch that fails the job, or makes the same call, is no way round the handler.
    const goesOn = fn.calls.some(
      (call) => call.region === other && (failsJob(call, end) || (is(at, 'call') && call.name === at.step.op.name)),
    );
    const { holds, env } = verdictOn(flow, region, frame);
    if (goesOn || (holds === true && !env) || flow.query(() => asksForJob(flow, test, frame))) return [];
    return [
      {
        ...reported(at),
        ...placeOf(fn.module, fn.returns.find((op) => op.region === other) ?? test),
        kind: 'return',
        condition: conditionOf(fn, region, false),
        skipped: { ...placeOf(handler.module, handler.head), name: functionName(handler) },
        env: env && [...env],
      },
    ];
  });
}
