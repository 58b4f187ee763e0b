import type { ApiCall, ApiValue } from '../flow';
import type { Backoff, RetryPolicy, Setting } from '../model/retry';
import type { RetryData } from '../workspace/declaration-schema';
import type { ConsumerSpec, ModelContext } from './library';
import {
  byLibrary,
  consumersPolicy,
  dedupeSetting,
  NO_BACKOFF,
  numberSetting,
  optionIn,
  UNLIMITED,
  waitsOf,
  type Layer,
  type Option,
} from './policy';
import { selectOption } from './selectors';

type Declared = NonNullable<RetryData['delay']>;

function waitOf({ type, delayMs, factor = 2, maxDelayMs = Infinity }: Backoff, n: number): number | undefined {
  if (type === 'none') return 0;
  if (typeof delayMs !== 'number') return undefined;
  return Math.min(maxDelayMs, delayMs * (type === 'exponential' ? factor ** (n - 1) : type === 'linear' ? n : 1));
}

/** The retry policy that a declaration's data gives at one call. The producer beats the consumer's options, which beat the default.
 * Where the consumer's queue has a policy of its own, that holds. */
export function declaredPolicy(
  retry: RetryData,
  call: ApiCall,
  element: ApiValue | undefined,
  consumers: readonly ConsumerSpec[],
  around: ModelContext,
): RetryPolicy {
  const layers = consumers.map(({ options }): Layer => ({ origin: 'consumer', options }));
  const given = ({ from, option }: Pick<Declared, 'from' | 'option'> = {}): Option | undefined =>
    selectOption(call, from, element) ?? (option === undefined ? undefined : optionIn(layers, option));
  const duration = (declared: Declared | undefined): Setting<number> | undefined => {
    const { unitMs = 1, default: fallback } = declared ?? {};
    return numberSetting(given(declared), (value) => value * unitMs) ?? (fallback === undefined ? undefined : byLibrary(fallback * unitMs));
  };

  const { counts, default: tries } = retry.attempts ?? {};
  const total = (count: number): number => (counts === 'retries' ? count + 1 : count);
  const attempts =
    numberSetting(given(retry.attempts), total) ??
    (tries === 'unlimited' ? UNLIMITED : byLibrary(tries === undefined ? null : total(tries)));
  const firstWait = duration(retry.backoff);
  const { type, factor, maxDelayMs } = retry.backoff ?? {};
  const backoff: Backoff | undefined =
    type && (type === 'none' ? NO_BACKOFF : { type, delayMs: firstWait?.value ?? null, factor, maxDelayMs });
  const [key] = [retry.dedupeKey].flat();
  return {
    attempts,
    backoff: backoff && { origin: 'library', ...firstWait, value: backoff },
    waits: backoff && waitsOf(attempts, (n) => waitOf(backoff, n)),
    timeoutMs: duration(retry.timeout),
    ...consumersPolicy(around, consumers),
    delayMs: duration(retry.delay),
    dedupeKey: dedupeSetting(
      given({ from: retry.dedupeKey }),
      (typeof key === 'object' && (key.path?.split('.').at(-1) ?? key.step)) || 'key',
    ),
  };
}
