import { ApiValue, known, type ApiCall } from '../../flow';
import { guessArgument } from '../../heuristics/argument-role';
import type { Guess } from '../../model/guess';
import { ignoredByBull } from '../ignored-options';
import type { ConsumerSpec, Library, ProducerSpec, SetupSpec } from '../library';
import { numberSetting, optionIn, type Layer } from '../policy';
import { redisJob } from '../stored/redis';
import { bullPolicy, INJECTED_QUEUE, injectedName, listener, nestOption, nestSetups, repeatOf } from './bull-options';
import { bullConnects, scheduleKeys, unscheduled } from './bull-pitfalls';

const QUEUE = `{(),Queue(),${INJECTED_QUEUE}}`;
/** A job knows its queue, and a processor may add the next one to it. */
const ADDED_TO = `{(),Queue(),${INJECTED_QUEUE},().process()<0>.queue,Queue().process()<0>.queue,Job().queue}`;
const MADE = /^(Queue)?\(\)$/;

const isInjected = (handle: ApiValue): boolean => handle.is(/<injected>/);
const nameOf = (handle: ApiValue): ApiValue => (isInjected(handle) ? injectedName(handle) : handle.argumentOf(MADE, 0));
/** `new Queue(name, [url], [options])` */
const optionsOf = (handle: ApiValue): ApiValue =>
  handle.argumentOf(MADE, 2).or(handle.argumentOf(MADE, 1).isObject ? handle.argumentOf(MADE, 1) : undefined);

/** The handle that NestJS injects for a queue. */
const injectedQueue = (name: ApiValue): ApiValue =>
  new ApiValue(name.flow, () => [
    {
      kind: 'external',
      package: '@nestjs/bull',
      path: 'InjectQueue()<injected>',
      last: { path: 'InjectQueue()', args: [known(name.values)] },
    },
  ]);

/** Bull's own name for the jobs that are given none. */
const UNNAMED = '__default__';

const spelledUnnamed = (job: ApiValue | undefined): string | undefined => (job?.string === UNNAMED ? UNNAMED : undefined);

function prefixOf(handle: ApiValue): ProducerSpec['prefix'] {
  if (isInjected(handle)) return (around, queue) => nestOption(around, queue, 'prefix').options?.or('bull');
  return optionsOf(handle).get('redis.keyPrefix').or(optionsOf(handle).get('prefix')).or('bull');
}

function added({ callee }: ApiCall, job: ApiValue | undefined, payload: ApiValue, options: ApiValue): ProducerSpec {
  return {
    queue: nameOf(callee),
    job: spelledUnnamed(job) ? undefined : job,
    formerJob: spelledUnnamed(job),
    payload,
    options,
    attempts: options.get('attempts'),
    schedule: repeatOf(options.get('repeat')),
    prefix: prefixOf(callee),
    retry: (around, queue) => {
      const defaults: Layer = isInjected(callee)
        ? nestOption(around, queue, 'defaultJobOptions')
        : { origin: 'queue', options: optionsOf(callee).get('defaultJobOptions') };
      const layers: Layer[] = [{ origin: 'call', options }, defaults];
      return { ...bullPolicy(layers, (n) => 2 ** n - 1), timeoutMs: numberSetting(optionIn(layers, 'timeout', true)) };
    },
  };
}

/** The name is optional, and comes first. An argument that cannot be followed is told apart by what follows it, or else by its own name. */
function isNamed(call: ApiCall): { isIt: boolean; guess?: Guess } {
  const first = call.arg(0);
  if (first.isText || first.isObject || first.isList || call.count === 1) return { isIt: first.isText };
  if (call.count === 3) return { isIt: true };
  const hasOption = (key: string): boolean => call.arg(1).isObject && !call.arg(1).get(key).isDoubtful && call.arg(1).get(key).isGiven;
  const hasOptions =
    ['attempts', 'delay', 'jobId', 'priority', 'repeat', 'backoff', 'removeOnComplete'].some(hasOption) || call.arg(1).is(/Options/);
  if (hasOptions || first.values.some(({ kind }) => kind !== 'unknown' && kind !== 'external')) return { isIt: false };
  const { isIt, guess } = guessArgument(first.template?.slice(1, -1) ?? '', 'payload');
  return { isIt: !isIt, guess };
}

/** With two arguments, the first of `process` is a name or a concurrency. */
function isConcurrency(first: ApiValue): { isIt: boolean; guess?: Guess } {
  if (first.number !== undefined || first.string !== undefined) return { isIt: first.number !== undefined };
  return guessArgument(first.env?.join(' ') ?? first.template?.slice(1, -1) ?? '', 'count');
}

function processor(
  queue: ApiValue,
  job: ApiValue | undefined,
  handler: ApiValue,
  concurrency: ApiValue | undefined,
  handle?: ApiValue,
): ConsumerSpec {
  const isNamed = job?.isGiven === true && job.string !== UNNAMED;
  const named = isNamed && job.string !== '*' ? { job } : { takes: isNamed ? ('rest' as const) : ('unnamed' as const) };
  const pool = { on: handle?.madeBy(MADE), slots: concurrency?.isGiven ? concurrency.number : 1 };
  const limiter = handle && optionIn([{ origin: 'queue', options: optionsOf(handle) }], 'limiter');
  return {
    queue,
    handler,
    concurrency: concurrency?.number,
    pool,
    limiter,
    formerJob: spelledUnnamed(job),
    ...named,
  };
}

export const bull: Library = {
  name: 'bull',
  packages: ['bull', '@nestjs/bull'],
  receivers: ['queue'],
  assumes: 'queue',
  shape: { name: 'name', handle: 'queue', payload: ['data'] },
  retriesSetByProducer: true,
  returnsHandle: ['isReady'],
  unnamedJob: '__default__',
  ignoredOptions: ignoredByBull,
  done: { orPromise: true },
  passes: () => 'one',
  connects: bullConnects,
  scheduleKeys,
  competition: { within: 'queue', byService: true },
  failsQuietly: true,
  storesSchedules: true,
  scheduleIds: { add: [[-1, 'jobId']] },
  cleanUp: {},
  record: redisJob,
  reproduction: {
    passesTimeout: true,
    throughRedis: `const queue = new library(name, { redis: connection });
  const worker = queue;
  void queue.process('*', run);`,
  },
  producers: [
    {
      at: `${ADDED_TO}.add`,
      read: (call) => {
        const { isIt, guess } = isNamed(call);
        const spec = isIt ? added(call, call.arg(0), call.arg(1), call.arg(2)) : added(call, undefined, call.arg(0), call.arg(1));
        return { ...spec, guess };
      },
    },
    {
      at: `${ADDED_TO}.addBulk`,
      read: (call) =>
        call
          .arg(0)
          .items()
          .map((job) => added(call, job.get('name').isGiven ? job.get('name') : undefined, job.get('data'), job.get('opts'))),
    },
  ],
  consumers: [
    {
      at: `${QUEUE}.process`,
      read: (call) => {
        const first = call.arg(0);
        const { isIt: isCount, guess } = call.count === 2 ? isConcurrency(first) : { isIt: false, guess: undefined };
        const hasName = call.count === 3 || (call.count === 2 && !isCount);
        const concurrency = call.count > (hasName ? 2 : 1) ? call.arg(-2) : undefined;
        return {
          ...processor(nameOf(call.callee), hasName ? first : undefined, call.arg(-1), concurrency, call.callee),
          prefix: prefixOf(call.callee),
          handle: call.callee.receiver(),
          guess,
        };
      },
    },
    {
      at: 'Processor',
      from: '@nestjs/bull',
      read: (call) => {
        const { owner } = call.decorated;
        const queue = (call.arg(0).isObject ? call.arg(0).get('name') : call.arg(0)).or('default');
        if (!owner.values.some(({ kind }) => kind === 'class')) return { queue, handler: owner };
        const onFailure = owner.decoratedMethods(/^On(Global)?QueueFailed\(\)$/).map(({ method }) => method);
        return owner.decoratedMethods(/^Process\(\)$/).map(({ method, decorator, at }): ConsumerSpec => {
          const given = decorator.argumentOf(/./, 0);
          return {
            ...processor(queue, given.isObject ? given.get('name') : given, method, given.isObject ? given.get('concurrency') : undefined),
            prefix: (around, name) => nestOption(around, name, 'prefix').options?.or('bull'),
            options: given.isObject ? given : undefined,
            at,
            onFailure,
            listed: owner,
            handle: injectedQueue(queue),
          };
        });
      },
    },
    {
      at: 'BullModule.registerQueue',
      read: (call) =>
        call
          .arg(0)
          .get('processors')
          .items()
          .filter((item) => item.isText || item.isFunction || item.isObject)
          .map((item) => {
            const queue = call.arg(0).get('name').or('default');
            return item.isObject
              ? processor(queue, item.get('name'), item.get('path').or(item.get('callback')), item.get('concurrency'))
              : processor(queue, undefined, item, undefined);
          }),
    },
  ],
  setups: [
    ...nestSetups,
    { at: `${QUEUE}.removeRepeatable`, read: (call) => unscheduled(call, nameOf(call.callee)) },
    {
      at: `${QUEUE}.{on,once}`,
      read: (call) => listener(call.arg(0), nameOf(call.callee), call.arg(1)),
    },
    {
      at: 'Processor',
      from: '@nestjs/bull',
      read: (call) => {
        const { owner } = call.decorated;
        const name = (call.arg(0).isObject ? call.arg(0).get('name') : call.arg(0)).or('default');
        const heard = (kind: string, pattern: RegExp): SetupSpec[] =>
          owner.decoratedMethods(pattern).map(({ method }) => ({ kind, name, handler: method }));
        // A class with processors has its failure listeners on those.
        const failures = owner.decoratedMethods(/^Process\(\)$/).length > 0 ? [] : heard('failure', /^On(Global)?QueueFailed\(\)$/);
        return [...failures, ...heard('completion', /^On(Global)?QueueCompleted\(\)$/)];
      },
    },
    { at: `${QUEUE}.{clean,obliterate}`, read: (call) => ({ kind: 'clean', name: nameOf(call.callee) }) },
    { at: '', from: 'bull', read: (call) => ({ kind: 'created', name: call.arg(0), options: call.arg(2).or(call.arg(1)) }) },
  ],
};
