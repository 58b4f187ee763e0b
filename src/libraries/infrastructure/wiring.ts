import { jsonIn, SQS_BATCH_SIZE, type Subscription } from '../../deployment/infrastructure';
import type { ApiCall, ApiValue, Source } from '../../flow';
import { fieldsOf } from '../../workspace/json';
import { countIn, isSst, jsonValue, partsOf, RESOURCE_MADE, secondsIn, serviceOf, treeOf } from './constructs';

// The calls of CDK and SST that have a queue, topic or bus start a function, or feed another.

export interface Wire {
  /** The construct or ARN that is listened to, and its service. No construct is the default bus. */
  source: ApiValue | undefined;
  service: string;
  /** A function's definition, or a resource. */
  target: ApiValue;
  at?: Source;
  settings(): Partial<Subscription>;
}

const LAST = /\(\)$/;
const none = (): Partial<Subscription> => ({});

const polling = (options: ApiValue) => (): Partial<Subscription> => ({
  concurrency: options.get('maxConcurrency').number,
  batchSize: options.get('batchSize').or(options.get('batch.size')).or(SQS_BATCH_SIZE).number,
  reportsBatchFailures: options.get('reportBatchItemFailures').or(options.get('batch.partialResponses')).or(false).literal as
    boolean | undefined,
});

/** `SubscriptionFilter.stringFilter({ allowlist })` and its like, as the policy that they make. */
function policyOf(policy: ApiValue): unknown {
  const testsOf = (filter: ApiValue): unknown => {
    if (filter.is(/FilterOrPolicy\.\w+\(\)$/)) return testsOf(filter.argumentOf(LAST, 0));
    if (!filter.is(/stringFilter\(\)$/))
      return filter.isObject ? policyOf(filter) : filter.isList ? jsonIn(treeOf(filter, { file: '', line: 1 })) : ['*'];
    const list = (key: string): string[] =>
      filter
        .argumentOf(LAST, 0)
        .get(key)
        .items()
        .flatMap(({ patterns }) => patterns);
    const denied = [...list('denylist'), ...list('blacklist')];
    const tests = [
      ...list('allowlist'),
      ...list('whitelist'),
      ...list('matchPrefixes').map((prefix) => ({ prefix })),
      ...list('matchSuffixes').map((suffix) => ({ suffix })),
      ...(denied.length > 0 ? [{ 'anything-but': denied }] : []),
    ];
    return tests.length > 0 ? tests : ['*'];
  };
  return policy.isObject ? Object.fromEntries(policy.entries().map(({ key, value }) => [key.string, testsOf(value)])) : undefined;
}

const filtering = (options: ApiValue) => (): Partial<Subscription> => ({
  filter: policyOf(options.get('filterPolicyWithMessageBody').or(options.get('filterPolicy')).or(options.get('filter'))),
  filtersBody: options.get('filterPolicyWithMessageBody').isObject,
});

function patternIn(pattern: ApiValue): unknown {
  const { detailType, ...rest } = fieldsOf(jsonValue(pattern));
  return detailType === undefined ? rest : { ...rest, 'detail-type': detailType };
}

/** `Schedule.rate(Duration.hours(1))`, `Schedule.cron({ … })`, or the expression itself. */
function expressionOf(schedule: ApiValue): string {
  const given = schedule.is(LAST) ? schedule.argumentOf(LAST, 0) : schedule;
  if (schedule.is(/\.rate\(\)$/)) return `rate(${secondsIn(given)?.value ?? '*'} seconds)`;
  const fields = ['minute', 'hour', 'day', 'month', 'weekDay'].map((key) => given.get(key).string ?? '*');
  return given.isObject ? `cron(${fields.join(' ')} *)` : (given.string ?? '*');
}

const timed = (schedule: ApiValue, id: ApiValue): Partial<Subscription> =>
  schedule.isGiven && !schedule.isDoubtful ? { schedule: { expression: expressionOf(schedule), name: id.patterns[0] ?? '*' } } : {};

/** The first argument of a wrapper such as `new SqsEventSource(queue)`. One that a caller passes in is left for that caller. */
const wrapped = (wrapper: ApiValue, kind: RegExp): ApiValue | undefined => (wrapper.is(kind) ? wrapper.argumentOf(LAST, 0) : undefined);

function eventSources(fn: ApiValue, sources: ApiValue): Wire[] {
  return sources.items().flatMap((source): Wire[] => {
    const [queue, topic, options] = [
      wrapped(source, /SqsEventSource\(\)$/),
      wrapped(source, /SnsEventSource\(\)$/),
      source.argumentOf(LAST, 1),
    ];
    if (topic) return [{ source: topic, service: 'sns', target: fn, settings: filtering(options) }];
    return queue || source.isOpen ? [{ source: queue ?? source, service: 'sqs', target: fn, settings: polling(options) }] : [];
  });
}

function ruleTargets(rule: ApiValue, targets: ApiValue): Wire[] {
  const { id, props } = partsOf(rule, /(^|\.)(Rule|Schedule)\(\)$/);
  const bus = props.get('eventBus');
  return targets.items().map((target) => ({
    source: bus.isGiven && !bus.isDoubtful ? bus : undefined,
    service: 'eventbridge',
    target: target.is(LAST) ? target.argumentOf(LAST, 0) : target,
    settings: () => ({ filter: patternIn(props.get('eventPattern')), ...timed(props.get('schedule'), id) }),
  }));
}

/** SST 2 takes a function, `{ function }`, a queue or `{ queue }` alike. */
const sstTarget = (target: ApiValue): ApiValue => (target.isObject && target.get('queue').isGiven ? target.get('queue') : target);

const sstRules = (bus: ApiValue, rules: ApiValue): Wire[] =>
  rules.entries().flatMap(({ value: rule, at }) =>
    rule
      .get('targets')
      .entries()
      .map(({ value }) => ({
        source: bus,
        service: 'eventbridge',
        target: sstTarget(value),
        at,
        settings: () => ({ filter: patternIn(rule.get('pattern')) }),
      })),
  );

const sstSubscribers = (topic: ApiValue, subscribers: ApiValue): Wire[] =>
  subscribers.entries().map(({ value, at }) => ({
    source: topic,
    service: 'sns',
    target: sstTarget(value),
    at,
    settings: value.isObject ? filtering(value.get('cdk.subscription')) : none,
  }));

const sstConsumer = (queue: ApiValue, consumer: ApiValue): Wire[] =>
  consumer.isGiven
    ? [{ source: queue, service: 'sqs', target: consumer, settings: consumer.isObject ? polling(consumer.get('cdk.eventSource')) : none }]
    : [];

/** Version 2 subscribes to types of event on a bus. Version 3 subscribes to anything, with a name first that early releases lacked. */
function subscribed(call: ApiCall, source: ApiValue): Wire[] {
  const service = serviceOf(source);
  const args = Array.from({ length: call.count }, (_, index) => call.arg(index));
  if (service === undefined) return source.isOpen ? [{ source, service: '*', target: call.unknown, settings: none }] : [];
  if (!source.is(/^sst\.aws\./)) {
    const [types, target, options] = args[0]?.isText || args[0]?.isList ? args : args.slice(1);
    const retries =
      options?.get('retries').or(partsOf(source, RESOURCE_MADE).props.get('defaults.retries')) ??
      partsOf(source, RESOURCE_MADE).props.get('defaults.retries');
    return types && target
      ? [
          {
            source,
            service,
            target,
            settings: () => ({ filter: { 'detail-type': types.items().flatMap(({ patterns }) => patterns) }, retries: countIn(retries) }),
          },
        ]
      : [];
  }
  const isNamed = service !== 'sqs' && args.length > 1 && args[0]?.isText && !/\.\w+$/.test(args[0].string ?? '');
  const [target = call.unknown, options = call.term(undefined)] = isNamed ? args.slice(1) : args;
  const settings =
    service === 'sqs' ? polling(options) : service === 'sns' ? filtering(options) : () => ({ filter: patternIn(options.get('pattern')) });
  return [{ source, service, target, settings }];
}

const mapped = (target: ApiValue, options: ApiValue): Wire[] => {
  const source = options.get('eventSourceArn');
  return serviceOf(source) === 'sqs' || source.isOpen || /:sqs:/.test(source.patterns.join())
    ? [{ source, service: 'sqs', target, settings: polling(options) }]
    : [];
};

/** By the name of a method, whose receiver is `self`, or of a construct, which is `self`. */
export const WIRING: Readonly<Record<string, (call: ApiCall, self: ApiValue) => Wire[]>> = {
  addEventSource: (call, fn) => eventSources(fn, call.arg(0)),
  addEventSourceMapping: (call, fn) => mapped(fn, call.arg(1)),
  EventSourceMapping: (call) => mapped(call.arg(2).get('target'), call.arg(2)),
  Function: (call, fn) => (call.arg(2).get('events').isList ? eventSources(fn, call.arg(2).get('events')) : []),
  NodejsFunction: (call, fn) => (call.arg(2).get('events').isList ? eventSources(fn, call.arg(2).get('events')) : []),
  addSubscription: (call, topic) =>
    call
      .arg(0)
      .alternatives()
      .filter((one) => !one.is(/(Email|Sms)Subscription/))
      .map((one) => ({ source: topic, service: 'sns', target: one.argumentOf(LAST, 0), settings: filtering(one.argumentOf(LAST, 1)) })),
  Subscription: (call) => [
    { source: call.arg(2).get('topic'), service: 'sns', target: call.arg(2).get('endpoint'), settings: filtering(call.arg(2)) },
  ],
  Rule: (call, rule) => ruleTargets(rule, call.arg(2).get('targets')),
  Schedule: (call, rule) => ruleTargets(rule, call.arg(2).get('target')),
  addTarget: (call, rule) => ruleTargets(rule, call.arg(0)),

  Queue: (call, queue) => (isSst(queue) ? sstConsumer(queue, call.arg(2).get('consumer')) : []),
  addConsumer: (call, queue) => sstConsumer(queue, call.arg(-1)),
  Topic: (call, topic) => (isSst(topic) ? sstSubscribers(topic, call.arg(2).get('subscribers')) : []),
  addSubscribers: (call, topic) => sstSubscribers(topic, call.arg(-1)),
  EventBus: (call, bus) => (isSst(bus) ? sstRules(bus, call.arg(2).get('rules')) : []),
  addRules: (call, bus) => sstRules(bus, call.arg(-1)),
  subscribe: subscribed,
  subscribeQueue: subscribed,
  Cron: (_, cron) => {
    const { id, props } = partsOf(cron, /Cron\(\)$/);
    return [
      {
        source: undefined,
        service: 'eventbridge',
        target: props.get('job').or(props.get('function')),
        settings: () => timed(props.get('schedule'), id),
      },
    ];
  },
};
