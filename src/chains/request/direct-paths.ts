import type { Flow } from '../../flow';
import { filesCalling } from '../../index/searches';
import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import { message, type Message } from '../../model/message';
import type { DirectPath } from '../../model/worker';
import { defineQuery } from '../../query/define';
import { functionName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { publicFunctionName } from '../../syntax/public-names';
import type { Call, Fn } from '../../syntax/tree';
import type { ChainFacts } from '../analyse';
import { quoteOf } from '../quote';
import { chainEnd } from '../worker/call-steps';
import { isContained } from '../worker/control';
import { is, reported, stepsOf, type Reach, type TraceStep } from '../worker/reach';
import type { CallStep } from '../worker/step';
import { callPathsTo, type Way } from './call-paths';
import type { Hop } from './incoming-calls';
import type { Jobs } from './jobs';
import { isCaught } from './promises';
import { transactionOn } from './transactions';
import { pathOf } from './triggers';

/** A function that more files name is a general tool, and not this job's work. */
const MAX_FILES = 6;
const MAX_CANDIDATES = 3;
const MAX_NAMES = 5;

interface Candidate {
  fn: Fn;
  call: TraceStep<CallStep>;
  under: readonly TraceStep[];
}

/** The named functions, at most two calls below the handler, under which most of the job's writes happen. */
const candidatesIn = defineQuery({ onCycle: [] }, (flow: Flow, reach: Reach): readonly Candidate[] => {
  const writes = (steps: readonly TraceStep[]): number =>
    steps.filter((reached) => is(reached, 'call') && reached.step.effect?.writes && reached.step.effect.kind !== 'cache').length;
  const all = writes(reach.steps);
  const calls =
    all === 0 ? [] : stepsOf(reach, 'call').filter((call) => call.last > call.order && !call.possible && !call.enqueues && call.depth < 2);
  return calls.flatMap((call) => {
    const [run, other] = call.step.runs.filter(({ isCallback }) => !isCallback);
    const name = run?.frame.fn.home?.name;
    const under = reach.steps.slice(call.order + 1, call.last + 1);
    const isMain = run && !other && name !== undefined && writes(under) * 2 >= all;
    const isLocal = run !== undefined && publicFunctionName(run.frame.fn) === '';
    return isMain && (isLocal || filesCalling(flow, name).length <= MAX_FILES) ? [{ fn: run.frame.fn, call, under }] : [];
  });
});

const argumentsAt = ({ fn, args }: Call): string => args.map((arg) => quoteOf(fn.module, arg, 40)).join(', ');

/** What becomes of a failure on the request. Nothing is said where a callback on the way leaves that open. */
function failureOn(hops: readonly Hop[]): Message[] {
  const ends = hops.map(({ call }) => chainEnd(call));
  if (ends.some((call) => call.name === 'catch' || isCaught(call))) return [message('request.direct.caught')];
  const isHandedUp = ends.every(({ use }) => use === 'awaited' || use === 'returned') && !hops.some(({ isCallback }) => isCallback);
  return isHandedUp ? [message('request.direct.failure')] : [];
}

function differences(flow: Flow, chain: Chain, { call, under }: Candidate, { hops, route }: Way): Message[] {
  const count = Math.max(...chain.producers.map(({ retry }) => retry.attempts.value ?? 1));
  const direct = hops.at(-1)?.call;
  const [request, worker] = [direct ? argumentsAt(direct) : '', argumentsAt(call.step.op)];
  const variables = [
    ...new Set(under.flatMap((reached) => (is(reached, 'config') && !reached.step.shared ? [reached.step.name] : []))),
  ].slice(0, MAX_NAMES);
  const context = (chain.state ?? [])
    .filter(({ kind, path }) => kind === 'user' && path.some(({ name }) => name === call.step.op.name))
    .map(({ name }) => name);
  return [
    ...(context.length > 0 ? [message('request.direct.context', { names: context })] : []),
    ...(request === worker ? [] : [message('request.direct.arguments', { request: `(${request})`, worker: `(${worker})` })]),
    ...(transactionOn(flow, hops, route?.transaction) ? [message('request.direct.transaction')] : []),
    ...(variables.length > 0 ? [message('request.direct.config', { names: variables })] : []),
    ...(count > 1 && !isContained(call) ? [message('request.direct.retries', { count })] : []),
    ...failureOn(hops),
  ];
}

/** The functions that do a job's work and that a route also calls, with no queue between. */
export function directPathsOf(flow: Flow, { chain, handlers }: ChainFacts, { stops }: Jobs): DirectPath[] {
  const candidates = uniqueBy(
    handlers.flatMap(({ reach }) => candidatesIn(flow, reach)),
    ({ fn }) => fn,
  ).slice(0, MAX_CANDIDATES);
  const found: Fn[] = [];
  return candidates.flatMap((candidate) => {
    const { fn, call } = candidate;
    const ways = callPathsTo(flow, { ...fn.head, fn, region: undefined }, { stops, maxDepth: 3, maxFunctions: 8 });
    const way = ways.find(({ route, hops }) => route && !hops.some((hop) => found.includes(hop.call.fn)));
    if (!way?.route) return [];
    found.push(fn);
    return [
      {
        ...placeOf(fn.module, fn.head),
        name: functionName(fn),
        request: [{ ...way.route.place, name: way.route.name }, ...pathOf(way.hops)],
        worker: [...reported(call).path, ...pathOf([{ call: call.step.op, isCallback: false }])],
        differences: differences(flow, chain, candidate, way),
      },
    ];
  });
}
