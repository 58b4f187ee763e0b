import type { Subscription } from '../../deployment/infrastructure';
import { ApiValue, type ApiCall, type Flow } from '../../flow';
import { filesCalling } from '../../index/searches';
import type { Schedule } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { defineLibrary } from '../define';
import { admitting, behindFilter, conditionsOf } from '../filters';
import { consumerAttached, invocationPolicy, resourceNamed, subscriptionsTo } from '../infrastructure';
import type { ConsumerSpec, Destination, ProducerSpec } from '../library';
import { byLibrary, consumersPolicy } from '../policy';
import { cron } from '../queues/cron';
import { inSqsEvent } from '../queues/sqs';
import { byLastPart, lastPart } from '../resource-names';
import { passedOn } from './sns';

const retry: ProducerSpec['retry'] = (around, _, consumers) => consumersPolicy(around, consumers) ?? { attempts: byLibrary<number>(null) };

function event(call: ApiCall, bus: ApiValue, type: ApiValue, detail: ApiValue, source: ApiValue): ProducerSpec {
  const field = (path: string): ApiValue =>
    path === 'detail-type'
      ? type
      : path === 'source'
        ? source
        : path.startsWith('detail.')
          ? detail.get(path.slice('detail.'.length))
          : call.unknown;
  return {
    queue: lastPart(resourceNamed(bus, 'eventbridge', call.outerFile)),
    job: type,
    payload: detail,
    field,
    route: byLastPart,
    retry,
  };
}

const put = (call: ApiCall): ProducerSpec[] =>
  call
    .arg(0)
    .get('Entries')
    .items()
    .map((entry) => ({
      ...event(call, entry.get('EventBusName').or('default'), entry.get('DetailType'), entry.get('Detail').decoded(), entry.get('Source')),
      at: call.passedTo('send'),
    }));

const isFromPlatform = (pattern: unknown): boolean =>
  conditionsOf(pattern).some(({ field, tests }) => field === 'source' && tests.every((source) => String(source).startsWith('aws.')));

/** Where a rule listens: at each type of event that it names, or else at whatever its pattern lets through. */
function listening({ source, filter, schedule }: Subscription): Pick<Destination, 'library' | 'queue' | 'job' | 'accepts' | 'admits'>[] {
  const queue = { text: source.name };
  // A schedule puts no event on a bus. It is a timer, like one in a process.
  if (schedule) return [{ library: cron.name, queue: { text: schedule.name }, job: null }];
  const conditions = conditionsOf(filter);
  // Only AWS may send under its own sources.
  const admits = isFromPlatform(filter) ? (): boolean => false : admitting(conditions);
  const types = conditions.find(({ field }) => field === 'detail-type')?.tests;
  if (!types?.every((type): type is string => typeof type === 'string' && !type.includes('*')))
    return [{ ...behindFilter(queue, conditions), ...(conditions.length > 0 && { admits }) }];
  return types.map((job) => ({ queue, job, admits }));
}

/** The service's cron has a sixth field, for the year. */
function scheduleOf(expression: string): Schedule {
  const [, kind, inner = ''] = /^(\w+)\((.*)\)$/.exec(expression) ?? [];
  return kind === 'cron'
    ? {
        cron: inner
          .split(' ')
          .slice(0, 5)
          .join(' ')
          .replaceAll('?', '*')
          .replace(/(?<= )[\d,-]+$/, (days) => days.replace(/\d/g, (day) => String(Number(day) - 1))),
        timeZone: 'UTC',
      }
    : { every: kind === 'rate' ? inner : undefined };
}

const declared = defineQuery({ onCycle: {} }, (flow: Flow): { producers?: ProducerSpec[]; consumers?: ConsumerSpec[] } => {
  // A timer whose function is not in the workspace has neither end here.
  const rules = subscriptionsTo(flow, 'eventbridge').filter(({ schedule, fn }) => !schedule || !fn || fn.file !== undefined);
  return {
    producers: rules.flatMap((rule) =>
      rule.schedule
        ? [
            {
              queue: ApiValue.of(flow, rule.schedule.name),
              at: rule.at,
              schedule: scheduleOf(rule.schedule.expression),
              route: () => listening(rule),
              retry,
            },
          ]
        : [],
    ),
    consumers: rules.flatMap((rule) => {
      const isFedByPlatform = isFromPlatform(rule.filter);
      return rule.fn
        ? [{ ...consumerAttached(flow, rule, rule.fn), isFedByPlatform, route: () => listening(rule), retry: () => invocationPolicy(rule) }]
        : [];
    }),
  };
});

const EVENT =
  "{ version: '0', id, 'detail-type': JOB, source: 'jobtrail', time: new Date().toISOString(), resources: [], detail: payload }";

export const eventBridge = defineLibrary({
  name: 'eventbridge',
  packages: ['@aws-sdk/client-eventbridge', '@aws-sdk/client-cloudwatch-events', 'aws-sdk'],
  // SST's wrapper hands its function the event's properties.
  shape: { payload: ['detail', 'properties'] },
  dispatchesOnPayload: false,
  jobIs: 'routing key',
  redelivery: { always: true },
  reproduction: {
    arguments: ({ consumer }) => (consumer.group ? inSqsEvent(`JSON.stringify(${EVENT})`) : `[{ ...${EVENT}, properties: payload }, {}]`),
  },
  refusedEntries: (method) => (/^putEvents/i.test(method) ? ['FailedEntryCount', 'Entries'] : undefined),
  producers: [{ at: '{PutEventsCommand,{EventBridge(),CloudWatchEvents(),()}.putEvents}', read: put }],
  consumers: [],
  declared,
  bindings: (around) => passedOn(around, 'eventbridge', listening),
});

/** The call that defined an event of SST: `event('order.paid', schema)`. */
const DEFINED = /^(createEventBuilder|event\.builder)\(\)\(\)$/;

/** SST's typed events. */
export const sstEvents = defineLibrary({
  name: 'eventbridge',
  packages: ['sst'],
  shape: eventBridge.shape,
  // Events are often reached through namespaces inside namespaces.
  provided: (flow) =>
    filesCalling(flow, 'createEventBuilder').length > 0 ? { handles: new Map(), files: filesCalling(flow, 'publish') } : undefined,
  producers: [
    {
      at: 'createEventBuilder()().publish',
      read: (call) =>
        event(call, call.makerArgument('createEventBuilder', 0).get('bus'), call.callee.argumentOf(DEFINED, 0), call.arg(0), call.unknown),
    },
    {
      at: 'bus.publish',
      read: (call) =>
        event(call, call.arg(0), call.arg(1).isText ? call.arg(1) : call.arg(1).argumentOf(DEFINED, 0), call.arg(2), call.unknown),
    },
  ],
  consumers: [],
});
