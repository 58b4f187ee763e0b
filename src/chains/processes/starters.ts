import { callersOf, type Flow } from '../../flow';
import { distinct } from '../../model/lists';
import type { Process } from '../../model/process';
import type { Call, Fn } from '../../syntax/tree';
import type { Processes } from './processes';

const MAX_LEVELS = 4;
const MAX_FUNCTIONS = 3;

/** The named function that has to be called for the code in `fn` to run. Undefined at the top of a file. */
const holderOf = (fn: Fn): Fn | undefined => (!fn.parent ? undefined : fn.passedTo ? holderOf(fn.parent) : fn);

/**
 * Of the processes that load a registration's file, those that may run it. Where it stands in a function, a script that loads none of
 * that function's callers only imports it. Callers can be missed, so deployed processes stay, and so does the last one.
 */
export function processesStarting(flow: Flow, processes: Processes, loading: Process[], registration: Call): Process[] {
  let kept = loading;
  let calls: readonly Call[] = [registration];
  const hasChoice = (): boolean => kept.some(({ source }) => source === 'script') && distinct(kept.map(({ entry }) => entry)).length > 1;
  for (let level = 0; level < MAX_LEVELS && hasChoice(); level += 1) {
    const holders = distinct(calls.map(({ fn }) => holderOf(fn)));
    if (holders.length > MAX_FUNCTIONS) break;
    const callers = holders.map((fn) => (fn ? callersOf(flow, fn) : []));
    if (callers.some(({ length }) => length === 0)) break;
    calls = callers.flat();
    const files = distinct(calls.map(({ fn }) => fn.module.file));
    const names = new Set(files.flatMap((file) => processes.processesLoading(file) ?? []).map(({ name }) => name));
    if (!kept.some(({ name }) => names.has(name))) break;
    kept = kept.filter(({ name, source }) => source !== 'script' || names.has(name));
  }
  return kept;
}
