import type { Producer } from '../../model/chain';
import type { Finding } from '../../model/finding';
import type { Place } from '../../model/place';
import { producersAt, type Site } from '../site-index';

/** Where a finding can stand that is about this producer. */
function placesOf(producer: Producer): Place[] {
  const { via, payload, callers = [], triggers = [] } = producer;
  return [producer, ...via, ...(payload?.fields ?? []), ...callers, ...triggers.flatMap(({ path }) => path)];
}

/** The chain's findings, less those about another producer, or about another call of the function that enqueues. */
export function findingsAt(site: Site, findings: readonly Finding[]): readonly Finding[] {
  if (site.role === 'consumer') return findings;
  const own = producersAt(site).flatMap((producer) => {
    if (site.role !== 'caller') return placesOf(producer);
    const isThisCall = ({ file, line, endLine = line }: Place): boolean =>
      file === site.place.file && line <= site.place.line && site.place.line <= endLine;
    return placesOf({ ...producer, callers: [site.place], triggers: producer.triggers?.filter(({ path }) => path.some(isThisCall)) });
  });
  const all = site.chain.producers.flatMap(placesOf);
  return findings.filter((finding) => {
    const holds = ({ file, line, endLine = line }: Place): boolean =>
      file === finding.file && line <= finding.line && finding.line <= endLine;
    return own.some(holds) || !all.some(holds);
  });
}
