import type { Flow } from '../../flow';
import type { Name } from '../../libraries/library';
import { distinct } from '../../model/lists';
import type { ConsumerSite } from '../sites/consumers';
import { keyOf } from '../sites/names';
import { worksForSent, type JobHandler } from '../sites/works';
import { queueId, type Endpoint } from './endpoints';
import type { ConsumerEndpoint, ProducerEndpoint } from './join';

// Which branches of a handler become consumers of their own. That can depend on what is sent to it.

const isOwnQueue = (end: ConsumerEndpoint, queue: Name): boolean => keyOf(queue) === keyOf(end.queue);

const gets = (end: ConsumerEndpoint, queue: Name, job: string | null): boolean =>
  end.accepts?.(queue, job) ?? (isOwnQueue(end, queue) && (end.job === null || job === end.job));

const feeding = (end: ConsumerEndpoint, producers: readonly ProducerEndpoint[]): ProducerEndpoint[] =>
  producers.filter((other) => queueId(other) === queueId(end) && gets(end, other.queue, other.job));

/** A consumer for each of these jobs, and the whole handler for whatever else reaches it. */
function dividedInto(end: ConsumerEndpoint, works: readonly JobHandler[]): ConsumerEndpoint[] {
  const isLeft = (queue: Name, job: string | null): boolean =>
    gets(end, queue, job) && !(isOwnQueue(end, queue) && works.some((work) => work.job === job));
  return [
    ...works.map((work): ConsumerEndpoint => ({ ...end, work, job: work.job ?? null, accepts: undefined, takes: 'named' })),
    { ...end, onlyIfFed: true, accepts: isLeft },
  ];
}

/** The branches of a loose dispatch that something feeds. */
export function fedBranches(end: ConsumerEndpoint, producers: readonly ProducerEndpoint[]): ConsumerEndpoint[] {
  const { dispatch, shape } = end.site;
  const isOnPayload = dispatch?.path !== shape.name && dispatch?.path !== shape.key;
  const sent = feeding(end, producers).filter(({ site }) => (site.dispatched !== undefined) === isOnPayload);
  const works = dispatch?.works.filter((work) => sent.some(({ job }) => job === work.job)) ?? [];
  // Jobs that had no name go by the payload's field now, and are still this handler's.
  const isRenamed = isOnPayload && end.takes === 'unnamed';
  if (works.length === 0) return [isRenamed ? { ...end, takes: 'all' } : end];
  return end.takes === 'rest' || (end.takes === 'unnamed' && !isRenamed) ? [end] : dividedInto(end, works);
}

/** The branches of a handler that spells out no jobs, for the names that are sent to it. */
export function sentBranches(flow: Flow, end: ConsumerEndpoint, producers: readonly ProducerEndpoint[]): ConsumerEndpoint[] {
  const jobs = distinct(feeding(end, producers).flatMap(({ job }) => (job === null || job === '*' ? [] : [job])));
  const works = end.takes === 'all' ? jobs.flatMap((job) => worksForSent(flow, end.site, job)) : [];
  return works.length > 0 ? dividedInto(end, works) : [end];
}

/** Where a producer's payload does not say which branch it is for, its job is the whole handler's. */
export function untoldJobs(end: ConsumerEndpoint, producers: readonly ProducerEndpoint[]): ConsumerEndpoint[] {
  const { works = [] } = end.site.dispatch ?? {};
  const isUntold = ({ site }: ProducerEndpoint): boolean => site.dispatched?.patterns.join() === '*';
  const jobs = producers
    .filter((other) => queueId(other) === queueId(end) && isUntold(other))
    .map(({ job }) => job)
    .filter((job) => !works.some((work) => work.isRest === true || work.job === job));
  const accepts: ConsumerEndpoint['accepts'] = (queue, job) => keyOf(queue) === keyOf(end.queue) && jobs.includes(job);
  return jobs.length > 0 ? [{ ...end, onlyIfFed: true, accepts }] : [];
}

/** The branch for an end's topic, or else the whole handler. A wildcard has the branch of each topic that fits, and the whole for others. */
export function topicBranches(end: Endpoint<ConsumerSite>, whole: JobHandler, works: readonly JobHandler[]): ConsumerEndpoint[] {
  const { accepts, queue } = end;
  const own = works.filter(({ job }) => job === queue.text);
  const fitting = own.length === 0 ? works.filter(({ job }) => job !== undefined && accepts?.({ text: job }, null)) : [];
  if (fitting.length === 0) return (own.length > 0 ? own : [whole]).map((work) => ({ ...end, work, takes: 'all' }));
  const isLeft: typeof accepts = (topic, job) => accepts?.(topic, job) === true && fitting.every((work) => work.job !== topic.text);
  return [
    ...fitting.map((work): ConsumerEndpoint => ({ ...end, queue: { text: work.job ?? '' }, accepts: undefined, work, takes: 'all' })),
    { ...end, work: whole, takes: 'all', accepts: isLeft, onlyIfFed: true },
  ];
}
