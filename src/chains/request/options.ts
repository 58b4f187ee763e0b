import { ApiValue, argumentsOf, force, targetsOf, type Flow } from '../../flow';
import { BATCH_FAILURES, type IgnoredOption, type OptionSite, type ProducerOptions } from '../../libraries/ignored-options';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { ChainFacts } from '../analyse';
import type { ConsumerEndpoint, LinkedChain, ProducerEndpoint } from '../join';
import { placeKey } from '../order';

/** The library's call at one end of a chain. */
export function optionSite(flow: Flow, { site: { run, spec }, around }: ProducerEndpoint | ConsumerEndpoint): OptionSite {
  return {
    method: run?.call.name ?? '',
    handle: new ApiValue(flow, () =>
      run
        ? targetsOf(flow, run.call, run.frame)
            .map(({ callee }) => callee)
            .filter(({ kind }) => kind === 'external')
        : [],
    ),
    arg: (index) => new ApiValue(flow, () => (run ? force(flow, argumentsOf(flow, run.call.args, run.frame).at(index)) : [])),
    options: spec.options,
    payload: 'payload' in spec ? spec.payload : undefined,
    around,
  };
}

const producersOf = defineQuery({ onCycle: [] }, (flow: Flow, { chain, producers }: LinkedChain): ProducerOptions[] =>
  producers.flatMap((end, index) => {
    const retry = chain.producers[index]?.retry;
    return retry ? [{ ...optionSite(flow, end), retry }] : [];
  }),
);

/** Lambda reads a returned `batchItemFailures` only where the event source asks for it. */
function unreportedFailures(linked: LinkedChain): IgnoredOption[] {
  return linked.consumers
    .filter(({ site }) => site.spec.reportsBatchFailures === false)
    .flatMap(({ work }) => withNested(work.handler.callee.fn).flatMap(({ returns }) => returns))
    .flatMap(({ value, fn }) =>
      (value.kind === 'object' ? value.properties : [])
        .filter(({ name, value: list }) => name === BATCH_FAILURES && (list.kind !== 'array' || list.elements.length > 0))
        .map((property) => ({
          at: placeOf(fn.module, property),
          option: BATCH_FAILURES,
          why: 'batch' as const,
          instead: 'ReportBatchItemFailures',
        })),
    );
}

const unusedSettings = ({ consumers }: LinkedChain): IgnoredOption[] =>
  consumers
    .flatMap(({ site }) => site.spec.unusedSettings ?? [])
    .map(({ name, at }) => ({ at, option: name, why: 'synchronous', instead: 'RedrivePolicy' }));

const suspects = defineQuery({ onCycle: [] }, (flow: Flow, linked: LinkedChain): IgnoredOption[] =>
  flow.query(() => {
    const [end] = [...linked.producers, ...linked.consumers];
    const consumers = linked.consumers.map((consumer) => optionSite(flow, consumer));
    const ignored = end && linked.behaviour.ignoredOptions?.({ queue: end.queue, producers: producersOf(flow, linked), consumers });
    return [...(ignored ?? []), ...unreportedFailures(linked), ...unusedSettings(linked)];
  }),
);

/** The options around each chain of one queue that its library does not act on. */
export function ignoredOptions(flow: Flow, chains: readonly ChainFacts[]): IgnoredOption[][] {
  const neighbours = chains.flatMap((facts) => producersOf(flow, facts.linked));
  return chains.map((facts) => {
    const found = suspects(flow, facts.linked);
    return uniqueBy(
      flow.query(() => found.filter((option) => !option.mayServe?.(neighbours))),
      ({ at }) => placeKey(at),
    );
  });
}
