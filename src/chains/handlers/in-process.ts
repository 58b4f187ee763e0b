import {
  argumentsOf,
  evaluate,
  force,
  invocationsOf,
  isOfPackage,
  lift,
  memberOf,
  unknown,
  type ApiNode,
  type Flow,
  type Frame,
  type Invocation,
  type Target,
  type Value,
  type Values,
} from '../../flow';
import { isLogMethod } from '../../heuristics/log-method';
import { filesImporting } from '../../index/module-graph';
import { filesCalling } from '../../index/searches';
import type { Call } from '../../syntax/tree';
import { mainCalls } from '../../syntax/uses';
import { homesOf, isSameEmitter, ownerOf } from './emitted';

// A worker may pass each job on inside its process: to a queue in memory, or to an rxjs subject. Who takes it there is the handler.

const MEMORY_QUEUE = /^((neo-)?async (queue|priorityQueue)|fastq (promise)?)\(\)$/;
const SUBJECT = /^(Replay|Behavior)?Subject\(\)/;
/** The operators that run a function for each value, and those that pass every value on as it is. */
const RUNS_EACH = /^(merge|concat|switch|exhaust|flat)Map\(\)$/;
const KEEPS_ALL = /^(share|shareReplay|takeUntil|observeOn|delay|tap)\(\)$/;

const mayBeRun = ({ kind, dependsOn }: Value): boolean => kind === 'function' || dependsOn !== undefined;

/** The function that one subscription runs for each value. There is none behind an operator that picks or changes the values. */
function subscriberOf(flow: Flow, stream: ApiNode, subscribe: Call, frame: Frame): Values {
  const piped = invocationsOf(stream).filter(({ path }) => path.endsWith('.pipe()'));
  const operators = piped.toReversed().flatMap(({ args = [] }: Invocation) => args.flatMap((arg) => force(flow, arg)));
  const first = operators.find((operator) => operator.kind !== 'external' || !KEEPS_ALL.test(operator.path));
  if (first) return first.kind === 'external' && RUNS_EACH.test(first.path) ? force(flow, first.last?.args?.[0]) : [];
  const given = subscribe.args[0] ? evaluate(flow, subscribe.args[0], frame) : [];
  return given.flatMap((observer) => (observer.kind === 'object' ? memberOf(flow, observer, 'next') : [observer]));
}

/** The functions that one call of `subscribe` runs for a subject, whoever passes them in. */
function subscribedBy(flow: Flow, subscribe: Call, subject: ApiNode): { isIts: boolean; subscribers: Values }[] {
  const { callee } = subscribe;
  const isIts = (value: Value): value is ApiNode =>
    value.kind === 'external' && isSameEmitter(flow, { ...value, last: invocationsOf(value).at(-1) }, subject);
  const owner = ownerOf(flow, subject);
  const read = (frame: Frame): { fields: Values[]; isIts: boolean; subscribers: Values }[] => {
    const receivers = callee.kind === 'member' ? evaluate(flow, callee.object, frame) : [];
    const subscribers = receivers.filter(isIts).flatMap((stream) => subscriberOf(flow, stream, subscribe, frame));
    return [{ fields: [receivers, subscribers], isIts: receivers.some(isIts), subscribers: subscribers.filter(mayBeRun) }];
  };
  const self = owner?.dependsOn ? undefined : owner;
  return lift(flow, subscribe, { self, limit: 'passers', isQuick: true, read }).map(({ reading }) => reading);
}

function subscribersOf(flow: Flow, subject: ApiNode): Values {
  const { dependsOn, at } = ownerOf(flow, subject) ?? {};
  // Only a caller, or a place that makes one, can say which object it is.
  if (dependsOn) return [{ ...unknown(at, 'parameter'), dependsOn }];
  const near = new Set(homesOf(flow, subject).flatMap((file) => [file, ...filesImporting(flow, file)]));
  const subscriptions = filesCalling(flow, 'subscribe')
    .flatMap((file) => (near.has(file) ? (flow.module(file)?.calls.filter(({ name }) => name === 'subscribe') ?? []) : []))
    .flatMap((call) => subscribedBy(flow, call, subject))
    .filter(({ isIts }) => isIts);
  // One that is not followed may do the work, so the others are not taken for all there is.
  if (subscriptions.some(({ subscribers }) => subscribers.length === 0)) return [];
  const works = (value: Value): boolean => value.kind === 'function' && mainCalls(value.fn).some(({ name }) => !isLogMethod(name));
  return subscriptions.flatMap(({ subscribers }) => subscribers.filter(works));
}

/** The functions that `queue.push(job)` or `subject.next(job)` runs, with what it gives them. Empty for any other call. */
export function takersRunBy(flow: Flow, call: Call, frame: Frame): Target[] {
  const { callee, name, args } = call;
  if (callee.kind !== 'member' || !/^(next|push|pushAsync|unshift)$/.test(name)) return [];
  const takersOf = (receiver: Value): Values => {
    if (receiver.kind !== 'external') return [];
    if (name === 'next') return isOfPackage(receiver.package, ['rxjs']) && SUBJECT.test(receiver.path) ? subscribersOf(flow, receiver) : [];
    const given = MEMORY_QUEUE.test(`${receiver.package} ${receiver.path}`) ? (receiver.last?.args ?? []) : [];
    return given.map((arg) => force(flow, arg).filter(mayBeRun)).find((values) => values.length > 0) ?? [];
  };
  const receivers = flow.withoutCallerSearch(() => evaluate(flow, callee.object, frame));
  return receivers.flatMap(takersOf).map((taker) => ({ callee: taker, args: argumentsOf(flow, args.slice(0, 1), frame) }));
}
