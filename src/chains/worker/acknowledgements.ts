import { evaluate } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import { codeOf } from '../../syntax/place';
import type { ConsumerEnd } from '../links';
import { uniqueBy } from '../order';
import { isContained, isOnFailure, testOf } from './control';
import type { Named } from './facts';
import { type Reach, calleeName, placeOfStep, regionsOver, stepsOf } from './reach';
import type { CallStep } from './step';
import type { ReachedCall, Work } from './work';

const COUNTS = /redeliver|count|attempt|retr(y|ie)|tries|death|deliver|max|limit/i;

/** The call tells the library that the message is dealt with. */
export function isAck({ op, frame }: CallStep, library: string): boolean {
  const [first] = op.args;
  switch (library) {
    case 'amqp':
      return op.name === 'ack';
    case 'kafka':
      return op.name === 'commitOffsets' || op.name === 'resolveOffset';
    case 'sqs':
      return (
        (/^deleteMessage(Batch)?$/.test(op.name) &&
          op.args.some((arg) => /ReceiptHandle|Entries/.test(codeOf(frame.fn.module, arg, 400)))) ||
        /^DeleteMessage(Batch)?Command$/.test(op.name)
      );
    case 'pg-boss':
      return op.name === 'complete' || op.name === 'deleteJob';
    case 'bull':
    case 'bee-queue':
    case 'agenda':
      return op.callee.kind === 'ref' && op.name === 'done' && (!first || first.kind === 'literal');
    default:
      return false;
  }
}

/** Whether a refusal puts the message back. Undefined for any other call, and where that is worked out at run time. */
function requeues(flow: Flow, { op, frame }: CallStep): boolean | undefined {
  const position = op.isNew
    ? { Nack: 0 }[op.name]
    : op.callee.kind === 'member' && !/^Promise\./.test(calleeName(op))
      ? { nack: 2, reject: 1, nackAll: 0 }[op.name]
      : undefined;
  if (typeof position !== 'number') return undefined;
  const arg = op.args[position];
  if (!arg) return !op.isNew;
  const [value, ...others] = flow.question(() => evaluate(flow, arg, frame), 600);
  return value?.kind === 'constant' && others.length === 0 ? value.value !== false : undefined;
}

/** The same bytes are sent to the queue that they came from. */
function sendsBack({ op }: CallStep, { site }: ConsumerEnd): boolean {
  const [queue, content] = op.name === 'sendToQueue' ? op.args : [];
  const { source } = site.spec.queue;
  return (
    queue !== undefined &&
    content?.kind === 'member' &&
    content.name === 'content' &&
    source !== undefined &&
    codeOf(op.fn.module, queue) === codeOf(source.module, source.span)
  );
}

/** `@RabbitSubscribe` requeues whatever its handler throws, unless it is told otherwise. */
function requeuesByDefault(flow: Flow, { site }: ConsumerEnd, reach: Reach, work: Work): boolean {
  const { options } = site.spec;
  if (
    site.run?.call.name !== 'RabbitSubscribe' ||
    options?.get('errorHandler').isGiven ||
    flow.search('defaultSubscribeErrorBehavior').length > 0
  )
    return false;
  const behaviour = options?.get('errorBehavior');
  return (
    (!behaviour?.isGiven || behaviour.is(/REQUEUE$/)) &&
    [...stepsOf(reach, 'throw'), ...work.calls].some((reached) => !isContained(reached))
  );
}

/** The places at which an AMQP handler puts a failed message back with nothing that counts its deliveries. */
export function requeuesIn(flow: Flow, reach: Reach, work: Work, end: ConsumerEnd): Named[] {
  if (end.library !== 'amqp') return [];
  const failing = stepsOf(reach, 'call').filter(
    (call) => /^(nack|nackAll|reject|Nack|sendToQueue|ack)$/.test(call.step.op.name) && isOnFailure(call),
  );
  const isCounted = (call: ReachedCall): boolean =>
    regionsOver(call).some(({ region, at }) =>
      COUNTS.test(
        [testOf(region) ?? []]
          .flat()
          .map((test) => codeOf(at.step.op.fn.module, test, 200))
          .join(),
      ),
    );
  const looping = failing.filter(
    (call) => !call.possible && (requeues(flow, call.step) === true || sendsBack(call.step, end)) && !isCounted(call),
  );
  // A sibling that refuses for good means that the errors are sorted, and only passing ones come back.
  const isSorted = (call: ReachedCall): boolean =>
    failing.some(
      (other) =>
        other.step.frame === call.step.frame &&
        other.step.op.region?.parent === call.step.op.region?.parent &&
        other.step.op.region !== call.step.op.region &&
        other.step.op.region?.kind === 'if' &&
        (other.step.op.name === 'ack' || requeues(flow, other.step) === false),
    );
  const found = uniqueBy(
    looping.filter((call) => !isSorted(call)),
    ({ step }) => step.op,
  ).map((call) => ({ ...placeOfStep(call), name: calleeName(call.step.op) }));
  return found.length === 0 && requeuesByDefault(flow, end, reach, work) ? [{ ...end.place, name: '@RabbitSubscribe' }] : found;
}

/** Whether the broker stops redelivering: a quorum queue does by default. */
export function limitsDeliveries(end: ConsumerEnd | undefined): boolean {
  if (!end) return false;
  const {
    around,
    site: { spec },
  } = end;
  const declared = [spec.queue, spec.options?.get('queue')]
    .flatMap((queue) => (queue ? around.namesOf(queue) : []))
    .flatMap((name) => around.setups('queue', name));
  return [...declared.map(({ options }) => options), spec.options?.get('queueOptions')]
    .map((options) => options?.get('arguments'))
    .some((given) => given?.get('x-delivery-limit').number !== undefined || given?.get('x-queue-type').string === 'quorum');
}
