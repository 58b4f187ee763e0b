import { callsAt, type ApiValue, type Flow } from '../flow';
import { spansLine, type Place } from '../model/place';
import type { RetryPolicy } from '../model/retry';
import { defineQuery } from '../query/define';
import { placeOf } from '../syntax/place';
import type { ModelContext, Name, Setup } from './library';
import { isFromVersion } from './pitfalls';
import { majorOf } from './policy';

/** One end of a chain, as its call spells it. */
export interface OptionSite {
  method: string;
  /** What is called, with the calls that made it. */
  handle: ApiValue;
  arg(index: number): ApiValue;
  options?: ApiValue;
  payload?: ApiValue;
  around: ModelContext;
}

export type ProducerOptions = OptionSite & { retry: RetryPolicy };

export interface OptionScene {
  queue: Name;
  producers: readonly ProducerOptions[];
  consumers: readonly OptionSite[];
}

export type Why =
  | 'misplaced'
  | 'processing'
  | 'batch'
  | 'unknown'
  | 'noRetries'
  | 'replaced'
  | 'flow'
  | 'repeat'
  | 'template'
  | 'inactive'
  | 'secondCreate'
  | 'loses'
  | 'tooLong'
  | 'singleton'
  | 'noPolicy'
  | 'synchronous'
  | 'noStrategy';

export interface IgnoredOption {
  at: Place;
  option: string;
  why: Why;
  /** Where it belongs, or what it is called, as code. */
  instead: string;
  /** `instead` is a key of the very object that holds the option. */
  nestsInPlace?: boolean;
  /** Nothing behaves otherwise than the code around it suggests. */
  harmless?: boolean;
  /** Whether it may have a use after all, given the producers of every job on the queue. */
  mayServe?(neighbours: readonly ProducerOptions[]): boolean;
}

const TRIES = ['attempts', 'retries', 'retry', 'maxAttempts', 'maxRetries', 'retryLimit', 'maximumAttempts', 'max_attempts'];
const WAITS = ['backoff', 'retryDelay', 'retryBackoff'];
const except = (keys: readonly string[], ...own: string[]): string[] => keys.filter((key) => !own.includes(key));

/** Those of the keys that an object is written with. */
function written(
  options: ApiValue | undefined,
  keys: readonly string[] | ((key: string) => boolean),
  why: Why,
  instead: string,
): IgnoredOption[] {
  return (options?.isObject ? options.entries() : []).flatMap(({ key: { string: option }, value, at }) => {
    const isListed = option !== undefined && (typeof keys === 'function' ? keys(option) : keys.includes(option));
    return isListed && at && value.isGiven ? [{ at: placeOf(at.module, at.span), option, why, instead }] : [];
  });
}

const inPlace = (found: IgnoredOption): IgnoredOption => ({ ...found, nestsInPlace: true });

/** It is known whether the options have this key: no spread or argument that cannot be followed may bring it. */
export const isPlain = (options: ApiValue | undefined, key: string): boolean =>
  !options?.isGiven || (options.isObject && !(options.get(key).isDoubtful && options.get(key).isGiven));

/** A backoff counts only between tries. One in a queue's defaults may be there for another job of that queue. */
function idleBackoff({ producers }: OptionScene, instead: string): IgnoredOption[] {
  return producers.flatMap(({ retry: { attempts, backoff }, options }): IgnoredOption[] => {
    const { file, line, column, origin } = backoff ?? {};
    if (file === undefined || line === undefined || attempts.value !== 1 || attempts.env || !isPlain(options, 'attempts')) return [];
    if (attempts.origin !== 'library' && (attempts.origin !== origin || backoff?.root)) return [];
    return [
      {
        at: { file, line, column },
        option: 'backoff',
        why: 'noRetries',
        instead,
        harmless: attempts.origin !== 'library' || backoff?.root,
        mayServe: (neighbours) =>
          neighbours.some(({ retry }) => retry.attempts.value !== 1 && retry.backoff?.file === file && retry.backoff.line === line),
      },
    ];
  });
}

/** Retry options under a key that only looks like `defaultJobOptions`. */
function misnamedDefaults(options: ApiValue | undefined): IgnoredOption[] {
  const holdsTries = (key: string): boolean => written(options?.get(key), ['attempts'], 'unknown', '').length > 0;
  const isMisnamed = (key: string): boolean =>
    key !== 'defaultJobOptions' && /^(default|job)\w*opt|^defaults$/i.test(key) && holdsTries(key);
  return options?.get('defaultJobOptions').isGiven ? [] : written(options, isMisnamed, 'unknown', 'defaultJobOptions');
}

/** An item of `addBulk` has its options under `opts`. */
function besideOpts({ method, arg }: OptionSite): IgnoredOption[] {
  const items = method === 'addBulk' ? arg(0).items() : [];
  return items
    .filter((item) => !item.get('opts').isGiven)
    .flatMap((item) => written(item, ['attempts', 'backoff', 'options'], 'misplaced', 'opts').map(inPlace));
}

function bullFamily(scene: OptionScene, optionsOf: (site: OptionSite) => ApiValue): IgnoredOption[] {
  const { queue, producers, consumers } = scene;
  const [around] = [...producers, ...consumers].map((site) => site.around);
  const registered = around?.setups('queue', queue).map(({ options }) => options) ?? [];
  const roots = registered.length > 0 ? (around?.setups('root').map(({ options }) => options) ?? []) : [];
  const queues = [...producers.map(optionsOf), ...registered, ...roots];
  const ownDefaults = registered.map((options) => options?.get('defaultJobOptions')).filter((defaults) => defaults?.isObject);
  const isReplaced =
    ownDefaults.length > 0 &&
    ownDefaults.every((defaults) => isPlain(defaults, 'attempts')) &&
    roots.length === 1 &&
    producers.some(({ retry }) => retry.attempts.origin === 'library');
  // One object often serves both ends, and then it is read at the other.
  const isShared = (at: Place, neighbours: readonly ProducerOptions[]): boolean =>
    neighbours.some(
      (site) =>
        spansLine(at, site.retry.attempts) ||
        spansLine(at, optionsOf(site).get('defaultJobOptions.attempts').place) ||
        !isPlain(optionsOf(site), 'defaultJobOptions'),
    );
  const unread = consumers
    .flatMap((site) => written(optionsOf(site).get('defaultJobOptions'), ['attempts'], 'processing', 'defaultJobOptions'))
    .map((found): IgnoredOption => ({
      ...found,
      harmless: producers.every(({ retry }) => retry.attempts.origin !== 'library'),
      mayServe: (neighbours) => neighbours.length === 0 || isShared(found.at, neighbours),
    }));
  return [
    ...idleBackoff(scene, 'attempts'),
    ...queues.flatMap((options) => [
      ...written(options, [...TRIES, ...WAITS], 'misplaced', 'defaultJobOptions').map(inPlace),
      ...misnamedDefaults(options),
      ...written(options?.get('settings'), [...TRIES, ...WAITS], 'misplaced', 'defaultJobOptions'),
      ...written(options?.get('defaultJobOptions'), except([...TRIES, ...WAITS], 'attempts', 'backoff'), 'unknown', 'attempts, backoff'),
    ]),
    ...producers.flatMap(({ options, payload }) => [
      ...written(options, except([...TRIES, ...WAITS], 'attempts', 'backoff'), 'unknown', 'attempts, backoff'),
      ...(!options?.isGiven && written(payload, ['backoff', 'removeOnComplete'], 'misplaced', '').length > 0
        ? written(payload, ['attempts'], 'misplaced', 'add(name, data, options)')
        : []),
    ]),
    ...producers.flatMap(besideOpts),
    ...producers.flatMap(({ options }) =>
      written(options?.get('repeat'), ['attempts', 'backoff'], 'misplaced', 'add(name, data, options)'),
    ),
    ...(isReplaced ? written(roots[0]?.get('defaultJobOptions'), ['attempts'], 'replaced', 'registerQueue') : []),
    ...unread,
  ];
}

/** Only a Worker's settings are asked for a backoff of the application's own. */
function missingStrategy({ producers, consumers }: OptionScene): IgnoredOption[] {
  const lacksIt = ({ options }: OptionSite): boolean =>
    isPlain(options, 'settings') &&
    isPlain(options?.get('settings'), 'backoffStrategy') &&
    !['backoffStrategy', 'backoffStrategies'].some((key) => options?.get(`settings.${key}`).isGiven);
  if (consumers.length === 0 || !consumers.every(lacksIt)) return [];
  return producers.flatMap(({ retry: { attempts, backoff } }): IgnoredOption[] => {
    const { file, line, column, value } = backoff ?? {};
    const isAsked = value?.type === 'custom' && attempts.value !== 1 && file !== undefined && line !== undefined;
    return isAsked ? [{ at: { file, line, column }, option: 'backoff', why: 'noStrategy', instead: 'settings.backoffStrategy' }] : [];
  });
}

/** A queue that a wrapper makes has a set-up for each caller, and each of its jobs asks about all of them. */
const ignoredDefaults = defineQuery({ onCycle: [] }, (_flow: Flow, { options }: Setup): IgnoredOption[] => {
  const defaults = options?.get('defaultJobOptions');
  return [
    ...written(defaults, ['timeout'], 'unknown', 'AbortSignal.timeout()'),
    ...written(defaults, ['jobId'], 'misplaced', 'add(name, data, { jobId })'),
  ];
});

export function ignoredByBullmq(scene: OptionScene): IgnoredOption[] {
  const { queue, producers, consumers } = scene;
  const optionsOf = (site: OptionSite): ApiValue =>
    consumers.includes(site) && site.options ? site.options : site.handle.argumentOf(/^Queue(Pro)?\(\)$/, 1);
  const atProducer = ({ handle, method, options, arg, around, retry }: ProducerOptions): IgnoredOption[] => {
    const isFlow = handle.is(/FlowProducer/);
    const created = around.setups('created', queue);
    return [
      ...written(options, ['timeout'], 'unknown', 'AbortSignal.timeout()'),
      ...created.flatMap((setup) => ignoredDefaults(around.flow, setup)),
      ...(isFlow ? written(handle.argumentOf(/^FlowProducer(Pro)?\(\)$/, 0), ['defaultJobOptions'], 'flow', 'queuesOptions') : []),
      ...(isFlow && retry.attempts.origin === 'library' && isPlain(options, 'attempts')
        ? created.flatMap((setup) => written(setup.options?.get('defaultJobOptions'), ['attempts'], 'flow', 'queuesOptions'))
        : []),
      ...(method === 'upsertJobScheduler'
        ? written(arg(2), (key) => !['name', 'data', 'opts'].includes(key), 'template', 'data, opts')
        : []),
      ...(method === 'add' && majorOf(around.version, 5) >= 6 ? written(options, ['repeat'], 'repeat', 'upsertJobScheduler') : []),
    ];
  };
  return [
    ...bullFamily(scene, optionsOf),
    ...consumers.flatMap(({ options, method }) =>
      method === 'registerQueue' ? [] : written(options, [...TRIES, ...WAITS], 'misplaced', 'new Queue(name, { defaultJobOptions })'),
    ),
    ...producers.flatMap(atProducer),
    ...missingStrategy(scene),
  ];
}

export function ignoredByBull(scene: OptionScene): IgnoredOption[] {
  return [
    ...bullFamily(scene, ({ handle }) => handle.argumentOf(/^(Queue)?\(\)$/, 2).or(handle.argumentOf(/^(Queue)?\(\)$/, 1))),
    ...scene.consumers.flatMap(({ options }) => written(options, [...TRIES, ...WAITS], 'misplaced', 'defaultJobOptions')),
  ];
}

export function ignoredByBeeQueue(scene: OptionScene): IgnoredOption[] {
  const inactive = scene.producers.flatMap(({ retry: { attempts, backoff }, around }) => {
    const { file, line, column, value } = backoff ?? {};
    const isWaiting = attempts.value !== 1 && (value?.type === 'fixed' || value?.type === 'exponential');
    const settings = around.setups('created', scene.queue).map(({ options }) => options);
    const isOff =
      settings.length > 0 &&
      settings.every(
        (options) =>
          isPlain(options, 'activateDelayedJobs') &&
          (!options?.get('activateDelayedJobs').isGiven || options.get('activateDelayedJobs').literal === false),
      );
    return isWaiting && isOff && file !== undefined && line !== undefined
      ? [{ at: { file, line, column }, option: 'backoff', why: 'inactive' as const, instead: 'activateDelayedJobs: true' }]
      : [];
  });
  const settings = [...scene.producers, ...scene.consumers].map(({ handle }) => handle.argumentOf(/^\(\)$/, 1));
  return [
    ...idleBackoff(scene, '.retries()'),
    ...inactive,
    ...settings.flatMap((options) => written(options, [...TRIES, ...WAITS, 'defaultJobOptions'], 'misplaced', 'createJob(data).retries()')),
  ];
}

/** From pg-boss 10, a `singletonKey` blocks only with a time slot or a queue's policy. */
export function singletonBlocks({ options, around, method }: Pick<OptionSite, 'options' | 'around' | 'method'>, queue: Name): boolean {
  const slots = ['singletonSeconds', 'singletonMinutes', 'singletonHours'];
  const queues = around.setups('queue', queue);
  const hasPolicy = ({ options: own }: (typeof queues)[number]): boolean =>
    !isPlain(own, 'policy') || (own?.get('policy').isGiven === true && own.get('policy').string !== 'standard');
  return (
    majorOf(around.version, 12) < 10 ||
    /Throttled|Debounced|^upsert$/.test(method) ||
    slots.some((key) => options?.get(key).isGiven) ||
    queues.length === 0 ||
    queues.some(hasPolicy)
  );
}

const HOURS_IN = { expireInSeconds: 1 / 3600, expireInMinutes: 1 / 60, expireInHours: 1 };

/** pg-boss from 10 throws on an expiry of more than a day, and up to 12.27 on one of a day. 12.40 has no limit. */
function refusedExpiry(options: ApiValue | undefined, version: string | undefined): IgnoredOption[] {
  if (!isFromVersion(version, '10') || isFromVersion(version, '12.36')) return [];
  const isRead = (key: string): boolean => key === 'expireInSeconds' || !isFromVersion(version, '11');
  const keys = Object.entries(HOURS_IN).flatMap(([key, unit]) => {
    const hours = (options?.get(key).number ?? 0) * unit;
    return isRead(key) && (isFromVersion(version, '12.28') ? hours > 24 : hours >= 24) ? [key] : [];
  });
  return written(options, keys, 'tooLong', '');
}

export function ignoredByPgBoss({ queue, producers, consumers }: OptionScene): IgnoredOption[] {
  const own = ['retryLimit', 'retryDelay', 'retryBackoff'];
  const foreign = except([...TRIES, ...WAITS], ...own);
  const atProducer = (site: ProducerOptions): IgnoredOption[] => {
    const { options, around, retry, handle } = site;
    const major = majorOf(around.version, 12);
    const queues = around.setups('queue', queue);
    const creating = queues.filter(({ place }) => callsAt(around.flow, place).some(({ name }) => name === 'createQueue'));
    const first = creating.toSorted((a, b) => a.place.line - b.place.line)[0];
    const again = creating.filter(
      (setup) => setup !== first && setup.options?.get('retryLimit').number !== first?.options?.get('retryLimit').number,
    );
    const isOrdered = again.every(({ place }) => place.file === first?.place.file) || !first?.options?.isGiven;
    return [
      ...[options, ...queues.map((setup) => setup.options)].flatMap((given) => written(given, foreign, 'unknown', own.join(', '))),
      ...(major >= 11
        ? written(handle.argumentOf(/^(PgBoss)?\(\)$/, 0), own, 'misplaced', 'createQueue(name, options)').slice(0, 1)
        : []
      ).map((found) => ({ ...found, harmless: retry.attempts.origin !== 'library' })),
      ...(major >= 9 ? written(options, ['expireIn'], 'unknown', 'expireInSeconds') : []),
      ...(major >= 11 ? written(options, ['expireInMinutes', 'expireInHours'], 'unknown', 'expireInSeconds') : []),
      ...[options, ...queues.map((setup) => setup.options), major === 10 ? handle.argumentOf(/^(PgBoss)?\(\)$/, 0) : undefined].flatMap(
        (given) => refusedExpiry(given, around.version),
      ),
      ...(major <= 9 && options?.get('retryLimit').number === 0 && retry.attempts.value !== 1
        ? written(options, ['retryLimit'], 'loses', 'new PgBoss()')
        : []),
      ...(singletonBlocks(site, queue) ? [] : written(options, ['singletonKey'], 'singleton', 'singletonSeconds')),
      ...(isOrdered ? again : creating)
        .flatMap((setup) => written(setup.options, own, 'secondCreate', 'updateQueue').slice(0, 1))
        .filter(() => again.length > 0),
    ];
  };
  return [
    ...consumers.flatMap(({ options }) => written(options, [...own, ...foreign], 'misplaced', 'send(name, data, options)')),
    ...producers.flatMap(atProducer),
  ];
}

export function ignoredByAgenda({ consumers }: OptionScene): IgnoredOption[] {
  return consumers.flatMap(({ options, around }) =>
    majorOf(around.version, 6) >= 6
      ? written(options, TRIES, 'unknown', 'backoff')
      : written(options, [...TRIES, ...WAITS], 'unknown', "agenda.on('fail')"),
  );
}

export function ignoredByTrigger({ producers, consumers }: OptionScene): IgnoredOption[] {
  return [
    ...consumers.flatMap(({ options }) => [
      ...written(options, except(TRIES, 'retry'), 'unknown', 'retry: { maxAttempts }'),
      ...written(options?.get('retry'), except(TRIES, 'maxAttempts'), 'unknown', 'maxAttempts'),
    ]),
    ...producers.flatMap(({ options, retry }) => [
      ...written(options, except(TRIES, 'maxAttempts'), 'unknown', 'maxAttempts'),
      ...(consumers.length > 0 && retry.attempts.origin === 'library' && retry.attempts.value === 1
        ? written(options, ['maxAttempts'], 'noPolicy', 'retry')
        : []),
    ]),
  ];
}

const ACTIVITIES = /^proxy(Local)?Activities\(\)$/;
const DEAD_LETTERS = ['deadLetterExchange', 'deadLetterRoutingKey'];

export const ignoredByGraphile = ({ producers, consumers }: OptionScene): IgnoredOption[] => [
  ...producers.flatMap(({ options }) => written(options, except([...TRIES, ...WAITS], 'maxAttempts'), 'unknown', 'maxAttempts')),
  ...consumers.flatMap(({ arg, method }) =>
    /^run/.test(method) ? written(arg(0), [...TRIES, ...WAITS], 'misplaced', 'addJob(task, payload, { maxAttempts })') : [],
  ),
];

/** Inngest reads these from a function's config, and not from its trigger. */
const FLOW_CONTROL = ['concurrency', 'throttle', 'rateLimit', 'debounce', 'idempotency', 'cancelOn', 'batchEvents', 'onFailure'];

export const ignoredByInngest = ({ producers, consumers }: OptionScene): IgnoredOption[] => [
  ...consumers.flatMap(({ options, arg, handle }) => [
    ...written(handle.argumentOf(/^Inngest\(\)$/, 0), TRIES, 'misplaced', 'createFunction({ retries })'),
    ...written(options, except([...TRIES, ...WAITS], 'retries'), 'unknown', 'retries'),
    ...written(arg(1), TRIES, 'misplaced', 'createFunction({ retries })'),
    ...FLOW_CONTROL.flatMap((key) => written(arg(1), [key], 'misplaced', `createFunction({ ${key} })`)),
  ]),
  ...producers.flatMap(({ arg, method }) =>
    /^send/.test(method) ? written(arg(-1), TRIES, 'misplaced', 'createFunction({ retries })') : [],
  ),
];

export const ignoredByTemporal = ({ producers }: OptionScene): IgnoredOption[] =>
  producers
    .map(({ options, handle }) => options ?? handle.argumentOf(ACTIVITIES, 0))
    .flatMap((options) => [
      ...written(options, [...except(TRIES, 'retry'), 'retryPolicy'], 'misplaced', 'retry: { maximumAttempts }'),
      ...written(options.get('retry'), except(TRIES, 'maximumAttempts'), 'unknown', 'maximumAttempts'),
    ]);

export const ignoredByAmqp = ({ producers, consumers }: OptionScene): IgnoredOption[] =>
  [...producers.map(({ arg }) => arg(-1)), ...consumers.map(({ options }) => options)].flatMap((options) => [
    ...written(options, DEAD_LETTERS, 'misplaced', 'assertQueue(name, options)'),
    ...written(options?.get('arguments'), ['x-dead-letter-exchange', 'x-delivery-limit'], 'misplaced', 'assertQueue(name, options)'),
  ]);

/** The client's retries still serve its connections, so they are not wasted. */
export const ignoredByKafka = ({ consumers }: OptionScene): IgnoredOption[] =>
  consumers.flatMap(({ handle, options }) => {
    const own = handle.argumentOf(/\.consumer\(\)$/, 0);
    const lost =
      own.isObject && !own.get('retry').isGiven
        ? written(handle.argumentOf(/^Kafka\(\)$/, 0).get('retry'), ['retries'], 'misplaced', 'kafka.consumer({ retry })')
        : [];
    return [...lost.map((found) => ({ ...found, harmless: true })), ...written(options, TRIES, 'misplaced', 'kafka.consumer({ retry })')];
  });

/** The field of its result in which a Lambda function names the messages that failed. */
export const BATCH_FAILURES = 'batchItemFailures';
