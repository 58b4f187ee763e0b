// A field that the walk saw no read of may still be in use. These are the signs of it, so that no such field is taken for dead.
import type { Flow } from '../../flow';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import type { SentPayload } from '../../model/worker';
import { userOf } from '../../syntax/expressions';
import { uncast, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Read } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { within } from './control';
import type { HandlerAnalysis } from './handler';
import { jobListeners } from './outer-effects';
import { placeOfStep, stepsOf, type Reach, type TraceStep } from './reach';
import { isBound } from './runs';
import type { FieldStep } from './step';

/** The handler's own functions are searched, and the nearest ones under it. */
const MAX_FUNCTIONS = 40;

/** The innermost call that has an operation among its arguments. */
const callAround = (op: Read): Call | undefined =>
  op.fn.calls.filter(({ args }) => args.some((arg) => within(op, arg))).sort((a, b) => b.start - a.start)[0];

/** The value goes where its fields cannot be seen: into a copy, or to a call that is not followed with it. */
function isHandedOn({ step: { op, frame, use } }: TraceStep<FieldStep>, reach: Reach): boolean {
  if (!('expr' in op) || use === 'opened') return false;
  const read = op as Read;
  const user = userOf(read.expr, read.fn);
  const call = read.use === 'value' || read.use === 'bound' ? callAround(read) : undefined;
  if (!call) return user?.kind === 'object' || user?.kind === 'rest';
  const step = stepsOf(reach, 'call').find((one) => one.step.op === call && one.step.frame === frame)?.step;
  return !step?.runs.some((run) => !run.isCallback && isBound(run.frame));
}

/** The job itself, with its payload, is given to a call that is not followed. */
function isJobLost({ step: { op, frame, path } }: TraceStep<FieldStep>, reach: Reach): boolean {
  const takesJob = ({ args }: Call): boolean => args.some((arg) => arg.start === op.start && arg.end === op.end);
  return path === '' && stepsOf(reach, 'call').some(({ step }) => step.frame === frame && step.unfollowed && takesJob(step.op));
}

/** A wrapper may convert the payload before the handler gets it, so its walk counts too. */
function wholeUse({ reach, outer }: HandlerAnalysis, { site }: ConsumerEndpoint): NamedPlace[] {
  return [reach, ...(outer ? [outer] : [])].flatMap((walk) => {
    const use = stepsOf(walk, 'field').find((one) =>
      site.shape.payload.includes(one.step.path) ? isHandedOn(one, walk) : isJobLost(one, walk),
    );
    return use ? [{ ...placeOfStep(use), name: '' }] : [];
  });
}

function functionsWithJob(flow: Flow, { reach, outer }: HandlerAnalysis, end: ConsumerEndpoint): Fn[] {
  const listeners = flow.query(() => (['failure', 'completion', 'wrapper'] as const).flatMap((outcome) => jobListeners(end, outcome)));
  const around = [...end.work.handler.wrappers, ...listeners].map(({ fn }) => fn);
  const [own, wrapping] = [reach, outer].map((walk) => (walk ? stepsOf(walk, 'field').map(({ step }) => step.op.fn) : []));
  return [...new Set([end.work.handler.frame.fn, ...(own ?? []), ...around.flatMap(withNested), ...(wrapping ?? [])])].slice(
    0,
    MAX_FUNCTIONS,
  );
}

function takes(written: Expr, name: string): boolean {
  const expr = uncast(written);
  return expr.kind === 'member' && (expr.name === name || takes(expr.object, name));
}

/**
 * For each sent field that is not known to be read, a place that takes a member of its name: in a log line, a wrapper or a listener.
 * The name is `''` where the whole payload is handed on.
 */
export function possibleReads(
  flow: Flow,
  ends: readonly ConsumerEndpoint[],
  handlers: readonly HandlerAnalysis[],
  payloads: readonly (SentPayload | undefined)[],
): NamedPlace[] | undefined {
  const known = new Set(handlers.flatMap(({ facts }) => facts.fields.map(({ field }) => field.name.split('.')[0])));
  const unread = new Set(
    payloads.flatMap((payload) => payload?.fields ?? []).flatMap(({ name }) => (known.has(name) || name.includes('.') ? [] : [name])),
  );
  if (unread.size === 0) return undefined;
  const found = ends.flatMap((end, index) => {
    const handler = handlers[index];
    if (!handler) return [];
    const reads = functionsWithJob(flow, handler, end).flatMap((fn) => fn.reads);
    const named = [...unread].flatMap((name) => {
      const read = reads.find(({ expr }) => takes(expr, name));
      return read ? [{ ...placeOf(read.fn.module, read), name }] : [];
    });
    return [...named, ...wholeUse(handler, end)];
  });
  return found.length > 0 ? uniqueBy(found, ({ name }) => name) : undefined;
}
