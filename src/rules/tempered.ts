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

const hasProcess = ({ consumers }: Chain): boolean => consumers.some(({ processes }) => processes?.length);
const hasRoute = ({ producers }: Chain): boolean => producers.some(({ triggers }) => triggers?.some(({ kind }) => kind === 'route'));

/** The workspace is an application that is seen from its routes to its processes, and no library that other code calls. */
const isSeenWhole = ({ chains }: Analysis): boolean => chains.some(({ chain }) => hasProcess(chain) && hasRoute(chain));

/** Whether the fault is at an enqueue that nothing calls. That is known only in an application whose processes are known. */
function isUncalled({ at, isSlip }: Fault, { chain, linked }: ChainFacts, analysis: Analysis): boolean {
  const index = chain.producers.findIndex((producer) => placeKey(producer) === placeKey(at));
  const end = linked.producers[index];
  if (!end || isSlip) return false;
  if (!hasProcess(chain) && !isSeenWhole(analysis)) return false;
  const { flow } = end.around;
  const isUnnamed = (top: Fn | undefined): boolean => top !== undefined && flow.query(() => isNeverNamed(flow, top));
  const isDead = ({ trigger, hops: [outermost], isCut }: TriggerFacts): boolean =>
    trigger.kind === 'call' && !isCut && isUnnamed((outermost?.call ?? end.calls.at(-1))?.fn);
  const ways = analysis.requests.of(chain).producers[index]?.ways ?? [];
  return ways.length > 0 ? ways.every(isDead) : isSeenWhole(analysis) && isUnnamed(end.calls[0]?.fn);
}

/** A fault is only worth a look where it rests on a guess, or stands in code that nothing calls. */
export function tempered(fault: Fault, rule: Rule, facts: ChainFacts, analysis: Analysis): Fault {
  const isDoubtful = fault.severity !== 'info' && (restsOnGuess(fault, rule, facts.chain) || isUncalled(fault, facts, analysis));
  return isDoubtful ? { ...fault, severity: 'info', fix: undefined } : fault;
}
