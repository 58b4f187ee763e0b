import { definedBindings } from '../../deployment/rabbitmq';
import type { ApiCall, ApiValue } from '../../flow';
import { filesSpellingAll } from '../../index/side-searches';
import type { RetryPolicy } from '../../model/retry';
import type { Registration } from '../behaviour';
import { ignoredByAmqp } from '../ignored-options';
import type { ConsumerSpec, Destination, Library, ModelContext, ProducerSpec, SetupSpec } from '../library';
import { byLibrary, NO_BACKOFF, optionIn, settingOf, UNLIMITED } from '../policy';
import { amqpMessage } from '../stored/messages';
import { bound, deadLetterOf, published } from './amqp-routing';

const CHANNEL =
  '{**.createChannel(),**.createConfirmChannel(),**<1>,**<0>,**<setup:0>,Channel(),ConfirmChannel(),ChannelWrapper(),AmqpConnection().channel,AmqpConnection().managedChannel}';
const ASSERTED = /\.assertQueue\(\)(<1>)?$/;

/** `assertQueue` answers with the queue's name, and so does `assertExchange`, in a promise or to a callback. */
const nameIn = (term: ApiValue): ApiValue =>
  term.is(/\.assert(Queue|Exchange)\(\)(<1>)?\.(queue|exchange)$/) ? term.argumentOf(/\.assert\w+\(\)(<1>)?$/, 0) : term;

const QUORUM_REDELIVERIES = 20;

/** From RabbitMQ 4.0 a quorum queue has a limit by default. A negative one is none. */
function deliveriesOf(declarations: readonly (ApiValue | undefined)[]): RetryPolicy['attempts'] {
  const layers = declarations.map((options) => ({ origin: 'queue' as const, options: options?.get('arguments') }));
  const limit = optionIn(layers, 'x-delivery-limit');
  if (!limit) return optionIn(layers, 'x-queue-type')?.term.string === 'quorum' ? byLibrary(QUORUM_REDELIVERIES + 1) : UNLIMITED;
  const { number } = limit.term;
  return number !== undefined && number < 0 ? UNLIMITED : settingOf(limit, number === undefined ? undefined : number + 1);
}

/** The broker redelivers without limit, unless the consumer takes messages without acknowledging or the queue limits deliveries. */
function policyOf(around: ModelContext, consumers: readonly ConsumerSpec[]): RetryPolicy {
  const noAck = optionIn(
    consumers.map(({ options }) => ({ origin: 'consumer', options })),
    'noAck',
  );
  const queues = consumers.flatMap(({ queue }) => around.namesOf(queue)).flatMap((name) => around.setups('queue', name));
  return {
    attempts: noAck?.term.literal === true ? settingOf(noAck, 1) : deliveriesOf(queues.map(({ options }) => options)),
    backoff: byLibrary(NO_BACKOFF),
  };
}

function publish(exchange: ApiValue, key: ApiValue, payload: ApiValue): ProducerSpec {
  return {
    queue: nameIn(exchange),
    job: nameIn(key),
    payload: payload.decoded(),
    route: (around, found) => published(around, found, nameIn(key)),
    retry: (around, _, consumers) => policyOf(around, consumers),
  };
}

/** A queue gets what is sent to it by name, and what its bindings route to it. A queue with no name has only the bindings made beside it. */
function consumed(call: ApiCall, handler: ApiValue, options: ApiValue): ConsumerSpec {
  const given = call.arg(0);
  const isOwn = (binding: ApiCall): boolean =>
    given.is(/assertQueue\(\)/) ? binding.arg(0).madeBy(ASSERTED) === given.madeBy(ASSERTED) : binding.arg(0).template === given.template;
  const near = call
    .siblings('bindQueue')
    .filter((binding) => binding.node.fn === call.node.fn || !nameIn(given).string)
    .filter(isOwn);
  const [first] = near;
  return {
    queue: nameIn(given),
    names: near.flatMap((binding) => [binding.arg(1), binding.arg(2)]),
    sources: near.map((binding) => nameIn(binding.arg(1))),
    handler,
    options,
    concurrency: call.siblings('prefetch')[0]?.arg(0).number,
    route: (around, { queue }) => {
      const isNamed = queue.text !== '' && (queue.text !== '*' || queue.variable !== undefined);
      const inCode = isNamed ? around.setups('binding', queue).map(({ names = [] }) => names) : [];
      const defined = (): ApiValue[][] =>
        definedBindings(around.flow.workspace, queue.text).map(({ exchange, key }) => [call.term(exchange), call.term(key)]);
      const far = inCode.length > 0 || first ? inCode : defined();
      const bindings = far.length > 0 || !first ? far : near.map((binding) => [nameIn(binding.arg(1)), binding.arg(2)]);
      const routed = bindings.flatMap(([exchange, key]) =>
        exchange && key ? around.namesOf(exchange).flatMap((name) => bound(around, name, key, isNamed ? queue.text : undefined)) : [],
      );
      const direct: Destination = { queue: isNamed ? queue : { text: '*' }, job: null, onlyIfFed: routed.length > 0 };
      return isNamed || routed.length === 0 ? [...routed, direct] : routed;
    },
  };
}

function boundBy(around: ModelContext, options: ApiValue, group: string | undefined): Destination[] {
  const exchange = options.get('exchange');
  if (exchange.string === '' || !exchange.isGiven) return [];
  return around.namesOf(exchange).flatMap((name) =>
    options
      .get('routingKey')
      .or('')
      .items()
      .flatMap((key) => bound(around, name, key, group)),
  );
}

/** A handler of `@golevelup/nestjs-rabbitmq`. With a `name`, the module's entry of that name says where it listens. */
function subscriber(own: ApiValue, handler: ApiValue): ConsumerSpec {
  const route: ConsumerSpec['route'] = (around) => {
    const entries = around
      .namesOf(own.get('name'))
      .flatMap((name) => around.setups('handler', name).slice(0, 1))
      .flatMap(({ options }) => options?.items() ?? []);
    const destinations = (entries.length > 0 ? entries : [own]).flatMap((options) => {
      const queue = options.get('queue').or(own.get('queue'));
      const bindings = options
        .get('bindings')
        .items()
        .filter(({ isObject }) => isObject);
      const routed = [options, ...bindings].flatMap((binding) => boundBy(around, binding, queue.string));
      return [
        ...routed,
        ...around
          .namesOf(queue)
          .filter(({ text, env }) => text !== '*' || env)
          .map((name) => ({ queue: name, job: null, onlyIfFed: routed.length > 0 })),
      ];
    });
    return destinations.length > 0 ? destinations : [{ queue: { text: '*' }, job: null }];
  };
  return {
    queue: own.get('exchange').or(own.get('queue')),
    names: [own.get('routingKey')],
    handler,
    shape: { payload: [''] },
    options: own,
    route,
  };
}

function moduleSetups(call: ApiCall): SetupSpec[] {
  const options = call.arg(-1).get('useFactory').result().or(call.arg(-1));
  return [
    ...options
      .get('exchanges')
      .items()
      .map((exchange) => ({ kind: 'exchange', name: exchange.get('name'), options: exchange.get('type').or('topic') })),
    ...options
      .get('handlers')
      .entries()
      .map(({ key, value }) => ({ kind: 'handler', name: key, options: value })),
  ];
}

const DELIVERY = `[{
    content: Buffer.from(body),
    fields: { deliveryTag: attempt, redelivered: attempt > 1, exchange: JOB === null ? '' : QUEUE, routingKey: JOB ?? QUEUE },
    properties: { messageId: id, headers: {} },
  }]`;

const LIMITING_ARGUMENTS = [['x-delivery-limit'], ['x-queue-type', 'quorum']];

/** A quorum queue stops redelivering by default. */
function isLimited({ spec, around }: Registration): boolean {
  const declared = [spec.queue, spec.options?.get('queue')]
    .flatMap((queue) => (queue ? around.namesOf(queue) : []))
    .flatMap((name) => around.setups('queue', name));
  // A NestJS microservice declares its queue in its transport's options.
  if (declared.length === 0 && LIMITING_ARGUMENTS.some((words) => filesSpellingAll(around.flow, ['queueOptions', ...words]).length > 0))
    return true;
  return !deliveriesOf([...declared.map(({ options }) => options), spec.options?.get('queueOptions')]).unlimited;
}

export const amqp: Library = {
  name: 'amqp',
  packages: ['amqplib', 'amqp-connection-manager', '@golevelup/nestjs-rabbitmq'],
  receivers: ['channel', 'amqp', 'rabbit', 'ch'],
  assumes: 'channel',
  implies: { name: 'channel', path: 'Channel()' },
  shape: { key: 'fields.routingKey', payload: ['content'], headers: ['properties'] },
  matchesByJob: 'if met',
  dispatchesOnPayload: 'loosely',
  jobIs: 'routing key',
  sendsAtOnce: ({ name, fn }) => /^(publish|sendToQueue)$/.test(name) && !/amqp-connection-manager|nestjs-rabbitmq/.test(fn.module.text),
  ignoredOptions: ignoredByAmqp,
  acknowledgement: {
    by: ['ack'],
    refusedBy: ['nack', 'reject', 'ackAll', 'nackAll'],
    outlivesHandler: true,
    waivedBy: 'noAck',
    completion: ({ spec, method }) => (method === 'consume' && spec.options?.get('noAck').literal !== true ? 'never' : 'return'),
  },
  redelivery: { by: 'refusal', atOnce: true, isLimited, mayNotCount: /\bnack(All)?$/i },
  hasNoCallback: true,
  competition: { within: 'group' },
  record: amqpMessage,
  reproduction: {
    arguments: ({ code }) => (/\b(EventPattern|MessagePattern|RabbitSubscribe|RabbitRPC)\b/.test(code) ? undefined : DELIVERY),
  },
  producers: [
    { at: `${CHANNEL}.publish`, read: (call) => publish(call.arg(0), call.arg(1), call.arg(2)) },
    // An answer to `replyTo` is no job.
    {
      at: `${CHANNEL}.sendToQueue`,
      byName: true,
      read: (call) =>
        /replyTo/.test(call.arg(0).template ?? '')
          ? undefined
          : {
              ...publish(call.term(''), call.arg(0), call.arg(1)),
              queue: nameIn(call.arg(0)),
              headers: call.arg(2),
              job: undefined,
              route: undefined,
            },
    },
    { at: 'AmqpConnection().publish', read: (call) => publish(call.arg(0), call.arg(1), call.arg(2)) },
    {
      at: 'AmqpConnection().request',
      read: (call) => publish(call.arg(0).get('exchange'), call.arg(0).get('routingKey'), call.arg(0).get('payload')),
    },
  ],
  consumers: [
    { at: `${CHANNEL}.consume`, read: (call) => consumed(call, call.arg(1), call.arg(2)) },
    { at: '{**.createChannel(),Channel()}.get', read: (call) => ({ ...consumed(call, call.enclosing, call.arg(1)), fetches: '' }) },
    {
      at: '{RabbitSubscribe,RabbitRPC,RabbitHandler}',
      read: (call) => ({ ...subscriber(call.arg(0), call.decorated.method), listed: call.decorated.owner }),
    },
    { at: 'AmqpConnection().{createSubscriber,createBatchSubscriber,createRpc}', read: (call) => subscriber(call.arg(1), call.arg(0)) },
  ],
  setups: [
    {
      at: `${CHANNEL}.bindQueue`,
      byName: true,
      read: (call) => ({ kind: 'binding', name: nameIn(call.arg(0)), names: [nameIn(call.arg(1)), call.arg(2)] }),
    },
    {
      at: `${CHANNEL}.bindExchange`,
      byName: true,
      read: (call) => ({ kind: 'exchange binding', name: nameIn(call.arg(0)), names: [nameIn(call.arg(1)), call.arg(2)] }),
    },
    { at: `${CHANNEL}.assertExchange`, byName: true, read: (call) => ({ kind: 'exchange', name: call.arg(0), options: call.arg(1) }) },
    { at: `${CHANNEL}.assertQueue`, byName: true, read: (call) => ({ kind: 'queue', name: call.arg(0), options: call.arg(1) }) },
    { at: 'RabbitMQModule.{forRoot,forRootAsync}', read: moduleSetups },
  ],
  deadLetters: (around, { job }, ends) =>
    ends
      .filter((end) => 'handler' in end)
      .flatMap(({ queue, options }) => [
        ...around
          .namesOf(queue)
          .flatMap((name) => around.setups('queue', name))
          .flatMap((setup) => deadLetterOf(around, setup.options, job)),
        ...deadLetterOf(around, options?.get('queueOptions'), job),
      ]),
};
