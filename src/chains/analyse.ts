import type { Flow } from '../flow';
import type { Chain, Consumer } from '../model/chain';
import type { WorkerOnly } from '../model/report';
import { identityOf } from '../query/fingerprint';
import { isSource } from '../workspace/file-kinds';
import type { LinkedChain, Links } from './join';
import type { ConsumerEndpoint } from './join/join';
import type { Sides } from './processes/drift';
import { Processes } from './processes/processes';
import { driftOfCallers } from './processes/caller-drift';
import { processesStarting } from './processes/starters';
import { furtherConditions, startsIn, startsWith } from './processes/switches';
import { addRequestSide, compareRequests, type OwnRequestFacts, type Requests } from './request';
import { emptiedAt } from './request/emptied';
import { jobsOf, type Jobs } from './request/jobs';
import { edgesOf } from './worker/edges';
import { enqueueSwitches } from './worker/enqueue-switches';
import { enqueuesOf, type Enqueues } from './worker/enqueues';
import { analyseHandlers, type HandlerAnalysis } from './worker/handler';
import { listenerGaps, outerEffectsOf } from './worker/outer-effects';
import { ownWaitOf, withOwnWait } from './worker/own-wait';
import { possibleReads } from './worker/possible-reads';
import { removalsOf, withRemovals } from './worker/removals';
import { sentPayload } from './worker/sent-payload';
import { workerOnlyNames } from './worker/worker-only';
import { workerSide } from './worker/worker-side';

export interface HandledChain {
  linked: LinkedChain;
  /** One for each consumer. */
  handlers: HandlerAnalysis[];
}

/** A chain of the report, with what the rules need to know beyond it. */
export interface ChainFacts extends HandledChain {
  /** A copy of the linked chain, with the worker side and the request side filled in. */
  chain: Chain;
  /** The worker and web processes of each deployment that runs it. */
  sides: Sides[];
  /** The variables that all of its enqueues are behind. */
  enqueueSwitches(): ReadonlySet<string>;
}

/** What is known of all chains together before each is carried on. */
export interface Overview {
  workerOnly: WorkerOnly[];
  enqueues: Enqueues;
  processes: Processes;
  jobs: Jobs;
}

export interface Analysis extends Overview {
  chains: ChainFacts[];
  requests: Requests;
}

export interface CarriedChain {
  facts: ChainFacts;
  request: OwnRequestFacts;
}

/** A cloud function is registered in infrastructure code, and its process loads the handler's file. */
const loadedFile = ({ file, handler }: Consumer, end: ConsumerEndpoint | undefined): string =>
  isSource(file) && !end?.site.spec.isAttached && !end?.bound ? file : handler.file;

function processesReaching(flow: Flow, processes: Processes, consumer: Consumer, end: ConsumerEndpoint | undefined): Consumer['processes'] {
  const file = loadedFile(consumer, end);
  const loading = processes.processesLoading(file);
  if (end?.behaviour.isHosted && loading?.length) {
    const hosts = loading.filter((process) => processes.isTaskRunner(process));
    return hosts.length > 0 ? hosts : undefined;
  }
  const call = end?.site.run?.call;
  return loading && call && !call.decorates && file === consumer.file ? processesStarting(flow, processes, file, call) : loading;
}

/** Without those whose deployment or command line switches the consumer off. Where that leaves none, all stay, and its flags tell why. */
function processesOf(flow: Flow, processes: Processes, consumer: Consumer, end: ConsumerEndpoint | undefined): Consumer['processes'] {
  const reaching = processesReaching(flow, processes, consumer, end);
  if (!reaching || reaching.length < 2 || !(consumer.flags ?? consumer.conditions ?? consumer.guards)) return reaching;
  const starts = startsIn(flow, consumer, end);
  const on = processes.processesWhere(loadedFile(consumer, end), (entry, service) => starts(service) && startsWith(flow, end, entry));
  const left = reaching.flatMap(({ name }) => on.find((one) => one.name === name) ?? []);
  return left.length > 0 ? left : reaching;
}

function carryOn(flow: Flow, { linked, handlers }: HandledChain, overview: Overview): CarriedChain {
  const { processes, enqueues, workerOnly } = overview;
  const { producers, consumers } = linked.chain;
  const starting = consumers.map((consumer, index) => startsIn(flow, consumer, linked.consumers[index]));
  const sides = linked.behaviour.isHosted
    ? []
    : processes.sides(
        consumers.map((consumer, index) => loadedFile(consumer, linked.consumers[index])),
        producers.map(({ file }) => file),
        (service) => starting.some((starts) => starts(service)),
      );
  const payloads = linked.producers.map((end) => sentPayload(flow, end));
  const ownWait = ownWaitOf(flow, linked, handlers);
  const removals = flow.query(() => removalsOf(flow, linked, handlers));
  const chain: Chain = {
    ...linked.chain,
    ...workerSide(
      flow,
      handlers.map(({ facts }) => facts),
      sides,
      workerOnly,
    ),
    edges: edgesOf(flow, linked, handlers, enqueues),
    outerEffects: outerEffectsOf(flow, linked.consumers, handlers, enqueues),
    possibleReads: flow.query(() => possibleReads(flow, linked.consumers, handlers, payloads)),
    emptiedAt: emptiedAt(flow, linked),
    producers: producers.map((producer, index) => ({
      ...producer,
      retry: withOwnWait(withRemovals(producer.retry, removals), ownWait),
      payload: payloads[index],
    })),
    consumers: consumers.map((linkedConsumer, index) => {
      const end = linked.consumers[index];
      const consumer = { ...linkedConsumer, ...furtherConditions(flow, linkedConsumer, end) };
      return { ...consumer, processes: processesOf(flow, processes, consumer, end) };
    }),
  };
  const unheard = listenerGaps(flow, linked.consumers, enqueues);
  if (unheard.length > 0) chain.notFollowed = [...(chain.notFollowed ?? []), ...unheard];
  const switches = (): ReadonlySet<string> => enqueueSwitches(flow, linked.producers);
  const facts = { chain, linked, handlers, sides, enqueueSwitches: switches };
  const request = addRequestSide(flow, facts, overview);
  chain.drift = driftOfCallers(chain, processes);
  return { facts, request };
}

/** Carries each chain on from its handler to its effects, and back from its producers to their triggers. The links are left as they are. */
export function analyse(flow: Flow, links: Links): Analysis {
  const enqueues = enqueuesOf(flow, links);
  const handled = analyseHandlers(flow, links, enqueues);
  const processes = flow.keep('processes', () => new Processes(flow));
  const overview: Overview = { enqueues, processes, workerOnly: workerOnlyNames(flow), jobs: jobsOf(flow, handled) };
  // An edit has the links joined anew, but leaves most chains with the ends that they had.
  const marks = overview.workerOnly.map(({ reads: _reads, ...mark }) => mark);
  const keyOf = ({ linked, handlers }: HandledChain): string =>
    JSON.stringify([{ ...linked.chain, producers: linked.chain.producers.map(identityOf) }, marks, handlers.map(identityOf)]);
  const carried = flow.rememberEach('chains', handled, keyOf, (chain) => carryOn(flow, chain, overview));
  return { ...overview, ...compareRequests(flow, carried, overview) };
}

/** The linked chains, those with an end in one file carried on to their effects. Undefined where that is none of them, or all. */
export function withWorkerSideAt(flow: Flow, links: Links, file: string): Chain[] | undefined {
  const open = links.chains.filter(({ chain: { producers, consumers } }) =>
    [...producers, ...consumers, ...consumers.map(({ handler }) => handler)].some((place) => place.file === file),
  );
  if (open.length === 0 || open.length === links.chains.length) return undefined;
  const handled = analyseHandlers(flow, { ...links, chains: open }, enqueuesOf(flow, links));
  const sides = new Map(
    handled.map(({ linked, handlers }) => [
      linked,
      workerSide(
        flow,
        handlers.map(({ facts }) => facts),
        [],
        [],
      ),
    ]),
  );
  return links.chains.map((linked) => ({ ...linked.chain, ...sides.get(linked) }));
}
