import type { PackageCall } from '../../flow/package-call';
import type { Term } from '../../flow/term';
import type { ConsumerSpec, Library, ProducerSpec } from '../library';
import { type Layer, numberSetting, optionIn } from '../policy';
import { INJECTED_QUEUE, bullPolicy, injectedName, nestOption, nestSetups, repeatOf } from './bull-options';

const QUEUE = `{(),Queue(),${INJECTED_QUEUE}}`;
const MADE = /^(Queue)?\(\)$/;

const isInjected = (handle: Term): boolean => handle.is(/<injected>/);
const nameOf = (handle: Term): Term => (isInjected(handle) ? injectedName(handle) : handle.argumentOf(MADE, 0));
/** `new Queue(name, [url], [options])` */
const optionsOf = (handle: Term): Term =>
  handle.argumentOf(MADE, 2).or(handle.argumentOf(MADE, 1).isObject ? handle.argumentOf(MADE, 1) : undefined);

function prefixOf(handle: Term): ProducerSpec['prefix'] {
  if (isInjected(handle)) return (around, queue) => nestOption(around, queue, 'prefix').options?.or('bull');
  return optionsOf(handle).get('redis.keyPrefix').or(optionsOf(handle).get('prefix')).or('bull');
}

function added({ callee }: PackageCall, job: Term | undefined, payload: Term, options: Term): ProducerSpec {
  return {
    queue: nameOf(callee),
    job,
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

/** The name is optional, and comes first. An argument that cannot be followed is told apart by what follows it. */
function isNamed(call: PackageCall): boolean {
  const first = call.arg(0);
  if (first.isText || first.isObject || first.isList || call.count === 1) return first.isText;
  const looksLikeOptions = ['attempts', 'delay', 'jobId', 'priority', 'repeat', 'backoff', 'removeOnComplete'].some(
    (key) => call.arg(1).isObject && !call.arg(1).get(key).isDoubtful && call.arg(1).get(key).isGiven,
  );
  return (
    call.count === 3 ||
    (!looksLikeOptions &&
      !call.arg(1).is(/Options/) &&
      !/data|payload|body/i.test(first.template ?? '') &&
      first.values.every(({ kind }) => kind === 'unknown' || kind === 'external'))
  );
}

function processor(queue: Term, job: Term | undefined, handler: Term, concurrency: Term | undefined): ConsumerSpec {
  const named = job?.isGiven && job.string !== '*' ? { job } : { takes: job?.isGiven ? ('rest' as const) : ('unnamed' as const) };
  return { queue, handler, concurrency: concurrency?.number, ...named };
}

export const bull: Library = {
  name: 'bull',
  packages: ['bull', '@nestjs/bull'],
  receivers: 'queue',
  assumes: 'queue',
  shape: { name: 'name', payload: ['data'] },
  retriesSetByProducer: true,
  producers: [
    {
      at: `${QUEUE}.add`,
      read: (call) =>
        isNamed(call) ? added(call, call.arg(0), call.arg(1), call.arg(2)) : added(call, undefined, call.arg(0), call.arg(1)),
    },
    {
      at: `${QUEUE}.addBulk`,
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
        const isCount =
          first.number !== undefined ||
          (/concurr|workers|count|limit|max/i.test(`${first.template ?? ''} ${first.env?.join() ?? ''}`) && first.string === undefined);
        const hasName = call.count === 3 || (call.count === 2 && !isCount);
        const concurrency = call.count > (hasName ? 2 : 1) ? call.arg(-2) : undefined;
        return { ...processor(nameOf(call.callee), hasName ? first : undefined, call.arg(-1), concurrency), prefix: prefixOf(call.callee) };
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
    {
      at: `${QUEUE}.{on,once}`,
      read: (call) =>
        /^(global:)?failed$/.test(call.arg(0).string ?? '')
          ? { kind: 'failure', name: nameOf(call.callee), handler: call.arg(1) }
          : undefined,
    },
    { at: `${QUEUE}.{clean,obliterate}`, read: (call) => ({ kind: 'clean', name: nameOf(call.callee) }) },
    { at: '', from: 'bull', read: (call) => ({ kind: 'created', name: call.arg(0), options: call.arg(2).or(call.arg(1)) }) },
  ],
};
