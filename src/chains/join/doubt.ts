import { tagsOf, type ApiValue, type Frame } from '../../flow';
import { guessByRoutingKey } from '../../heuristics/routing-key';
import type { ConsumerSpec, ProducerSpec } from '../../libraries/library';
import type { Guess } from '../../model/guess';
import type { ConsumerSite, JobHandler } from '../sites/consumers';
import { isKnown } from '../sites/names';
import type { ProducerSite } from '../sites/producers';
import type { Found } from '../sites/sites';
import type { ProducerEndpoint } from './join';

/** The guess that one of the calls down to a run rests on. */
function guessOnWayTo(frame: Frame | undefined): Guess | undefined {
  return frame && (frame.guess ?? guessOnWayTo(frame.caller ?? frame.parent));
}

const guessIn = (values: readonly (ApiValue | undefined)[]): Guess | undefined =>
  tagsOf(values.flatMap((value) => value?.values ?? [])).guess;

/** The first guess that a site's place or names rest on. A comment that names the site settles them all. */
function guessAt(site: Found<ProducerSpec | ConsumerSpec>, names: readonly (ApiValue | undefined)[]): Guess | undefined {
  return site.annotation ? undefined : (site.guess ?? site.spec.guess ?? guessOnWayTo(site.run?.frame) ?? guessIn(names));
}

export const producerGuess = (site: ProducerSite): Guess | undefined => guessAt(site, [site.spec.queue, site.spec.job, site.dispatched]);

export function consumerGuess(site: ConsumerSite, { handler, picked }: JobHandler): Guess | undefined {
  const runs = [handler.frame, ...handler.wrappers, ...(picked ? [picked.frame] : [])];
  return guessAt(site, [site.spec.queue, site.spec.job]) ?? runs.find(({ guess }) => guess)?.guess;
}

/** An end whose queue is not known, and that is placed only because another has its job's name. */
export const routingGuess = ({ site, queue, job }: ProducerEndpoint): Guess | undefined =>
  site.library.matchesByJob === 'if met' && !isKnown(queue) && job !== null ? guessByRoutingKey(job) : undefined;
