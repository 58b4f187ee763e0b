// Start-up may hand a store's settings through more layers than can be traced. Every job of the application would then lack them all.
import type { Flow } from '../../flow';
import { connectionVariable, guessConnection } from '../../heuristics/connection-variable';
import { filesImporting } from '../../index/module-graph';
import { variableReads } from '../../index/side-searches';
import { storeWordsOf } from '../../libraries/effects-connections';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import type { ConfigStep } from './step';

/** With more variables than this, the application has several such stores. */
const MAX_VARIABLES = 8;

const readsFor = defineQuery({ onCycle: [] }, (flow: Flow, words: string): ReturnType<typeof variableReads> =>
  variableReads(flow, connectionVariable(words)),
);

/** The variables that are named for a package's store, in the first of `homes` that reads any. What only a script reads does not count. */
export function guessedSettings(
  flow: Flow,
  name: string,
  homes: readonly string[],
): Pick<ConfigStep, 'name' | 'bare' | 'place' | 'guess'>[] {
  const words = storeWordsOf(name);
  const reads = (words === undefined ? [] : readsFor(flow, words)).filter(({ place }) => filesImporting(flow, place.file).length > 0);
  const near = homes
    .map((home) => reads.filter(({ place }) => flow.workspace.packageOf(place.file) === home))
    .find(({ length }) => length > 0);
  const variables = uniqueBy(near ?? [], (read) => read.name);
  return variables.length > MAX_VARIABLES ? [] : variables.map((read) => ({ ...read, bare: false, guess: guessConnection(name) }));
}
