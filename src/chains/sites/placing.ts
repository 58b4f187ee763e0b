import type { Source, Values } from '../../flow';
import type { ConsumerSpec, ProducerSpec } from '../../libraries/library';
import type { Place } from '../../model/place';
import { encloses, regionsOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Fn } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import type { ProducerSite } from './producers';
import type { Found } from './sites';

type End = Pick<Found<ProducerSpec | ConsumerSpec>, 'spec' | 'run'> & Pick<ProducerSite, 'relay' | 'dispatched' | 'addedBy'>;

export const placeAt = (at: Source | Place): Place => ('module' in at ? placeOf(at.module, at.span) : at);
export const placeOfCall = (call: Call): Place => placeOf(call.fn.module, call);

/** The function names the environment variable itself, as in `deps.env.QUEUE_URL`. Its callers only hand the environment in. */
const readsVariable = (names: Values, fn: Fn): boolean =>
  names.length > 0 &&
  names.every(
    ({ env, at }) =>
      at?.module === fn.module &&
      at.span.start >= fn.start &&
      at.span.end <= fn.end &&
      'name' in at.span &&
      env?.includes(String(at.span.name)),
  );

const isNamedOutside = (names: Values, fn: Fn): boolean =>
  names.some(({ kind, at }) => kind === 'constant' && at !== undefined && !(at.module === fn.module && contains(fn, at.span)));

/** The inner call stands in a loop over a table that the outer one only hands over, and in which it spells no name. */
function goesThroughTable(inner: Call | undefined, outer: Call, { queue, job }: ProducerSpec): boolean {
  const isInLoop = inner && (regionsOf(inner.region).some(({ kind }) => kind === 'loop') || inner.fn.passedTo?.call.name === 'forEach');
  const names = [...queue.values, ...(job?.values ?? [])];
  return isInLoop === true && !names.some(({ at }) => at?.module === outer.fn.module && contains(outer, at.span));
}

/**
 * The calls from the one that makes the names known down to the library's. A name that a handler's maker supplies is
 * known inside the handler, so the site does not move out of one, nor out of the layers of a worker that sends its own job again.
 */
export function callsOf(
  { run, relay, spec, dispatched, addedBy }: End,
  handlers: ReadonlySet<Fn> = new Set(),
  layers: ReadonlySet<Fn> = new Set(),
): Call[] {
  if (!run) return [];
  if (addedBy) return [addedBy, run.call];
  const calls = relay ? [run.call, relay] : [run.call];
  for (const { call, target } of run.context.edges.toReversed()) {
    if (!spec.job && readsVariable(spec.queue.values, target) && !isNamedOutside(dispatched?.values ?? [], target)) return calls;
    for (let fn: Fn | undefined = calls[0]?.fn; fn && encloses(target, fn); fn = fn.parent)
      if (handlers.has(fn) && fn !== target) return calls;
    if (layers.has(target) || ('schedule' in spec && spec.schedule && goesThroughTable(calls[0], call, spec))) return calls;
    calls.unshift(call);
  }
  return calls;
}

export function siteFile({ spec, run }: End): string {
  const call = run && (run.context.edges[0]?.call ?? run.call);
  return call?.fn.module.file ?? (spec.at ? placeAt(spec.at).file : '');
}

/** Where a site is reported. */
export function sitePlace({ spec, run }: End, calls: readonly Call[]): Place {
  const [outermost] = calls;
  // A name that a decorator stored is registered there.
  const mark = 'handler' in spec ? spec.queue.values.find(({ markedBy }) => markedBy)?.markedBy : undefined;
  if (mark) return placeOfCall(mark);
  const maker = run?.context.allocatedThrough?.[0]?.call;
  if (maker && 'handler' in spec) return placeOfCall(maker);
  if (run?.context.selfChosen && run.context.self?.at && 'handler' in spec) return placeAt(run.context.self.at);
  if (spec.at && (calls.length <= 1 || ('staysAt' in spec && spec.staysAt))) return placeAt(spec.at);
  return outermost ? placeOfCall(outermost) : { file: '', line: 1 };
}
