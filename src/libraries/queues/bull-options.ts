import type { ApiValue } from '../../flow';
import type { Backoff, Retention, RetryPolicy, Schedule, Setting } from '../../model/retry';
import type { ModelContext, Name, SetupSpec, SiteRule } from '../library';
import {
  byLibrary,
  cronSchedule,
  dedupeSetting,
  FOREVER,
  NEVER,
  NO_BACKOFF,
  numberSetting,
  optionIn,
  overridesOf,
  settingOf,
  waitsOf,
  type Layer,
  type Option,
} from '../policy';

// What Bull, BullMQ and their NestJS modules share.

function backoffOf(term: ApiValue): Backoff | undefined {
  if (!term.isObject) return term.number === undefined ? undefined : { type: 'fixed', delayMs: term.number };
  const type = term.get('type').string;
  if (type === undefined) return undefined;
  return type === 'fixed' || type === 'exponential'
    ? { type, delayMs: term.get('delay').isGiven ? (term.get('delay').number ?? null) : 0 }
    : { type: 'custom' };
}

function retentionOf(option: Option | undefined): Setting<Retention> {
  if (!option) return byLibrary(FOREVER);
  const { term } = option;
  if (typeof term.literal === 'boolean') return settingOf(option, term.literal ? NEVER : FOREVER);
  const count = term.isObject ? term.get('count').number : term.number;
  const age = term.isObject ? term.get('age').number : undefined;
  if (count === 0) return settingOf(option, NEVER);
  return settingOf<Retention>(
    option,
    count === undefined && !term.isObject ? undefined : { keep: 'limited', count, ageMs: age === undefined ? undefined : age * 1000 },
  );
}

const maySpread = (option: ApiValue | undefined): boolean => option?.isDoubtful === true && option.isGiven;

/** The call beats the defaults key by key, and so does a key that it gives as `undefined`. `growth` is the nth exponential wait, in delays. */
export function bullPolicy(layers: readonly Layer[], growth: (n: number) => number, worker?: ApiValue): RetryPolicy {
  const option = (key: string): Option | undefined => optionIn(layers, key, true);
  const retention = (key: string): Setting<Retention> =>
    retentionOf(option(key) ?? optionIn([{ origin: 'consumer', options: worker }], key));
  const attempts = numberSetting(option('attempts'), (value) => Math.max(1, value)) ?? byLibrary(1);
  const given = option('backoff');
  const backoff = given ? settingOf(given, backoffOf(given.term)) : byLibrary(NO_BACKOFF);
  const { type, delayMs } = backoff.value ?? {};
  const jitter = (given?.term.isObject ? given.term.get('jitter').number : undefined) ?? 0;
  const atCall = layers.filter(({ origin }) => origin === 'call');
  return {
    attempts,
    backoff,
    waits: waitsOf(attempts, (n) => {
      if (type === 'none') return 0;
      const wait = typeof delayMs === 'number' ? delayMs * (type === 'exponential' ? growth(n) : 1) : undefined;
      return wait === undefined ? undefined : [wait * (1 - jitter), wait];
    }),
    delayMs: numberSetting(option('delay')),
    dedupeKey:
      dedupeSetting(optionIn(atCall, 'jobId'), 'jobId') ??
      dedupeSetting(optionIn(atCall, 'deduplication.id'), 'deduplication') ??
      dedupeSetting(optionIn(atCall, 'debounce.id'), 'debounce'),
    keepCompleted: retention('removeOnComplete'),
    keepFailed: retention('removeOnFail'),
    open: atCall.some(({ options }) => ['attempts', 'jobId'].some((key) => maySpread(options?.get(key)))) || undefined,
  };
}

/** A listener for failed or for completed jobs. */
export function listener(event: ApiValue, name: ApiValue, handler: ApiValue): SetupSpec | undefined {
  const [, state] = /^(?:global:)?(failed|completed)$/.exec(event.string ?? '') ?? [];
  return state ? { kind: state === 'failed' ? 'failure' : 'completion', name, handler } : undefined;
}

export function repeatOf(repeat: ApiValue): Schedule | undefined {
  if (!repeat.isObject) return undefined;
  const [cron, every] = [repeat.get('pattern').or(repeat.get('cron')), repeat.get('every')];
  return { ...cronSchedule(cron, repeat.get('tz')), everyMs: every.number, ...overridesOf(cron.or(every)) };
}

/** A queue's options in NestJS: `registerQueue` is laid over `forRoot` one level deep, so its own key replaces the root's whole value. */
export function nestOption(around: ModelContext, queue: Name, key: string): Layer {
  const registrations = around.setups('queue', queue);
  const [nearest] = registrations;
  // A module that only repeats the name shares the queue that another module configures.
  const own = registrations.find(({ options }) => options?.get(key).isGiven && !options.get(key).isDoubtful);
  const isOverruled =
    nearest &&
    own &&
    nearest !== own &&
    registrations.length > 1 &&
    nearest.place.file.split('/').slice(0, -1).join('/') === around.file.split('/').slice(0, -1).join('/');
  if (own && !isOverruled) return { origin: 'queue', options: own.options?.get(key) };
  const configKey = nearest?.names?.[0]?.string ?? '';
  const root = around.setups('root').find(({ name }) => (name.string ?? '') === configKey);
  return { origin: 'queue', root: true, options: root?.options?.get(key) };
}

/** The options of an async registration come from its factory or its class. */
function asyncOptions(options: ApiValue, method: string): ApiValue {
  return options
    .get('useFactory')
    .result()
    .or(options.get('useClass').or(options.get('useExisting')).instance().get(method).result());
}

export const nestSetups: SiteRule<SetupSpec>[] = [
  {
    at: 'BullModule.{registerQueue,registerQueueAsync}',
    read: (call) =>
      Array.from({ length: call.count }, (_, index) => call.arg(index))
        .flatMap((arg) => arg.items())
        .map((options) => ({
          kind: 'queue',
          name: options.get('name').or('default'),
          names: [options.get('configKey')],
          options: call.name === 'registerQueue' ? options : asyncOptions(options, 'createRegisterQueueOptions'),
        })),
  },
  {
    at: 'BullModule.{forRoot,forRootAsync}',
    read: (call) => ({
      kind: 'root',
      name: call.count > 1 ? call.arg(0) : call.term(''),
      options: call.name === 'forRoot' ? call.arg(-1) : asyncOptions(call.arg(-1), 'createSharedConfiguration'),
    }),
  },
];

export const INJECTED = /^(InjectQueue|getQueueToken)\(\)$/;
export const INJECTED_QUEUE = '{InjectQueue,getQueueToken}()<injected>';
export const injectedName = (handle: ApiValue): ApiValue => handle.argumentOf(INJECTED, 0).or('default');
