import type { ApiCall, ApiValue } from '../../flow';
import type { Retention, RetryPolicy, Setting } from '../../model/retry';
import { ignoredByPgBoss, singletonBlocks } from '../ignored-options';
import type { Library, ModelContext, Name, ProducerSpec } from '../library';
import {
  byLibrary,
  cronSchedule,
  dedupeSetting,
  durationOf,
  fitsWildcard,
  FOREVER,
  majorOf,
  NO_BACKOFF,
  numberSetting,
  optionIn,
  settingOf,
  waitsOf,
  type Layer,
  type Option,
} from '../policy';
import { pgBossRow } from '../stored/postgres';
import { isFromVersion } from '../pitfalls';
import { PG_BOSS_PITFALLS } from './pg-boss-pitfalls';
import { insertedJobs } from './pg-boss-sql';

const BOSS = '{(),PgBoss()}';
const MADE = /^(PgBoss)?\(\)$/;
const NEST_JOB = /^createJob\(\)$/;
const LATEST = 12;
const MAX_EXPONENT = 16;
const WEEK = { keep: 'limited', ageMs: 7 * 86_400_000 } as const;

/** 9: call, constructor. 10: call, queue, constructor. From 11 the constructor's options are ignored. */
function layersOf(call: ApiCall, options: ApiValue, around: ModelContext, queue: Name): Layer[] {
  const major = majorOf(around.version, LATEST);
  const own = call.callee.argumentOf(MADE, 0);
  const constructed = own.isObject ? own : around.setups('boss').find((setup) => setup.options?.isObject)?.options;
  const queues =
    major >= 10
      ? [...around.setups('update', queue), ...around.setups('queue', queue)].map((setup): Layer => ({
          origin: 'queue',
          options: setup.options,
        }))
      : [];
  return [{ origin: 'call', options }, ...queues, ...(major <= 10 ? [{ origin: 'queue' as const, root: true, options: constructed }] : [])];
}

function retentionOf(layers: readonly Layer[]): Setting<Retention> {
  for (const [unit, ms] of Object.entries({ Days: 86_400_000, Hours: 3_600_000, Minutes: 60_000, Seconds: 1000 })) {
    const option = optionIn(layers, `deleteAfter${unit}`);
    if (!option) continue;
    const age = option.term.number;
    return settingOf(option, age === 0 ? FOREVER : age === undefined ? undefined : { keep: 'limited', ageMs: age * ms });
  }
  return byLibrary(WEEK);
}

/** Seconds, or an interval in words. */
const delayOf = (option: Option | undefined): RetryPolicy['delayMs'] =>
  option && settingOf(option, option.term.number === undefined ? durationOf(option.term) : option.term.number * 1000);

function policyOf(layers: readonly Layer[], version: string | undefined): RetryPolicy {
  const major = majorOf(version, LATEST);
  const [delay, growing] = [optionIn(layers, 'retryDelay'), optionIn(layers, 'retryBackoff')];
  const isGrowing = growing?.term.literal === true;
  const own = optionIn(layers, 'retryLimit');
  // In 9, a call's 0 loses to the constructor, and a delay or backoff alone allows one retry.
  const limit = major <= 9 && own?.term.number === 0 ? (optionIn(layers.slice(1), 'retryLimit') ?? own) : own;
  const floor = major <= 9 && (isGrowing || Boolean(delay?.term.number)) ? 2 : 1;
  const attempts = numberSetting(limit, (retries) => Math.max(floor, retries + 1)) ?? byLibrary(major <= 9 ? floor : 3);
  const seconds = delay ? delay.term.number : 0;
  const isAdded = major === 11 || /^12\.[0-5]\./.test(version ?? '');
  // From 11 to 12.25, a back-off with no delay doubles nothing.
  const hasFloor = major <= 10 || version === undefined || isFromVersion(version, '12.26');
  const delayMs = seconds === undefined ? null : (isGrowing && hasFloor ? Math.max(1, seconds) : seconds) * 1000;
  const maxDelayMs = (optionIn(layers, 'retryDelayMax')?.term.number ?? Infinity) * 1000;
  const source = isGrowing ? growing : delay;
  const expiry = (
    [
      ['expireInSeconds', 1000],
      ['expireInMinutes', 60_000],
      ['expireInHours', 3_600_000],
    ] as const
  )
    .slice(0, major >= 11 ? 1 : undefined)
    .flatMap(([key, unit]) => numberSetting(optionIn(layers, key), (value) => value * unit) ?? []);
  return {
    attempts,
    backoff:
      source && (isGrowing || delayMs !== 0)
        ? settingOf(source, { type: isGrowing ? 'exponential' : 'fixed', delayMs })
        : byLibrary(NO_BACKOFF),
    waits: waitsOf(attempts, (n) => {
      if (delayMs === null || !isGrowing) return delayMs ?? undefined;
      const growth = 2 ** (Math.min(n, MAX_EXPONENT) - 1);
      const wait = (spread: number): number => Math.min(maxDelayMs, isAdded ? delayMs + 1000 * growth * spread : delayMs * growth * spread);
      return [wait(1), wait(2)];
    }),
    delayMs: delayOf(optionIn(layers.slice(0, 1), 'startAfter')),
    timeoutMs: expiry[0] ?? byLibrary(900_000),
    dedupeKey: dedupeSetting(optionIn(layers.slice(0, 1), 'singletonKey'), 'singletonKey'),
    keepCompleted: retentionOf(layers),
    keepFailed: retentionOf(layers),
  };
}

function schemaOf(call: ApiCall): ApiValue | undefined {
  const given = call.callee.argumentOf(MADE, 0);
  return given.isObject ? given.get('schema').or('pgboss') : given.isText ? call.term('pgboss') : undefined;
}

function sent(call: ApiCall, queue: ApiValue, payload: ApiValue, options: ApiValue): ProducerSpec {
  return {
    queue,
    payload,
    options,
    attempts: options.get('retryLimit'),
    prefix: schemaOf(call),
    retry: (around, name) => policyOf(layersOf(call, options, around, name), around.version),
  };
}

const BOSS_JOB = '{ id, name: QUEUE, data: payload, retryCount: attempt - 1 }';

export const pgBoss: Library = {
  name: 'pg-boss',
  packages: ['pg-boss', '@apricote/nest-pg-boss'],
  receivers: ['boss', 'queue'],
  assumes: 'boss',
  shape: { payload: ['data', '*.data', '0.data'] },
  returnsHandle: ['start'],
  joinsTransaction: 'by option',
  keyBlocks: singletonBlocks,
  ignoredOptions: ignoredByPgBoss,
  acknowledgement: { by: ['complete', 'deleteJob'] },
  batches: true,
  failsByResult: ({ spec }) => spec.options?.get('perJobResults').literal === true,
  ...PG_BOSS_PITFALLS,
  failsQuietly: true,
  storesSchedules: true,
  scheduleIds: { schedule: [[3, 'key']] },
  record: pgBossRow,
  reproduction: {
    arguments: ({ code, version }) => (majorOf(version, 10) < 10 && !code.includes('batchSize') ? `[${BOSS_JOB}]` : `[[${BOSS_JOB}]]`),
  },
  producers: [
    {
      at: `${BOSS}.{send,sendAfter,sendOnce,sendSingleton,sendThrottled,sendDebounced,upsert}`,
      read: (call) => {
        const request = call.arg(0);
        const spec = request.isObject
          ? sent(call, request.get('name'), request.get('data'), request.get('options'))
          : sent(call, request, call.arg(1), call.arg(2));
        const slot = /^send(Throttled|Debounced)$/.test(call.name) && call.arg(4).isGiven ? call.arg(4) : undefined;
        const dedupeKey = slot && dedupeSetting({ origin: 'call', term: slot }, 'key');
        if (dedupeKey) return { ...spec, retry: (...args) => ({ ...spec.retry(...args), dedupeKey }) };
        const after = call.name === 'sendAfter' ? { origin: 'call' as const, term: call.arg(3) } : undefined;
        const delayMs = delayOf(after);
        return delayMs ? { ...spec, retry: (...args) => ({ ...spec.retry(...args), delayMs }) } : spec;
      },
    },
    {
      at: `${BOSS}.insert`,
      read: (call) =>
        call.arg(0).isText || call.arg(1).isList
          ? call
              .arg(1)
              .items()
              .map((job) => sent(call, call.arg(0), job.get('data'), job))
          : call
              .arg(0)
              .items()
              .map((job) => sent(call, job.get('name'), job.get('data'), job)),
    },
    {
      at: `${BOSS}.flow`,
      read: (call) =>
        call
          .arg(0)
          .items()
          .map((job) => sent(call, job.get('name'), job.get('data'), job.get('options'))),
    },
    {
      at: 'createJob().Inject()<injected>.{send,sendAfter,sendOnce,sendSingleton,sendThrottled,sendDebounced}',
      read: (call) => sent(call, call.callee.argumentOf(NEST_JOB, 0), call.arg(0), call.arg(1)),
    },
    {
      at: `${BOSS}.schedule`,
      read: (call) => ({
        ...sent(call, call.arg(0), call.arg(2), call.arg(3)),
        schedule: cronSchedule(call.arg(1), call.arg(3).get('tz').or('UTC')),
      }),
    },
    {
      at: `${BOSS}.publish`,
      read: (call) => ({
        ...sent(call, call.arg(0), call.arg(1), call.arg(2)),
        // An event reaches the queues that subscribe to it.
        route: (around, event) => {
          const queues = around
            .setups('subscription', event.queue)
            .flatMap(({ names: [queue] = [] }) => (queue ? around.namesOf(queue) : []));
          return queues.length > 0 ? queues.map((queue) => ({ queue, job: null })) : [event];
        },
      }),
    },
  ],
  inText: {
    words: ['pgboss'],
    read: (call) =>
      insertedJobs(call).map(({ name, data, options }) => ({
        queue: name,
        payload: data,
        retry: ({ version }) => policyOf([{ origin: 'call', options }], version),
      })),
  },
  consumers: [
    {
      at: `${BOSS}.work`,
      read: (call) => ({
        queue: call.arg(0),
        handler: call.arg(-1),
        prefix: schemaOf(call),
        options: call.count > 2 ? call.arg(1) : undefined,
        concurrency: call.count > 2 ? call.arg(1).get('localConcurrency').or(call.arg(1).get('teamConcurrency')).number : undefined,
        route: (around, found) => [
          majorOf(around.version, LATEST) <= 9 && call.arg(0).string?.includes('*')
            ? { ...found, accepts: (queue) => fitsWildcard(found.queue.text, queue.text) }
            : found,
        ],
      }),
    },
    {
      at: 'createJob().Handle',
      read: (call) => ({ queue: call.callee.argumentOf(NEST_JOB, 0), handler: call.decorated.method, listed: call.decorated.owner }),
    },
    // Before version 7, `subscribe` registered a handler.
    { at: `${BOSS}.subscribe`, read: (call) => (call.arg(-1).isFunction ? { queue: call.arg(0), handler: call.arg(-1) } : undefined) },
    { at: `${BOSS}.fetch`, read: (call) => ({ queue: call.arg(0), handler: call.enclosing, fetches: '' }) },
  ],
  setups: [
    { at: `${BOSS}.{createQueue,updateQueue}`, read: (call) => ({ kind: 'queue', name: call.arg(0), options: call.arg(1) }) },
    { at: `${BOSS}.updateQueue`, read: (call) => ({ kind: 'update', name: call.arg(0), options: call.arg(1) }) },
    {
      at: `${BOSS}.subscribe`,
      read: (call) => (call.arg(-1).isFunction ? undefined : { kind: 'subscription', name: call.arg(0), names: [call.arg(1)] }),
    },
    { at: `${BOSS}.start`, read: (call) => ({ kind: 'started', name: call.term(''), options: call.callee }) },
    {
      at: `${BOSS}.{on,once,addListener}`,
      read: (call) =>
        call.arg(0).patterns.some((event) => event === 'error' || event === '*')
          ? { kind: 'error', name: call.term(''), options: call.callee }
          : undefined,
    },
    { at: '{,PgBoss}', read: (call) => ({ kind: 'boss', name: call.term(''), options: call.arg(0) }) },
  ],
  deadLetters: (around, { queue }, ends) =>
    [...around.setups('queue', queue), ...ends].flatMap(({ options }) => {
      const target = options?.get('deadLetter');
      const place = target?.place;
      return target && place
        ? around
            .namesOf(target)
            .filter(({ text }) => text !== '*')
            .map(({ text }) => ({ queue: text, place }))
        : [];
    }),
};
