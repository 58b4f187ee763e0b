import type { ApiCall, ApiValue } from '../../flow';
import type { RetryPolicy } from '../../model/retry';
import { behindFilter, eventFilter, jobByFilters, type Condition } from '../filters';
import { ignoredByInngest } from '../ignored-options';
import type { ConsumerSpec, Destination, Library, ModelContext, ProducerSpec } from '../library';
import { byLibrary, dedupeSetting, fitsWildcard, numberSetting, optionIn, waitsOf } from '../policy';
import { eventPosts, postedEvents } from './inngest-http';

const CREATED = /\.createFunction\(\)$/;
/** The service's waits, in seconds. Each has up to 30 s of jitter. */
const WAITS = [15, 30, 60, 120, 300, 600, 1200, 2400, 3600, 7200];

const triesOf = (options: ApiValue | undefined): RetryPolicy['attempts'] =>
  numberSetting(optionIn([{ origin: 'consumer', options }], 'retries'), (retries) => retries + 1) ?? byLibrary(5);

function policyOf(consumers: readonly ConsumerSpec[], event?: ApiValue): RetryPolicy {
  // Each function has its own `retries`. The producer is shown the one that tries most often.
  const [attempts = byLibrary(5)] = consumers
    .map(({ options }) => triesOf(options))
    .sort((a, b) => (b.value ?? Infinity) - (a.value ?? Infinity) || 0);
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
  (config.get('triggers').isDoubtful ? second : config.get('triggers').or(second))
    .items()
    .filter((trigger) => !trigger.isFunction && !trigger.is(/^invoke\(\)$/));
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

const filterOf = (trigger: ApiValue | undefined): Condition[] =>
  trigger?.isObject ? eventFilter(trigger.get('if').or(trigger.get('expression')).string) : [];

/** Where triggers of an event ask for some field's value, that value is the event's job. */
function byFilteredFields(around: ModelContext, found: Destination, field: (path: string) => ApiValue): Destination[] {
  const conditions = around.setups('trigger', found.queue).flatMap(({ options }) => filterOf(options));
  const job = jobByFilters(conditions, field);
  return job ? around.namesOf(job).map(({ text }) => ({ ...found, job: text })) : [found];
}

function sent(events: ApiValue): ProducerSpec[] {
  return events.items().map((event) => {
    const isCreated = event.is(/\.create\(\)$/);
    const payload = isCreated ? event.argumentOf(/\.create\(\)$/, 0) : event.get('data');
    const field = (path: string): ApiValue => payload.get(path);
    return {
      queue: eventOf(event, 'name'),
      payload,
      field,
      formerJob: null,
      route: (around, found) => byFilteredFields(around, found, field),
      retry: (_around, _queue, consumers) =>
        policyOf(consumers, isCreated ? event.argumentOf(/\.create\(\)$/, 1) : event.isObject ? event : undefined),
    };
  });
}

/** A function is invoked under its first event, or its id if it has none. */
function invokedAs(config: ApiValue, second: ApiValue): ApiValue {
  const trigger = triggersOf(config, second).find((candidate) => !isCron(candidate));
  return trigger ? eventOf(trigger, 'event') : idOf(config);
}

/** A reference holds only the id of a function, which may be another application's. */
function referenced(around: ModelContext, found: Destination): Destination[] {
  const events = around.setups('function', found.queue).flatMap(({ names: [event] = [] }) => (event ? around.namesOf(event) : []));
  return events.length > 0 ? events.map((queue) => ({ ...found, queue })) : [found];
}

const runs = (target: string | undefined, config: ApiValue | undefined): boolean =>
  target === undefined || config === undefined || (idOf(config).string ?? target) === target;

function invoked(call: ApiCall): ProducerSpec[] {
  return call
    .arg(1)
    .get('function')
    .alternatives()
    .map((fn) => {
      const isReference = fn.is(/referenceFunction\(\)$/);
      const id = isReference ? fn.argumentOf(/./, 0).get('functionId') : idOf(fn.argumentOf(CREATED, 0));
      const target = id.string;
      return {
        queue: isReference ? id : invokedAs(fn.argumentOf(CREATED, 0), fn.argumentOf(CREATED, 1)),
        route: isReference ? referenced : undefined,
        payload: call.arg(1).get('data'),
        target,
        retry: (_around, _queue, consumers) => policyOf(consumers.filter(({ options }) => runs(target, options))),
      };
    });
}

/** A function may have a limit for all its runs, and one for those that share a key. */
function concurrencyOf(config: ApiValue): Pick<ConsumerSpec, 'concurrency' | 'keyedConcurrency'> {
  const limits = config.get('concurrency').items();
  const isKeyed = (one: ApiValue): boolean => one.isObject && one.get('key').isGiven;
  const [whole, keyed] = [limits.find((one) => !isKeyed(one)), limits.find(isKeyed)];
  const limit = keyed?.get('limit').number;
  return {
    concurrency: whole?.isObject ? whole.get('limit').number : whole?.number,
    keyedConcurrency: limit === undefined ? undefined : { limit, key: keyed?.get('key').patterns[0] ?? '*' },
  };
}

function functionsOf(call: ApiCall): ConsumerSpec[] {
  const config = call.arg(0);
  const triggers = triggersOf(config, call.arg(1));
  const names =
    triggers.length > 0 ? triggers.map((trigger) => (isCron(trigger) ? idOf(config) : eventOf(trigger, 'event'))) : [idOf(config)];
  return names.map((queue, index) => ({
    queue,
    handler: call.arg(-1),
    options: config,
    ...concurrencyOf(config),
    onFailure: [config.get('onFailure')],
    retry: () => ({ attempts: triesOf(config) }),
    id: idOf(config).string,
    formerJob: null,
    route: (_, found) =>
      queue.string?.endsWith('*')
        ? [{ ...found, accepts: ({ text }) => fitsWildcard(found.queue.text, text) }]
        : [behindFilter(found.queue, filterOf(triggers[index]))],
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
    { at: '{step,**.step,GetStepTools()}.invoke', read: invoked },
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
  withoutPackage: { calls: eventPosts, read: (call) => postedEvents(call).flatMap(sent) },
  consumers: [{ at: '**.createFunction', read: functionsOf }],
  setups: [
    {
      at: '**.createFunction',
      read: (call) => [
        { kind: 'function', name: idOf(call.arg(0)), names: [invokedAs(call.arg(0), call.arg(1))] },
        ...triggersOf(call.arg(0), call.arg(1))
          .filter((trigger) => filterOf(trigger).length > 0)
          .map((trigger) => ({ kind: 'trigger', name: eventOf(trigger, 'event'), options: trigger })),
      ],
    },
  ],
};
