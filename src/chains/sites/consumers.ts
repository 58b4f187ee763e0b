import { patternOf, stringOf, type ApiValue, type CallContext, type Flow, type Frame, type Source, type Values } from '../../flow';
import type { ConsumerSpec, JobShape, Library } from '../../libraries/library';
import { distinct, groupBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { ingredientsOf } from '../../syntax/expressions';
import type { Call, Region } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { dispatchIn, type Dispatch } from '../handlers/dispatch';
import { workTest } from '../handlers/does-work';
import { handlersOf, type Handler, type Registration } from '../handlers/handlers';
import { jobValue } from '../handlers/job-parts';
import { isListed } from './listed';
import { markedConsumers } from './metadata';
import { liftSite, memoryOf, type Found, type SpecReader } from './sites';
import { divided, ownWorks, runKnowing, worksOf, type Divided, type Fact, type JobHandler } from './works';

export type { JobHandler };

export interface ConsumerSite extends Found<ConsumerSpec> {
  shape: JobShape;
  /** No module lists its class, so it is no consumer. */
  isUnlisted?: boolean;
  /** Absent where the handler could not be followed. */
  whole?: JobHandler;
  dispatch?: Divided;
  /** What the handler compares a payload field with, where that is no dispatch. */
  tested?: readonly string[];
  /** Set where the handler has no dispatch that spells its jobs out, but works something out from the job's name. */
  registration?: Registration;
}

function registrationOf({ library, spec, run }: Found<ConsumerSpec>, file: string): Registration {
  const shape = spec.shape ?? library.shape;
  if (!run) return { file, shape };
  const { edges, self, assumptions } = run.context;
  const isAny = spec.queue.values.some(({ kind, origin }) => kind === 'unknown' && origin === undefined);
  const isGeneric = isAny || spec.queue.isOpen || edges.length > 0 || self !== undefined || assumptions.size > 0;
  const files = [file, ...edges.map(({ target }) => target.module.file)];
  const fetch = spec.fetches === undefined ? undefined : { call: run.call, frame: run.frame, path: spec.fetches };
  return { file, shape, fetch, genericIn: isGeneric ? files : undefined, isNamed: library.jobIs === 'function' };
}

/** One function may be registered for each of several jobs, and pick among them by name. This is its branch for the job at hand. */
function ownBranch(
  flow: Flow,
  { library, spec }: Found<ConsumerSpec>,
  registration: Registration,
  handler: Handler,
): JobHandler | undefined {
  const { shape } = registration;
  const readsName = handler.callee.fn.reads.some(({ expr }) => expr.kind === 'member' && expr.name === shape.name);
  if (spec.job?.string === undefined || !readsName) return undefined;
  const { dispatch } = dispatchIn(flow, handler.frame, { shape, onPayload: false, doesWork: workTest(flow, library.packages) });
  const branches = dispatch?.branches.filter(({ job }) => job === spec.job?.string) ?? [];
  return dispatch && branches.length > 0 && dispatch.branches.length > 1
    ? worksOf(flow, spec, registration, handler, { ...dispatch, branches, rest: undefined })[0]
    : undefined;
}

/** The dispatch on the payload in a run that knows its topic. */
const dispatchInTopic = (flow: Flow, { library, shape }: ConsumerSite, { frame }: Handler): Dispatch | undefined =>
  dispatchIn(flow, frame, {
    shape: { payload: shape.payload, headers: shape.headers },
    onPayload: library.dispatchesOnPayload ?? true,
    doesWork: workTest(flow, library.packages),
    knowsQueue: true,
  }).dispatch;

/** A handler that tells topics apart may go on to tell apart the messages of one. That topic is then a site of its own. */
function byTopic(flow: Flow, site: ConsumerSite, registration: Registration): ConsumerSite[] {
  const { spec, shape, dispatch } = site;
  if (!dispatch || dispatch.path !== shape.queue) return [site];
  const sites = spec.queue.values.map((value): ConsumerSite => {
    const own = { ...site, spec: { ...spec, queue: spec.queue.only(value) } };
    const [work, other] = dispatch.works.filter(({ job }) => job !== undefined && job === stringOf(value));
    const topic = stringOf(value);
    // A topic with no branch of its own runs none of the others' either.
    if (!work && topic !== undefined && site.whole && !dispatch.works.some(({ job }) => job?.includes('*')))
      return {
        ...own,
        whole: { ...site.whole, handler: runKnowing(flow, spec, registration, site.whole.handler, [[dispatch.path, topic]]) },
      };
    const inner = work && !other ? dispatchInTopic(flow, site, work.handler) : undefined;
    if (!inner || work?.job === undefined) return own;
    const works = worksOf(flow, spec, registration, work.handler, inner, [[dispatch.path, work.job]]);
    return { ...own, whole: { ...work, job: undefined }, dispatch: { path: inner.path, isLoose: true, works } };
  });
  return sites.some((one) => one.dispatch !== dispatch || one.whole !== site.whole) ? sites : [site];
}

/** One function may serve several queues, and tell them apart by any test of the name, such as how it starts. */
function forOwnTopic(flow: Flow, site: ConsumerSite, registration: Registration, any: Handler, fact: Fact): ConsumerSite {
  const handler = runKnowing(flow, site.spec, registration, any, [fact]);
  const [own, other] = ownWorks(flow, site, registration, any, fact);
  const inner = dispatchInTopic(flow, site, handler);
  const dispatch = inner && divided(flow, site, registration, handler, inner, [fact]);
  return { ...site, whole: own?.picked && !other ? own : { handler }, dispatch };
}

/** Where a file's top level goes through the jobs, the jump lands at that loop, and not at the file's first line. */
function topLevelLoop({ run }: Found<ConsumerSpec>, { frame: { fn } }: Handler): Source | undefined {
  const call = run?.call;
  const takesJobs = (region: Region): boolean =>
    region.kind === 'loop' &&
    call !== undefined &&
    (contains(region, call) || (region.over !== undefined && ingredientsOf(region.over).includes(call)));
  const loop = fn.parent ? undefined : fn.regions.find(takesJobs);
  return loop && { module: fn.module, span: loop };
}

function siteOfHandler(flow: Flow, found: Found<ConsumerSpec>, registration: Registration, handler: Handler): ConsumerSite {
  const { library, spec } = found;
  const { shape } = registration;
  if (spec.job) return { ...found, shape, whole: ownBranch(flow, found, registration, handler) ?? { handler }, tested: [] };
  const { dispatch, tested, usesName } = dispatchIn(flow, handler.frame, {
    shape: spec.takes === 'unnamed' ? { payload: shape.payload, headers: shape.headers } : shape,
    onPayload: library.dispatchesOnPayload ?? true,
    doesWork: workTest(flow, library.packages),
  });
  const site = { ...found, shape, whole: { handler, branch: topLevelLoop(found, handler) }, tested };
  const topic = spec.queue.string;
  if (shape.queue !== undefined && topic !== undefined && dispatch?.path !== shape.queue && (usesName || (!dispatch && !found.run)))
    return forOwnTopic(flow, site, registration, handler, [shape.queue, topic]);
  if (dispatch) return { ...site, dispatch: divided(flow, found, registration, handler, dispatch) };
  return usesName && shape.name !== undefined ? { ...site, registration } : site;
}

/** Finds the handlers of one registration, and splits each by the jobs that it tells apart. */
export function consumerSites(flow: Flow, found: Found<ConsumerSpec>, file: string): ConsumerSite[] {
  const { library, spec } = found;
  const shape = spec.shape ?? library.shape;
  if (!isListed(flow, spec.listed)) return [{ ...found, shape, isUnlisted: true }];
  const registration = registrationOf(found, file);
  const { handlers } = handlersOf(flow, spec.handler.values, jobValue(), registration);
  // Several queues beside several handlers could not be paired up, and pairing all with all would link wrongly.
  const isUnpaired = handlers.length > 1 && (spec.queue.patterns.length > 1 || (spec.job?.patterns.length ?? 0) > 1);
  if (handlers.length === 0 || isUnpaired) return [{ ...found, shape }];
  const sites = handlers.map((handler) => flow.query(() => siteOfHandler(flow, found, registration, handler)));
  return sites.flatMap((site) => flow.query(() => byTopic(flow, site, registration)));
}

export function consumersAt(flow: Flow, library: Library, call: Call, read: SpecReader<ConsumerSpec>): ConsumerSite[] {
  const { file } = call.fn.module;
  const reading = (spec: ConsumerSpec, frame: Frame, context: CallContext): { spec: ConsumerSpec; fields: ApiValue['values'][] } => ({
    spec,
    fields: [
      spec.queue.values,
      spec.job?.values ?? [],
      spec.names?.flatMap(({ values }) => values) ?? [],
      handlersOf(flow, spec.handler.values, jobValue(), registrationOf({ library, spec, run: { call, context, frame } }, file)).values,
    ],
  });
  const outcomes = liftSite(flow, call, read, reading, { receiversFirst: true, forNames: true, memory: memoryOf(flow, read) });
  const sites = outcomes.flatMap(({ context, frame, reading: { spec } }) => sitesOfRun(flow, spec, library, call, context, frame));
  const unpaired = new Set([...groupBy(sites, ({ run }) => run?.context.edges).values()].filter(pairsAllWithAll).flat());
  return sites.map((site) => (unpaired.has(site) ? { library, spec: site.spec, run: site.run, shape: site.shape } : site));
}

/** Keys that could not be followed have picked each of several queues for each of several handlers, which no application means. */
function pairsAllWithAll(sites: readonly ConsumerSite[]): boolean {
  const namesOf = ({ spec }: ConsumerSite): Values => [...spec.queue.values, ...(spec.job?.values ?? [])];
  if (!sites.every((site) => namesOf(site).some(({ ambiguous }) => ambiguous))) return false;
  const byHandler = [...groupBy(sites, ({ whole }) => whole?.handler.callee.fn).values()];
  const spelled = (group: readonly ConsumerSite[]): string[] => distinct(group.map((site) => namesOf(site).map(patternOf).join()));
  const all = spelled(sites).length;
  return byHandler.length > 1 && all > 1 && byHandler.every((group) => spelled(group).length === all);
}

const sitesOfRun = defineQuery(
  { onCycle: [] },
  (flow: Flow, spec: ConsumerSpec, library: Library, call: Call, context: CallContext, frame: Frame): ConsumerSite[] =>
    flow.query(() => {
      const { file } = call.fn.module;
      const marked = markedConsumers(flow, spec, registrationOf({ library, spec }, file)).flatMap((own) =>
        consumerSites(flow, { library, spec: own }, file),
      );
      return marked.length > 0 ? marked : consumerSites(flow, { library, spec, run: { call, context, frame } }, file);
    }),
);
