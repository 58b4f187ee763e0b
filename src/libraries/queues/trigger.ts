import type { PackageCall } from '../../flow/package-call';
import { Term } from '../../flow/term';
import type { RetryPolicy } from '../../model/retry';
import type { ConsumerSpec, Library, ProducerSpec, Surroundings } from '../library';
import {
  type Layer,
  NO_BACKOFF,
  byLibrary,
  cronSchedule,
  dedupeSetting,
  durationOf,
  numberSetting,
  optionIn,
  settingOf,
  waitsOf,
} from '../policy';

const TASK = '{task,schemaTask,schedules.task}';
const MADE = /^(task|schemaTask|schedules\.task|Task)\(\)$/;
const ONE = '{trigger,triggerAndWait,triggerAndPoll,triggerAndSubscribe}';
const MANY = '{batchTrigger,batchTriggerAndWait}';

const idOf = (task: Term): Term => task.argumentOf(MADE, 0).get('id');
/** `tasks.trigger(myTask.id)` */
const named = (id: Term): Term => (id.is(/\(\)\.id$/) ? idOf(id) : id);

function configOf({ flow, file }: Surroundings): Term | undefined {
  const configs = flow.workspace.sourceFiles().filter((path) => /(^|\/)trigger\.config\.\w+$/.test(path));
  const found = configs.findLast((path) => file.startsWith(path.replace(/[^/]*$/, ''))) ?? configs[0];
  if (!found) return undefined;
  const made = Term.exportOf(flow, found, 'default');
  return made.is(/^defineConfig\(\)$/) ? made.argumentOf(/./, 0) : made.isObject ? made : Term.exportOf(flow, found, 'config');
}

/** A task's `retry` replaces the config's whole. With neither there is one try, whatever the call says. */
function policyOf(around: Surroundings, consumers: readonly ConsumerSpec[], options?: Term): RetryPolicy {
  const own = consumers.map((consumer): Layer => ({ origin: 'consumer', options: consumer.options }));
  const retry = optionIn(own, 'retry') ?? optionIn([{ origin: 'queue', root: true, options: configOf(around) }], 'retries.default');
  const call: Layer[] = [{ origin: 'call', options }];
  const delay = optionIn(call, 'delay');
  const rest = {
    delayMs: delay && settingOf(delay, durationOf(delay.term)),
    dedupeKey: dedupeSetting(optionIn(call, 'idempotencyKey'), 'idempotencyKey'),
    timeoutMs: numberSetting(optionIn([...call, ...own], 'maxDuration'), (seconds) => seconds * 1000),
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

function run(queue: Term, payload?: Term, options?: Term): ProducerSpec {
  return {
    queue,
    payload,
    options,
    attempts: options?.get('maxAttempts'),
    retry: (around, _, consumers) => policyOf(around, consumers, options),
  };
}

const batch = (queue: Term, items: Term): ProducerSpec => {
  const [item] = items.items();
  return run(queue, item?.get('payload'), item?.isObject ? item.get('options') : undefined);
};

function scheduled(call: PackageCall): ProducerSpec | undefined {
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
  packages: ['@trigger.dev/sdk'],
  receivers: 'task|job',
  shape: { payload: [''] },
  dispatchesOnPayload: false,
  producers: [
    { at: `{${TASK},Task}().${ONE}`, read: (call) => run(idOf(call.callee), call.arg(0), call.arg(1)) },
    { at: `{${TASK},Task}().${MANY}`, read: (call) => batch(idOf(call.callee), call.arg(0)) },
    { at: `tasks.${ONE}`, read: (call) => run(named(call.arg(0)), call.arg(1), call.arg(2)) },
    { at: `tasks.${MANY}`, read: (call) => batch(named(call.arg(0)), call.arg(1)) },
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
    { at: 'schedules.{task,create}', read: scheduled },
  ],
  consumers: [
    {
      at: TASK,
      read: (call) => {
        const options = call.arg(0);
        const queue = options.get('queue');
        return {
          queue: options.get('id'),
          handler: options.get('run'),
          options,
          concurrency: (queue.isObject ? queue : queue.argumentOf(/^queue\(\)$/, 0)).get('concurrencyLimit').number,
          onFailure: [options.get('onFailure')],
        };
      },
    },
  ],
};
