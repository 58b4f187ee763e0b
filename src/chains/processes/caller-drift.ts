import type { Chain } from '../../model/chain';
import type { Processes } from './processes';

/** A process may load a producer only because a shared package exports it. Its differences count if it also loads one of the triggers. */
export function driftOfCallers({ drift, producers }: Chain, processes: Processes): Chain['drift'] {
  const files = producers.flatMap(({ file, triggers = [] }) => (triggers.length > 0 ? triggers.map((trigger) => trigger.file) : [file]));
  const kept = drift?.filter(
    ({ webProcess }) => files.length === 0 || files.some((file) => processes.mayLoad(new Set([webProcess]), file)),
  );
  return kept?.length ? kept : undefined;
}
