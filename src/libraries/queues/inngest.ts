import type { ApiCall, ApiValue } from '../../flow';
import type { RetryPolicy } from '../../model/retry';
import { ignoredByInngest } from '../ignored-options';
import type { ConsumerSpec, Library, ProducerSpec } from '../library';
import { byLibrary, dedupeSetting, fitsWildcard, numberSetting, optionIn, waitsOf } from '../policy';

const CREATED = /\.createFunction\(\)$/;
/** The service's waits, in seconds. Each has up to 30 s of jitter. */
const WAITS = [15, 30, 60, 120, 300, 600, 1200, 2400, 3600, 7200];

function policyOf(consumers: readonly ConsumerSpec[], event?: ApiValue): RetryPolicy {
  const layers = consumers.map(({ options }) => ({ origin: 'consumer' as const, options }));
  const attempts = numberSetting(optionIn(layers, 'retries'), (retries) => retries + 1) ?? byLibrary(5);
  const wait = (n: number): number => (WAITS[Math.min(n, WAITS.length) - 1] ?? 0) * 1000;
  return {
    attempts,
    backoff: byLibrary({ type: 'exponential', delayMs: wait(1) }),
    waits: waitsOf(attempts, (n) => [wait(n), wait(n) + 30_000]),
    dedupeKey: dedupeSetting(optionIn([{ origin: 'call', options: event }], 'id'), 'id'),
  };
}

/** Version 3 takes the triggers as the second argument, and 4 in the config. */
const triggersOf = (config: ApiValue, second: ApiValue): ApiValue[] =>
  (config.get('triggers').isDoubtful ? second : config.get('triggers').or(second)).items().filter(({ isFunction }) => !isFunction);
const cronOf = (trigger: ApiValue): ApiValue =>
  trigger.is(/^cron\(\)/)
    ? trigger.argumentOf(/^cron\(\)$/, 0)
    : trigger.isObject
      ? trigger.get('cron')
      : trigger.argumentOf(/^$/, 0).get('cron');
const isCron = (trigger: ApiValue): boolean => trigger.is(/^cron\(\)/) || (trigger.isObject && trigger.get('cron').isGiven);
const idOf = (config: ApiValue): ApiValue => (config.isText ? config : config.get('id').or(config.get('name')));

/** The name of a trigger or of an event that is sent, also where `eventType()` made it. */
function eventOf(term: ApiValue, key: string): ApiValue {
  if (term.is(/^eventType\(\)/)) return term.argumentOf(/^eventType\(\)$/, 0);
  return term.isText ? term : term.get(key).is(/^eventType\(\)/) ? eventOf(term.get(key), key) : term.get(key);
}

function sent(events: ApiValue): ProducerSpec[] {
  return events.items().map((event) => ({
    queue: eventOf(event, 'name'),
    payload: event.is(/\.create\(\)$/) ? event.argumentOf(/\.create\(\)$/, 0) : event.get('data'),
    retry: (_around, _queue, consumers) => policyOf(consumers, event.isObject ? event : undefined),
  }));
}

/** An invocation is produced under its target's event, or its id if it has none. */
function invoked(call: ApiCall): ProducerSpec[] {
  return call
    .arg(1)
    .get('function')
    .alternatives()
    .map((target) => {
      const config = target.argumentOf(CREATED, 0);
      const trigger = triggersOf(config, target.argumentOf(CREATED, 1)).find((candidate) => !isCron(candidate));
      const queue = target.is(/referenceFunction\(\)$/)
        ? target.argumentOf(/./, 0).get('functionId')
        : trigger
          ? eventOf(trigger, 'event')
          : idOf(config);
      return { queue, payload: call.arg(1).get('data'), retry: (_around, _queue, consumers) => policyOf(consumers) };
    });
}

function functionsOf(call: ApiCall): ConsumerSpec[] {
  const config = call.arg(0);
  const triggers = triggersOf(config, call.arg(1));
  const names =
    triggers.length > 0 ? triggers.map((trigger) => (isCron(trigger) ? idOf(config) : eventOf(trigger, 'event'))) : [idOf(config)];
  const [limit] = config.get('concurrency').items();
  return names.map((queue) => ({
    queue,
    handler: call.arg(-1),
    options: config,
    concurrency: limit?.isObject ? limit.get('limit').number : limit?.number,
    onFailure: [config.get('onFailure')],
    route: (_, found) => [queue.string?.endsWith('*') ? { ...found, accepts: ({ text }) => fitsWildcard(found.queue.text, text) } : found],
  }));
}

const INVOCATION = `[{
    event: { id, name: QUEUE, data: payload },
    events: [{ id, name: QUEUE, data: payload }],
    attempt: attempt - 1,
    logger: console,
    step: {
      // A step that has finished is not run again, and its result comes back as JSON.
      async run(name, work) {
        if (!steps.has(id + name)) steps.set(id + name, JSON.stringify(await work() ?? null));
        return JSON.parse(steps.get(id + name));
      },
      async sleep() {},
      async sleepUntil() {},
      sendEvent: async (name) => console.log('step.sendEvent', name),
    },
  }]`;

export const inngest: Library = {
  name: 'inngest',
  packages: ['inngest'],
  receivers: ['inngest', 'step'],
  assumes: 'inngest',
  spelled: { receiver: 'inngest', methods: ['send', 'createFunction'] },
  shape: { payload: ['event.data', 'events.*.data'] },
  dispatchesOnPayload: false,
  ownQueues: 'inngest/',
  awaitedBy: ['cancelOn', 'waitForEvent'],
  mustBeServed: true,
  ignoredOptions: ignoredByInngest,
  steps: true,
  reproduction: { arguments: INVOCATION },
  producers: [
    { at: '{Inngest(),Inngest.Any(),**.client}.send', read: (call) => sent(call.arg(0)) },
    {
      at: '**.sendEvent',
      byName: true,
      read: (call) => (call.arg(-1).isObject || call.arg(-1).isList || !call.callee.is(/^\?/) ? sent(call.arg(-1)) : undefined),
    },
    { at: '{**.step,GetStepTools()}.invoke', read: invoked },
    {
      at: '**.createFunction',
      read: (call) =>
        triggersOf(call.arg(0), call.arg(1))
          .filter(isCron)
          .map((trigger) => {
            const [, timeZone = 'UTC', cron] = /^(?:TZ=(\S+)\s+)?(.+)/.exec(cronOf(trigger).string ?? '') ?? [];
            return { queue: idOf(call.arg(0)), schedule: { cron, timeZone }, retry: (_around, _queue, consumers) => policyOf(consumers) };
          }),
    },
  ],
  consumers: [{ at: '**.createFunction', read: functionsOf }],
};
