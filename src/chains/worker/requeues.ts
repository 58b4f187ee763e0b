import { evaluate, waitsForIo, type Flow } from '../../flow';
import { countsDeliveries } from '../../heuristics/bookkeeping';
import { isSpelled } from '../../index/side-searches';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { ingredientsOf, parameterAt, subexpressionsOf } from '../../syntax/expressions';
import { nameOf, regionsOf, withNested } from '../../syntax/names';
import { codeOf, placeOf } from '../../syntax/place';
import { namesAmong, stringsAmong } from '../../syntax/public-names';
import type { Expr } from '../../syntax/tree';
import { failureListeners, type ConsumerEndpoint } from '../join';
import { catchesOver, testOf, within } from './control';
import type { Named } from './facts';
import { calleeName, isOnFailure, placeOfStep, regionsOver, stepsOf, type Reach, type TraceStep } from './reach';
import type { CallStep } from './step';
import { namedCall, type ReachedCall, type Work } from './work';

const testsOver = (call: TraceStep): Expr[] => regionsOver(call).flatMap(({ region }) => testOf(region) ?? []);

/** It compares a number, or something whose public name says that it counts. */
function counts(test: Expr): boolean {
  const parts = ingredientsOf(test);
  const isBound = (part: Expr): boolean => part.kind === 'binary' && ['<', '>', '<=', '>='].includes(part.operator);
  return subexpressionsOf(test).some(isBound) || countsDeliveries([...namesAmong(parts), ...stringsAmong(parts)]);
}

/** It asks about the result of something that was waited for, or about what a callback was given. */
const asksOutcome = (test: Expr): boolean =>
  waitsForIo(test) ||
  ingredientsOf(test).some((part) => part.kind === 'parameter' && part.fn.passedTo !== undefined && part.fn.parent?.parent !== undefined);

const isCounted = (call: TraceStep): boolean => testsOver(call).some(counts);

/** No catch takes its failure for good. */
const escapes = (reached: TraceStep): boolean =>
  catchesOver(reached).every(({ at, span }) => withNested(at.step.op.fn).some(({ throws }) => throws.some((op) => within(op, span))));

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
  const [value, ...others] = flow.withoutCallerSearch(() => evaluate(flow, arg, frame));
  return value?.kind === 'constant' && others.length === 0 ? value.value !== false : undefined;
}

/** The same bytes are sent to the queue that they came from. */
function sendsBack({ op }: CallStep, { site }: ConsumerEndpoint): boolean {
  if (op.name === 'publish')
    return op.args.map(nameOf).join() === 'exchange,routingKey,content' && op.args.every(({ kind }) => kind === 'member');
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
function requeuesByDefault(flow: Flow, { site }: ConsumerEndpoint, reach: Reach, work: Work): boolean {
  const { options } = site.spec;
  if (site.run?.call.name !== 'RabbitSubscribe' || options?.get('errorHandler').isGiven || isSpelled(flow, 'defaultSubscribeErrorBehavior'))
    return false;
  const behaviour = options?.get('errorBehavior');
  return (!behaviour?.isGiven || behaviour.is(/REQUEUE$/)) && [...stepsOf(reach, 'throw'), ...work.calls].some(escapes);
}

/** The places at which an AMQP handler puts a failed message back with nothing that counts its deliveries. */
function refusalsIn(flow: Flow, reach: Reach, work: Work, end: ConsumerEndpoint): Named[] {
  const failing = stepsOf(reach, 'call').filter(
    (call) =>
      /^(nack|nackAll|reject|Nack|sendToQueue|publish|ack)$/.test(call.step.op.name) &&
      (isOnFailure(call) || testsOver(call).some(asksOutcome)),
  );
  const looping = failing.filter(
    (call) => !call.possible && (requeues(flow, call.step) === true || sendsBack(call.step, end)) && !isCounted(call),
  );
  // A sibling that refuses for good means that the errors are sorted, and only passing ones come back.
  const isSorted = (call: ReachedCall): boolean =>
    isOnFailure(call) &&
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
  ).map(namedCall);
  return found.length === 0 && requeuesByDefault(flow, end, reach, work) ? [{ ...end.place, name: '@RabbitSubscribe' }] : found;
}

/** The handler's catch, whatever the error, adds the same job to its own queue, or seeks back to the same message. */
function repeatsIn(reach: Reach, end: ConsumerEndpoint): Named[] {
  const isAgain = ({ step: { op }, enqueues }: ReachedCall): boolean => {
    if (end.behaviour.redelivery?.by === 'seek')
      return op.name === 'seek' && !ingredientsOf(...op.args).some((part) => part.kind === 'binary' && part.operator === '+');
    return enqueues && op.args.some((arg) => arg.kind === 'member' && arg.name === 'data' && parameterAt(arg.object) !== undefined);
  };
  return stepsOf(reach, 'call')
    .filter((call) => !call.possible && call.step.op.region?.kind === 'catch' && isAgain(call) && !isCounted(call))
    .map(namedCall);
}

/** `job.retry()` in a failure listener, under no condition. */
function retriesByListener(end: ConsumerEndpoint): Named[] {
  return failureListeners(end)
    .flatMap(({ listener }) => listener?.fn.calls ?? [])
    .filter((call) => call.name === 'retry' && call.callee.kind === 'member' && !regionsOf(call.region).some(testOf))
    .map((call) => ({ ...placeOf(call.fn.module, call), name: calleeName(call) }));
}

/** The places at which a failed job is put back with nothing that counts its deliveries. */
export function requeuesIn(flow: Flow, reach: Reach, work: Work, end: ConsumerEndpoint): Named[] {
  return end.behaviour.redelivery?.by === 'refusal'
    ? refusalsIn(flow, reach, work, end)
    : [...repeatsIn(reach, end), ...retriesByListener(end)];
}

/** The refusal in a catch around all the work, where no call puts a message back or sends one to a queue again. */
export function discardIn(flow: Flow, reach: Reach, work: Work, end: ConsumerEndpoint): Place | undefined {
  if (end.behaviour.redelivery?.by !== 'refusal') return undefined;
  const calls = stepsOf(reach, 'call');
  const refusals = calls.filter(({ step }) => /^(nack|nackAll|Nack)$/.test(step.op.name) || requeues(flow, step) !== undefined);
  const sendsAgain = calls.some((call) => call.step.op.name === 'sendToQueue' && isOnFailure(call));
  if (sendsAgain || refusals.some(({ step }) => requeues(flow, step) !== false)) return undefined;
  const takesAll = ({ step: { op } }: ReachedCall): boolean =>
    work.calls.every((call) => catchesOver(call).some(({ at, span }) => at.step.op.fn === op.fn && within(op, span)));
  const refusal = refusals.find((call) => isOnFailure(call) && !isCounted(call) && takesAll(call));
  return refusal && placeOfStep(refusal);
}

/** Whether the broker stops redelivering. */
export function limitsDeliveries(end: ConsumerEndpoint | undefined): boolean {
  return end?.behaviour.redelivery?.isLimited?.({ spec: end.site.spec, method: end.site.run?.call.name, around: end.around }) ?? false;
}
