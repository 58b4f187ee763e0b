import { libraryNamed } from '../../libraries';
import type { Chain } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Report } from '../../model/report';
import { isUnanalysedSource } from '../gaps';
import type { Snapshot } from './edited-code';
import type { ChainChange } from './subject';

/** The files that were not analysed and could account for a change. While there is one, the two versions cannot be compared. */
export function unanalysedBehind({ before, after }: ChainChange, base: Snapshot, now: Snapshot): string[] {
  const files = distinct([...hiding(now.report, after, base.report, before), ...hiding(base.report, before, now.report, after)]);
  const chains = [before, after].flatMap((chain) => chain ?? []);
  return files.filter((file) => chains.some((chain) => mayHoldPartOf(chain, file, [base.read(file), now.read(file)])));
}

const VENDORED = /(^|\/)(public|static|assets|vendor|vendored|third[-_]party)\/.*\.[cm]?js$|[.-]bundle\.[cm]?js$/;

/** `texts` are the file's two versions, where they can be read. A vendored script counts only where it names the queue or its library. */
function mayHoldPartOf(chain: Chain, file: string, texts: readonly (string | undefined)[]): boolean {
  if (filesOf(chain).has(file) || !VENDORED.test(file)) return true;
  const names = [chain.queue, ...libraryNamed(chain.library).packages];
  return texts.some((text) => names.some((name) => text?.includes(name)));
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
