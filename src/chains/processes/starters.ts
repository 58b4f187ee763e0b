import type { Entry } from '../../deployment/projects';
import { callersOf, type Flow } from '../../flow';
import { loadsByName } from '../../index/loads';
import { filesSpelling } from '../../index/searches';
import type { Process } from '../../model/process';
import { withNested } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import { loadedBy } from './import-graph';
import { isBehindMainGuard } from './main-guard';
import type { Processes } from './processes';

const MAX_LEVELS = 6;
const MAX_FUNCTIONS = 8;
const MAX_FILES = 8;

/** The named function that has to be called for the code in `fn` to run. Undefined at the top of a file. */
const holderOf = (fn: Fn): Fn | undefined => (!fn.parent ? undefined : fn.passedTo ? holderOf(fn.parent) : fn);

/** Nothing that the process loads can get at a function but by the calls that were found: no other file has its name, and its own only calls it. */
function isOutOfReach(flow: Flow, fn: Fn, entry: Entry): boolean {
  const { module, home, owner } = fn;
  if (owner || !home || home.kind === 'property' || module.exports.has('default') || module.assigned.length > 0) return false;
  const isHandedOn = withNested(module.main).some(({ reads }) =>
    reads.some(({ expr, use }) => expr.kind === 'ref' && expr.name === home.name && use !== 'called'),
  );
  const mayReach = (file: string): boolean =>
    loadsByName(flow, file) || (file !== module.file && flow.workspace.read(file)?.includes(home.name) === true);
  return !isHandedOn && ![...loadedBy(flow, entry).keys()].some(mayReach);
}

/** Where no caller is found: the calls of a method's name, or those in a function's own file that are handed it. */
function likelyCallers(flow: Flow, { home, owner, parent, module }: Fn): Call[] {
  if (!home) return [];
  const callsIn = ({ main }: Fn['module']): Call[] => withNested(main).flatMap(({ calls }) => calls);
  if (!owner && !parent?.owner)
    return callsIn(module).filter(({ args }) => args.some((arg) => arg.kind === 'ref' && arg.name === home.name && arg.binding?.topLevel));
  const files = filesSpelling(flow, home.name);
  if (files.length > MAX_FILES) return [];
  return files
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap(callsIn)
    .filter(({ name }) => name === home.name);
}

/** Whether a process may come to a call. Callers can be missed, so with `needsProof` it is not enough that it loads none of them. */
function mayRun(flow: Flow, registration: Call, entry: Entry, needsProof: boolean): boolean {
  const loaded = loadedBy(flow, entry);
  const seen = new Set<Fn>();
  const reaches = (call: Call, level: number): boolean => {
    if (isBehindMainGuard(call) && call.fn.module.file !== entry.file) return false;
    const holder = holderOf(call.fn);
    if (holder && seen.has(holder)) return false;
    if (!holder || level >= MAX_LEVELS || seen.size >= MAX_FUNCTIONS) return true;
    seen.add(holder);
    const isOutside = ({ fn }: Call): boolean => holderOf(fn) !== holder;
    const found = callersOf(flow, holder).filter(isOutside);
    const callers = found.length > 0 || needsProof ? found : likelyCallers(flow, holder).filter(isOutside);
    const near = callers.filter(({ fn }) => loaded.has(fn.module.file));
    if (near.length > 0) return near.some((caller) => reaches(caller, level + 1));
    return callers.length === 0 || (needsProof && !isOutOfReach(flow, holder, entry));
  };
  return reaches(registration, 0);
}

/** Of the processes that load a registration's file, those that may run it. Where that leaves none, a caller was missed, and all stay. */
export function processesStarting(flow: Flow, processes: Processes, file: string, registration: Call): Process[] | undefined {
  const loading = processes.processesLoading(file);
  if (!loading?.some(({ entry }) => entry !== loading[0]?.entry)) return loading;
  const isLoaded = (entry: Entry): boolean => loadedBy(flow, entry).has(registration.fn.module.file);
  const starts = (entry: Entry, needsProof: boolean): boolean => isLoaded(entry) && mayRun(flow, registration, entry, needsProof);
  const likely = processes.processesWhere(file, (entry) => starts(entry, false));
  if (likely.length === 0) return loading;
  const deployed = processes.processesWhere(file, (entry, { source }) => source !== 'script' && starts(entry, true));
  return loading.flatMap(({ name }) => [...likely, ...deployed].find((one) => one.name === name) ?? []);
}
