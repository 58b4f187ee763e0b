import type { ChainFacts } from '../chains/analyse';
import { grant } from '../chains/processes/drift';
import type { Service } from '../deployment/service';
import { isSpelled } from '../index/side-searches';
import { message } from '../model/message';
import type { ConfigRead } from '../model/worker';
import { isNear } from './near-names';
import { relatedAt, type Fault, type Rule } from './rule';

/** An env file that cannot be seen holds what the example lists, unless the code also loads one by itself. */
function isGivenTo(web: Service, read: ConfigRead, { linked }: ChainFacts): boolean {
  const { given } = grant(web, read.name, false);
  if (given !== 'unknown') return given === 'yes';
  return read.example?.given === 'yes' && linked.consumers.every(({ around }) => !isSpelled(around.flow, 'dotenv'));
}

/** A Lambda has no web process to compare with. It is given a name like the one that it reads, and reads that one nowhere. */
function misnamed(read: ConfigRead, { chain, sides }: ChainFacts): Fault[] {
  const { name } = read;
  const isLike = (other: string): boolean => isNear(other, name) || other.endsWith(`_${name}`) || name.endsWith(`_${other}`);
  const lambdas = sides
    .flatMap(({ workers }) => workers)
    .filter((one) => one.source === 'lambda' && grant(one, name, false).given === 'no');
  return lambdas.flatMap((lambda): Fault[] => {
    const near = [...lambda.variables.keys()].find((other) => isLike(other) && !chain.config.some((known) => known.name === other));
    if (near === undefined) return [];
    const related = relatedAt(grant(lambda, near, false).at, message('rules.related.given', { name: near, process: lambda.name }));
    return [
      { at: read, severity: 'warning', subject: name, message: message('rules.envMisnamed', { name, near, worker: lambda.name }), related },
    ];
  });
}

export const workerEnvMissing: Rule = {
  id: 'worker-env-missing',
  side: 'consumer',
  check(facts) {
    const pairs = facts.sides.flatMap(({ deployment, workers, webs }) =>
      workers.flatMap((worker) => webs.map((web) => ({ deployment, worker, web }))),
    );
    return facts.chain.config
      .filter(({ missing, side }) => missing && side !== 'request')
      .flatMap((read): Fault[] => {
        const { name } = read;
        const pair = pairs.find(({ web, worker }) => grant(worker, name, false).given === 'no' && isGivenTo(web, read, facts));
        if (!pair) return misnamed(read, facts);
        const { deployment, web, worker } = pair;
        return [
          {
            at: read,
            severity: 'warning',
            subject: name,
            message: message('rules.envMissing', { name, deployment, web: web.name, worker: worker.name }),
            related: [
              ...relatedAt(grant(web, name, false).at ?? web.at, message('rules.related.given', { name, process: web.name })),
              ...relatedAt(worker.at, message('rules.related.process', { process: worker.name })),
            ],
          },
        ];
      });
  },
};
