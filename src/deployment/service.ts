import type { Place } from '../model/place';
import type { Process } from '../model/process';
import type { Variable } from './env-dialects';
import type { Launch } from './launch';
import type { Entry } from './projects';
import { looksSecret } from '../model/secrets';
import { switchValue } from './secrets';

export interface Mount {
  /** The path in the container. */
  path: string;
  at: Place;
}

/** One process as a deployment declares it. */
export interface Service {
  name: string;
  source: Process['source'];
  at: Place;
  /** Empty where its command starts nothing in the workspace. */
  entries: readonly Entry[];
  image?: string;
  /** Only values that could be a switch's are held. */
  variables: Map<string, Variable>;
  /** Whether an env file, secret or host that cannot be seen may give it more variables. */
  hasUnseenVariables: boolean;
  /** The variables of the env files in its container, which it gets if its code loads them. `unseen` where those files cannot be read. */
  envFiles?: ReadonlyMap<string, Variable> | 'unseen';
  /** Undefined where the source does not speak of mounts. */
  mounts?: Mount[];
  user?: { name: string; at: Place };
  workingDir?: string;
}

/** Processes that run together. They are never compared with another deployment's. */
export interface Deployment {
  file: string;
  /** `file` builds it from manifests that other deployments may share, so only `file` tells it apart. */
  isAssembled?: boolean;
  services: Service[];
}

export function give(variables: Service['variables'], name: string, value: string | undefined, at: Place): void {
  const kept = switchValue(name, value);
  const isFolder = value !== undefined && /^\.?(\/[\w.-]+)+\/?$/.test(value) && !looksSecret(name, value);
  variables.set(name, isFolder ? { folder: value, at } : kept === undefined ? { at } : { value: kept, at });
}

/** Adds variables that the service may or may not be given. Those that it has stay as they are. */
export function mayGive(variables: Service['variables'], others: ReadonlyMap<string, Variable>): void {
  for (const [name, { at }] of others) if (!variables.has(name)) variables.set(name, { at, isDoubtful: true });
}

/** Something unseen may replace any of these values. */
export function forgetValues(variables: Service['variables']): void {
  for (const [name, { at, isDoubtful }] of variables) variables.set(name, { at, isDoubtful });
}

/** Adds what a service's command starts and sets. */
export function launched(service: Service, launch: Launch): Service {
  const variables = new Map(service.variables);
  // A script may set a variable in one branch only, so it never replaces a declared value with its own.
  for (const [name, value] of launch.sets) {
    const declared = variables.get(name);
    give(variables, name, declared && declared.value !== value ? undefined : value, declared?.at ?? service.at);
  }
  return { ...service, entries: launch.entries, variables, hasUnseenVariables: service.hasUnseenVariables || launch.loadsEnv };
}
