import type { ManagedQueue } from '../../deployment/infrastructure';
import type { ApiCall, ApiValue, Flow } from '../../flow';
import type { RetryPolicy, Setting } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { codeOf } from '../../syntax/place';
import type { Registration } from '../behaviour';
import { isPlain } from '../ignored-options';
import { consumerAttached, managedQueue, resourceNamed, resourcesBehind, subscriptionsTo, timeoutOf } from '../infrastructure';
import { placeholderIn, resourceAddressed, withoutPlaceholder } from '../infrastructure/addresses';
import type { ConsumerSpec, Destination, Library, ModelContext, Name, ProducerSpec, SetupSpec } from '../library';
import { byLibrary, dedupeSetting, majorOf, numberSetting, optionIn, queuePolicy, settingOf, UNLIMITED, waitsOf } from '../policy';
import { eventBridgeEvent, snsNotification } from '../stored/cloud';
import { sqsMessage } from '../stored/messages';

const SQS = '{SQS(),()}';
const LOOKED_UP = /(GetQueueUrlCommand|CreateQueueCommand|\.getQueueUrl|\.createQueue)\(\)$/;

const queueNamed = (flow: Flow, name: Name): ManagedQueue | undefined => managedQueue(flow, 'sqs', name.text);

/** A queue goes by the last part of its URL or ARN. */
function deployedAs(flow: Flow, file: string, queue: Name): Name[] {
  const deployed = (queue.text === '*' || /[/:]/.test(queue.text) ? (queue.env ?? []) : []).flatMap((variable) =>
    resourcesBehind(flow, file, 'sqs', variable),
  );
  return deployed.length > 0 ? deployed.map((text) => ({ text, env: queue.env })) : [{ ...queue, text: queue.text.replace(/^.*[/:]/, '') }];
}

const route = ({ flow, file }: ModelContext, { queue, job }: Destination): Destination[] =>
  deployedAs(flow, file, queue).map((name) => ({ queue: name, job }));

const routeByUrl = (around: ModelContext, found: Destination): Destination[] =>
  route(around, { ...found, queue: withoutPlaceholder(around.flow, around.file, 'sqs', found.queue) });

/** The queue at a URL. One that was asked for by name stands for that name. */
function queueAt({ outerFile }: ApiCall, url: ApiValue): Pick<ProducerSpec, 'queue' | 'formerQueue' | 'route'> {
  // A request that is known only by its type has a `QueueUrl` too, which its callers give.
  if (!url.is(/\.(send|getQueueUrl|createQueue)\(\).*\.QueueUrl$/))
    return { queue: resourceAddressed(url, 'sqs', outerFile), formerQueue: placeholderIn(url, 'sqs', outerFile), route: routeByUrl };
  const request = url.argumentOf(LOOKED_UP, 0).or(url.argumentOf(/\.send\(\)$/, 0).argumentOf(LOOKED_UP, 0));
  return { queue: resourceNamed(request.get('QueueName'), 'sqs', outerFile), route };
}

/** A consumer may set its own wait: for all that it receives, or for a message that fails. */
function consumersWait(consumers: readonly ConsumerSpec[]): Setting<number> | undefined {
  const layers = consumers.map(({ options }) => ({ origin: 'consumer' as const, options }));
  const onFailure = optionIn(layers, 'terminateVisibilityTimeout');
  if (onFailure?.term.literal === true) return settingOf(onFailure, 0);
  return numberSetting(
    onFailure?.term.number === undefined ? (optionIn(layers, 'visibilityTimeout') ?? optionIn(layers, 'VisibilityTimeout')) : onFailure,
    (seconds) => seconds * 1000,
  );
}

export function sqsPolicy({ flow }: ModelContext, name: Name, message?: ApiValue, consumers: readonly ConsumerSpec[] = []): RetryPolicy {
  const { maxDeliveries: count, visibilitySeconds: timeout } = queueNamed(flow, name) ?? {};
  const attempts: RetryPolicy['attempts'] = count ? { ...count.at, value: count.value, origin: 'queue' } : UNLIMITED;
  const backoff = { type: 'fixed' as const, delayMs: (timeout?.value ?? 30) * 1000 };
  const layers = [{ origin: 'call' as const, options: message }];
  const wait = consumersWait(consumers);
  return {
    attempts,
    backoff: timeout ? { ...timeout.at, value: backoff, origin: 'queue' } : byLibrary(backoff),
    waits: waitsOf(attempts, () => backoff.delayMs),
    ...(wait && queuePolicy(attempts, wait)),
    delayMs: numberSetting(optionIn(layers, 'DelaySeconds'), (seconds) => seconds * 1000),
    dedupeKey: dedupeSetting(optionIn(layers, 'MessageDeduplicationId'), 'MessageDeduplicationId'),
    ...timeoutOf(subscriptionsTo(flow, 'sqs').find(({ source }) => source.name === name.text)?.fn),
  };
}

function sent(call: ApiCall): ProducerSpec[] {
  return call
    .arg(0)
    .alternatives()
    .map((request) => {
      const [entry = request] = call.name.includes('Batch') ? request.get('Entries').items() : [];
      return {
        ...queueAt(call, request.get('QueueUrl')),
        payload: entry.get('MessageBody').decoded(),
        headers: entry.get('MessageAttributes'),
        at: call.passedTo('send'),
        deployedAs,
        retry: (around, name, consumers) => sqsPolicy(around, name, entry, consumers),
      };
    });
}

/** `@ssut/nestjs-sqs` goes by the names that its module gives to the queues' URLs. */
const aliased =
  (kind: 'producers' | 'consumers') =>
  (around: ModelContext, found: Destination): Destination[] => {
    const urls = around
      .setups(kind, found.queue)
      .slice(0, 1)
      .flatMap(({ options }) => (options ? around.namesOf(options) : []));
    const known = urls.flatMap((queue) => route(around, { ...found, queue })).filter(({ queue }) => queue.text !== '*' || queue.env);
    return known.length > 0 ? known : [found];
  };

function aliases(call: ApiCall): SetupSpec[] {
  const options = call.arg(0).get('useFactory').result().or(call.arg(0));
  return ['producers', 'consumers'].flatMap((kind) =>
    options
      .get(kind)
      .items()
      .map((item) => ({ kind, name: item.get('name'), options: item.get('queueUrl') })),
  );
}

function polled(call: ApiCall, options: ApiValue): ConsumerSpec {
  return {
    ...queueAt(call, options.get('queueUrl')),
    handler: options.get('handleMessage').or(options.get('handleMessageBatch')),
    options,
    deployedAs,
  };
}

const SQS_MESSAGE = '{ MessageId: id, ReceiptHandle: id, Body: body, Attributes: { ApproximateReceiveCount: String(attempt) } }';
/** Code for the arguments of a Lambda function that gets one message with this body. */
export const inSqsEvent = (body: string): string => `[{
    Records: [{ messageId: id, receiptHandle: id, body: ${body}, attributes: { ApproximateReceiveCount: String(attempt) }, messageAttributes: {} }],
  }, {}]`;

const attached = defineQuery({ onCycle: [] }, (flow: Flow): ConsumerSpec[] =>
  subscriptionsTo(flow, 'sqs').flatMap((mapping) =>
    mapping.fn
      ? [
          {
            ...consumerAttached(flow, mapping, mapping.fn),
            reportsBatchFailures: mapping.reportsBatchFailures,
            batchSize: mapping.batchSize,
            unusedSettings: mapping.fn.asyncSettings,
          },
        ]
      : [],
  ),
);

const leavesDeletingAlone = (options: ApiValue): boolean =>
  !isPlain(options, 'alwaysAcknowledge') ||
  options.get('alwaysAcknowledge').literal === true ||
  options.get('shouldDeleteMessages').literal === false;

function batchOf({ spec: { batchSize, options, shape } }: Registration): { list: string; size: number } | undefined {
  if (batchSize !== undefined) return { list: shape ? '' : 'Records', size: batchSize };
  const size = options?.get('handleMessageBatch').isGiven ? options.get('batchSize').number : undefined;
  return size === undefined ? undefined : { list: '', size };
}

export const sqs: Library = {
  name: 'sqs',
  packages: ['@aws-sdk/client-sqs', 'aws-sdk', 'sqs-consumer', 'sqs-producer', '@ssut/nestjs-sqs'],
  receivers: ['sqs'],
  shape: {
    payload: ['Body', '*.Body', 'Records.*.body', 'Records.0.body'],
    headers: ['MessageAttributes', '*.MessageAttributes', 'Records.*.messageAttributes'],
  },
  acknowledgement: {
    by: ['deleteMessage', 'deleteMessageBatch', 'DeleteMessageCommand', 'DeleteMessageBatchCommand'],
    confirm: ({ name, args, fn }, from) =>
      name.endsWith('Command') ||
      /aws-sdk/.test(from ?? '') ||
      args.some((arg) => /ReceiptHandle|Entries/.test(codeOf(fn.module, arg, 400))),
    // From version 14, sqs-consumer deletes only the message that its handler returns.
    completion: ({ spec, around }) =>
      spec.options?.get('queueUrl').isGiven &&
      !leavesDeletingAlone(spec.options) &&
      majorOf(around.flow.workspace.versionOf(around.file, 'sqs-consumer'), 0) >= 14
        ? 'return a value'
        : 'return',
  },
  redelivery: { always: true },
  passes: ({ spec: { options } }) =>
    options?.get('handleMessage').isCallable ? 'one' : options?.get('handleMessageBatch').isCallable ? 'list' : undefined,
  hasNoCallback: true,
  batch: batchOf,
  refusedEntries: (method) => (method.includes('Batch') ? ['Failed', 'Successful'] : undefined),
  competition: { within: 'queue' },
  batches: true,
  setsWait: { call: /^[cC]hangeMessageVisibility(Batch)?(Command)?$/, seconds: 'VisibilityTimeout' },
  isProvisioned: true,
  // A topic or a bus may have sent it, in an envelope of its own. Their messages are also read alone.
  record: (fields) => snsNotification(fields) ?? eventBridgeEvent(fields) ?? sqsMessage(fields),
  reproduction: {
    arguments: ({ code, consumer }) => {
      if (!/\.[cm]?[jt]s$/.test(consumer.file) || consumer.processes?.some(({ source }) => source === 'lambda')) return inSqsEvent('body');
      return /handleMessageBatch|SqsMessageHandler\(.*\btrue\b/.test(code) ? `[[${SQS_MESSAGE}]]` : `[${SQS_MESSAGE}]`;
    },
  },
  producers: [
    { at: '{SendMessageCommand,SendMessageBatchCommand}', read: sent },
    { at: `${SQS}.{sendMessage,sendMessageBatch}`, read: sent },
    {
      at: 'Producer.create().send',
      read: (call) => ({
        ...queueAt(call, call.callee.argumentOf(/create\(\)$/, 0).get('queueUrl')),
        payload: call.arg(0).items()[0]?.get('body').decoded(),
        deployedAs,
        retry: (around, name, consumers) => sqsPolicy(around, name, call.arg(0), consumers),
      }),
    },
    {
      at: 'SqsService().send',
      read: (call) => ({
        queue: call.arg(0),
        payload: call.arg(1).items()[0]?.get('body').decoded(),
        route: aliased('producers'),
        retry: (around, name, consumers) => sqsPolicy(around, name, call.arg(1), consumers),
      }),
    },
  ],
  consumers: [
    {
      at: '{Consumer.create,Consumer}',
      from: 'sqs-consumer',
      read: (call) =>
        call
          .arg(0)
          .alternatives()
          .map((options) => polled(call, options)),
    },
    {
      at: `{ReceiveMessageCommand,${SQS}.receiveMessage}`,
      read: (call) => ({
        ...queueAt(call, call.arg(0).get('QueueUrl')),
        handler: call.enclosing,
        options: call.arg(0),
        fetches: 'Messages.*',
        at: call.passedTo('send'),
      }),
    },
    {
      at: 'SqsMessageHandler',
      read: (call) => ({ queue: call.arg(0), handler: call.decorated.method, listed: call.decorated.owner, route: aliased('consumers') }),
    },
  ],
  setups: [{ at: 'SqsModule.{register,registerAsync}', read: aliases }],
  declared: (flow) => ({ consumers: attached(flow) }),
  deadLetters: ({ flow }, { queue }) => {
    const target = queueNamed(flow, queue)?.deadLetter;
    return target ? [{ queue: target.name, place: target.at }] : [];
  },
};
