import type { ApiCall, ApiValue } from '../../flow';
import { ignoredByBullmq } from '../ignored-options';
import type { ConsumerSpec, Library, ProducerSpec } from '../library';
import { optionIn, majorOf, type Layer } from '../policy';
import { redisJob } from '../stored/redis';
import { bullPolicy, INJECTED, INJECTED_QUEUE, injectedName, listener, nestOption, nestSetups, repeatOf } from './bull-options';
import { bullmqConnects, refusedByBullmq, scheduleKeys, unscheduled } from './bull-pitfalls';

const QUEUE = `{Queue(),QueuePro(),withBackend().Queue(),${INJECTED_QUEUE}}`;
const FLOW = '{FlowProducer(),withBackend().FlowProducer(),FlowProducerPro(),InjectFlowProducer()<injected>}';
const MADE = /^(withBackend\(\)\.)?(Queue|Worker|QueueEvents|FlowProducer|JobScheduler)(Pro)?\(\)$/;
const growth = (n: number): number => 2 ** (n - 1);

const nameOf = (handle: ApiValue): ApiValue => (handle.is(/<injected>/) ? injectedName(handle) : handle.argumentOf(MADE, 0));

function added(call: ApiCall, job: ApiValue, payload: ApiValue, options: ApiValue, callee = call.callee): ProducerSpec {
  const isInjected = callee.argumentOf(INJECTED, 0).isGiven || callee.is(/<injected>/);
  const queueOptions = callee.argumentOf(MADE, 1);
  const own: Layer = { origin: 'queue', options: queueOptions.get('defaultJobOptions') };
  return {
    queue: nameOf(callee),
    job,
    payload,
    options,
    attempts: options.get('attempts'),
    schedule: repeatOf(options.get('repeat')),
    prefix: isInjected ? (around, queue) => nestOption(around, queue, 'prefix').options?.or('bull') : queueOptions.get('prefix').or('bull'),
    retry: (around, queue, [consumer]) =>
      bullPolicy(
        [{ origin: 'call', options }, isInjected ? nestOption(around, queue, 'defaultJobOptions') : own],
        growth,
        consumer?.options,
      ),
  };
}

/** A flow takes no defaults from any Queue, only from `queuesOptions`. */
function flowNodes(call: ApiCall, node: ApiValue, depth = 0): ProducerSpec[] {
  const options = node.get('opts');
  const own: ProducerSpec = {
    queue: node.get('queueName'),
    job: node.get('name'),
    payload: node.get('data'),
    options,
    attempts: options.get('attempts'),
    prefix: call.callee.is(/<injected>/)
      ? node.get('prefix')
      : node.get('prefix').or(call.callee.argumentOf(MADE, 0).get('prefix')).or('bull'),
    retry: (_, queue, [consumer]) => {
      const defaults = call
        .arg(1)
        .get('queuesOptions')
        .entries()
        .find(({ key }) => key.string === queue.text)
        ?.value.get('defaultJobOptions');
      return bullPolicy(
        [
          { origin: 'call', options },
          { origin: 'queue', options: defaults },
        ],
        growth,
        consumer?.options,
      );
    },
  };
  const given = node.isObject ? node.get('children').items() : [];
  const children = given.length > 0 && call.flow.allows('flowLevels', depth + 1, call.frame.at(call.node)) ? given : [];
  return [own, ...children.flatMap((child) => flowNodes(call, child, depth + 1))];
}

function worker(queue: ApiValue, handler: ApiValue, options: ApiValue): ConsumerSpec {
  const limiter = optionIn([{ origin: 'consumer', options }], 'limiter');
  return { queue, handler, options, limiter, concurrency: options.get('concurrency').number, prefix: options.get('prefix').or('bull') };
}

/** The processors that a NestJS module lists with its queue. */
function listedProcessors(call: ApiCall): ConsumerSpec[] {
  const options = call.arg(0).get('useFactory').result().or(call.arg(0));
  return options
    .get('processors')
    .items()
    .filter((processor) => processor.isText || processor.isFunction || processor.isObject)
    .map((processor) => (processor.isObject ? processor.get('path').or(processor.get('callback')) : processor))
    .map((handler) => worker(call.arg(0).get('name').or('default'), handler, options));
}

export const bullmq: Library = {
  name: 'bullmq',
  packages: ['bullmq', '@nestjs/bullmq', '@taskforcesh/bullmq-pro'],
  receivers: ['queue', 'flow'],
  assumes: 'queue',
  shape: { name: 'name', payload: ['data'] },
  checksIds: 'jobId',
  retiredKey: { option: 'debounce', from: '6.0.0', instead: 'deduplication' },
  ignoredOptions: ignoredByBullmq,
  refusals: refusedByBullmq,
  passes: () => 'one',
  hasNoCallback: true,
  movesJob: { remove: null, moveToFailed: null, moveToCompleted: null, moveToDelayed: 'DelayedError', moveToWait: 'WaitingError' },
  connects: bullmqConnects,
  scheduleKeys,
  competition: { within: 'queue' },
  laterStart: { option: 'autorun', method: 'run' },
  failsQuietly: true,
  storesSchedules: true,
  scheduleIds: {
    upsertJobScheduler: [[0]],
    add: [
      [2, 'repeat', 'key'],
      [2, 'repeat', 'jobId'],
      [2, 'jobId'],
    ],
  },
  cleanUp: {},
  record: redisJob,
  reproduction: {
    throughRedis: `const { Queue, Worker } = library;
  const queue = new Queue(name, { connection });
  const worker = new Worker(name, run, { connection });`,
  },
  producers: [
    {
      at: `${QUEUE}.add`,
      read: (call) => {
        const spec = added(call, call.arg(0), call.arg(1), call.arg(2));
        // Version 6 ignores `repeat` on `add`: the job runs once.
        return majorOf(call.flow.workspace.versionOf(call.file, 'bullmq'), 5) >= 6 ? { ...spec, schedule: undefined } : spec;
      },
    },
    // `Job.create` takes only a queue's connection and name, and none of its defaults.
    {
      at: 'Job.create',
      read: (call) => ({
        ...added(call, call.arg(1), call.arg(2), call.arg(3), call.arg(0)),
        retry: () => bullPolicy([{ origin: 'call', options: call.arg(3) }], growth),
      }),
    },
    {
      at: `${QUEUE}.addBulk`,
      read: (call) =>
        call
          .arg(0)
          .items()
          .map((job) => added(call, job.get('name'), job.get('data'), job.get('opts'))),
    },
    {
      at: `${QUEUE}.upsertJobScheduler`,
      read: (call) => ({
        ...added(call, call.arg(2).get('name').or(call.arg(0)), call.arg(2).get('data'), call.arg(2).get('opts')),
        schedule: repeatOf(call.arg(1)) ?? {},
      }),
    },
    // The class behind that method. It has no queue whose defaults it could take.
    {
      at: 'JobScheduler().upsertJobScheduler',
      read: (call) => ({ ...added(call, call.arg(2), call.arg(3), call.arg(4)), schedule: repeatOf(call.arg(1)) ?? {} }),
    },
    {
      at: `${FLOW}.{add,addBulk}`,
      read: (call) =>
        call
          .arg(0)
          .items()
          .flatMap((node) => flowNodes(call, node)),
    },
  ],
  consumers: [
    {
      at: '{Worker,WorkerPro,withBackend().Worker}',
      read: (call) => (call.arg(1).isGiven ? worker(call.arg(0), call.arg(1), call.arg(2)) : undefined),
    },
    {
      at: 'Worker().getNextJob',
      read: (call) => ({ ...worker(nameOf(call.callee), call.enclosing, call.callee.argumentOf(MADE, 2)), fetches: '' }),
    },
    {
      at: 'Processor',
      from: '@nestjs/bullmq',
      read: (call) => {
        const { owner } = call.decorated;
        const options = call.arg(1);
        const queue = (call.arg(0).isObject ? call.arg(0).get('name') : call.arg(0)).or('default');
        return {
          ...worker(queue, owner.instance().get('process'), options),
          prefix: (around, name) =>
            options
              .get('prefix')
              .or(nestOption(around, name, 'prefix').options ?? 'bull')
              .or('bull'),
          listed: owner,
          onFailure: owner
            .decoratedMethods(/^OnWorkerEvent\(\)$/)
            .filter(({ decorator }) => decorator.argumentOf(/./, 0).string === 'failed')
            .map(({ method }) => method),
        };
      },
    },
    { at: 'BullModule.{registerQueue,registerQueueAsync}', read: listedProcessors },
  ],
  setups: [
    ...nestSetups,
    { at: `${QUEUE}.removeRepeatable`, read: (call) => unscheduled(call, nameOf(call.callee)) },
    {
      at: '{Worker,WorkerPro,QueueEvents,withBackend().Worker,withBackend().QueueEvents}().{on,once}',
      read: (call) => listener(call.arg(0), nameOf(call.callee), call.arg(1)),
    },
    {
      at: 'QueueEventsListener',
      read: (call) =>
        call.decorated.owner
          .decoratedMethods(/^OnQueueEvent\(\)$/)
          .flatMap(({ method, decorator }) => listener(decorator.argumentOf(/./, 0), call.arg(0), method) ?? []),
    },
    { at: `${QUEUE}.{clean,obliterate}`, read: (call) => ({ kind: 'clean', name: nameOf(call.callee) }) },
    { at: '{Queue,QueuePro,withBackend().Queue}', read: (call) => ({ kind: 'created', name: call.arg(0), options: call.arg(1) }) },
  ],
};
