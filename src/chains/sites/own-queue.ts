import { constant, enter, isSubstantial, known, parameterBehind, targetsOf, unknown, type Flow, type Frame, type Value } from '../../flow';
import { filesCalling, receiversOfMethod } from '../../index/searches';
import type { Library, ProducerSpec } from '../../libraries/library';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { nameOf } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { jobPartsIn } from '../handlers/job-parts';
import type { Run } from '../handlers/picked';
import type { ConsumerSite } from './consumers';
import { handlesOf } from './discovery';
import { dispatchedField, type PayloadKeys, type ProducerSite } from './producers';
import { runsUnder } from './runs-under';
import { specsAt } from './sites';

// A job may hold its queue, so that its handler can add the next one: `job.queue.add(…)`. Only the registration says which that is.

/** The calls on a field of this name of some function's parameter. */
const callsOnField = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, library: Library, field: string): readonly Call[] =>
  handlesOf(flow, library).methods.flatMap((method) =>
    filesCalling(flow, method)
      .filter((file) => receiversOfMethod(flow, file, method).some((names) => names.split(' ').includes(field)))
      .flatMap((file) => flow.module(file)?.calls ?? [])
      .filter(
        ({ name, callee }) => name === method && callee.kind === 'member' && nameOf(callee.object) === field && parameterBehind(callee),
      ),
  ),
);

/** A handler's run for a job of which nothing is known but its queue. */
function runWithHandle(flow: Flow, { spec, shape }: ConsumerSite, { callee, frame }: Run): Frame {
  const slots = [
    { key: constant(shape.handle), value: known(spec.handle?.values ?? []) },
    { key: unknown(), value: known([unknown()]) },
  ];
  const job: Value = { kind: 'table', isMap: false, slots };
  return enter(
    callee,
    frame.args?.map((arg) => (jobPartsIn(flow, [arg])[0]?.path === '' ? known([job]) : arg)),
  );
}

const sentUnder = defineQuery({ onCycle: [] }, (flow: Flow, call: Call, consumer: ConsumerSite, keys: PayloadKeys): ProducerSite[] =>
  flow.query(() => {
    const { library, whole, dispatch } = consumer;
    const works = dispatch?.works.flatMap(({ picked }) => picked ?? []) ?? [];
    return [...(whole ? [whole.picked ?? whole.handler] : []), ...works]
      .flatMap((run) => runsUnder(flow, runWithHandle(flow, consumer, run), call))
      .flatMap((frame) =>
        specsAt<ProducerSpec>(flow, library, library.producers, call, frame, targetsOf(flow, call, frame))
          .filter((spec) => spec.queue.values.some(isSubstantial))
          .map((spec) => ({
            library,
            spec,
            receivers: 1,
            variants: [],
            dispatched: dispatchedField(flow, spec, call.fn.module.file, keys, { call, frame }),
            run: { call, frame, context: { edges: [], assumptions: new Map() } },
          })),
      );
  }),
);

/** The producers, with those that send to their own job's queue in place of what was known of them. */
export function withOwnQueueJobs(
  flow: Flow,
  library: Library,
  producers: ProducerSite[],
  consumers: readonly ConsumerSite[],
  keys: PayloadKeys,
): ProducerSite[] {
  const holding = consumers.filter(({ spec }) => spec.handle);
  if (library.shape.handle === undefined || holding.length === 0) return producers;
  const isNamed = ({ spec }: ProducerSite): boolean => spec.queue.values.some(isSubstantial);
  const named = new Set(producers.filter(isNamed).map(({ run }) => run?.call));
  const found = callsOnField(flow, library, library.shape.handle)
    .filter((call) => !named.has(call))
    .flatMap((call) => holding.flatMap((consumer) => sentUnder(flow, call, consumer, keys)));
  const replaced = distinct(found.map(({ run }) => run?.call));
  return [...producers.filter(({ run }) => !replaced.includes(run?.call)), ...found];
}
