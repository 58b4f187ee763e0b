import humanInterval from 'human-interval';
import type { ApiCall, ApiValue } from '../../flow';
import { filesImportingPackage } from '../../index/module-graph';
import type { Backoff, RetryPolicy, Schedule } from '../../model/retry';
import { ignoredByAgenda } from '../ignored-options';
import type { ConsumerSpec, Library, ModelContext, ProducerSpec } from '../library';
import {
  builderOption,
  byLibrary,
  FOREVER,
  isCron,
  majorOf,
  NEVER,
  NO_BACKOFF,
  numberSetting,
  optionIn,
  settingOf,
  waitsOf,
  type Layer,
  type Option,
} from '../policy';

/** A running job has the instance too: `job.agenda`. */
const AGENDA = '{(),Agenda(),Pulse(),**.agenda}';
const KEPT = { keepCompleted: byLibrary(FOREVER), keepFailed: byLibrary(FOREVER) };
const ONE_TRY: RetryPolicy = { attempts: byLibrary(1), backoff: byLibrary(NO_BACKOFF), waits: [], ...KEPT };

/** Agenda reads intervals in words: `one minute`, `1 day and 2 hours`. A time of day, such as `tomorrow at noon`, is none. */
function intervalOf(term: ApiValue): number | undefined {
  const words = term.string?.replace(/^in /, '');
  return words === undefined
    ? term.number
    : /(second|minute|hour|day|week|month|year)s?$/.test(words)
      ? humanInterval(words) || undefined
      : undefined;
}

/** The stock strategies of version 6, with their defaults. */
const STRATEGIES: readonly { name: string; type: 'fixed' | 'linear' | 'exponential'; retries: number; delay: number; factor: number }[] = [
  { name: 'constant', type: 'fixed', retries: 3, delay: 1000, factor: 1 },
  { name: 'linear', type: 'linear', retries: 3, delay: 1000, factor: 1 },
  { name: 'exponential', type: 'exponential', retries: 3, delay: 1000, factor: 2 },
  { name: 'aggressive', type: 'exponential', retries: 3, delay: 100, factor: 2 },
  { name: 'relaxed', type: 'exponential', retries: 4, delay: 5000, factor: 3 },
  { name: 'standard', type: 'exponential', retries: 5, delay: 1000, factor: 2 },
];

function strategyPolicy(option: Option): RetryPolicy {
  const strategy = STRATEGIES.find(({ name }) => option.term.is(new RegExp(String.raw`\b${name}\(\)$`)));
  if (!strategy) return { attempts: settingOf<number>(option, undefined), backoff: settingOf(option, { type: 'custom' }), ...KEPT };
  const given = (key: string): number | undefined => option.term.argumentOf(/\(\)$/, 0).get(key).number;
  const { type } = strategy;
  const retries = option.term.argumentOf(/\(\)$/, 0).get('maxRetries').isGiven ? given('maxRetries') : strategy.retries;
  const attempts = settingOf(option, retries === undefined ? undefined : retries + 1);
  const jitter = given('jitter') ?? 0;
  const delayMs = given('delay') ?? strategy.delay;
  const factor = given('factor') ?? strategy.factor;
  const step = type === 'linear' ? (given('increment') ?? delayMs) : 0;
  const wait = (n: number): number => Math.min(given('maxDelay') ?? Infinity, delayMs * factor ** (n - 1) + step * (n - 1));
  return {
    attempts,
    backoff: settingOf<Backoff>(option, { type, delayMs }),
    waits: waitsOf(attempts, (n) => [wait(n) * (1 - jitter), wait(n) * (1 + jitter)]),
    ...KEPT,
  };
}

/** Pulse counts retries in `attempts`, and waits exponentially from 1 s unless `backoff` says otherwise. */
function pulsePolicy(retries: Option, backoff: Option | undefined): RetryPolicy {
  const attempts = numberSetting(retries, (value) => value + 1) ?? byLibrary(1);
  const type = backoff?.term.get('type').string === 'fixed' ? 'fixed' : 'exponential';
  const value: Backoff = { type, delayMs: backoff?.term.get('delay').number ?? 1000 };
  const wait = (n: number): number => (value.delayMs ?? 0) * (type === 'fixed' ? 1 : 2 ** (n - 1));
  return { attempts, backoff: backoff ? settingOf(backoff, value) : byLibrary(value), waits: waitsOf(attempts, wait), ...KEPT };
}

/** Only Pulse and version 6 retry, and only where the definition says so. */
function policyOf({ flow, version }: ModelContext, consumers: readonly ConsumerSpec[]): RetryPolicy {
  const layers = consumers.map(({ options }): Layer => ({ origin: 'consumer', options }));
  const backoff = optionIn(layers, 'backoff');
  if (filesImportingPackage(flow, '@pulsecron/pulse').length === 0)
    return backoff && majorOf(version, 6) >= 6 ? strategyPolicy(backoff) : ONE_TRY;
  const retries = optionIn(layers, 'attempts');
  return retries ? pulsePolicy(retries, backoff) : ONE_TRY;
}

/** From version 6, a definition or else the instance may have finished jobs removed. */
function removalOf(around: ModelContext, consumers: readonly ConsumerSpec[]): Partial<RetryPolicy> {
  const layers = [
    ...consumers.map(({ options }): Layer => ({ origin: 'consumer', options })),
    ...around.setups('instance').map(({ options }): Layer => ({ origin: 'queue', root: true, options })),
  ];
  const option = majorOf(around.version, 6) >= 6 ? optionIn(layers, 'removeOnComplete') : undefined;
  return option?.term.literal === true ? { keepCompleted: settingOf(option, NEVER) } : {};
}

/** The namespace of a `@JobsController` goes before the names of its jobs. */
function decoratedName(call: ApiCall, options: ApiValue): ApiValue {
  const name = options.get('name').or(call.decorated.name);
  const namespace = call.decorated.owner
    .decorator(/^JobsController\(\)$/)
    .argumentOf(/./, 0)
    .get('namespace');
  return namespace.isText ? name.joined([namespace, name], '.') : name;
}

function scheduleOf(interval: ApiValue, options: ApiValue): Schedule {
  const text = interval.string;
  const timeZone = options.get('timezone').string;
  return text !== undefined && isCron(text) ? { cron: text, timeZone } : { everyMs: intervalOf(interval), every: text };
}

function job(queue: ApiValue, payload: ApiValue, more: Partial<RetryPolicy> = {}, schedule?: Schedule): ProducerSpec {
  return {
    queue,
    payload,
    schedule,
    retry: (around, _, consumers) => ({ ...policyOf(around, consumers), ...removalOf(around, consumers), ...more }),
  };
}

/** `unique(query)` updates the job that matches the query. */
function uniqueKey(query: Option | undefined): RetryPolicy['dedupeKey'] {
  const parts = query?.term.entries().map(({ value }) => value) ?? [];
  const constant = parts.length > 0 && parts.every(({ values }) => values.length === 1 && values[0]?.kind === 'constant');
  return query && { ...settingOf(query, parts.map(({ template }) => template).join(', ') || undefined), option: 'unique', constant };
}

function built(call: ApiCall): ProducerSpec | undefined {
  if (call.later('save').length === 0 && !call.escapes) return undefined;
  const [repeat] = [...call.later('repeatEvery'), ...call.later('repeatAt')];
  const when = builderOption(call, 'schedule');
  const delayMs = when && intervalOf(when.term) !== undefined ? settingOf(when, intervalOf(when.term)) : undefined;
  return job(
    call.arg(0),
    call.arg(1),
    { delayMs, dedupeKey: uniqueKey(builderOption(call, 'unique')) },
    repeat && scheduleOf(repeat.arg(0), repeat.arg(1)),
  );
}

export const agenda: Library = {
  name: 'agenda',
  packages: ['agenda', '@hokify/agenda', '@pulsecron/pulse', '@agenda/agenda'],
  receivers: ['agenda', 'pulse'],
  assumes: 'agenda',
  implies: { name: 'agenda', path: 'Agenda()' },
  shape: { payload: ['attrs.data'] },
  dispatchesOnPayload: false,
  returnsHandle: [
    'database',
    'mongo',
    'name',
    'processEvery',
    'maxConcurrency',
    'defaultConcurrency',
    'lockLimit',
    'defaultLockLimit',
    'defaultLockLifetime',
  ],
  // Jobs are stored as BSON.
  keeps: ['Date', 'Buffer', 'BigInt'],
  builder: { from: 'create', commit: 'save' },
  ignoredOptions: ignoredByAgenda,
  done: { exactlyTwoParameters: true },
  failsQuietly: true,
  storesSchedules: true,
  cleanUp: {
    oneStore: true,
    methods: ['cancel'],
    signs: [['removeOnComplete'], ['agenda', 'deleteMany'], ['agendaJobs', 'deleteMany'], ['agendaJobs', 'expireAfterSeconds']],
  },
  reproduction: { arguments: '[{ attrs: { _id: id, name: QUEUE, data: payload, failCount: attempt - 1 }, async touch() {} }]' },
  producers: [
    { at: `${AGENDA}.now`, read: (call) => job(call.arg(0), call.arg(1)) },
    {
      at: `${AGENDA}.nowDebounced`,
      read: (call) => job(call.arg(0), call.arg(1), { dedupeKey: uniqueKey({ origin: 'call', term: call.arg(2) }) }),
    },
    {
      at: `${AGENDA}.schedule`,
      read: (call) =>
        call
          .arg(1)
          .items()
          .map((name) => job(name, call.arg(2), { delayMs: settingOf({ origin: 'call', term: call.arg(0) }, intervalOf(call.arg(0))) })),
    },
    {
      at: `${AGENDA}.every`,
      read: (call) =>
        call
          .arg(1)
          .items()
          .map((name) => job(name, call.arg(2), {}, scheduleOf(call.arg(0), call.arg(3)))),
    },
    { at: `${AGENDA}.create`, read: built },
    {
      at: 'Every',
      read: (call) => job(decoratedName(call, call.arg(1)), call.term(undefined), {}, scheduleOf(call.arg(0), call.arg(1))),
    },
  ],
  consumers: [
    {
      at: `${AGENDA}.define`,
      // Version 5 takes the options before the handler, and 6 after it.
      read: (call) => {
        const isHandlerLast = call.count < 3 || call.arg(1).isObject || (!call.arg(2).isObject && !call.arg(1).isFunction);
        const options = call.count < 3 ? undefined : call.arg(isHandlerLast ? 1 : 2);
        return { queue: call.arg(0), handler: call.arg(isHandlerLast ? -1 : 1), options, concurrency: options?.get('concurrency').number };
      },
    },
    {
      at: '{Define,Every}',
      read: (call) => {
        const options = call.arg(call.name === 'Every' ? 1 : 0);
        return {
          queue: decoratedName(call, options),
          handler: call.decorated.method,
          options,
          listed: call.decorated.owner,
        };
      },
    },
  ],
  setups: [
    { at: 'Agenda', read: (call) => ({ kind: 'instance', name: call.term(''), options: call.arg(0) }) },
    {
      at: `${AGENDA}.{on,once}`,
      read: (call) => {
        const [, name] = /^(?:fail|retry exhausted)(?::(.+))?$/.exec(call.arg(0).string ?? '') ?? [undefined, null];
        return name === null ? undefined : { kind: 'failure', name: call.term(name ?? '*'), handler: call.arg(1) };
      },
    },
    {
      at: `${AGENDA}.{on,once}`,
      read: (call) => {
        const [, event, name = '*'] = /^(success|complete)(?::(.+))?$/.exec(call.arg(0).string ?? '') ?? [];
        return event ? { kind: 'completion', name: call.term(name), handler: call.arg(1) } : undefined;
      },
    },
  ],
};
