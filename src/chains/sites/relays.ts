import { constant, each, enter, known, listOf, memberOf, unknown, type Flow, type Frame, type Values } from '../../flow';
import type { ConsumerSpec, JobShape, ProducerSpec } from '../../libraries/library';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import type { Call } from '../../syntax/tree';
import type { Handler } from '../handlers/handlers';
import { jobPartsIn } from '../handlers/job-parts';
import type { ConsumerSite } from './consumers';
import { payloadKeys, producersAt, type PayloadKeys, type ProducerSite } from './producers';
import { runsUnder } from './runs-under';
import type { Sites, SpecReader } from './sites';

// A job that only passes another on, as one that delays it does. Whoever names the last queue is that queue's producer.

/** The job that a handler gets for a payload. */
function jobAround(payload: Values, shape: JobShape): Values {
  const wrap = (inner: Values, name: string): Values => [
    name === '*' || name === '0'
      ? listOf([known(inner)], false)
      : {
          kind: 'table',
          isMap: false,
          slots: [
            { key: constant(name), value: known(inner) },
            { key: unknown(), value: known([unknown()]) },
          ],
        },
  ];
  return shape.payload.flatMap((path) => path.split('.').filter(Boolean).reduceRight(wrap, payload));
}

/** The specs of an enqueue below a handler, in one run of that handler. */
function specsUnder(flow: Flow, start: Frame, { run, read }: ProducerSite): ProducerSpec[] {
  if (!run || !read) return [];
  return runsUnder(flow, start, run.call).flatMap((frame) => read(frame, run.context).specs);
}

/** Reads the enqueue in a handler as it runs for what one call sends to that handler. */
function relayedReader(
  flow: Flow,
  sent: SpecReader<ProducerSpec>,
  relay: ProducerSite,
  consumer: ConsumerSite,
  handler: Handler,
): SpecReader<ProducerSpec> {
  const partOf = (job: Values, path: string): Values =>
    path
      .split('.')
      .filter(Boolean)
      .reduce((values, name) => each(values, (value) => memberOf(flow, value, name)), job);
  const runFor = ({ payload }: ProducerSpec): Frame =>
    enter(
      handler.callee,
      (handler.frame.args ?? []).map((arg) => {
        const [part] = jobPartsIn(flow, [arg]);
        return part ? known(partOf(jobAround(payload?.values ?? [], consumer.shape), part.path)) : arg;
      }),
    );
  return (frame, context) => ({
    specs: sent(frame, context)
      .specs.filter((spec) => sharesQueue(spec, consumer.spec))
      .flatMap((spec) => specsUnder(flow, runFor(spec), relay)),
    receivers: 1,
  });
}

const sharesQueue = (producer: ProducerSpec, consumer: ConsumerSpec): boolean =>
  producer.queue.patterns.some((name) => name !== '*' && consumer.queue.patterns.includes(name));

const isNamed = ({ spec: { queue } }: ProducerSite): boolean => queue.isText && queue.values.every(({ ambiguous }) => !ambiguous);

const relayedAt = defineQuery(
  { onCycle: [] },
  (
    flow: Flow,
    relay: ProducerSite,
    consumer: ConsumerSite,
    call: Call,
    sent: SpecReader<ProducerSpec>,
    keys: PayloadKeys,
  ): ProducerSite[] => {
    if (!consumer.whole) return [];
    const read = relayedReader(flow, sent, relay, consumer, consumer.whole.handler);
    return producersAt(flow, relay.library, call, read, keys).map((site) => ({ ...site, relay: relay.run?.call }));
  },
);

/** Whether a consumer's job names the queue of an enqueue below its handler. */
const passesOn = defineQuery({ onCycle: false }, (flow: Flow, relay: ProducerSite, { whole }: ConsumerSite): boolean =>
  flow.query(
    () =>
      whole !== undefined &&
      specsUnder(flow, whole.handler.frame, relay).some(({ queue }) => queue.values.some(({ kind }) => kind === 'job')),
  ),
);

/** In place of an enqueue whose queue a job's payload names, the calls that put that name there. */
export function withRelayedJobs(flow: Flow, { producers, consumers }: Sites): Sites {
  const keys = payloadKeys(flow, consumers);
  const open = producers.filter((site) => site.run?.context.edges.length === 0 && !isNamed(site) && site.spec.queue.isGiven);
  const replaced = new Map<ProducerSite, ProducerSite[]>();
  for (const consumer of consumers) {
    const relays = open.filter((relay) => passesOn(flow, relay, consumer));
    const senders = relays.length > 0 ? producers.filter((site) => !relays.includes(site) && sharesQueue(site.spec, consumer.spec)) : [];
    const found = relays.map((relay) =>
      uniqueBy(senders, ({ read }) => read).flatMap(({ run, read }) =>
        run && read ? relayedAt(flow, relay, consumer, run.call, read, keys) : [],
      ),
    );
    // An enqueue that is written twice may have a branch that no job takes.
    if (found.flat().some(isNamed))
      relays.forEach((relay, index) => replaced.set(relay, [...(replaced.get(relay) ?? []), ...(found[index] ?? [])]));
  }
  return { consumers, producers: producers.flatMap((site) => replaced.get(site) ?? [site]) };
}
