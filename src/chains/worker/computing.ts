// A walk leaves out synchronous code that only computes. Which code that is must be told without parsing what it imports.
import type { Flow } from '../../flow';
import { readsSettings } from '../../index/side-searches';
import { defineQuery } from '../../query/define';
import { assignedTo, presenceTest } from '../../syntax/expressions';
import { rootOf, uncast, withNested } from '../../syntax/names';
import type { Fn } from '../../syntax/tree';
import { hasTransmission } from './commands';
import { looksOutward } from './plain-data';

/** Past this many synchronous calls in a row, a function must itself speak of config or of the outside. Before that, its file may. */
const MAX_COMPUTING = 2;

/** It uses a function of its own file that looks outward, or something that it imports from a file that reads settings. */
const leadsOutward = defineQuery({ onCycle: false }, (flow: Flow, fn: Fn): boolean =>
  withNested(fn)
    .flatMap(({ reads }) => reads.map(({ expr }) => rootOf(expr)))
    .flatMap((root) => (root.kind === 'ref' && root.binding?.topLevel ? assignedTo(root) : []))
    .map((source) => rootOf(uncast(source)))
    .some((source) => {
      if (source.kind === 'function') return looksOutward(source) || hasTransmission(source);
      const target = source.kind === 'import' ? flow.workspace.resolve(fn.module.file, source.specifier) : undefined;
      return target !== undefined && 'file' in target && readsSettings(flow, target.file);
    }),
);

/** It throws while a variable of its file is unset, as a getter does for what start-up hands to a setter. */
const checksState = ({ throws }: Fn): boolean =>
  throws.some(({ region }) => {
    const subject = region?.kind === 'if' ? uncast(presenceTest(region.test).subject) : undefined;
    return subject?.kind === 'ref' && subject.binding?.topLevel === true && subject.binding.definitions.some(({ fn }) => fn.parent);
  });

/** Whether a synchronous function can be left out. `inRow` counts the synchronous calls that lead to it, with its own. */
export const staysInside = (flow: Flow, fn: Fn, inRow: number): boolean =>
  !looksOutward(inRow > MAX_COMPUTING ? fn : fn.module.main) && !hasTransmission(fn) && !checksState(fn) && !leadsOutward(flow, fn);
