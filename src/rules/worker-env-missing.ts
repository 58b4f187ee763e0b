import { message } from '../model/message';
import { type Fault, type Rule, relatedAt } from './rule';

export const workerEnvMissing: Rule = {
  id: 'worker-env-missing',
  check({ chain, sides }) {
    return chain.config
      .filter(({ missing, side }) => missing && side !== 'request')
      .flatMap((read): Fault[] => {
        const drift = chain.drift?.find(
          ({ kind, name, web, worker }) => kind === 'variable' && name === read.name && web.given === 'yes' && worker.given === 'no',
        );
        if (!drift) return [];
        const { name, deployment, webProcess: web, workerProcess: worker } = drift;
        const service = sides.find((side) => side.deployment === deployment)?.workers.find((other) => other.name === worker);
        return [
          {
            at: read,
            severity: 'warning',
            subject: name,
            message: message('rules.envMissing', { name, deployment, web, worker }),
            related: [
              ...relatedAt(drift.web.at, message('rules.related.given', { name, process: web })),
              ...relatedAt(service?.at, message('rules.related.process', { process: worker })),
            ],
          },
        ];
      });
  },
};
