import { type LambdaFunction, lambdaFunctions, sqsQueues } from '../../deployment/lambdas';
import type { Flow } from '../../flow/flow';
import { filesImporting } from '../../flow/importers';
import type { PackageCall } from '../../flow/package-call';
import { Term } from '../../flow/term';
import type { RetryPolicy } from '../../model/retry';
import type { ConsumerSpec, Destination, Library, Name, ProducerSpec, SetupSpec, Surroundings } from '../library';
import { UNLIMITED, byLibrary, dedupeSetting, numberSetting, optionIn, waitsOf } from '../policy';

const SQS = '{SQS(),()}';
const LOOKED_UP = /(GetQueueUrlCommand|CreateQueueCommand|\.getQueueUrl|\.createQueue)\(\)$/;

const lambdasOf = (flow: Flow): LambdaFunction[] => flow.remember('sqs', 'lambdas', () => lambdaFunctions(flow.workspace), []);
const queueNamed = (flow: Flow, name: Name): ReturnType<typeof sqsQueues>[number] | undefined =>
  flow.remember('sqs', 'queues', () => sqsQueues(flow.workspace), []).find((queue) => queue.name === name.text);

/** One variable can mean another queue in each function, so the nearest functions that load the file decide. */
function queuesBehind(flow: Flow, file: string, variable: string): string[] {
  const giving = lambdasOf(flow).flatMap(({ file: entry, queueVariables }) =>
    queueVariables.filter(({ name }) => name === variable).map(({ queue }) => ({ entry, queue })),
  );
  let files = [file];
  for (let depth = 0; depth < 4 && giving.length > 0 && files.length > 0; depth += 1) {
    const own = giving.filter(({ entry }) => entry !== undefined && files.includes(entry));
    if (own.length > 0) return [...new Set(own.map(({ queue }) => queue))];
    files = [...new Set(files.flatMap((inner) => filesImporting(flow, inner)))].slice(0, 50);
  }
  const all = [...new Set(giving.map(({ queue }) => queue))];
  return all.length === 1 ? all : [];
}

/** A queue goes by the last part of its URL or ARN. */
function route(around: Surroundings, { queue, job }: Destination): Destination[] {
  const deployed = (queue.env ?? []).flatMap((variable) => queuesBehind(around.flow, around.file, variable));
  if (deployed.length > 0) return deployed.map((text) => ({ queue: { text, env: queue.env }, job }));
  return [{ queue: { ...queue, text: queue.text.replace(/^.*[/:]/, '') }, job }];
}

/** A URL that was asked for by name stands for that name. */
function urlIn(term: Term): Term {
  const request = term.is(/\.QueueUrl$/)
    ? term.argumentOf(LOOKED_UP, 0).or(term.argumentOf(/\.send\(\)$/, 0).argumentOf(LOOKED_UP, 0))
    : undefined;
  return request?.get('QueueName') ?? term;
}

function policyOf({ flow }: Surroundings, name: Name, message: Term): RetryPolicy {
  const { maxReceiveCount: count, visibilityTimeoutSeconds: timeout } = queueNamed(flow, name) ?? {};
  const attempts: RetryPolicy['attempts'] = count ? { ...count.at, value: count.value, origin: 'queue' } : UNLIMITED;
  const backoff = { type: 'fixed' as const, delayMs: (timeout?.value ?? 30) * 1000 };
  const layers = [{ origin: 'call' as const, options: message }];
  return {
    attempts,
    backoff: timeout ? { ...timeout.at, value: backoff, origin: 'queue' } : byLibrary(backoff),
    waits: waitsOf(attempts, () => backoff.delayMs),
    delayMs: numberSetting(optionIn(layers, 'DelaySeconds'), (seconds) => seconds * 1000),
    dedupeKey: dedupeSetting(optionIn(layers, 'MessageDeduplicationId'), 'MessageDeduplicationId'),
  };
}

function sent(call: PackageCall): ProducerSpec[] {
  return call
    .arg(0)
    .alternatives()
    .map((request) => {
      const [entry = request] = call.name.includes('Batch') ? request.get('Entries').items() : [];
      return {
        queue: urlIn(request.get('QueueUrl')),
        payload: entry.get('MessageBody').decoded(),
        at: call.passedTo('send'),
        route,
        retry: (around, name) => policyOf(around, name, entry),
      };
    });
}

/** `@ssut/nestjs-sqs` goes by the names that its module gives to the queues' URLs. */
const aliased =
  (kind: 'producers' | 'consumers') =>
  (around: Surroundings, found: Destination): Destination[] => {
    const urls = around
      .setups(kind, found.queue)
      .slice(0, 1)
      .flatMap(({ options }) => (options ? around.namesOf(options) : []));
    const known = urls.flatMap((queue) => route(around, { ...found, queue })).filter(({ queue }) => queue.text !== '*' || queue.env);
    return known.length > 0 ? known : [found];
  };

function aliases(call: PackageCall): SetupSpec[] {
  const options = call.arg(0).get('useFactory').result().or(call.arg(0));
  return ['producers', 'consumers'].flatMap((kind) =>
    options
      .get(kind)
      .items()
      .map((item) => ({ kind, name: item.get('name'), options: item.get('queueUrl') })),
  );
}

function polled(options: Term): ConsumerSpec {
  return {
    queue: urlIn(options.get('queueUrl')),
    handler: options.get('handleMessage').or(options.get('handleMessageBatch')),
    options,
    route,
  };
}

export const sqs: Library = {
  name: 'sqs',
  packages: ['@aws-sdk/client-sqs', 'aws-sdk', 'sqs-consumer', 'sqs-producer', '@ssut/nestjs-sqs'],
  receivers: 'sqs',
  shape: { payload: ['Body', '*.Body', 'Records.*.body', 'Records.0.body'] },
  producers: [
    { at: '{SendMessageCommand,SendMessageBatchCommand}', read: sent },
    { at: `${SQS}.{sendMessage,sendMessageBatch}`, read: sent },
    {
      at: 'Producer.create().send',
      read: (call) => ({
        queue: call.callee.argumentOf(/create\(\)$/, 0).get('queueUrl'),
        payload: call.arg(0).items()[0]?.get('body').decoded(),
        route,
        retry: (around, name) => policyOf(around, name, call.arg(0)),
      }),
    },
    {
      at: 'SqsService().send',
      read: (call) => ({
        queue: call.arg(0),
        payload: call.arg(1).items()[0]?.get('body').decoded(),
        route: aliased('producers'),
        retry: (around, name) => policyOf(around, name, call.arg(1)),
      }),
    },
  ],
  consumers: [
    { at: '{Consumer.create,Consumer}', from: 'sqs-consumer', read: (call) => call.arg(0).alternatives().map(polled) },
    {
      at: `{ReceiveMessageCommand,${SQS}.receiveMessage}`,
      read: (call) => ({
        queue: urlIn(call.arg(0).get('QueueUrl')),
        handler: call.enclosing,
        fetches: true,
        at: call.passedTo('send'),
        route,
      }),
    },
    {
      at: 'SqsMessageHandler',
      read: (call) => ({ queue: call.arg(0), handler: call.decorated.method, listed: call.decorated.owner, route: aliased('consumers') }),
    },
  ],
  setups: [{ at: 'SqsModule.{register,registerAsync}', read: aliases }],
  declared: (flow) => ({
    consumers: lambdasOf(flow).flatMap(({ file, exportName, events }) =>
      events.map(({ queue, at, maximumConcurrency }) => ({
        queue: Term.of(flow, queue),
        handler: file ? Term.exportOf(flow, file, exportName) : Term.unknown(flow),
        at,
        concurrency: maximumConcurrency?.value,
      })),
    ),
  }),
  deadLetters: ({ flow }, { queue }) => {
    const target = queueNamed(flow, queue)?.deadLetter;
    return target ? [{ queue: target.queue, place: target.at }] : [];
  },
};
