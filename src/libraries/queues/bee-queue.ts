import type { ApiCall, ApiValue } from '../../flow';
import type { Backoff, RetryPolicy } from '../../model/retry';
import { defineLibrary } from '../define';
import { ignoredByBeeQueue } from '../ignored-options';
import {
  builderOption,
  byLibrary,
  dedupeSetting,
  FOREVER,
  NEVER,
  NO_BACKOFF,
  numberSetting,
  optionIn,
  settingOf,
  waitsOf,
  type Option,
} from '../policy';
import { arg, argOf, lastArg } from '../selectors';

const MADE = /^\(\)$/;
const nameOf = (handle: ApiValue): ApiValue => handle.argumentOf(MADE, 0);
const settingsOf = (handle: ApiValue): ApiValue => handle.argumentOf(MADE, 1);

function policyOf(call: ApiCall, instances: readonly (ApiValue | undefined)[]): RetryPolicy {
  const attempts = numberSetting(builderOption(call, 'retries'), (retries) => retries + 1) ?? byLibrary(1);
  const strategy = builderOption(call, 'backoff');
  const type = strategy?.term.string;
  const delayMs = builderOption(call, 'backoff', 1)?.term.number ?? null;
  const value: Backoff | undefined =
    type === 'fixed' || type === 'exponential'
      ? { type, delayMs }
      : type === 'immediate'
        ? NO_BACKOFF
        : type
          ? { type: 'custom' }
          : undefined;
  // The instance that processes a job is the one that removes it.
  const removal = (key: string): Option | undefined =>
    optionIn(
      [settingsOf(call.callee), ...instances].map((options) => ({ origin: 'queue', options })),
      key,
    );
  const retention = (option: Option | undefined): RetryPolicy['keepFailed'] =>
    option ? settingOf(option, option.term.literal ? NEVER : FOREVER) : byLibrary(FOREVER);
  return {
    attempts,
    backoff: strategy ? settingOf(strategy, value) : byLibrary(NO_BACKOFF),
    waits: waitsOf(attempts, (n) =>
      !strategy || value === NO_BACKOFF ? 0 : value?.delayMs ? value.delayMs * (type === 'exponential' ? 2 ** (n - 1) : 1) : undefined,
    ),
    timeoutMs: numberSetting(builderOption(call, 'timeout')),
    dedupeKey: dedupeSetting(builderOption(call, 'setId'), 'setId'),
    keepCompleted: retention(removal('removeOnSuccess')),
    keepFailed: retention(removal('removeOnFailure')),
  };
}

export const beeQueue = defineLibrary({
  name: 'bee-queue',
  packages: ['bee-queue'],
  receivers: ['queue', 'bee'],
  shape: { payload: ['data'] },
  returnsHandle: ['ready'],
  builder: { from: 'createJob', commit: 'save' },
  ignoredOptions: ignoredByBeeQueue,
  done: {},
  failsQuietly: true,
  cleanUp: { methods: ['removeJob'] },
  reproduction: { arguments: '[{ id, data: payload, reportProgress() {} }]' },
  queue: argOf('()', 0),
  prefix: [argOf('()', 1, 'prefix'), 'bq'],
  retry: (call) => (around, queue) =>
    policyOf(
      call,
      around.setups('created', queue).map(({ options }) => options),
    ),
  producers: [{ at: '().createJob', commit: 'save', commitAll: 'saveAll', payload: arg(0) }],
  consumers: [{ at: '().process', handler: lastArg(), concurrency: arg(0) }],
  setups: [
    {
      at: '().{on,once}',
      read: (call) =>
        /^(job )?failed$/.test(call.arg(0).string ?? '') ? { kind: 'failure', name: nameOf(call.callee), handler: call.arg(1) } : undefined,
    },
    {
      at: '().{on,once}',
      read: (call) =>
        /^(job )?succeeded$/.test(call.arg(0).string ?? '')
          ? { kind: 'completion', name: nameOf(call.callee), handler: call.arg(1) }
          : undefined,
    },
    { at: '', read: (call) => ({ kind: 'created', name: call.arg(0), options: call.arg(1) }) },
  ],
});
