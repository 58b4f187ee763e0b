import type { Flow, Source } from '../../flow';
import type { ConsumerSpec } from '../../libraries/library';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { fingerprintOf } from '../../query/fingerprint';
import { dispatchIn, type Dispatch } from '../handlers/dispatch';
import { workTest } from '../handlers/does-work';
import { behindWrappers, handlersOf, type Handler, type Registration } from '../handlers/handlers';
import { jobValue } from '../handlers/job-parts';
import { ownWorkIn } from '../handlers/own-work';
import { pickedCall, pickedRuns } from '../handlers/picked';
import type { ConsumerSite } from './consumers';
import { memoryOf, type Found } from './sites';

// The code that a handler runs for each of its jobs.

/** The code for one job, or for all that a registration takes. */
export interface JobHandler {
  /** The dispatched job. */
  job?: string;
  /** The handler's run, knowing which job it has. */
  handler: Handler;
  /** Where the jump lands: the job's branch, or the function that the dispatch picked. Absent where it is the handler. */
  branch?: Source;
  labels?: readonly Source[];
  picked?: Pick<Handler, 'callee' | 'frame'>;
  isRest?: boolean;
  /** The values of the two fields, for a job that goes by two. */
  halves?: readonly string[];
}

/** A handler, split by the jobs that it tells apart. */
export interface Divided {
  /** The part of the job that it looks at. */
  path: string;
  /** A second field, where it takes both to pick the code: `services[data.service][data.method]`. A job is then `service.method`. */
  further?: string;
  isLoose?: boolean;
  works: JobHandler[];
}

/** The run of `whole`'s function for one job. Once the job is known, a dispatch looks like a wrapper of what it picks. */
function runOfSame(whole: Handler, handler: Handler): Handler | undefined {
  if (handler.callee.fn === whole.callee.fn) return handler;
  const index = handler.wrappers.findIndex(({ fn }) => fn === whole.callee.fn);
  const frame = handler.wrappers[index];
  return frame && { callee: whole.callee, frame, wrappers: handler.wrappers.slice(0, index) };
}

/** What is known of a job: the value at a path. */
export type Fact = readonly [string, string];

/** A name that no job has. */
const STRANGER = '\0';

export function runKnowing(flow: Flow, spec: ConsumerSpec, registration: Registration, whole: Handler, facts: readonly Fact[]): Handler {
  const { handlers } = handlersOf(flow, spec.handler.values, jobValue(new Map(facts)), registration);
  return handlers.flatMap((handler) => runOfSame(whole, handler) ?? [])[0] ?? whole;
}

/** What a handler that spells out no jobs does where the job has this value at a path, and for no other. */
export function ownWorks(
  flow: Flow,
  { spec, library }: Found<ConsumerSpec>,
  registration: Registration,
  whole: Handler,
  [path, value]: Fact,
): JobHandler[] {
  const [handler, stranger] = [value, STRANGER].map((name) => runKnowing(flow, spec, registration, whole, [[path, name]])) as [
    Handler,
    Handler,
  ];
  const own = ownWorkIn(flow, [handler.frame, stranger.frame], registration.shape, workTest(flow, library.packages));
  if (!own) return [];
  return 'runs' in own ? own.runs.map((run) => ({ handler, picked: behindWrappers(flow, run, registration) })) : [{ handler, ...own }];
}

export const worksForSent = defineQuery({ onCycle: [] }, (flow: Flow, site: ConsumerSite, job: string): readonly JobHandler[] => {
  const { shape, whole, registration } = site;
  if (!registration || !whole || shape.name === undefined) return [];
  const fact = [shape.name, job] as const;
  return flow.query(() => ownWorks(flow, site, registration, whole.handler, fact)).map((work) => ({ ...work, job }));
});

export function worksOf(
  flow: Flow,
  spec: ConsumerSpec,
  registration: Registration,
  whole: Handler,
  dispatch: Dispatch,
  facts: readonly Fact[] = [],
): JobHandler[] {
  const picked = dispatch.picksFunction ? pickedCall(flow, whole.frame, registration.shape) : undefined;
  const runFor = (job: string): Handler => runKnowing(flow, spec, registration, whole, [...facts, [dispatch.path, job]]);
  const workFor = ({ job, at, isData, labels }: Dispatch['branches'][number]): JobHandler[] => {
    const handler = runFor(job);
    const tried = dispatch.triesEach ? ownWorkIn(flow, [handler.frame, runFor(STRANGER).frame], registration.shape, () => true) : undefined;
    const runs = tried && 'runs' in tried ? tried.runs : picked ? pickedRuns(flow, handler.frame, picked) : [];
    return runs.length > 0
      ? runs.map((run) => ({ job, labels, handler, picked: behindWrappers(flow, run, registration) }))
      : [{ job, labels, handler, branch: isData ? undefined : at }];
  };
  const memory = memoryOf(flow, whole.callee.fn, 'works');
  const key = fingerprintOf([spec.handler.values, whole, registration, dispatch.path, picked, facts]);
  const works = dispatch.branches.flatMap(
    (branch) => flow.db.memo(memory, key + fingerprintOf(branch), () => flow.query(() => workFor(branch)), undefined) as JobHandler[],
  );
  memory.sweep();
  return dispatch.rest ? [...works, { handler: runFor(STRANGER), branch: dispatch.rest, isRest: true }] : works;
}

/** The jobs of a table whose entries are tables in turn, and which one piece of code looks into by a second field. */
function byTwoFields(flow: Flow, { library, spec }: Found<ConsumerSpec>, registration: Registration, outer: Divided): Divided | undefined {
  const { payload, headers } = registration.shape;
  const search = { shape: { payload, headers }, onPayload: true, doesWork: workTest(flow, library.packages) };
  const innerOf = ({ handler }: JobHandler): Dispatch | undefined => dispatchIn(flow, handler.frame, search).dispatch;
  const named = uniqueBy(
    outer.works.filter(({ job }) => job !== undefined),
    ({ job }) => job,
  );
  const [one, other] = named.slice(0, 2).map(innerOf);
  const first = one ?? other;
  if (!first?.picksFunction || named.length < 2 || (one && other && (one.path !== other.path || one.in !== other.in))) return undefined;
  const isShared = named.filter(({ picked }) => picked?.callee.fn === named[0]?.picked?.callee.fn).length > 1;
  if (!(one && other) && !isShared) return undefined;
  const works = named.flatMap((work) => {
    const inner = innerOf(work);
    const found = inner?.path === first.path ? worksOf(flow, spec, registration, work.handler, inner, [[outer.path, work.job ?? '']]) : [];
    return found.flatMap((own) => {
      const halves = [work.job ?? '', own.job ?? ''];
      return own.job === undefined ? [] : [{ ...own, job: halves.join('.'), halves, labels: [] }];
    });
  });
  return works.length > 0 ? { path: outer.path, further: first.path, isLoose: outer.isLoose ?? first.isLoose, works } : undefined;
}

export function divided(
  flow: Flow,
  found: Found<ConsumerSpec>,
  registration: Registration,
  whole: Handler,
  dispatch: Dispatch,
  facts: readonly Fact[] = [],
): Divided {
  const { path, isLoose, picksFunction } = dispatch;
  const { name, queue, key } = registration.shape;
  const byOne = { path, isLoose, works: worksOf(flow, found.spec, registration, whole, dispatch, facts) };
  return (
    (picksFunction && facts.length === 0 && ![name, queue, key].includes(path)
      ? byTwoFields(flow, found, registration, byOne)
      : undefined) ?? byOne
  );
}
