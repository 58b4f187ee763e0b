import {
  classValue,
  construct,
  force,
  invocationsOf,
  memberOf,
  onlyString,
  selfOf,
  type ApiNode,
  type Flow,
  type Frame,
  type FunctionValue,
  type Values,
} from '../../flow';
import { filesDecoratedWith } from '../../index/searches';
import { filesListening } from '../../index/side-searches';
import { isSharedClient } from '../../libraries/effects';
import { EMITS, EMITTER, LISTENS } from '../../libraries/emitters';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { CONDITION_STEPS, LIMITS } from '../../query/limits';
import { parameterAt } from '../../syntax/expressions';
import { nameOf } from '../../syntax/names';
import type { Call, Class, Expr } from '../../syntax/tree';
import { asked } from './budget';
import { makingOf } from './callees';
import { sharedFrame } from './runs';
import type { Run } from './step';

// Code of the same process that a call runs through a package: an event's listeners, the handlers of NestJS's buses, a loader's function.

/** These run the function that their object was made with. */
const CALLS_OWN = /^(dataloader \w*\(\)\.load(Many)?|opossum \w*\(\)\.fire)$/;
const BUSES = new Map([
  ['CommandBus().execute', { decorator: 'CommandHandler', method: 'execute' }],
  ['QueryBus().execute', { decorator: 'QueryHandler', method: 'execute' }],
  ['EventBus().publish', { decorator: 'EventsHandler', method: 'handle' }],
]);

export const emits = ({ name }: Call, { package: from }: ApiNode): boolean => EMITS.test(name) && EMITTER.test(from);

/** It listens to something that outlives the job, so its callback is no part of the job: the process, or a connection to a store. */
export const listensBeyondJob = ({ name }: Call, external: ApiNode | undefined): boolean =>
  LISTENS.test(name) &&
  external !== undefined &&
  (external.package === 'process' ||
    /^process\.\w+$/.test(external.path) ||
    (isSharedClient(external.package) && !/stream|cursor|query|scan|watch|find/i.test(external.path)));

const functionsIn = (values: Values): FunctionValue[] => values.filter((value) => value.kind === 'function');

const methodsOf = (flow: Flow, node: Class, name: string): FunctionValue[] =>
  functionsIn(memberOf(flow, construct(classValue(flow, node), undefined), name));

const decoratorsNamed = defineQuery({ onCycle: [] }, (flow: Flow, name: string): readonly Call[] =>
  filesDecoratedWith(flow, name).flatMap((file) => flow.module(file)?.calls.filter((call) => call.name === name && call.decorates) ?? []),
);

const decoratedListeners = defineQuery({ onCycle: [] }, (flow: Flow, event: string): readonly FunctionValue[] =>
  decoratorsNamed(flow, 'OnEvent').flatMap(({ args: [given], fn, decorates }) => {
    const events = given?.kind === 'array' ? given.elements : [given];
    const isIt = events.some((one) => onlyString(asked(flow, one, flow.open(fn))) === event);
    return isIt && decorates?.member ? methodsOf(flow, decorates.owner, decorates.member.name) : [];
  }),
);

const busHandlers = defineQuery({ onCycle: [] }, (flow: Flow, decorator: string, method: string, sent: Class): readonly FunctionValue[] =>
  decoratorsNamed(flow, decorator).flatMap(({ args, fn, decorates }) => {
    const isIt = args.some((arg) => asked(flow, arg, flow.open(fn)).some((value) => value.kind === 'class' && value.node === sent));
    return isIt && decorates ? methodsOf(flow, decorates.owner, method) : [];
  }),
);

/** What tells one emitter from another: the application's class that extends the package's, or else the call that makes it. */
function emittersOf(flow: Flow, { callee }: Call, frame: Frame): (Class | Call)[] {
  if (callee.kind !== 'member') return [];
  const objects = callee.object.kind === 'super' ? selfOf(flow, frame) : asked(flow, callee.object, frame);
  return objects.flatMap((object): (Class | Call)[] => {
    const making = object.kind === 'external' ? makingOf(object) : undefined;
    return object.kind === 'instance' ? [object.of.node] : making ? [making] : [];
  });
}

/** The functions that listen for an event on one emitter. `word` is how the event is spelled where it is emitted. */
const addedListeners = defineQuery(
  { onCycle: [] },
  (flow: Flow, emitter: Class | Call, event: string, word: string): readonly FunctionValue[] =>
    distinct(distinct([word, event.split(/\W+/).findLast(Boolean) ?? '']).flatMap((one) => (one ? filesListening(flow, one) : [])))
      .slice(0, LIMITS.targets)
      .flatMap((file) => flow.module(file)?.calls.filter(({ name }) => LISTENS.test(name)) ?? [])
      .flatMap((call) => {
        const [given, listener] = call.args;
        const frame = flow.open(call.fn);
        const isIt = onlyString(asked(flow, given, frame)) === event && emittersOf(flow, call, frame).includes(emitter);
        return isIt ? functionsIn(asked(flow, listener, frame)) : [];
      }),
);

/** How an event is spelled by the code that chooses it, which may be the caller of a wrapper around `emit`. */
function spellingOf(event: Expr, frame: Frame): string {
  const parameter = parameterAt(event);
  const arg = parameter && frame.of(parameter.fn)?.args?.[parameter.index];
  return arg && 'expr' in arg ? spellingOf(arg.expr, arg.frame) : (nameOf(event) ?? '');
}

function listenersOf(flow: Flow, call: Call, frame: Frame): readonly FunctionValue[] {
  const [given] = call.args;
  const event = onlyString(asked(flow, given, frame));
  if (!given || event === undefined) return [];
  const [emitter] = emittersOf(flow, call, frame);
  return emitter ? addedListeners(flow, emitter, event, spellingOf(given, frame)) : decoratedListeners(flow, event);
}

/** A listener is `possible`: it may not have been added in this process, and its failure is not the job's. */
export function listenerRuns(flow: Flow, call: Call, frame: Frame, external: ApiNode | undefined): Run[] {
  if (external && emits(call, external))
    return listenersOf(flow, call, frame).map((one) => ({ frame: sharedFrame(flow, one), possible: true, isCallback: true }));
  if (external && CALLS_OWN.test(`${external.package} ${external.path}`)) {
    const given = flow.attempt(CONDITION_STEPS, () => force(flow, invocationsOf(external).at(-1)?.args?.[0])) ?? [];
    return functionsIn(given)
      .slice(0, 1)
      .map((one) => ({ frame: sharedFrame(flow, one), possible: false, isCallback: false }));
  }
  const bus = external?.package === '@nestjs/cqrs' ? BUSES.get(external.path) : undefined;
  if (!bus) return [];
  const handlers = asked(flow, call.args[0], frame).flatMap((sent) =>
    sent.kind === 'instance' ? busHandlers(flow, bus.decorator, bus.method, sent.of.node) : [],
  );
  const isEvent = bus.method === 'handle';
  return handlers.map((one) => ({ frame: sharedFrame(flow, one), possible: isEvent || handlers.length > 1, isCallback: isEvent }));
}
