// An SQS consumer may set the wait before a failed message comes back, and the queue's own wait then does not apply:
//   catch { await sqs.send(new ChangeMessageVisibilityCommand({ VisibilityTimeout: 2 ** count, … })); }
import { each, memberOf, type Flow } from '../../flow';
import { queuePolicy } from '../../libraries/policy';
import type { RetryPolicy, Setting } from '../../model/retry';
import type { LinkedChain } from '../join';
import { asked } from './budget';
import type { HandlerAnalysis } from './handler';
import { isOnFailure, placeOfStep, stepsOf } from './reach';

/** The wait that a chain's consumer sets after a failure. Its value is null unless it is one known number. */
export function ownWaitOf(
  flow: Flow,
  { behaviour: { setsWait } }: LinkedChain,
  handlers: readonly HandlerAnalysis[],
): Setting<number> | undefined {
  if (!setsWait) return undefined;
  const calls = handlers
    .flatMap(({ reach, outer }) => stepsOf(outer ?? reach, 'call'))
    .filter((call) => setsWait.call.test(call.step.op.name) && isOnFailure(call));
  const seconds = flow.query(() =>
    calls.flatMap(({ step: { op, frame } }) =>
      each(asked(flow, op.args[0], frame), (request) => memberOf(flow, request, setsWait.seconds)),
    ),
  );
  const [first] = calls;
  const [value, other] = seconds;
  const isKnown = value?.kind === 'constant' && typeof value.value === 'number' && !other;
  return (
    first && {
      ...placeOfStep(first),
      origin: 'consumer',
      value: isKnown ? Number(value.value) * 1000 : null,
      env: value?.env && [...value.env],
    }
  );
}

export function withOwnWait(policy: RetryPolicy, wait: Setting<number> | undefined): RetryPolicy {
  if (!wait) return policy;
  const own =
    wait.value === null
      ? { backoff: { ...wait, value: { type: 'custom' as const } }, waits: undefined }
      : queuePolicy(policy.attempts, wait);
  return { ...policy, ...own };
}
