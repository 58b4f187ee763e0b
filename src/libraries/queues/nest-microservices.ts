import type { ApiCall, ApiValue } from '../../flow';
import { filesReading } from '../../index/searches';
import type { RetryPolicy } from '../../model/retry';
import type { Destination, Library, ModelContext, Name, ProducerSpec, Setup, SetupSpec } from '../library';
import { byLibrary, NO_BACKOFF, UNLIMITED } from '../policy';
import { sameName } from './amqp-routing';
import { kafkaPolicy, subscribed } from './kafka';
import { AT_MOST_ONCE, subscribedTo } from './nats';

const CLIENT = '{ClientProxy(),ClientKafka(),ClientKafkaProxy(),ClientRMQ(),ClientRmqProxy(),ClientNats(),ClientProxyFactory.create()}';

/** The library under a transport. Undefined where it is not known, and `other` for TCP, Redis and the like, which hold no jobs. */
function transportOf(term: ApiValue | undefined): 'kafka' | 'amqp' | 'nats' | 'other' | undefined {
  if (term?.is(/^(Transport\.KAFKA$|ClientKafka)/)) return 'kafka';
  if (term?.is(/^(Transport\.NATS$|ClientNats)/)) return 'nats';
  return term?.is(/^(Transport\.RMQ$|ClientR[Mm][Qq])/) ? 'amqp' : term?.is(/^Transport\./) ? 'other' : undefined;
}

/** The libraries that a transport of the application's or of a third party's may be built on, by the packages that it comes from or imports. */
const CARRIERS: readonly (readonly [library: string, packages: RegExp])[] = [
  ['bullmq', /bullmq/],
  ['bull', /\bbull\b/],
  ['pg-boss', /pg-?boss/],
  ['pubsub', /(google|gcp|gcloud).*pub-?sub/],
  ['service-bus', /service-?bus/],
  ['sqs', /\bsqs\b/],
  ['nats', /\bnats\b/],
  ['kafka', /kafka/],
  ['amqp', /amqp|rabbit|\brmq\b/],
];

/** The library under a custom transport, given its class or one of its objects. */
function carrierOf(transport: ApiValue | undefined): string | undefined {
  const packages = (transport?.values ?? []).flatMap((value) => {
    if (value.kind === 'external') return value.package;
    const made = value.kind === 'instance' ? value.of : value;
    return made.kind === 'class' ? made.node.module.imports.map(({ specifier }) => specifier).filter((name) => !name.startsWith('.')) : [];
  });
  return CARRIERS.find(([, pattern]) => packages.some((name) => pattern.test(name)))?.[0];
}

const customCarrier = (options: ApiValue | undefined): string | undefined =>
  carrierOf(options?.get('strategy').or(options.get('customClass')));

/** Where the options cannot be followed, the one transport that the workspace names. */
function onlyTransport({ flow }: ModelContext): ReturnType<typeof transportOf> {
  const named = (word: string): boolean => filesReading(flow, 'Transport', word).length > 0;
  const [only, other] = (
    [
      ['KAFKA', 'kafka'],
      ['RMQ', 'amqp'],
      ['NATS', 'nats'],
    ] as const
  ).filter(([word]) => named(word));
  return other ? undefined : only?.[1];
}

/** Over RabbitMQ, a pattern is a job of the configured queue. Where an end's queue cannot be told, the pattern alone links. */
function overRabbit(around: ModelContext, options: ApiValue | undefined, pattern: string): Destination[] {
  const queues = options?.get('options.queue').isGiven ? around.namesOf(options.get('options.queue')) : [];
  const isOpen = ({ text, variable }: Name): boolean => text === '*' || variable !== undefined;
  return (queues.length > 0 ? queues : [{ text: '*' }]).map((queue) => ({
    library: 'amqp',
    queue,
    job: pattern,
    accepts: pattern === '*' ? undefined : (other, job) => job === pattern && (sameName(queue, other) || isOpen(queue) || isOpen(other)),
  }));
}

/** An object pattern, `{ cmd: 'sum' }`, goes by its values. */
function patternOf(term: ApiValue): ApiValue {
  const values = term.isObject ? term.entries().map(({ value }) => value) : [];
  return values.length === 1 && values[0] ? values[0] : values.length > 1 ? term.joined(values, '.') : term;
}

function route(
  around: ModelContext,
  found: Destination,
  pattern: ApiValue,
  own: ApiValue | undefined,
  configured: readonly Setup[],
): Destination[] {
  const options = configured.find((setup) => transportOf(setup.options?.get('transport')) !== 'other')?.options ?? configured[0]?.options;
  // A custom transport routes in its own way, so the pattern alone links.
  const custom = transportOf(own) ? undefined : customCarrier(options);
  if (custom !== undefined) return [{ ...found, library: custom }];
  const transport = transportOf(own) ?? transportOf(options?.get('transport')) ?? onlyTransport(around);
  if (transport === 'amqp') return overRabbit(around, options, found.queue.text);
  if (transport === 'nats') return [subscribedTo(pattern, { ...found, library: 'nats', group: options?.get('options.queue').string })];
  return transport === 'kafka'
    ? subscribed(pattern, { ...found, library: 'kafka', group: options?.get('options.consumer.groupId').string })
    : [];
}

function emitted(call: ApiCall): ProducerSpec {
  const { callee } = call;
  const pattern = patternOf(call.arg(0));
  const clients = (around: ModelContext): Setup[] => {
    const made = callee.argumentOf(/^ClientProxyFactory\.create\(\)$/, 0);
    if (made.isObject && made.place) return [{ kind: 'client', name: made, options: made, place: made.place }];
    const injected = around.namesOf(callee.argumentOf(/^Inject\(\)$/, 0)).flatMap((token) => around.setups('client', token));
    // A client of the application's own class has no token, and is taken to speak the custom transport that a server listens on.
    return injected.length > 0 ? injected : around.setups('server').filter(({ options }) => customCarrier(options));
  };
  const libraryIn = (around: ModelContext): string | undefined =>
    route(around, { queue: { text: '' }, job: null }, pattern, callee, clients(around))[0]?.library;
  // With RabbitMQ, `noAck` is on unless the server turns it off, so a throw loses the message.
  const rabbitPolicy = (around: ModelContext): RetryPolicy => ({
    attempts: around.setups('server').some(({ options }) => options?.get('options.noAck').literal === false) ? UNLIMITED : byLibrary(1),
    backoff: byLibrary(NO_BACKOFF),
  });
  return {
    queue: pattern,
    payload: call.arg(1).get('value').isObject ? call.arg(1).get('value') : call.arg(1),
    route: (around, found) => route(around, found, pattern, callee, clients(around)).map(({ group: _, ...destination }) => destination),
    retry: (around) => {
      if (clients(around).some(({ options }) => customCarrier(options))) return { attempts: byLibrary<number>(null) };
      const library = libraryIn(around);
      return library === 'kafka' ? kafkaPolicy() : library === 'nats' ? AT_MOST_ONCE : rabbitPolicy(around);
    },
  };
}

const server = (call: ApiCall, options: ApiValue): SetupSpec => ({
  kind: 'server',
  name: call.term(''),
  options: options.get('useFactory').result().or(options),
});

/** The servers of the handler's own application: those that share the longest path with it. */
function serversOf(around: ModelContext): Setup[] {
  const all = around.setups('server');
  const folder = all[0]?.place.file.replace(/[^/]*$/, '') ?? '';
  return around.file.startsWith(folder) ? all.filter(({ place }) => place.file.replace(/[^/]*$/, '') === folder) : [];
}

export const nestMicroservices: Library = {
  name: 'kafka',
  packages: ['@nestjs/microservices'],
  receivers: ['client', 'kafka', 'proxy'],
  shape: { payload: [''] },
  competition: { within: 'group', byService: true },
  dispatchesOnPayload: false,
  sendsAtOnce: ({ name }) => name === 'emit',
  producers: [{ at: `${CLIENT}.{emit,send,emitBatch}`, read: emitted }],
  consumers: [
    {
      at: '{EventPattern,MessagePattern}',
      read: (call) =>
        call
          .arg(0)
          .items()
          .map(patternOf)
          .map((pattern) => ({
            queue: pattern,
            handler: call.decorated.method,
            listed: call.decorated.owner,
            route: (around, found) => route(around, found, pattern, call.arg(1), serversOf(around)),
          })),
    },
  ],
  setups: [
    {
      at: 'ClientsModule.{register,registerAsync}',
      read: (call) =>
        (call.arg(0).isObject ? call.arg(0).get('clients') : call.arg(0))
          .items()
          .map((client) => ({ kind: 'client', name: client.get('name'), options: client.get('useFactory').result().or(client) })),
    },
    { at: 'NestFactory.createMicroservice', from: '@nestjs/core', read: (call) => server(call, call.arg(1)) },
    { at: 'NestFactory.create().connectMicroservice', from: '@nestjs/core', read: (call) => server(call, call.arg(0)) },
  ],
};
