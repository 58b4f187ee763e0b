import type { ApiCall, ApiValue } from '../../flow';
import type { RetryPolicy } from '../../model/retry';
import { ignoredByKafka } from '../ignored-options';
import type { ConsumerSpec, Destination, JobShape, Library, ModelContext, ProducerSpec } from '../library';
import { byLibrary, consumersPolicy, fitsWildcard, numberSetting, optionIn, settingOf, UNLIMITED, waitsOf, type Option } from '../policy';
import { kafkaMessage } from '../stored/messages';

const PRODUCER = '{**.producer(),**.transaction(),Producer(),KafkaJS.Producer(),Transaction()}';
const CONSUMER = '{**.consumer(),Consumer(),KafkaJS.Consumer()}';

const BATCH: JobShape = { queue: 'batch.topic', payload: ['batch.messages.*.value'] };

/** After its retries the consumer restarts and meets the same message, so the tries never end, unless `restartOnFailure` refuses. */
function policyOf(options: ApiValue | undefined): RetryPolicy {
  const option = (key: string): Option | undefined => optionIn([{ origin: 'consumer', options }], `retry.${key}`);
  const given = (key: string, fallback: number): number => option(key)?.term.number ?? fallback;
  const [delayMs, maxDelayMs, factor, spread] = [
    given('initialRetryTime', 300),
    given('maxRetryTime', 30_000),
    given('multiplier', 2),
    given('factor', 0.2),
  ];
  const wait = (n: number): number => Math.min(maxDelayMs, delayMs * factor ** (n - 1));
  const round = numberSetting(option('retries'), (retries) => retries + 1) ?? byLibrary(6);
  const [backoff, first] = [{ type: 'exponential' as const, delayMs, maxDelayMs }, option('initialRetryTime')];
  return {
    attempts: option('restartOnFailure')?.term.result().literal === false ? round : UNLIMITED,
    backoff: first ? settingOf(first, backoff) : byLibrary(backoff),
    waits: waitsOf(round, (n) => [wait(n) * (1 - spread), wait(n) * (1 + spread)]),
  };
}

export const kafkaPolicy = (): RetryPolicy => policyOf(undefined);
const consumedPolicy: ProducerSpec['retry'] = (around, _, consumers) => consumersPolicy(around, consumers) ?? kafkaPolicy();

/** An expression with each choice among the alternatives of its groups. Undefined where there are too many. */
function withoutGroups(topic: ApiValue, body: string): string[] | undefined {
  const spelled: string[] = [];
  const pending = [body];
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    const group = /\((?:\?:)?([^()]*)\)(?![*+?])/.exec(text);
    if (!group) spelled.push(text);
    else
      for (const option of (group[1] ?? '').split('|'))
        pending.push(text.slice(0, group.index) + option + text.slice(group.index + group[0].length));
    if (!topic.flow.allows('combinations', spelled.length + pending.length, topic.source)) return undefined;
  }
  return spelled;
}

/** A topic's regular expression is read and never run: its alternatives become wildcards. Undefined where that is not possible. */
function wildcardsOf(topic: ApiValue, source: string): string[] | undefined {
  const bodies = withoutGroups(topic, source.slice(1, source.lastIndexOf('/')));
  const patterns = bodies
    ?.flatMap((body) => body.split('|'))
    .map(
      (part) =>
        `${part.startsWith('^') ? '' : '*'}${part
          .replace(/^\^|\$$/g, '')
          .replace(/(\.|\\[wdS]|\[[^\]]*\])[*+]/g, '*')
          .replace(/\\([.\-_/])/g, '$1')}${part.endsWith('$') ? '' : '*'}`,
    );
  return patterns?.some((pattern) => /[\\[\]()?+{]/.test(pattern)) ? undefined : patterns;
}

export function subscribed(topic: ApiValue, found: Destination): Destination[] {
  if (!topic.values.some(({ kind }) => kind === 'regexp') || !found.queue.text.startsWith('/')) return [found];
  const patterns = wildcardsOf(topic, found.queue.text);
  return [
    patterns
      ? { ...found, accepts: (queue) => patterns.some((pattern) => fitsWildcard(pattern, queue.text)) }
      : { ...found, queue: { text: '*' } },
  ];
}

function sent(record: ApiValue): ProducerSpec {
  const [message] = record.get('messages').items();
  return { queue: record.get('topic'), payload: message?.get('value').decoded(), headers: message?.get('headers'), retry: consumedPolicy };
}

const MADE = /\.consumer\(\)$/;
const topicsOf = (subscription: ApiCall): ApiValue[] => subscription.arg(0).get('topics').or(subscription.arg(0).get('topic')).items();

/** A consumer that a module makes once can be subscribed in any file. One from a factory cannot be told from its siblings. */
function subscribedElsewhere(around: ModelContext, consumer: ApiValue, found: Destination): Destination[] {
  const made = consumer.madeBy(MADE);
  const own = made && !made.fn.parent ? around.setups('subscription').filter(({ options }) => options?.madeBy(MADE) === made) : [];
  const destinations = own.flatMap(({ name }) => around.namesOf(name).flatMap((queue) => subscribed(name, { ...found, queue })));
  return destinations.length > 0 ? destinations : [found];
}

function running(call: ApiCall): ConsumerSpec[] {
  const options = call.arg(0);
  const group = call.callee.argumentOf(MADE, 0);
  const topics = call.siblings('subscribe').flatMap(topicsOf);
  return (topics.length > 0 ? topics : [call.callee.argumentOf(/\.consumer\(\)$|Consumer\(\)$/, 1).or(call.unknown)]).map((topic) => ({
    queue: topic,
    handler: options.get('eachMessage').or(options.get('eachBatch')),
    shape: options.get('eachBatch').isGiven && !options.get('eachMessage').isGiven ? BATCH : undefined,
    options,
    retry: () => policyOf(group),
    group: group.get('groupId').or(group.get('kafkaJS.groupId')).string,
    concurrency: options.get('partitionsConsumedConcurrently').number,
    route: (around, found) => (topics.length > 0 ? subscribed(topic, found) : subscribedElsewhere(around, call.callee, found)),
  }));
}

const KAFKA_MESSAGE = "{ key: null, value: Buffer.from(body), offset: '0', timestamp: String(Date.now()), headers: {} }";
const EACH_MESSAGE = `[{ topic: QUEUE, partition: 0, message: ${KAFKA_MESSAGE}, async heartbeat() {} }]`;
const EACH_BATCH = `[{
    batch: { topic: QUEUE, partition: 0, messages: [${KAFKA_MESSAGE}] },
    resolveOffset() {}, async heartbeat() {}, async commitOffsetsIfNecessary() {}, isRunning: () => true, isStale: () => false,
  }]`;

export const kafka: Library = {
  name: 'kafka',
  packages: ['kafkajs', '@confluentinc/kafka-javascript'],
  receivers: ['producer', 'consumer', 'kafka'],
  assumes: 'producer',
  shape: { queue: 'topic', payload: ['message.value', 'batch.messages.*.value'], headers: ['message.headers'] },
  dispatchesOnPayload: 'loosely',
  hasNoCallback: true,
  batch: ({ spec }) => (spec.shape === BATCH ? { list: 'batch.messages', size: Infinity } : undefined),
  competition: { within: 'group' },
  message: { payload: 'value', key: 'key', others: ['headers'] },
  sendsAtOnce: ({ name }) => name === 'produce',
  ignoredOptions: ignoredByKafka,
  acknowledgement: { by: ['commitOffsets', 'resolveOffset'], optional: true },
  redelivery: { always: true, by: 'seek' },
  batches: true,
  record: kafkaMessage,
  reproduction: {
    arguments: ({ code }) => (/\b(Event|Message)Pattern\b/.test(code) ? undefined : code.includes('eachBatch') ? EACH_BATCH : EACH_MESSAGE),
  },
  producers: [
    { at: `${PRODUCER}.send`, read: (call) => call.arg(0).alternatives().map(sent) },
    { at: `${PRODUCER}.sendBatch`, read: (call) => call.arg(0).get('topicMessages').items().map(sent) },
    {
      at: '{Producer(),HighLevelProducer()}.produce',
      read: (call) => ({ queue: call.arg(0), payload: call.arg(2).decoded(), retry: kafkaPolicy }),
    },
  ],
  consumers: [
    { at: `${CONSUMER}.run`, read: running },
    {
      at: 'KafkaConsumer().subscribe',
      read: (call) =>
        call
          .siblings('on')
          .filter((listener) => listener.arg(0).string === 'data')
          .flatMap((listener) =>
            call
              .arg(0)
              .items()
              .map((topic): ConsumerSpec => ({
                queue: topic,
                handler: listener.arg(1),
                shape: { payload: ['value'] },
                route: (_, found) => subscribed(topic, found),
              })),
          ),
    },
  ],
  setups: [
    { at: `${CONSUMER}.subscribe`, read: (call) => topicsOf(call).map((name) => ({ kind: 'subscription', name, options: call.callee })) },
  ],
};
