import type { PackageCall } from '../../flow/package-call';
import type { Term } from '../../flow/term';
import type { Backoff, RetryPolicy, Schedule } from '../../model/retry';
import type { ConsumerSpec, Library, ProducerSpec } from '../library';
import { FOREVER, NO_BACKOFF, builderOption, byLibrary, durationOf, isCron, majorOf, optionIn, settingOf, waitsOf } from '../policy';

/** A running job has the instance too: `job.agenda`. */
const AGENDA = '{(),Agenda(),Pulse(),**.agenda}';
const PRESET_RETRIES: Readonly<Record<string, number>> = { aggressive: 3, relaxed: 4, standard: 5 };

/** Only version 6 retries, and only where the definition has a `backoff`. */
function policyOf(version: string | undefined, consumers: readonly ConsumerSpec[]): RetryPolicy {
  const kept = { keepCompleted: byLibrary(FOREVER), keepFailed: byLibrary(FOREVER) };
  const option =
    majorOf(version, 6) >= 6
      ? optionIn(
          consumers.map(({ options }) => ({ origin: 'consumer', options })),
          'backoff',
        )
      : undefined;
  if (!option) return { attempts: byLibrary(1), backoff: byLibrary(NO_BACKOFF), waits: [], ...kept };
  const strategy = ['constant', 'linear', 'exponential', ...Object.keys(PRESET_RETRIES)].find((name) =>
    option.term.is(new RegExp(String.raw`\b${name}\(\)$`)),
  );
  const settings = option.term.argumentOf(/\(\)$/, 0);
  const retries = strategy && (settings.get('maxRetries').number ?? PRESET_RETRIES[strategy] ?? 3);
  const attempts = settingOf(option, typeof retries === 'number' ? retries + 1 : undefined);
  const [delayMs, factor] = [settings.get('delay').number ?? 1000, settings.get('factor').number ?? 2];
  const backoff: Backoff =
    strategy === 'constant'
      ? { type: 'fixed', delayMs }
      : strategy === 'exponential' || strategy === 'linear'
        ? { type: strategy, delayMs }
        : { type: 'custom' };
  const step = settings.get('increment').number ?? delayMs;
  const wait = (n: number): number | undefined =>
    ({ fixed: delayMs, linear: delayMs + step * (n - 1), exponential: delayMs * factor ** (n - 1), custom: undefined, none: 0 })[
      backoff.type
    ];
  return { attempts, backoff: settingOf(option, backoff), waits: waitsOf(attempts, wait), ...kept };
}

function scheduleOf(interval: Term, options: Term): Schedule {
  const text = interval.string;
  const timeZone = options.get('timezone').string;
  return text !== undefined && isCron(text) ? { cron: text, timeZone } : { everyMs: durationOf(interval), every: text };
}

function job(queue: Term, payload: Term, more: Partial<RetryPolicy> = {}, schedule?: Schedule): ProducerSpec {
  return { queue, payload, schedule, retry: (around, _, consumers) => ({ ...policyOf(around.version, consumers), ...more }) };
}

/** `unique(query)` updates the job that matches the query. */
function uniqueKey(call: PackageCall): RetryPolicy['dedupeKey'] {
  const query = builderOption(call, 'unique');
  const parts = query?.term.entries().map(({ value }) => value) ?? [];
  const constant = parts.length > 0 && parts.every(({ values }) => values.length === 1 && values[0]?.kind === 'constant');
  return query && { ...settingOf(query, parts.map(({ template }) => template).join(', ') || undefined), option: 'unique', constant };
}

function built(call: PackageCall): ProducerSpec | undefined {
  if (call.later('save').length === 0 && !call.escapes) return undefined;
  const [repeat] = [...call.later('repeatEvery'), ...call.later('repeatAt')];
  const when = builderOption(call, 'schedule');
  const delayMs = when && durationOf(when.term) !== undefined ? settingOf(when, durationOf(when.term)) : undefined;
  return job(call.arg(0), call.arg(1), { delayMs, dedupeKey: uniqueKey(call) }, repeat && scheduleOf(repeat.arg(0), repeat.arg(1)));
}

export const agenda: Library = {
  name: 'agenda',
  packages: ['agenda', '@hokify/agenda', '@pulsecron/pulse', '@agenda/agenda'],
  receivers: 'agenda|pulse',
  assumes: 'agenda',
  implies: { name: 'agenda', path: 'Agenda()' },
  shape: { payload: ['attrs.data'] },
  dispatchesOnPayload: false,
  producers: [
    { at: `${AGENDA}.{now,nowDebounced}`, read: (call) => job(call.arg(0), call.arg(1)) },
    {
      at: `${AGENDA}.schedule`,
      read: (call) =>
        call
          .arg(1)
          .items()
          .map((name) => job(name, call.arg(2), { delayMs: settingOf({ origin: 'call', term: call.arg(0) }, durationOf(call.arg(0))) })),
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
      read: (call) => job(call.arg(1).get('name').or(call.decorated.name), call.term(undefined), {}, scheduleOf(call.arg(0), call.arg(1))),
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
          queue: options.get('name').or(call.decorated.name),
          handler: call.decorated.method,
          options,
          listed: call.decorated.owner,
        };
      },
    },
  ],
  setups: [
    {
      at: `${AGENDA}.{on,once}`,
      read: (call) => {
        const [, name] = /^(?:fail|retry exhausted)(?::(.+))?$/.exec(call.arg(0).string ?? '') ?? [undefined, null];
        return name === null ? undefined : { kind: 'failure', name: call.term(name ?? '*'), handler: call.arg(1) };
      },
    },
  ],
};
