import { evaluate, invocationsOf, type ApiNode, type Flow, type Frame } from '../../flow';
import { serverCode } from '../../index/browser-code';
import { filesFillingContext, filesWithGetter } from '../../index/side-searches';
import { CONTEXT_SOURCES, HTTP_REQUEST_FIELDS, OPENS_CONTEXT, REQUEST_HOOKS, type ContextSource } from '../../libraries/request-context';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { UnsharedState } from '../../model/worker';
import { defineQuery } from '../../query/define';
import { nameOf, thisOwner, uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Member } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { callStep } from '../worker/call-steps';
import { calleeName, lineTo, reachOf, reported, stepsOf, type Reach, type TraceStep } from '../worker/reach';
import { sharedFrame } from '../worker/runs';
import type { CallStep } from '../worker/step';
import { copesWithAbsence } from './absence';
import { callPathsTo, type Way } from './call-paths';
import type { Jobs } from './jobs';
import { isCaught } from './promises';
import { isCall, memberOfClass, routeByParameters } from './routes';

/** A read of request-scoped state under a handler, with nothing on its path to fill that state. */
export interface ContextRead {
  state: UnsharedState;
  /** Its absence is handled, or something that is not followed may fill it. */
  isExcused: boolean;
}

const sourceOf = ({ package: name, path }: ApiNode): ContextSource | undefined =>
  CONTEXT_SOURCES.find(({ packages, reads }) => packages.test(name) && reads.test(path));
const storeOf = (external: ApiNode): Call | undefined =>
  external.package === 'async_hooks' ? invocationsOf(external).at(-1)?.call : undefined;

function isFill({ external }: CallStep, source: ContextSource, read: ApiNode): boolean {
  if (external?.package !== read.package || !source.fills?.test(external.path)) return false;
  const stores = [storeOf(external), storeOf(read)];
  return stores[0] === stores[1] || stores.includes(undefined);
}

const isRequestHook = ({ home }: Fn): boolean => home?.kind === 'property' && REQUEST_HOOKS.test(home.name);

/** The calls anywhere that fill the store, looked for in the files that name it. */
function fillsOf(flow: Flow, { op }: CallStep, source: ContextSource, read: ApiNode): Call[] {
  const word = storeOf(read)?.home?.name ?? (op.callee.kind === 'member' ? nameOf(op.callee.object) : undefined);
  // Many things have a `set`, and Node's own store has none.
  const files = word === undefined || !source.fills ? [] : filesFillingContext(flow, word, !storeOf(read));
  return serverCode(flow, files)
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .filter(({ name }) => /^(run\w*|enter\w*|set)$/.test(name))
    .filter((call) =>
      isFill(
        flow.query(() => callStep(flow, call, flow.open(call.fn))),
        source,
        read,
      ),
    );
}

const fillsUnder = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, frame: Frame): readonly CallStep[] =>
  stepsOf(reachOf(flow, frame, { maxDepth: 2 }), 'call')
    .map(({ step }) => step)
    .filter(({ external }) => external && CONTEXT_SOURCES.some((source) => source.fills?.test(external.path))),
);

/** The calls that fill a store in the wrappers between the library and the handler. */
function wrapperFills(flow: Flow, { work, site }: ConsumerEndpoint): CallStep[] {
  const registered = site.spec.handler.values.filter((value) => value.kind === 'function');
  const outer = registered.filter(({ fn }) => fn !== work.handler.callee.fn).map((callee) => sharedFrame(flow, callee));
  return [...work.handler.wrappers, ...outer].flatMap((frame) => fillsUnder(flow, frame));
}

function storeRead(flow: Flow, read: TraceStep<CallStep>, reach: Reach, end: ConsumerEndpoint, jobs: Jobs): ContextRead[] {
  const { external, op } = read.step;
  const source = external && sourceOf(external);
  if (!source) return [];
  const line = lineTo(read);
  const isOpened = line.some(({ step }) =>
    memberOfClass(step.op.fn)?.decorators.some((expr) => isCall(expr) && OPENS_CONTEXT.test(expr.name)),
  );
  const isFilled = reach.steps.some(({ step, order }) => order < read.order && step.kind === 'call' && isFill(step, source, external));
  if (isOpened || isFilled) return [];
  const isHandled =
    line.some(({ step }) => isCaught(step.op) && step.op.fn !== end.work.handler.callee.fn) || (!source.throws && copesWithAbsence(read));
  // No finding rests on a read that is handled, so it is not worth a search for the callers of what fills the store.
  const waysTo = (call: Call): Way[] =>
    isHandled
      ? [{ top: call.fn, hops: [], route: routeByParameters(call.fn) }]
      : callPathsTo(flow, call, { stops: jobs.stops, maxDepth: 2, maxFunctions: 5 });
  const fills = fillsOf(flow, read.step, source, external).map((call) => ({ call, ways: waysTo(call) }));
  const byRequest = fills.find(({ ways }) => ways.some(({ route, top }) => route ?? isRequestHook(top)))?.call;
  const writtenAt: Place | undefined = byRequest && placeOf(byRequest.fn.module, byRequest);
  // A store of the application's own belongs to requests only if a request is seen to fill it.
  if (external.package === 'async_hooks' && !writtenAt) return [];
  // Asked last: a wrapper calls the handler of any job, so the answer rests on the code of them all, and most edits undo it.
  if (wrapperFills(flow, end).some((step) => isFill(step, source, external))) return [];
  const mayBeFilled = fills.some(({ ways }) =>
    ways.some(({ route, top }) => !route && !jobs.functions.has(top) && !top.isReturned && !isRequestHook(top)),
  );
  return [
    { state: { ...reported(read), kind: 'user', name: calleeName(op), writtenAt }, isExcused: mayBeFilled || isHandled || read.possible },
  ];
}

/** The fields of a NestJS provider that hold the injected `REQUEST`. */
function requestFields(fn: Fn): string[] {
  const { owner } = thisOwner(fn);
  const parameters = owner?.kind === 'class' ? (owner.construct?.parameters ?? []) : [];
  return parameters
    .filter(({ decorators }) =>
      decorators.filter(isCall).some(({ name, args: [token] }) => name === 'Inject' && token && nameOf(token) === 'REQUEST'),
    )
    .map(({ name }) => name);
}

/** The getters that may read a store. A walk follows calls only, so it does not go into them. */
const storeGetters = defineQuery({ onCycle: [] }, (flow: Flow): readonly Fn[] =>
  filesWithGetter(flow, 'getStore')
    .flatMap((file) => flow.module(file)?.classes ?? [])
    .flatMap(({ members }) => members.flatMap(({ kind, fn }) => (kind === 'getter' && fn ? [fn] : []))),
);

/** The calls inside those getters, each in the place of the first use of its getter. */
function callsInGetters(flow: Flow, reach: Reach): TraceStep<CallStep>[] {
  return storeGetters(flow).flatMap((getter) => {
    const isIt = (expr: Expr, fn: Fn): boolean =>
      expr.kind === 'member' &&
      (isIt(expr.object, fn) ||
        (expr.name === getter.home?.name &&
          flow
            .withoutCallerSearch(() => evaluate(flow, expr.object, flow.open(fn)))
            .some((of) => (of.kind === 'instance' ? of.of.node : of.kind === 'class' && of.node) === getter.owner)));
    const user = [...reach.functions].find((fn) => fn.reads.some(({ expr, use }) => use !== 'tested' && isIt(expr, fn)));
    const at = user && reach.steps.findLast(({ step }) => step.frame.fn === user);
    return at
      ? stepsOf(reachOf(flow, flow.open(getter), { maxDepth: 1 }), 'call').map((call) => ({
          ...call,
          order: at.order,
          possible: at.possible,
        }))
      : [];
  });
}

/** The members that are taken from `this`, first to last. */
function membersOfThis(expr: Expr): Member[] {
  const members: Member[] = [];
  let at = uncast(expr);
  for (; at.kind === 'member'; at = uncast(at.object)) members.unshift(at);
  return at.kind === 'this' ? members : [];
}

function injectedReads(reach: Reach): ContextRead[] {
  return [...reach.functions].flatMap((fn) => {
    const fields = requestFields(fn);
    return (fields.length > 0 ? fn.reads : []).flatMap((read) => {
      const [holder, taken, next] = membersOfThis(read.expr);
      const [field, part] = [holder?.name ?? '', taken?.name ?? ''];
      if (!fields.includes(field) || !HTTP_REQUEST_FIELDS.test(part)) return [];
      const inside = reach.steps.find(({ step }) => step.frame.fn === fn);
      const { path = [], possible } = inside ? reported(inside) : {};
      const isGuarded =
        next?.optional === true ||
        fn.reads.some(
          (other) =>
            other.use === 'tested' &&
            membersOfThis(other.expr)
              .map(({ name }) => name)
              .join() === `${field},${part}`,
        );
      return [
        {
          state: { ...placeOf(fn.module, read), path, possible, kind: 'user' as const, name: `${field}.${part}` },
          isExcused: isGuarded || possible === true,
        },
      ];
    });
  });
}

const candidateReads = defineQuery(
  { onCycle: { reads: [], injected: [] } },
  (flow: Flow, reach: Reach): { reads: TraceStep<CallStep>[]; injected: ContextRead[] } => ({
    reads: uniqueBy(
      [...stepsOf(reach, 'call'), ...callsInGetters(flow, reach)].filter(({ step }) => step.external && sourceOf(step.external)),
      ({ step, via }) => via?.step.op ?? step.op,
    ),
    injected: injectedReads(reach),
  }),
);

/** Where one handler reads state that only a request has. */
export function contextReads(flow: Flow, reach: Reach, end: ConsumerEndpoint, jobs: Jobs): ContextRead[] {
  const { reads, injected } = candidateReads(flow, reach);
  return [...reads.flatMap((read) => storeRead(flow, read, reach, end, jobs)), ...injected];
}
