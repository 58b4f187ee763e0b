import { mountGrant, mountHolding } from '../chains/processes/drift';
import { message } from '../model/message';
import { type Fault, type Rule, relatedAt } from './rule';

export const workerVolumeMissing: Rule = {
  id: 'worker-volume-missing',
  check({ chain, handlers, sides }) {
    const sent = chain.producers.flatMap(({ payload }) => payload?.fields ?? []);
    const pairs = sides.flatMap(({ deployment, workers, webs }) =>
      workers.flatMap((worker) => webs.map((web) => ({ deployment, worker, web }))),
    );
    return handlers
      .flatMap(({ facts }) => facts.effects)
      .flatMap(({ effect, path: own, pathInJob }) =>
        pairs.flatMap(({ deployment, worker, web }): Fault[] => {
          const path = own ?? sent.find(({ name, folder }) => folder && `.${pathInJob ?? ''}`.endsWith(`.${name}`))?.folder;
          const mount = path === undefined || effect.possible ? undefined : mountHolding(web, path);
          // A mount of the whole working folder holds the source, which the worker's image has too.
          if (!mount || mount.path === web.workingDir || mountGrant(worker, mount.path).given !== 'no') return [];
          return [
            {
              at: effect,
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
