import {
  argumentsOf,
  calledParameters,
  evaluate,
  isSameObject,
  lift,
  lineageOf,
  onlyString,
  selfOf,
  targetsOf,
  unknown,
  type Flow,
  type Frame,
  type FunctionValue,
  type Target,
  type Value,
  type Values,
} from '../../flow';
import { isLogMethod } from '../../heuristics/log-method';
import { filesImporting } from '../../index/module-graph';
import { filesCalling, filesDecoratedWith } from '../../index/searches';
import { filesListening } from '../../index/side-searches';
import { EMITS, EMITTER, LISTENS } from '../../libraries/emitters';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { nameOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { mainCalls } from '../../syntax/uses';
import { makingOf } from '../worker/callees';

// A worker may pass each job on as an event of its process. With one event for all, `this.emit('message', body)`, who listens is the
// handler. With `emitter.emit(job.name, job.data)`, the listeners are its branches.

export interface Listener {
  events: Values;
  listener: FunctionValue;
}

const isOfEmitter = (flow: Flow, call: Call, frame: Frame): boolean =>
  targetsOf(flow, call, frame).some(({ callee }) => callee.kind === 'external' && EMITTER.test(callee.package));

function receiversAt(flow: Flow, { callee }: Call, frame: Frame): Values {
  if (callee.kind !== 'member') return [];
  return callee.object.kind === 'super' ? selfOf(flow, frame) : evaluate(flow, callee.object, frame);
}

/** The object that an emitter is, or whose code has made it. */
export function ownerOf(flow: Flow, emitter: Value): Value | undefined {
  const madeIn = emitter.kind === 'external' ? emitter.last?.frame : undefined;
  return (madeIn ? selfOf(flow, madeIn) : [emitter]).find(({ kind }) => kind === 'instance');
}

export function isSameEmitter(flow: Flow, one: Value, other: Value): boolean {
  if (one.kind !== other.kind || (one.kind === 'external' && other.kind === 'external' && makingOf(one) !== makingOf(other))) return false;
  const [owner, otherOwner] = [ownerOf(flow, one), ownerOf(flow, other)];
  return owner && otherOwner ? isSameObject(owner, otherOwner) : one.kind === 'external' && makingOf(one) !== undefined;
}

const eventsIn = (flow: Flow, given: Expr | undefined, frame: Frame): Values =>
  (given?.kind === 'array' ? given.elements : given ? [given] : []).flatMap((expr) => evaluate(flow, expr, frame));

const decoratedListeners = defineQuery({ onCycle: [] }, (flow: Flow): readonly Listener[] =>
  filesDecoratedWith(flow, 'OnEvent')
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .flatMap(({ name, args, fn, decorates }): Listener[] => {
      const [method, closure] = [decorates?.member?.fn, flow.open(fn)];
      if (name !== 'OnEvent' || !method) return [];
      return [{ events: eventsIn(flow, args[0], closure), listener: { kind: 'function', fn: method, closure } }];
    }),
);

/** The functions that one call of `on` adds to an emitter, whoever passes them in. */
function addedBy(flow: Flow, on: Call, emitter: Value): Listener[] {
  const [given, added] = on.args;
  const isOthers = ({ callee }: Target): boolean => callee.kind === 'external' && !EMITTER.test(callee.package);
  if (!added || targetsOf(flow, on, flow.open(on.fn)).every(isOthers)) return [];
  const owner = ownerOf(flow, emitter);
  const outcomes = lift(flow, on, {
    self: owner?.dependsOn ? undefined : owner,
    limit: 'passers',
    isQuick: true,
    read: (frame) => {
      const [events, listeners] = [eventsIn(flow, given, frame), evaluate(flow, added, frame)];
      const wrapped = listeners.flatMap((listener) => (listener.kind === 'function' ? calledParameters(flow, listener) : []));
      return [{ fields: [events, listeners, ...wrapped], events, listeners }];
    },
  });
  return outcomes
    .filter(({ frame }) => isOfEmitter(flow, on, frame) && receiversAt(flow, on, frame).some((one) => isSameEmitter(flow, one, emitter)))
    .flatMap(({ reading: { events, listeners } }) =>
      listeners.flatMap((one) => (one.kind === 'function' ? [{ events, listener: one }] : [])),
    );
}

function addedIn(flow: Flow, files: readonly string[], emitter: Value): Listener[] {
  return distinct(files)
    .flatMap((file) => flow.module(file)?.calls.filter(({ name }) => LISTENS.test(name)) ?? [])
    .flatMap((on) => addedBy(flow, on, emitter))
    .filter(({ listener }) => mainCalls(listener.fn).some(({ name }) => !isLogMethod(name)));
}

/** The files that make an emitter, or declare its class. */
export function homesOf(flow: Flow, emitter: Value): string[] {
  const owner = ownerOf(flow, emitter);
  const classes = owner?.kind === 'instance' ? lineageOf(flow, owner.of).classes : [];
  const making = emitter.kind === 'external' ? makingOf(emitter)?.fn.module : emitter.at?.module;
  return [...(making ? [making.file] : []), ...classes.map(({ node }) => node.module.file)];
}

/** All who listen to the emitter that a call of `emit` is made on. One that NestJS injects has those that are marked `@OnEvent`. */
export function listenersOf(flow: Flow, emit: Call, frame: Frame): Listener[] {
  return (isOfEmitter(flow, emit, frame) ? receiversAt(flow, emit, frame) : []).flatMap((emitter) => {
    const near = new Set(homesOf(flow, emitter).flatMap((file) => [file, ...filesImporting(flow, file)]));
    const files = ['on', 'addListener'].flatMap((method) => filesCalling(flow, method)).filter((file) => near.has(file));
    return near.size > 0 ? addedIn(flow, files, emitter) : decoratedListeners(flow);
  });
}

/** The listeners that a call of `emit` runs, with what it gives them. Empty for any other call, and where the event is not known. */
export function listenersRunBy(flow: Flow, call: Call, frame: Frame): Target[] {
  const [given, ...passed] = call.args;
  const event = EMITS.test(call.name) && given && isOfEmitter(flow, call, frame) ? onlyString(evaluate(flow, given, frame)) : undefined;
  if (!given || event === undefined) return [];
  const words = distinct([nameOf(given), event.split(/\W+/).findLast(Boolean)].flatMap((word) => word ?? []));
  const listeners = receiversAt(flow, call, frame).flatMap((emitter): Values => {
    const { dependsOn, at } = ownerOf(flow, emitter) ?? {};
    // Only a caller, or a place that makes one, can say which object it is.
    if (dependsOn) return [{ ...unknown(at, 'parameter'), dependsOn }];
    return addedIn(flow, [...homesOf(flow, emitter), ...words.flatMap((word) => filesListening(flow, word))], emitter)
      .filter(({ events }) => onlyString(events) === event)
      .map(({ listener }) => listener);
  });
  return listeners.map((callee) => ({ callee, args: argumentsOf(flow, passed, frame) }));
}
