import { distinct } from '../../model/lists';
import { chainId } from './endpoints';
import type { Channel } from './join';

/**
 * The ids that a chain had in releases that judged its dispatch otherwise: its job's own name where a payload field now names it,
 * and that field's values where a test of one no longer does.
 */
export function formerIdsOf(
  { id, library, queue, job, producers, consumers }: Channel,
  channels: ReadonlySet<string>,
): string[] | undefined {
  const isSplit = consumers.some(({ site, work }) => site.dispatch !== undefined && work !== site.whole);
  const ownNames = producers.flatMap(({ site: { spec, dispatched } }) =>
    dispatched ? (spec.job?.isGiven ? spec.job.patterns : [null]) : [],
  );
  const tested = consumers.flatMap(({ site }) => site.tested ?? []);
  // A job that goes by two fields went by either.
  const halves = consumers.flatMap(({ work }) => work.halves ?? []);
  const jobs = [
    ...halves,
    ...ownNames,
    ...[...producers, ...consumers].map(({ site }) => site.spec.formerJob).filter((former) => former !== undefined),
    ...(isSplit && producers.length === 0 ? [null] : []),
    ...tested,
    ...(tested.length > 0 ? ['*'] : []),
  ];
  // A queue that infrastructure code names went by its variable while that was not read.
  const variables = [...producers, ...consumers].flatMap((end) => (end.behaviour.isProvisioned ? (end.queue.env ?? []) : []));
  const byVariable = variables.flatMap((variable) => [job, null].map((name) => chainId(library, { text: '*', variable }, name)));
  const renamed = [...producers, ...consumers].flatMap(({ site: { spec } }) =>
    spec.formerQueue ? [chainId(library, { text: spec.formerQueue }, job)] : [],
  );
  // The queues that a name with a run-time part fits were chains of their own while their dispatch did not count for it.
  const fitted =
    isSplit && queue.text.includes('*') ? consumers.flatMap(({ bound }) => (bound ? [chainId(library, bound.to.queue, null)] : [])) : [];
  const shared = [...producers, ...consumers].flatMap(({ sharedQueue }) => (sharedQueue ? [chainId(library, sharedQueue, job)] : []));
  const ids = distinct([...jobs.map((name) => chainId(library, queue, name)), ...byVariable, ...renamed, ...fitted, ...shared]).filter(
    (former) => former !== id && !channels.has(former),
  );
  return ids.length > 0 ? ids.sort() : undefined;
}
