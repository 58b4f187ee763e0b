import {
  callersOf,
  constant,
  each,
  enter,
  isRuledOut,
  known,
  listOf,
  memberOf,
  runsOf,
  unknown,
  type CallEdge,
  type Flow,
  type Frame,
  type Values,
} from '../../flow';
import type { ConsumerSpec, JobShape, ProducerSpec } from '../../libraries/library';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { encloses } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import type { Handler } from '../handlers/handlers';
import { jobPartsIn } from '../handlers/job-parts';
import type { ConsumerSite } from './consumers';
import { payloadKeys, producersAt, type PayloadKeys, type ProducerSite } from './producers';
import type { Sites, SpecReader } from './sites';

// A job that only passes another on, as one that delays it does. Whoever names the last queue is that queue's producer.

/** Calls between a handler and the enqueue by which it passes a job on. */
const CALLS_BELOW = 3;

/** The calls from a handler down to one call, in each way that there is. */
function waysDown(flow: Flow, handler: Fn, call: Call, depth = 0): CallEdge[][] {
  if (encloses(handler, call.fn)) return [[]];
  let target = call.fn;
  while (target.passedTo && target.parent) target = target.parent;
  if (depth >= CALLS_BELOW) return [];
  return callersOf(flow, target).flatMap((caller) =>
    waysDown(flow, handler, caller, depth + 1).map((way) => [...way, { call: caller, target }]),
  );
}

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

/** Reads the enqueue in a handler as it runs for what one call sends to that handler. */
function relayedReader(
  flow: Flow,
  sent: SpecReader<ProducerSpec>,
  passed: SpecReader<ProducerSpec>,
  consumer: ConsumerSite,
  handler: Handler,
  relay: Call,
): SpecReader<ProducerSpec> {
  const ways = waysDown(flow, handler.callee.fn, relay);
  const runsDown = (start: Frame, way: readonly CallEdge[]): Frame[] =>
    way.reduce(
      (frames, { call, target }) =>
        frames.flatMap((outer) => {
          const frame = outer.descend(call.fn);
          const runs = isRuledOut(flow, call.region, frame) ? [] : runsOf(flow, call, frame, target, 'quick');
          return runs.map(({ callee, args }) => enter(callee, args, { call, frame }));
        }),
      [start],
    );
  return (frame, context) => {
    const specs = sent(frame, context)
      .specs.filter((spec) => sharesQueue(spec, consumer.spec))
      .flatMap(({ payload }) => {
        const job = jobAround(payload?.values ?? [], consumer.shape);
        const args = (handler.frame.args ?? []).map((arg) => {
          const [part] = jobPartsIn(flow, [arg]);
          return part
            ? known(
                part.path
                  .split('.')
                  .filter(Boolean)
                  .reduce((values, name) => each(values, (value) => memberOf(flow, value, name)), job),
              )
            : arg;
        });
        const runs = ways.flatMap((way) => runsDown(enter(handler.callee, args), way)).map((run) => run.descend(relay.fn));
        return runs.filter((run) => !isRuledOut(flow, relay.region, run)).flatMap((run) => passed(run, context).specs);
      });
    return { specs, receivers: 1 };
  };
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
    if (!relay.read || !relay.run || !consumer.whole) return [];
    const read = relayedReader(flow, sent, relay.read, consumer, consumer.whole.handler, relay.run.call);
    return producersAt(flow, relay.library, call, read, keys).map((site) => ({ ...site, relay: relay.run?.call }));
  },
);

/** In place of an enqueue whose queue a job's payload names, the calls that put that name there. */
export function withRelayedJobs(flow: Flow, { producers, consumers }: Sites): Sites {
  const keys = payloadKeys(flow, consumers);
  const relayed = (relay: ProducerSite): ProducerSite[] => {
    const { run } = relay;
    if (!run || run.context.edges.length > 0 || isNamed(relay)) return [relay];
    const around = consumers.filter(({ whole }) => whole && waysDown(flow, whole.handler.callee.fn, run.call).length > 0);
    const sites = around.flatMap((consumer) =>
      uniqueBy(
        producers.filter((other) => other.run?.call !== run.call && sharesQueue(other.spec, consumer.spec)),
        ({ read }) => read,
      ).flatMap(({ run: sending, read }) => (sending && read ? relayedAt(flow, relay, consumer, sending.call, read, keys) : [])),
    );
    return sites.some(isNamed) ? sites : around.length > 0 && sites.length === 0 && isSpare(relay) ? [] : [relay];
  };
  /** The other branch of an enqueue that is written twice, which no job takes. */
  const isSpare = ({ run }: ProducerSite): boolean =>
    run?.call.region !== undefined &&
    producers.some((other) => other.run?.call !== run.call && other.run?.call.fn === run.call.fn && !isNamed(other));
  return { consumers, producers: producers.flatMap((site) => flow.query(() => relayed(site))) };
}
