import type { Flow } from '../../flow';
import { guessService } from '../../heuristics/service';
import type { Name } from '../../libraries/library';
import { distinct, groupBy } from '../../model/lists';
import type { ConsumerEndpoint, ProducerEndpoint } from './join';

// Where a job's name alone links, two services may each have a job of that name. A service is the package that holds the handler.

interface Ends {
  producers: ProducerEndpoint[];
  consumers: ConsumerEndpoint[];
}

const jobKey = ({ library, job }: ProducerEndpoint | ConsumerEndpoint): string => `${library} ${job ?? ''}`;

/** A queue that is not known, as the one of a single service. Two that read one variable each give it a value of their own. */
const ofService = (queue: Name, service: string): Name => ({
  ...queue,
  service,
  variable: `${service || '.'}:${queue.variable ?? queue.env?.[0] ?? 'queue'}`,
});

/** A producer whose queue is not known goes to its own service's job. Any other that could reach several services is a guess. */
export function withinServices({ workspace }: Flow, { producers, consumers }: Ends): Ends {
  const serviceOf = ({ work }: ConsumerEndpoint): string => workspace.packageOf(work.handler.callee.fn.module.file);
  const byName = consumers.filter(({ site, accepts }) => site.library.matchesByJob === true && accepts);
  const rivals = new Map([...groupBy(byName, jobKey)].filter(([, ends]) => distinct(ends.map(serviceOf)).length > 1));
  const placed = (end: ProducerEndpoint): ProducerEndpoint => {
    const takers = (rivals.get(jobKey(end)) ?? []).filter(({ accepts }) => accepts?.(end.queue, end.job));
    const reached = distinct(takers.map(serviceOf));
    if (reached.length < 2) return end;
    const own = workspace.packageOf(end.place.file);
    // A variable's default says nothing of workers that read their queue with none.
    const isOpen = end.queue.text === '*' || (end.queue.env !== undefined && takers.every(({ queue }) => queue.text === '*'));
    if (!isOpen || !reached.includes(own)) return { ...end, guess: guessService(end.job ?? '', reached.length) };
    return { ...end, queue: ofService(end.queue, own), sharedQueue: end.queue };
  };
  const narrowed = (end: ConsumerEndpoint): ConsumerEndpoint => {
    const { accepts } = end;
    if (!accepts || !rivals.get(jobKey(end))?.includes(end)) return end;
    const own = serviceOf(end);
    return {
      ...end,
      queue: end.queue.text === '*' ? ofService(end.queue, own) : end.queue,
      sharedQueue: end.queue,
      accepts: (queue, job) => accepts(queue, job) && (queue.service ?? own) === own,
    };
  };
  return { producers: producers.map(placed), consumers: consumers.map(narrowed) };
}
