import type { ApiCall, ApiValue } from '../../flow';
import type { ConsumerSpec, ProducerSpec, SiteRule } from '../library';
import { byLibrary, cronSchedule } from '../policy';

// Trigger.dev 2 has jobs in place of tasks. A job runs for an event, on a schedule, or when it is invoked.

const DEFINES = '{TriggerClient().defineJob,Job}';
const DEFINED = /^(TriggerClient\(\)\.defineJob|Job)\(\)$/;
const SENDS = `{TriggerClient(),${DEFINES}()<run:1>,IO()}`;

/** Its platform retries each step of a run by that step's own options, so a job has no number of tries. */
const sent = (queue: ApiValue, payload?: ApiValue): ProducerSpec => ({
  queue,
  payload,
  retry: () => ({ attempts: byLibrary<number>(null), backoff: byLibrary(null) }),
});

/** The `io` of a run takes a cache key first. */
const eventsOf = (call: ApiCall): ProducerSpec[] =>
  call
    .arg(call.callee.is(/^TriggerClient\(\)\.\w+$/) ? 0 : 1)
    .items()
    .map((event) => sent(event.get('name'), event.get('payload')));

function invoked(call: ApiCall): ProducerSpec {
  const job = call.callee.argumentOf(DEFINED, -1);
  return sent(job.get('id'), call.name === 'batchInvokeAndWaitForCompletion' ? undefined : call.arg(call.arg(0).isText ? 1 : 0));
}

function scheduled(call: ApiCall): ProducerSpec | undefined {
  const trigger = call.arg(-1).get('trigger');
  if (!trigger.is(/^(cron|interval)Trigger\(\)$/)) return undefined;
  const options = trigger.argumentOf(/./, 0);
  const seconds = options.get('seconds').number;
  const schedule = options.get('cron').isGiven
    ? cronSchedule(options.get('cron'), call.term('UTC'))
    : { everyMs: seconds && seconds * 1000 };
  return { ...sent(call.arg(-1).get('id')), schedule };
}

/** A job goes by its events, and also by its id where something invokes it. */
function consumersOf(call: ApiCall): ConsumerSpec[] {
  const options = call.arg(-1);
  const trigger = options.get('trigger');
  const own: ConsumerSpec = { queue: options.get('id'), handler: options.get('run'), options };
  if (!trigger.is(/^eventTrigger\(\)$/)) return [{ ...own, isFedByPlatform: !trigger.is(/^(invoke|cron|interval)Trigger\(\)$/) }];
  const events = trigger.argumentOf(/./, 0).get('name').items();
  return [...events.map((queue) => ({ ...own, queue })), { ...own, route: (_, found) => [{ ...found, onlyIfFed: true }] }];
}

export const jobProducers: readonly SiteRule<ProducerSpec>[] = [
  { at: `${SENDS}.{sendEvent,sendEvents}`, read: eventsOf },
  { at: `${DEFINES}().{invoke,invokeAndWaitForCompletion,batchInvokeAndWaitForCompletion}`, read: invoked },
  { at: DEFINES, read: scheduled },
];

export const jobConsumers: readonly SiteRule<ConsumerSpec>[] = [{ at: DEFINES, read: consumersOf }];
