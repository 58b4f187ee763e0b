import type { Chain, Producer } from '../../model/chain';
import { groupBy } from '../../model/lists';
import type { MessageKey } from '../../model/messages';
import type { Place } from '../../model/place';
import type { RetryPolicy } from '../../model/retry';
import type { Exit } from '../../model/worker';

export type Producers = [Producer, ...Producer[]];

/** The producers whose jobs are retried alike. A delay or a dedupe key is each call's own, and makes no policy of its own. */
export function byPolicy(producers: readonly Producer[]): Producers[] {
  return [...groupBy(producers, ({ retry }) => JSON.stringify({ ...retry, delayMs: undefined, dedupeKey: undefined })).values()];
}

/** Each distinct delay or dedupe key, with the producers that give it. */
export function byOption<K extends 'delayMs' | 'dedupeKey'>(
  producers: readonly Producer[],
  option: K,
): { setting: NonNullable<RetryPolicy[K]>; givers: Producers }[] {
  return [...groupBy(producers, ({ retry }) => String(retry[option]?.value)).values()].flatMap((givers) => {
    const setting = givers[0].retry[option];
    return setting ? [{ setting, givers }] : [];
  });
}

/** The refusal that ends a failed message, or the catch that sends failed work to a queue itself, where the library's default would otherwise pass for the policy. */
export function ownRetryOf({ exits = [], discardedAt }: Chain, { attempts }: RetryPolicy): Exit | Place | undefined {
  if (attempts.origin !== 'library') return undefined;
  return discardedAt ?? exits.find(({ allWork, resends }) => resends && (allWork ?? attempts.unlimited));
}

/** The message that says what the worker's code does with a failed job. */
export const ownRetryKey = (own: Exit | Place): MessageKey =>
  'kind' in own ? 'worker.resends' : 'acknowledged' in own ? 'worker.acknowledgesFirst' : 'worker.discards';
