import { COMPOSE_OVERRIDE } from '../workspace/file-kinds';
import { folderOf, joinPath, nameOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { ComposeProject } from './compose-project';
import { ComposeService } from './compose-service';
import type { Containers } from './containers';
import { manifestsOf } from './manifests';
import { forgetValues, mayGive, type Deployment, type Service } from './service';
import { child } from './yaml';

const BASE = /^(docker-)?compose\.ya?ml$/;
const OVERRIDES = ['compose.override.yaml', 'compose.override.yml', 'docker-compose.override.yaml', 'docker-compose.override.yml'];

/** A Compose file with its override file is one deployment. So is each other file: on top of the base if it cannot stand alone. */
export function composeDeployments(containers: Containers): Deployment[] {
  const { workspace } = containers.projects;
  const files = manifestsOf(workspace, 'compose');
  const alone = new Map(files.map((file) => [file, new ComposeProject(workspace, [file])]));
  const included = new Set([...alone.values()].flatMap((project) => [...project.included]));

  return [...alone].flatMap(([file, project]) => {
    const sibling = (name: RegExp): string[] =>
      files.filter((other) => folderOf(other) === folderOf(file) && name.test(nameOf(other))).slice(0, 1);
    const [base] = sibling(BASE);
    if (included.has(file) || (COMPOSE_OVERRIDE.test(nameOf(file)) && base !== undefined)) return [];
    if (BASE.test(nameOf(file))) {
      const whole = new ComposeProject(workspace, [file, ...sibling(COMPOSE_OVERRIDE)]);
      whole.isPartial ||= hasPrivateOverride(workspace, folderOf(file));
      return [{ file, services: servicesOf(containers, whole) }];
    }
    // An override file is laid over a base that a command names, which may give anything.
    project.isPartial ||= COMPOSE_OVERRIDE.test(nameOf(file));
    if (base === undefined) return [{ file, services: servicesOf(containers, project) }];
    const layered = servicesOf(containers, new ComposeProject(workspace, [base, file]));
    return [{ file, services: canStandAlone(project) ? aloneOrLayered(servicesOf(containers, project), layered) : layered }];
  });
}

function servicesOf(containers: Containers, project: ComposeProject): Service[] {
  const declared = [...project.services].map(([name, layers]) => new ComposeService(containers.projects.workspace, name, layers));
  return declared.map((one) => {
    const service = containers.started(one.service(), one.start(declared));
    if (!project.isPartial) return service;
    forgetValues(service.variables);
    return { ...service, hasUnseenVariables: true, mounts: undefined };
  });
}

function hasPrivateOverride(workspace: Workspace, folder: string): boolean {
  return OVERRIDES.some((name) => workspace.isPrivate(joinPath(folder, name)));
}

function canStandAlone({ services }: ComposeProject): boolean {
  return [...services.values()].every((layers) => layers.some(({ node }) => ['image', 'build', 'extends'].some((key) => child(node, key))));
}

/** Nothing says whether such a file is used alone or as a second `-f`, so what only the base gives is unknown. */
function aloneOrLayered(alone: readonly Service[], layered: readonly Service[]): Service[] {
  const mounted = (service: Service): string[] => service.mounts?.map(({ path }) => path) ?? [];
  const compared = new Set(alone.flatMap(mounted));
  return alone.map((service) => {
    const other = layered.find(({ name }) => name === service.name) ?? service;
    mayGive(service.variables, other.variables);
    const gainsMount = mounted(other).some((path) => compared.has(path) && !mounted(service).includes(path));
    return {
      ...service,
      hasUnseenVariables: service.hasUnseenVariables || other.hasUnseenVariables,
      mounts: gainsMount ? undefined : service.mounts,
    };
  });
}
