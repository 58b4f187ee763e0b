import type { Analysis, ChainFacts } from '../chains/analyse';
import { placeKey } from '../chains/order';
import type { TriggerFacts } from '../chains/request/triggers';
import type { Flow } from '../flow';
import { isNeverUsed } from '../index/module-graph';
import type { Chain } from '../model/chain';
import type { Fn } from '../syntax/tree';
import type { Fault, Rule } from './rule';

/** Whether the end at the fault is a guess, or a side that the rule looks at has nothing but guesses. */
function restsOnGuess({ at }: Fault, { side }: Rule, { producers, consumers }: Chain): boolean {
  const sides = [...(side === 'consumer' ? [] : [producers]), ...(side === 'producer' ? [] : [consumers])];
  return sides.some(
    (ends) => (ends.length > 0 && ends.every(({ guess }) => guess)) || ends.some((end) => end.guess && placeKey(end) === placeKey(at)),
  );
}

/** A plain function that no other code so much as names. A framework may call a method, or a file's default export, by convention. */
function isNeverNamed(flow: Flow, { home, parent, module }: Fn): boolean {
  const name = home?.kind === 'variable' && !parent?.parent ? home.name : undefined;
  if (name === undefined || !/^[a-z]\w+$/.test(name) || /^(handler|action|loader|load|register|main|run)$/.test(name)) return false;
  return isNeverUsed(flow, module.file, name);
}

/** Whether the fault is at an enqueue that nothing calls. That is known only in an application whose processes are known. */
function isUncalled({ at }: Fault, { chain, linked }: ChainFacts, { requests }: Analysis): boolean {
  const index = chain.producers.findIndex((producer) => placeKey(producer) === placeKey(at));
  const end = linked.producers[index];
  if (!end || !chain.consumers.some(({ processes }) => processes?.length)) return false;
  const ways = requests.of(chain).producers[index]?.ways ?? [];
  const { flow } = end.around;
  const isDead = ({ trigger, hops: [outermost], isCut }: TriggerFacts): boolean => {
    const top = (outermost?.call ?? end.calls.at(-1))?.fn;
    return trigger.kind === 'call' && !isCut && top !== undefined && flow.query(() => isNeverNamed(flow, top));
  };
  return ways.length > 0 && ways.every(isDead);
}

/** A fault is only worth a look where it rests on a guess, or stands in code that nothing calls. */
export function tempered(fault: Fault, rule: Rule, facts: ChainFacts, analysis: Analysis): Fault {
  const isDoubtful = fault.severity !== 'info' && (restsOnGuess(fault, rule, facts.chain) || isUncalled(fault, facts, analysis));
  return isDoubtful ? { ...fault, severity: 'info', fix: undefined } : fault;
}
