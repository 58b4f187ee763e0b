// How many of a consumer's jobs run at once, and how many may start.
import type { Flow } from '../../flow';
import type { ConsumerSpec } from '../../libraries/library';
import type { Consumer } from '../../model/chain';
import { distinct, groupBy } from '../../model/lists';
import { identityOf } from '../../query/fingerprint';
import type { ConsumerEndpoint } from './join';

/** The pool of each consumer that shares one with other registrations. */
export function poolsOf(flow: Flow, ends: readonly ConsumerEndpoint[]): Map<ConsumerEndpoint, Consumer['pool']> {
  const pools = groupBy(
    ends.filter(({ site, queue }) => site.spec.pool && !queue.text.includes('*')),
    ({ site: { spec }, library, queue, place }) =>
      `${library} ${queue.text} ${spec.pool?.on ? identityOf(spec.pool.on) : flow.workspace.packageOf(place.file)}`,
  );
  return new Map(
    [...pools.values()].flatMap((members) => {
      const slots = distinct(members.map(({ site }) => site)).map(({ spec }) => spec.pool?.slots ?? NaN);
      const sum = slots.reduce((total, count) => total + count, 0);
      const pool = { processors: slots.length, concurrency: Number.isNaN(sum) ? undefined : sum };
      // One processor's slots are no pool, and neither are the registrations of one job in several programs.
      return distinct(members.map(({ site: { spec } }) => spec.job?.string)).length > 1 ? members.map((end) => [end, pool] as const) : [];
    }),
  );
}

export function rateLimitOf({ limiter }: ConsumerSpec): Consumer['rateLimit'] {
  if (!limiter?.term.isObject && !limiter?.conditional) return undefined;
  return { max: limiter.term.get('max').number, durationMs: limiter.term.get('duration').number, conditional: limiter.conditional };
}
