import type { Flow } from '../../flow/flow';
import type { Term } from '../../flow/term';
import type { Library, ProducerSpec } from '../../libraries/library';
import type { Call } from '../../syntax/tree';
import { keyOf, namesOf } from './names';
import { type Found, type SpecReader, liftSite } from './sites';

/** For each queue whose workers dispatch on a payload field, that field's path in the payload. */
export type PayloadKeys = ReadonlyMap<string, string>;

export interface ProducerSite extends Found<ProducerSpec> {
  /** The payload field that the queue's workers dispatch on. */
  dispatched?: Term;
  /** How many queues the call's receiver can be. */
  receivers: number;
  /** The same site as each caller runs it, where callers pass in the options that decide the tries. */
  variants: readonly ProducerSpec[];
}

export function dispatchedField(flow: Flow, spec: ProducerSpec, file: string, keys: PayloadKeys): Term | undefined {
  const [path] = keys.size > 0 ? namesOf(flow, spec.queue.values, file).flatMap((name) => keys.get(keyOf(name)) ?? []) : [];
  return path === undefined ? undefined : spec.payload?.get(path);
}

export function producersAt(flow: Flow, library: Library, call: Call, read: SpecReader<ProducerSpec>, keys: PayloadKeys): ProducerSite[] {
  const { file } = call.fn.module;
  const outcomes = liftSite(flow, call, read, (spec) => {
    const dispatched = dispatchedField(flow, spec, file, keys);
    return { spec, dispatched, fields: [spec.queue.values, (dispatched?.isGiven ? dispatched : spec.job)?.values ?? []] };
  });
  return outcomes.map(({ route, frame, reading: { spec, dispatched } }) => {
    const sameNames = (other: ProducerSpec): boolean => other.queue.patterns.join() === spec.queue.patterns.join() && other.job?.patterns.join() === spec.job?.patterns.join();
    const variants = spec.attempts?.values.some(({ needs }) => needs)
      ? liftSite(flow, call, read, (other) => ({ spec: other, fields: [other.attempts?.values ?? []] }), { from: route, maxSteps: route.steps.length + 3 })
        .map(({ reading }) => reading.spec).filter(sameNames)
      : [];
    const receivers = new Set(outcomes.filter((other) => other.route.steps === route.steps).flatMap(({ reading }) => reading.spec.queue.patterns)).size;
    return { library, spec, dispatched, receivers, variants, run: { call, route, frame } };
  });
}
