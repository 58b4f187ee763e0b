import type { Flow } from '../../flow';
import { filesImporting } from '../../index/module-graph';
import { filesCalling, filesNaming } from '../../index/searches';
import { filesTaking, filesUsingVariable } from '../../index/side-searches';
import { isAmong } from '../../index/sorted-files';
import { defineQuery } from '../../query/define';
import { nameOf, stemOf, withNested } from '../../syntax/names';
import type { Fn, Module, Read } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { ChainFacts, Overview } from '../analyse';
import type { Processes } from '../processes/processes';
import { stepsOf, type Reach } from '../worker/reach';
import type { ConfigStep } from '../worker/step';
import type { Jobs } from './jobs';

/** For each name that a file reads or asks a getter for, the functions that do. */
const readersIn = defineQuery({ onCycle: new Map() }, (_flow: Flow, module: Module): ReadonlyMap<unknown, readonly Fn[]> => {
  const readers = new Map<unknown, Fn[]>();
  for (const fn of withNested(module.main).slice(1)) {
    const names = [
      ...fn.reads.map(({ expr }) => expr.name),
      ...fn.calls.map(({ args: [first] }) => first?.kind === 'literal' && first.value),
    ];
    for (const name of new Set(names)) remember(readers, name, () => []).push(fn);
  }
  return readers;
});

const configSteps = defineQuery({ onCycle: [] }, (_flow: Flow, reach: Reach): readonly ConfigStep[] => [
  ...new Set(stepsOf(reach, 'config').map(({ step }) => step)),
]);

const lastMarked = new WeakMap<ChainFacts, ChainFacts>();

/**
 * Tells whether the web process may read a variable that a worker reads. "It never does" is a claim, so any doubt counts as a read.
 * It parses nothing new: outside the files of the handlers' functions, it goes by the text.
 */
export class WebReads {
  private readonly workerFiles: ReadonlySet<string>;
  private readonly webProcesses: ReadonlySet<string>;
  /** The variables that are known to be read on a way to an enqueue. */
  private readonly onRequests: ReadonlySet<string>;
  private readonly jobs: Jobs;
  private readonly processes: Processes;
  private readonly shared = new Map<Fn, boolean>();
  private readonly named = new Map<string, boolean>();
  private readonly loaded = new Map<string, boolean>();
  private readonly verdicts = new Map<ConfigStep, boolean>();

  constructor(
    private readonly flow: Flow,
    chains: readonly ChainFacts[],
    { jobs, processes }: Overview,
  ) {
    this.jobs = jobs;
    this.processes = processes;
    this.workerFiles = jobs.files;
    this.onRequests = new Set(chains.flatMap(({ chain }) => chain.config.filter(({ side }) => side !== 'worker').map(({ name }) => name)));
    const routes = chains.flatMap(({ chain }) =>
      chain.producers.flatMap(({ triggers = [] }) => triggers.filter(({ kind }) => kind === 'route')),
    );
    const loading = [...new Set(routes.map(({ file }) => file))].map((file) => processes.processesLoading(file));
    this.webProcesses = new Set(
      loading.every((found) => found?.length) ? loading.flatMap((found) => found ?? []).map(({ name }) => name) : [],
    );
  }

  /** The chain with `readByWeb` set on its variables. It is the same object for as long as nothing in it changes. */
  marked(facts: ChainFacts): ChainFacts {
    const { chain, handlers } = facts;
    const walked = new Set(handlers.flatMap(({ reach }) => configSteps(this.flow, reach).map(({ name }) => name)));
    // What no handler reads by itself sets up a connection or a client at start-up, which the web process may do as well.
    const names = new Set(chain.config.map(({ name }) => name).filter((name) => this.onRequests.has(name) || !walked.has(name)));
    for (const { reach } of handlers) {
      for (const step of configSteps(this.flow, reach)) {
        if (!names.has(step.name) && remember(this.verdicts, step, () => this.isRead(step))) names.add(step.name);
      }
    }
    const last = lastMarked.get(facts);
    if (last?.chain.config.every(({ name, readByWeb }) => readByWeb === names.has(name))) return last;
    const marked = { ...facts, chain: { ...chain, config: chain.config.map((read) => ({ ...read, readByWeb: names.has(read.name) })) } };
    lastMarked.set(facts, marked);
    return marked;
  }

  private isRead({ name, op, frame, at }: ConfigStep): boolean {
    // A client that is made with it serves its whole file, and a name that is put together cannot be searched for.
    if (at && this.mayLoad(at.module.file) && withNested(at.module.main).some((fn) => fn.home && !this.isWorkers(fn))) return true;
    if (filesNaming(this.flow, name).length === 0) return true;
    // A field of a config object is read elsewhere under its own name.
    const read = 'expr' in op ? (op as Read).expr : undefined;
    const field = read?.kind === 'member' ? read.name : undefined;
    return (
      this.isNamedOutside(name) || this.isShared(frame.fn) || (field !== undefined && field !== name && this.isNamedOutside(field, true))
    );
  }

  private mayLoad(file: string): boolean {
    return this.webProcesses.size === 0 || remember(this.loaded, file, () => this.processes.mayLoad(this.webProcesses, file));
  }

  private isWorkers(fn: Fn | undefined): boolean {
    return fn !== undefined && (this.jobs.functions.has(fn) || (fn.passedTo !== undefined && this.isWorkers(fn.parent)));
  }

  private isNamedOutside(word: string, isField = false): boolean {
    const source = isField ? `.${word}` : word;
    const known =
      this.named.get(source) ??
      (/^[\w$]+$/.test(word) ? (isField ? filesTaking : filesUsingVariable)(this.flow, word) : []).some((file) => {
        const module = this.workerFiles.has(file) ? this.flow.module(file) : undefined;
        if (!this.mayLoad(file)) return false;
        if (module)
          return (
            readersIn(this.flow, module)
              .get(word)
              ?.some((fn) => !this.isWorkers(fn) || this.isShared(fn)) ?? false
          );
        return !/(^|\/|\.)(config|configuration|env|environment|settings)(\/index)?\.\w+$/.test(file);
      });
    this.named.set(source, known);
    return known;
  }

  /** Whether code of the web process may call a function that a handler reaches. */
  private isShared(fn: Fn): boolean {
    const known = this.shared.get(fn);
    if (known !== undefined) return known;
    this.shared.set(fn, false);
    const isShared = !this.jobs.stops.has(fn) && this.mayLoad(fn.module.file) && this.isCalledOutside(fn);
    this.shared.set(fn, isShared);
    return isShared;
  }

  private isCalledOutside(fn: Fn): boolean {
    const { flow } = this;
    const owner = fn.owner?.kind === 'class' ? fn.owner : undefined;
    const name = owner?.construct === fn ? owner.name : (fn.home?.name ?? fn.passedTo?.call.home?.name);
    if (name === undefined) return fn.parent?.parent !== undefined && this.isShared(fn.parent);
    const importers = (): readonly string[] => filesImporting(flow, fn.module.file);
    if (name === 'default' || !/^[\w$]+$/.test(name)) return importers().some((file) => !this.workerFiles.has(file) && this.mayLoad(file));
    const isLocal = fn.home?.kind === 'variable' && !fn.module.exports.has(name) && fn.module.assigned.length === 0;
    const knowsIt = (file: string): boolean =>
      file === fn.module.file ||
      !fn.owner ||
      [owner?.name ?? fn.owner.home?.name ?? name, stemOf(fn.module.file)].some((word) => isAmong(filesNaming(flow, word), file));
    return (isLocal ? [fn.module.file] : filesNaming(flow, name))
      .filter((file) => knowsIt(file) && this.mayLoad(file))
      .some((file) => {
        const calls = this.workerFiles.has(file) ? flow.module(file)?.calls : undefined;
        if (!calls) return isAmong(filesCalling(flow, name), file);
        const uses = calls.filter((call) => call.name === name || call.args.some((arg) => nameOf(arg) === name));
        return uses.some((call) => call.fn.parent && !this.jobs.stops.has(call) && (!this.isWorkers(call.fn) || this.isShared(call.fn)));
      });
  }
}
