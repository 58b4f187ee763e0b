import { ApiValue, type ApiCall } from '../../flow';
import type { RetryPolicy } from '../../model/retry';
import { ignoredByTrigger } from '../ignored-options';
import type { ConsumerSpec, Library, ModelContext, ProducerSpec } from '../library';
import {
  byLibrary,
  cronSchedule,
  dedupeSetting,
  durationOf,
  NO_BACKOFF,
  numberSetting,
  optionIn,
  settingOf,
  waitsOf,
  type Layer,
} from '../policy';
import { jobConsumers, jobProducers } from './trigger-jobs';

const TASK = '{task,schemaTask,toolTask,schedules.task}';
const HANDLE = `{${TASK},Task,AnyTask,TaskWithSchema}()`;
const MADE = /^(task|schemaTask|toolTask|schedules\.task|(Any)?Task(WithSchema)?)\(\)$/;
const ONE = '{trigger,triggerAndWait,triggerAndPoll,triggerAndSubscribe}';
const MANY = '{batchTrigger,batchTriggerAndWait}';

const idOf = (task: ApiValue): ApiValue => task.argumentOf(MADE, 0).get('id');
/** `tasks.trigger(myTask.id)` */
const named = (id: ApiValue): ApiValue => (id.is(/\(\)\.id$/) ? idOf(id) : id);

function configOf({ flow, file }: ModelContext): ApiValue | undefined {
  const configs = flow.workspace.sourceFiles().filter((path) => /(^|\/)trigger\.config\.\w+$/.test(path));
  const found = configs.findLast((path) => file.startsWith(path.replace(/[^/]*$/, ''))) ?? configs[0];
  if (!found) return undefined;
  const made = ApiValue.exportOf(flow, found, 'default');
  return made.is(/^defineConfig\(\)$/) ? made.argumentOf(/./, 0) : made.isObject ? made : ApiValue.exportOf(flow, found, 'config');
}

/** A task's `retry` replaces the config's whole. With neither there is one try, whatever the call says. */
function policyOf(around: ModelContext, consumers: readonly ConsumerSpec[], options?: ApiValue): RetryPolicy {
  const own = consumers.map((consumer): Layer => ({ origin: 'consumer', options: consumer.options }));
  const config: Layer = { origin: 'queue', root: true, options: configOf(around) };
  const retry = optionIn(own, 'retry') ?? optionIn([config], 'retries.default');
  const call: Layer[] = [{ origin: 'call', options }];
  const delay = optionIn(call, 'delay');
  const rest = {
    delayMs: delay && settingOf(delay, durationOf(delay.term)),
    dedupeKey:
      dedupeSetting(optionIn(call, 'idempotencyKey'), 'idempotencyKey') ?? dedupeSetting(optionIn(call, 'debounce.key'), 'debounce'),
    timeoutMs: numberSetting(optionIn([...call, ...own, config], 'maxDuration'), (seconds) => seconds * 1000),
  };
  if (!retry) return { attempts: byLibrary(1), backoff: byLibrary(NO_BACKOFF), waits: [], ...rest };
  const attempts = numberSetting(optionIn([...call, { ...retry, options: retry.term }], 'maxAttempts')) ?? byLibrary(3);
  const given = (key: string, fallback: number): number => retry.term.get(key).number ?? fallback;
  const [delayMs, factor, maxDelayMs] = [given('minTimeoutInMs', 1000), given('factor', 2), given('maxTimeoutInMs', 60_000)];
  const wait = (n: number, spread: number): number => Math.min(maxDelayMs, delayMs * factor ** (n - 1) * spread);
  return {
    attempts,
    backoff: settingOf(retry, { type: 'exponential', delayMs, factor, maxDelayMs }),
    waits: waitsOf(attempts, (n) => [wait(n, 1), wait(n, retry.term.get('randomize').literal === false ? 1 : 2)]),
    ...rest,
  };
}

function run(queue: ApiValue, payload?: ApiValue, options?: ApiValue): ProducerSpec {
  return {
    queue,
    payload,
    options,
    attempts: options?.get('maxAttempts'),
    retry: (around, _, consumers) => policyOf(around, consumers, options),
  };
}

const batch = (queue: ApiValue, items: ApiValue): ProducerSpec => {
  const [item] = items.items();
  return run(queue, item?.get('payload'), item?.isObject ? item.get('options') : undefined);
};

function scheduled(call: ApiCall): ProducerSpec | undefined {
  const cron = call.arg(0).get('cron');
  if (!cron.isGiven) return undefined;
  const queue = call.name === 'task' ? call.arg(0).get('id') : named(call.arg(0).get('task'));
  const schedule = cron.isObject
    ? cronSchedule(cron.get('pattern'), cron.get('timezone').or('UTC'))
    : cronSchedule(cron, call.arg(0).get('timezone').or('UTC'));
  return { ...run(queue), schedule };
}

export const trigger: Library = {
  name: 'trigger',
  packages: ['@trigger.dev/sdk', '@trigger.dev/react-hooks'],
  receivers: ['task', 'job'],
  shape: { payload: [''] },
  dispatchesOnPayload: false,
  isHosted: true,
  // Payloads go through superjson.
  keeps: ['Date', 'Map', 'Set', 'BigInt'],
  ignoredOptions: ignoredByTrigger,
  exclusiveWaits: /^wait\.(for|until|forToken)$|\.(triggerAndWait|batchTriggerAndWait|triggerByTaskAndWait)$/,
  reproduction: { arguments: '[payload, { ctx: { run: { id }, attempt: { number: attempt } } }]' },
  producers: [
    { at: `${HANDLE}.${ONE}`, read: (call) => run(idOf(call.callee), call.arg(0), call.arg(1)) },
    { at: `${HANDLE}.${MANY}`, read: (call) => batch(idOf(call.callee), call.arg(0)) },
    { at: `{tasks,TriggerClient().tasks}.${ONE}`, read: (call) => run(named(call.arg(0)), call.arg(1), call.arg(2)) },
    { at: `{tasks,TriggerClient().tasks}.${MANY}`, read: (call) => batch(named(call.arg(0)), call.arg(1)) },
    {
      at: 'batch.{trigger,triggerAndWait}',
      read: (call) =>
        call
          .arg(0)
          .items()
          .map((item) => run(named(item.get('id')), item.get('payload'), item.get('options'))),
    },
    {
      at: 'batch.{triggerByTask,triggerByTaskAndWait}',
      read: (call) =>
        call
          .arg(0)
          .items()
          .map((item) => run(idOf(item.get('task')), item.get('payload'), item.get('options'))),
    },
    {
      at: '{useTaskTrigger,useRealtimeTaskTrigger,useRealtimeTaskTriggerWithStreams}().submit',
      read: (call) => run(call.callee.argumentOf(/./, 0), call.arg(0), call.arg(1)),
    },
    { at: 'schedules.{task,create}', read: scheduled },
    ...jobProducers,
  ],
  consumers: [
    {
      at: TASK,
      read: (call) => {
        const options = call.arg(0);
        const queue = options.get('queue');
        const hooks = (...names: string[]): ApiValue[] => names.map((name) => options.get(name));
        return {
          queue: options.get('id'),
          handler: options.get('run'),
          options,
          concurrency: (queue.isObject ? queue : queue.argumentOf(/^queue\(\)$/, 0)).get('concurrencyLimit').number,
          onFailure: hooks('onFailure', 'catchError', 'handleError'),
          hooks: {
            wrapper: hooks('middleware', 'init', 'onStart', 'onStartAttempt'),
            completion: hooks('onSuccess', 'onComplete', 'cleanup'),
          },
        };
      },
    },
    ...jobConsumers,
  ],
};
