import { routesServing } from '../../callgraph/route-table';
import type { Subscription } from '../../deployment/infrastructure';
import { ApiValue, type ApiCall, type Flow } from '../../flow';
import { defineQuery } from '../../query/define';
import { defineLibrary } from '../define';
import { behindFilter, conditionsOf, jobByFilters, type Condition } from '../filters';
import { consumerOfRoute, pathOfUrl } from '../http/requests';
import { consumerAttached, invocationPolicy, subscriptionsTo } from '../infrastructure';
import { placeholderIn, resourceAddressed, withoutPlaceholder } from '../infrastructure/addresses';
import type { ConsumerSpec, ModelContext, ProducerSpec, QueueBinding } from '../library';
import { byLibrary, consumersPolicy, dedupeSetting, optionIn } from '../policy';
import { inSqsEvent, sqsPolicy } from '../queues/sqs';
import { byLastPart, lastPart } from '../resource-names';

const conditionsAt = ({ filter, filtersBody }: Subscription): Condition[] => conditionsOf(filter, filtersBody ? 'body.' : '');

function published(call: ApiCall, request: ApiValue, entry: ApiValue): ProducerSpec {
  const arn = request.get('TopicArn').or(request.get('TargetArn'));
  const queue = lastPart(resourceAddressed(arn, 'sns', call.outerFile));
  const payload = entry.get('Message').decoded();
  const field = (path: string): ApiValue =>
    path.startsWith('body.') ? payload.get(path.slice('body.'.length)) : entry.get('MessageAttributes').get(path).get('StringValue');
  const conditions = subscriptionsTo(call.flow, 'sns')
    .filter(({ source }) => queue.patterns.includes(source.name))
    .flatMap(conditionsAt);
  return {
    queue,
    formerQueue: placeholderIn(arn, 'sns', call.outerFile),
    job: jobByFilters(conditions, field),
    payload,
    field,
    at: call.passedTo('send'),
    route: (around, found) => byLastPart(around, { ...found, queue: withoutPlaceholder(around.flow, around.file, 'sns', found.queue) }),
    retry: (around, _, consumers) => ({
      ...(consumersPolicy(around, consumers) ?? { attempts: byLibrary<number>(null) }),
      dedupeKey: dedupeSetting(optionIn([{ origin: 'call', options: entry }], 'MessageDeduplicationId'), 'MessageDeduplicationId'),
    }),
  };
}

/** A text message to a phone is no job. */
const publications = (call: ApiCall): ProducerSpec[] =>
  call
    .arg(0)
    .alternatives()
    .filter((request) => request.get('TopicArn').or(request.get('TargetArn')).isGiven)
    .flatMap((request) =>
      (call.name.includes('Batch') ? request.get('PublishBatchRequestEntries').items() : [request]).map((entry) =>
        published(call, request, entry),
      ),
    );

const subscribed = defineQuery({ onCycle: [] }, (flow: Flow): ConsumerSpec[] =>
  subscriptionsTo(flow, 'sns').flatMap((subscription): ConsumerSpec[] => {
    const { fn, url, source, at } = subscription;
    const route: ConsumerSpec['route'] = (_, { queue }) => [behindFilter(queue, conditionsAt(subscription))];
    if (fn) return [{ ...consumerAttached(flow, subscription, fn), route, retry: () => invocationPolicy(subscription) }];
    const routes = url === undefined ? [] : routesServing(flow, 'POST', pathOfUrl(ApiValue.of(flow, url)).string ?? '', at.file);
    return routes.map((served) => ({ ...consumerOfRoute(served, source.name), shape: { payload: ['body.Message'] }, route }));
  }),
);

/** The subscriptions of a service that pass its messages on to a queue, a topic or a bus. */
export function passedOn(
  around: ModelContext,
  service: string,
  from: (subscription: Subscription) => Omit<QueueBinding['from'], 'library'>[],
): QueueBinding[] {
  return subscriptionsTo(around.flow, service).flatMap((subscription) => {
    const { target, at } = subscription;
    if (!target) return [];
    const to = { library: target.service, queue: { text: target.name } };
    return from(subscription).map((end) => ({
      from: { library: service, ...end },
      to,
      place: at,
      retry: target.service === 'sqs' ? sqsPolicy(around, to.queue) : undefined,
    }));
  });
}

const NOTIFICATION =
  "{ Type: 'Notification', MessageId: id, TopicArn: 'arn:aws:sns:local:0:' + QUEUE, Message: body, MessageAttributes: {} }";

export const sns = defineLibrary({
  name: 'sns',
  packages: ['@aws-sdk/client-sns', 'aws-sdk'],
  shape: { payload: ['Records.*.Sns.Message', 'Records.0.Sns.Message'] },
  dispatchesOnPayload: 'loosely',
  redelivery: { always: true },
  reproduction: {
    // A consumer's group is the queue between.
    arguments: ({ consumer }) =>
      consumer.group
        ? inSqsEvent(`JSON.stringify(${NOTIFICATION})`)
        : `[{ Records: [{ EventSource: 'aws:sns', Sns: ${NOTIFICATION} }] }, {}]`,
  },
  refusedEntries: (method) => (method.includes('Batch') ? ['Failed', 'Successful'] : undefined),
  producers: [{ at: '{PublishCommand,PublishBatchCommand,{SNS(),()}.{publish,publishBatch}}', read: publications }],
  consumers: [],
  declared: (flow) => ({ consumers: subscribed(flow) }),
  bindings: (around) =>
    passedOn(around, 'sns', (subscription) => [behindFilter({ text: subscription.source.name }, conditionsAt(subscription))]),
});
