import type { Chain } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Report } from '../../model/report';
import { isUnanalysedSource } from '../gaps';
import type { ChainChange } from './subject';

/** The files that were not analysed and could account for a change. While there is one, the two versions cannot be compared. */
export function unanalysedBehind({ before, after }: ChainChange, base: Report, now: Report): string[] {
  return distinct([...hiding(now, after, base, before), ...hiding(base, before, now, after)]);
}

/** The files that `report` could not analyse, and that may hide from `chain` what `other` shows. */
function hiding(report: Report, chain: Chain | undefined, otherReport: Report, other: Chain | undefined): string[] {
  if (!other) return [];
  const seenByNeither = new Set(unanalysedIn(otherReport));
  const lacksAnEnd = !chain || chain.consumers.length < other.consumers.length || chain.producers.length < other.producers.length;
  const own = filesOf(other);
  return unanalysedIn(report).filter((file) => {
    // A file that is none of the chain's own may still hold its name, so it can hide an end too.
    return seenByNeither.has(file) ? own.has(file) && lacksAnEnd : own.has(file) || lacksAnEnd;
  });
}

function unanalysedIn({ skipped }: Report): string[] {
  return skipped.filter(isUnanalysedSource).map(({ file }) => file);
}

function filesOf({ producers, consumers, reach }: Chain): Set<string> {
  const places = [...producers, ...consumers, ...consumers.map(({ handler }) => handler)];
  return new Set([...places.map(({ file }) => file), ...Object.keys(reach ?? {})]);
}
