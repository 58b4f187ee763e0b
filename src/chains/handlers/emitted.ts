import { evaluate, type Flow, type Source, type Values } from '../../flow';
import { filesImporting } from '../../index/module-graph';
import { filesCalling, filesDecoratedWith } from '../../index/searches';
import { EMITTER, LISTENS } from '../../libraries/emitters';
import { defineQuery } from '../../query/define';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { makingOf } from '../worker/callees';

// A worker may pass each job on as an event of its process, `emitter.emit(job.name, job.data)`. The listeners are then its branches.

export interface Listener {
  events: Values;
  at: Source;
}

const eventsIn = (flow: Flow, given: Expr | undefined, fn: Fn): Values =>
  (given?.kind === 'array' ? given.elements : given ? [given] : []).flatMap((expr) => evaluate(flow, expr, flow.open(fn)));

const sourceOf = (fn: Fn): Source => ({ module: fn.module, span: fn });

const decoratedListeners = defineQuery({ onCycle: [] }, (flow: Flow): readonly Listener[] =>
  filesDecoratedWith(flow, 'OnEvent')
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .flatMap(({ name, args, fn, decorates }) =>
      name === 'OnEvent' && decorates?.member?.fn ? [{ events: eventsIn(flow, args[0], fn), at: sourceOf(decorates.member.fn) }] : [],
    ),
);

const addedListeners = defineQuery({ onCycle: [] }, (flow: Flow, making: Call): readonly Listener[] => {
  const { file } = making.fn.module;
  const near = new Set([file, ...filesImporting(flow, file)]);
  const isOnIt = ({ name, callee, fn }: Call): boolean =>
    LISTENS.test(name) && evaluate(flow, callee, flow.open(fn)).some((value) => value.kind === 'external' && makingOf(value) === making);
  return [...new Set(['on', 'addListener'].flatMap((method) => filesCalling(flow, method)))]
    .flatMap((user) => (near.has(user) ? (flow.module(user)?.calls.filter(isOnIt) ?? []) : []))
    .flatMap(({ args: [event, listener], fn }) =>
      (listener ? evaluate(flow, listener, flow.open(fn)) : []).flatMap((value) =>
        value.kind === 'function' ? [{ events: eventsIn(flow, event, fn), at: sourceOf(value.fn) }] : [],
      ),
    );
});

/** The listeners of the emitters that a call of `emit` is made on. One that NestJS injects has those that are marked `@OnEvent`. */
export const listenersOf = (flow: Flow, callees: Values): Listener[] =>
  callees.flatMap((callee) => {
    if (callee.kind !== 'external' || !EMITTER.test(callee.package)) return [];
    const making = makingOf(callee);
    return making ? addedListeners(flow, making) : decoratedListeners(flow);
  });
