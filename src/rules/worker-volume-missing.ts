import { mountGrant, mountHolding } from '../chains/processes/drift';
import { type FileUse, fileUsesOf } from '../chains/worker/file-uses';
import type { Service } from '../deployment/service';
import { message } from '../model/message';
import type { SentField } from '../model/worker';
import { type Fault, type Rule, relatedAt } from './rule';

function folderFor({ folder, variable, pathInJob }: FileUse, worker: Service, sent: readonly SentField[]): string | undefined {
  const given = variable === undefined ? undefined : worker.variables.get(variable);
  if (given) return given.folder ?? folder;
  return folder ?? sent.find((field) => field.folder && `.${pathInJob ?? ''}`.endsWith(`.${field.name}`))?.folder;
}

const lacksMount = (worker: Service, path: string): boolean => mountGrant(worker, path).given === 'no';

export const workerVolumeMissing: Rule = {
  id: 'worker-volume-missing',
  check({ chain, handlers, sides, linked }) {
    const sent = chain.producers.flatMap(({ payload }) => payload?.fields ?? []);
    const pairs = sides
      .flatMap(({ deployment, workers, webs }) => workers.flatMap((worker) => webs.map((web) => ({ deployment, worker, web }))))
      .filter(({ web, worker }) => web.mounts?.some(({ path }) => lacksMount(worker, path)));
    const flow = linked.consumers[0]?.around.flow;
    const uses = flow && pairs.length > 0 ? handlers.flatMap(({ reach }) => fileUsesOf(flow, reach)) : [];
    return uses.flatMap((use) =>
      pairs.flatMap(({ deployment, worker, web }): Fault[] => {
        const path = folderFor(use, worker, sent);
        const mount = path === undefined ? undefined : mountHolding(web, path);
        // A mount of the whole working folder holds the source, which the worker's image has too.
        if (!mount || path === undefined || mount.path === web.workingDir || !lacksMount(worker, mount.path) || mountHolding(worker, path))
          return [];
        return [
          {
            at: use.at,
            severity: 'warning',
            subject: mount.path,
            message: message('rules.volumeMissing', { path: mount.path, deployment, web: web.name, worker: worker.name }),
            related: [
              ...relatedAt(mount.at, message('rules.related.given', { name: mount.path, process: web.name })),
              ...relatedAt(worker.at, message('rules.related.process', { process: worker.name })),
            ],
          },
        ];
      }),
    );
  },
};
