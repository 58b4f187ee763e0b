import type { ChainFacts } from '../chains/analyse';
import { message } from '../model/message';
import { respelling } from './fixes';
import { isNear } from './near-names';
import { relatedHandlers, type Rule } from './rule';

const MAX_LISTED = 5;

/** Whether its workers get the whole queue and tell its jobs apart by name. A routing key, by contrast, is the broker's matter. */
export const takesNamedJobs = ({ linked }: ChainFacts): boolean =>
  linked.consumers.some(({ site }) => site.library.jobIs !== 'routing key');

export const unhandledJobName: Rule = {
  id: 'unhandled-job-name',
  check({ chain }, context) {
    if (chain.consumers.length > 0 || chain.elsewhere === 'served' || chain.job?.includes('*') || chain.queue === '*') return [];
    const { queue, isUsed } = context.analysis.requests.of(chain);
    const served = queue.filter(takesNamedJobs).map((other) => other.chain);
    const [first] = served;
    if (!first || isUsed || context.mayBeHidden(chain, 'consumer')) return [];
    const near = served.find(({ job }) => isNear(job ?? '', chain.job ?? ''));
    const names = (near ? [near] : served.slice(0, MAX_LISTED)).map(({ job }) =>
      job === null ? message('request.unnamed') : `\`${job}\``,
    );
    if (!near && served.length > MAX_LISTED) names.push(message('checklist.more', { n: served.length - MAX_LISTED }));
    // A worker that looks at a field of the payload may skip some values on purpose.
    const byField = served.some(({ consumers }) => consumers.some(({ dispatch }) => dispatch !== undefined && dispatch !== 'name'));
    return chain.producers.map((producer) => ({
      at: producer,
      severity: byField ? 'warning' : 'error',
      // A slip is mended at each enqueue, and a missing handler once.
      isSlip: near !== undefined,
      cause: near ? undefined : chain.id,
      message: message('request.unhandledJobName', {
        queue: chain.queue,
        job: chain.job === null ? message('request.unnamed') : `\`${chain.job}\``,
        names,
      }),
      related: relatedHandlers(near ?? first),
      fix: near && respelling(context.flow, producer, chain.job ?? '', near.job ?? ''),
    }));
  },
};
