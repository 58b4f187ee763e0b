import { grantOf } from '../../deployment/dotenv';
import type { Mount, Service } from '../../deployment/service';
import type { Drift, Grant } from '../../model/process';

/** The processes of one deployment that run a chain's worker, and those that only serve its requests. */
export interface Sides {
  /** The file that describes the deployment. */
  deployment: string;
  workers: Service[];
  webs: Service[];
}

/** What a deployment gives a process for a variable. A value is told only for a switch. */
export function grant(service: Service, name: string, isSwitch: boolean): Grant {
  const variable = service.variables.get(name);
  return variable ? grantOf(name, variable, isSwitch) : { given: service.hasUnseenVariables ? 'unknown' : 'no' };
}

/** The innermost mount that holds a path. A relative path starts at the service's working folder, where that is known. */
export function mountHolding(service: Service, path: string): Mount | undefined {
  const absolute = path.startsWith('/')
    ? path
    : service.workingDir && `${service.workingDir.replace(/\/$/, '')}/${path.replace(/^\.\//, '')}`;
  const holding = service.mounts?.filter((mount) => absolute === mount.path || absolute?.startsWith(`${mount.path}/`));
  return holding?.sort((a, b) => b.path.length - a.path.length)[0];
}

export function mountGrant(service: Service, path: string): Grant {
  const mount = mountHolding(service, path);
  return mount
    ? { given: 'yes', at: mount.at }
    : { given: service.mounts && (path.startsWith('/') || service.workingDir) ? 'no' : 'unknown' };
}

function userGrant({ user, source }: Service): Grant {
  return user ? { given: 'yes', value: user.name, at: user.at } : { given: source === 'procfile' ? 'unknown' : 'no' };
}

function timeZoneGrant(service: Service): Grant {
  return grant(service, 'TZ', true);
}

/** How each worker differs from each web process: in the given variables (name → whether it is a switch), mounts, user and time zone. */
export function driftBetween({ deployment, workers, webs }: Sides, variables: ReadonlyMap<string, boolean>): Drift[] {
  return workers.flatMap((worker) =>
    webs.flatMap((web) => {
      const compare = (kind: Drift['kind'], name: string, of: (service: Service) => Grant): Drift[] => {
        const drift = { deployment, kind, name, webProcess: web.name, workerProcess: worker.name, web: of(web), worker: of(worker) };
        return differ(drift.web, drift.worker) ? [drift] : [];
      };
      const paths = new Set([...(web.mounts ?? []), ...(worker.mounts ?? [])].map(({ path }) => path));
      return [
        ...[...variables]
          .filter(([name]) => name !== 'TZ')
          .flatMap(([name, isSwitch]) => compare('variable', name, (of) => grant(of, name, isSwitch))),
        ...[...paths].flatMap((path) => compare('mount', path, (of) => mountGrant(of, path))),
        ...compare('user', '', userGrant),
        ...compare('timeZone', '', timeZoneGrant),
      ];
    }),
  );
}

/** What cannot be seen is never a difference. */
function differ(a: Grant, b: Grant): boolean {
  if (a.given === 'unknown' || b.given === 'unknown') return false;
  return a.given !== b.given || (a.value !== undefined && b.value !== undefined && a.value !== b.value);
}
