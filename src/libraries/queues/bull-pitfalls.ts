import { ApiValue, type ApiCall } from '../../flow';
import { isPlain } from '../ignored-options';
import type { SetupSpec } from '../library';
import { isFromVersion, type Pitfalls, type QueueScene, type Refusal, type ScheduleKey } from '../pitfalls';

// Where Bull and BullMQ are easy to use wrongly.

/** The options of an ioredis client that the application makes itself. Undefined for anything else, and where they cannot be followed. */
function clientOptions(connection: ApiValue | undefined): ApiValue | undefined {
  const [client, ...others] = connection?.values ?? [];
  if (
    !connection ||
    client?.kind !== 'external' ||
    client.package !== 'ioredis' ||
    others.length > 0 ||
    !/^(Redis)?\(\)$/.test(client.path) ||
    !client.last?.args
  )
    return undefined;
  const args = client.last.args.map((_, index) => connection.argumentOf(/\(\)$/, index));
  const last = args.at(-1);
  return !last || last.isText || last.number !== undefined ? ApiValue.of(connection.flow, undefined) : last.isObject ? last : undefined;
}

function refusedClient(connection: ApiValue | undefined, isWorker: boolean, version: string | undefined): Refusal['why'] | undefined {
  const options = clientOptions(connection);
  if (options?.isObject && options.get('keyPrefix').string) return 'keyPrefix';
  if (!options || !isWorker || !isFromVersion(version, '5.0.0') || !isPlain(options, 'maxRetriesPerRequest')) return undefined;
  const retries = options.get('maxRetriesPerRequest');
  return !retries.isWritten || Boolean(retries.number) ? 'retries' : undefined;
}

export function refusedByBullmq({ queue, around, consumers }: QueueScene): Refusal[] {
  const queues = [...around.setups('created', queue), ...around.setups('queue', queue)];
  const made = [
    ...queues.map(({ place, options }) => ({ place, options, isWorker: false })),
    ...consumers.map(({ place, spec }) => ({ place, options: spec.options, isWorker: true })),
  ];
  const hasColon = queue.text.includes(':') && isFromVersion(around.version, '5.12.12');
  // The name is one fault, however many constructors are given it.
  const named = hasColon ? made.slice(0, 1).map(({ place }): Refusal => ({ at: place, why: 'colon' })) : [];
  const connected = made.flatMap(({ place, options, isWorker }) => {
    const why = refusedClient(options?.get('connection'), isWorker, around.version);
    return why ? [{ at: place, why }] : [];
  });
  return [...named, ...connected];
}

/** BullMQ shares a client that it is given. Plain options, or none, open a connection. */
export function bullmqConnects(handle: ApiValue): boolean {
  const options = handle.argumentOf(/^(Queue|FlowProducer)(Pro)?\(\)$/, handle.is(/^Flow/) ? 0 : 1);
  return isPlain(options, 'connection') && (!options.get('connection').isGiven || options.get('connection').isObject);
}

export const bullConnects = (handle: ApiValue): boolean =>
  [1, 2]
    .map((index) => handle.argumentOf(/^(Queue)?\(\)$/, index))
    .every((given) => given.isText || (isPlain(given, 'createClient') && !(given.isObject && given.get('createClient').isGiven)));

function keyOfRepeat(repeat: ApiValue, jobId: ApiValue): ScheduleKey | undefined {
  const fields = {
    pattern: repeat.get('pattern').or(repeat.get('cron')),
    every: repeat.get('every'),
    tz: repeat.get('tz'),
    endDate: repeat.get('endDate'),
    jobId: repeat.get('jobId').or(jobId),
  };
  if (!repeat.isObject || repeat.values.length > 1 || !isPlain(repeat, 'tz') || repeat.get('key').isGiven) return undefined;
  return new Map(Object.entries(fields).flatMap(([name, value]) => (value.isGiven ? [[name, value.literal]] : [])));
}

export const scheduleKeys: Pitfalls['scheduleKeys'] = {
  of: (options) => (isPlain(options, 'jobId') ? keyOfRepeat(options.get('repeat'), options.get('jobId')) : undefined),
  removals: ({ around, queue }) =>
    around.setups('unschedule', queue).flatMap(({ place, names: [job, jobId] = [], options }) => {
      const key = options && jobId && keyOfRepeat(options, jobId);
      return key && (job?.string !== undefined || !job?.isGiven) ? [{ at: place, job: job?.string, key }] : [];
    }),
};

/** `removeRepeatable([name], repeat, [jobId])` */
export function unscheduled(call: ApiCall, name: ApiValue): SetupSpec {
  const first = call.arg(0).isObject ? 0 : 1;
  return {
    kind: 'unschedule',
    name,
    names: [first > 0 ? call.arg(0) : call.term(undefined), call.arg(first + 1)],
    options: call.arg(first),
  };
}
