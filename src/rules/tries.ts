import type { ChainFacts } from '../chains/analyse';
import type { Chain, Producer } from '../model/chain';
import { message, type Message } from '../model/message';

export const isRetried = ({ retry: { attempts } }: Producer): boolean => attempts.unlimited === true || (attempts.value ?? 1) > 1;

/** The producer whose jobs are tried most often, if any is tried more than once. */
export function mostRetried({ producers }: Chain): Producer | undefined {
  const tries = ({ retry: { attempts } }: Producer): number => (attempts.unlimited ? Number.MAX_SAFE_INTEGER : (attempts.value ?? 1));
  return producers.filter(isRetried).sort((a, b) => tries(b) - tries(a))[0];
}

/** "up to 5 times". */
export const triesOf = ({ retry: { attempts } }: Producer): Message =>
  attempts.value === null ? message('rules.tries.unlimited') : message('rules.tries.upTo', { count: attempts.value });

/** Where the number of tries is set. */
export function triesPlace({ retry: { attempts } }: Producer): { file: string; line: number; column?: number } | undefined {
  const { file, line } = attempts;
  return file === undefined || line === undefined ? undefined : { ...attempts, file, line };
}

/** Its producers live elsewhere, and its broker brings a failed message back whoever sent it. */
export const isRedelivered = ({ chain, linked }: Pick<ChainFacts, 'chain' | 'linked'>): boolean =>
  chain.producers.length === 0 && linked.behaviour.redelivery?.always === true;

/** The facts of the handlers, without those whose own policy is a single try or that acknowledge first. */
export const retriedHandlers = ({ handlers, linked }: ChainFacts): ChainFacts['handlers'] =>
  handlers.filter(({ facts }, index) => {
    if (facts.discardedAt?.acknowledged) return false;
    const end = linked.consumers[index];
    return end?.around.flow.query(() => end.site.spec.retry?.(end.around))?.attempts.value !== 1;
  });
