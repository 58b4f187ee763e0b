import { imageName } from '../../deployment/containers';
import { deploymentsOf } from '../../deployment/deployments';
import { ENV_LOADERS, withEnvFiles } from '../../deployment/env-loading';
import type { Entry } from '../../deployment/projects';
import type { Service } from '../../deployment/service';
import type { Flow } from '../../flow';
import { loadsUnseen } from '../../index/loads';
import { filesNaming } from '../../index/searches';
import { isSpelled } from '../../index/side-searches';
import { infrastructureOf } from '../../libraries/infrastructure';
import type { Process } from '../../model/process';
import { defineQuery } from '../../query/define';
import { isWithin } from '../../workspace/paths';
import type { Sides } from './drift';
import { loadedBy, trailTo } from './import-graph';

const WORKER_NAME = /worker|consumer|processor|queue|jobs?\b|background/i;
const WEB_NAME = /(^|[-_])(web|api|app|server|backend|http|main)($|[-_])/i;

const declaredDeployments = defineQuery({ onCycle: { deployments: [], standalone: [], unclear: new Set<string>() } }, (flow: Flow) =>
  deploymentsOf(flow.workspace, infrastructureOf(flow).functions),
);

/** Whether some deployment gives a process this variable. */
export const isDeclaredVariable = (flow: Flow, name: string): boolean =>
  declaredDeployments(flow).deployments.some(({ services }) => services.some(({ variables }) => variables.has(name)));

/** A service with what it may get from env files that the code loads. */
export const withLoadedVariables = (flow: Flow, service: Service): Service =>
  withEnvFiles(service, () => ENV_LOADERS.some((word) => isSpelled(flow, word)));

/** Which processes load which files. */
export class Processes {
  constructor(private readonly flow: Flow) {}

  /** One process for each name, deployments before scripts. Empty where none loads the file; undefined where that cannot be told. */
  processesLoading(file: string): Process[] | undefined {
    return processesLoading(this.flow, this, file);
  }

  /** The processes that load a file from an entry that passes a test, each with the first such entry. */
  processesWhere(file: string, passes: (entry: Entry, service: Service) => boolean): Process[] {
    return this.services().flatMap((service) => {
      const entry = service.entries.find((one) => loadedBy(this.flow, one).has(file) && passes(one, service));
      return entry ? [processOf(this.flow, { service, entry }, file)] : [];
    });
  }

  /** Whether a process of one of these names loads the file; true also where that cannot be told. */
  mayLoad(names: ReadonlySet<string>, file: string): boolean {
    return servicesLoading(this.flow, this, file)?.some(({ service }) => names.has(service.name)) ?? true;
  }

  /** For each deployment that runs one of `workerFiles` (where consumers are registered), its worker and web processes. */
  sides(workerFiles: readonly string[], webFiles: readonly string[], starts: (service: Service) => boolean = () => true): Sides[] {
    const loaded = (service: Service): Service => withLoadedVariables(this.flow, service);
    return this.declared().deployments.flatMap(({ file, services, isAssembled }) => {
      const loading = (files: readonly string[]): Service[] =>
        services.filter(({ entries }) => entries.some((entry) => files.some((one) => loadedBy(this.flow, entry).has(one))));
      const [able, serving] = [loading(workerFiles), loading(webFiles)];
      const running = able.some(starts) ? able.filter(starts) : able;
      // Where one program is both, a flag or variable gives each process its role, and its name tells which.
      const named = running.filter(({ name }) => WORKER_NAME.test(name));
      const workers = named.length > 0 ? running.filter((service) => named.includes(service) || !serving.includes(service)) : running;
      const sides = workers.length > 0 ? { workers, webs: serving.filter((service) => !workers.includes(service)) } : byNameAlone(services);
      const [worker] = sides.workers;
      if (!worker) return [];
      const deployment = isAssembled || worker.source === 'compose' ? file : worker.at.file;
      return [{ deployment, workers: sides.workers.map(loaded), webs: sides.webs.map(loaded) }];
    });
  }

  /** It is Trigger.dev's own command, which starts with its config. */
  isTaskRunner({ name }: Process): boolean {
    return this.services().some(
      (service) => service.name === name && service.entries.some(({ file }) => /(^|\/)trigger\.config\.\w+$/.test(file)),
    );
  }

  declared(): ReturnType<typeof deploymentsOf> {
    return declaredDeployments(this.flow);
  }

  services(): Service[] {
    const { deployments, standalone } = this.declared();
    return [...deployments.flatMap(({ services }) => services), ...standalone];
  }
}

/** "Nothing loads it" needs a process that runs the file's package, and that every way to start and to load code there is understood. */
const seesAllLoads = defineQuery({ onCycle: false }, (flow: Flow, processes: Processes, home: string): boolean => {
  if ([...processes.declared().unclear].some((folder) => isWithin(folder, home))) return false;
  const walks = new Set(processes.services().flatMap(({ entries }) => entries.map((entry) => loadedBy(flow, entry))));
  const near = [...walks]
    .map((loaded) => [...loaded.keys()])
    .filter((files) => files.some((one) => flow.workspace.packageOf(one) === home));
  return near.length > 0 && !near.some((files) => files.some((one) => loadsUnseen(flow, one)));
});

interface Loader {
  service: Service;
  entry: Entry;
}

const servicesLoading = defineQuery({ onCycle: undefined }, (flow: Flow, processes: Processes, file: string): Loader[] | undefined => {
  const byName = new Map<string, Loader>();
  for (const service of processes.services()) {
    const entry = byName.has(service.name) ? undefined : service.entries.find((one) => loadedBy(flow, one).has(file));
    if (entry) byName.set(service.name, { service, entry });
  }
  if (byName.size > 0) return [...byName.values()];
  // Trigger.dev's own build finds its task files.
  const isBuiltElsewhere = filesNaming(flow, '@trigger.dev').includes(file);
  return !isBuiltElsewhere && seesAllLoads(flow, processes, flow.workspace.packageOf(file)) ? [] : undefined;
});

function processOf(flow: Flow, { service: { name, source, at }, entry }: Loader, file: string): Process {
  const imports = trailTo(flow, loadedBy(flow, entry), file);
  return { ...at, name, source, entry: imports[0]?.file ?? file, imports };
}

const processesLoading = defineQuery({ onCycle: undefined }, (flow: Flow, processes: Processes, file: string): Process[] | undefined =>
  servicesLoading(flow, processes, file)?.map((loader) => processOf(flow, loader, file)),
);

/** Where no command could be followed: the one worker of a deployment, and the web processes that share its image. */
function byNameAlone(services: readonly Service[]): Pick<Sides, 'workers' | 'webs'> {
  const workers = services.filter(({ name }) => WORKER_NAME.test(name));
  const [{ image } = { image: undefined }] = workers;
  const isBlind = workers.length === 1 && image !== undefined && services.every(({ entries }) => entries.length === 0);
  const webs = services.filter(
    (one) => isBlind && one !== workers[0] && WEB_NAME.test(one.name) && imageName(one.image ?? '') === imageName(image),
  );
  return { workers: webs.length > 0 ? workers : [], webs };
}
