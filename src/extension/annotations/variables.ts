import { distinct } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';

/** The variables that a worker reads, that this line names or reads through a config object, and that have no annotation yet. */
export function workerVariablesOn({ chains, workerOnly }: Report, { file, line }: Place, lineText: string): string[] {
  const words = new Set(lineText.match(/\w+/g));
  const reads = chains.flatMap(({ config }) =>
    config.filter((read) => read.side !== 'request' && (words.has(read.name) || (read.file === file && read.line === line))),
  );
  return distinct(reads.map(({ name }) => name)).filter((name) => !workerOnly.some((marked) => marked.name === name));
}
