import type { ChainFacts } from '../chains/analyse';
import type { Gate } from '../chains/worker/facts';
import { message } from '../model/message';
import type { Grant } from '../model/process';
import type { ConfigRead } from '../model/worker';
import { type Fault, type Rule, jobName, relatedAt } from './rule';

/** What one deployment's worker is given, or with no deployment in sight, nothing. */
interface Setting {
  deployment?: string;
  grantOf(read: ConfigRead): Grant | undefined;
}

function settingsFor({ deployments = [] }: ConfigRead): Setting[] {
  if (deployments.length === 0) return [{ grantOf: () => ({ given: 'no' }) }];
  return deployments
    .toSorted((a, b) => Number(a.value === undefined) - Number(b.value === undefined))
    .map(({ deployment, process }) => ({
      deployment,
      grantOf: (read) => read.deployments?.find((other) => other.deployment === deployment && other.process === process),
    }));
}

/** The values of the switches, unless one of them cannot be seen. */
function valuesIn(reads: readonly ConfigRead[], grantOf: Setting['grantOf']): Map<string, string> | undefined {
  const grants = reads.map((read) => ({ name: read.name, ...grantOf(read) }));
  return grants.every(({ given, value }) => given === 'no' || value !== undefined)
    ? new Map(grants.flatMap(({ name, value }) => (value === undefined ? [] : [[name, value]])))
    : undefined;
}

function faultsAt(gate: Gate, { chain, enqueueSwitches }: ChainFacts): Fault[] {
  const reads = chain.config.filter(({ name }) => gate.env.includes(name));
  const switches = reads.filter(({ kind }) => kind === 'switch');
  const first = switches.find(({ name }) => name !== 'NODE_ENV') ?? (gate.env.length === 1 ? switches[0] : undefined);
  // Where the enqueue is behind the same switch, no job gets this far.
  if (!first || gate.env.some((name) => enqueueSwitches().has(name))) return [];
  const example = valuesIn(reads, ({ example: grant }) => grant);
  const differs = example !== undefined && example.size > 0 && gate.closes(example) === false;
  // Only the example shows that another driver would do the work, or that the job is meant to run in this environment.
  if ((gate.isDriver || first.name === 'NODE_ENV') && !differs) return [];
  return settingsFor(first)
    .flatMap(({ deployment, grantOf }): Fault[] => {
      const values = valuesIn(reads, grantOf);
      // A deployed worker runs in production, whether or not a file says so.
      if (gate.env.includes('NODE_ENV') && !values?.has('NODE_ENV')) values?.set('NODE_ENV', 'production');
      if (!values || reads.some((read) => read.kind !== 'switch' && read.required) || gate.closes(values) !== true) return [];
      const { name } = first;
      const value = values.get(name);
      const state =
        !value || deployment === undefined
          ? message('rules.switchedOff.unset', { name })
          : message('rules.switchedOff.set', { name, value, deployment });
      const outcome = message(`rules.switchedOff.${gate.isDriver ? 'idles' : gate.throws ? 'throws' : 'skips'}`, {
        job: jobName(chain),
        effect: gate.effect,
      });
      return [
        {
          at: gate.place,
          severity: differs ? 'warning' : 'info',
          subject: name,
          message: message(differs ? 'rules.switchedOff.differs' : 'rules.switchedOff', {
            state,
            outcome,
            example: example?.get(name) ?? '',
          }),
          related: [
            ...relatedAt(grantOf(first)?.at, message('rules.related.value', { name })),
            ...relatedAt(differs ? first.example?.at : undefined, message('rules.related.example', { name })),
          ],
        },
      ];
    })
    .slice(0, 1);
}

export const workerSwitchedOff: Rule = {
  id: 'worker-switched-off',
  check: (facts) => facts.handlers.flatMap((handler) => handler.facts.gates).flatMap((gate) => faultsAt(gate, facts)),
};
