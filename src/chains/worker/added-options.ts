// A variable may decide whether a client gets an option at all, and be no part of that option's value:
//   if (process.env.USE_TLS === 'true') options.tls = {};
import { decideRegion, type Flow, type Value } from '../../flow';
import { CONDITION_STEPS } from '../../query/limits';
import { assignedTo } from '../../syntax/expressions';
import { regionsOf, rootOf, uncast } from '../../syntax/names';
import type { Variable } from './config-steps';

/** The variables that decide what the function which makes an object then adds to it. */
export function variablesAddingTo(flow: Flow, options: Value): Variable[] {
  if (options.kind !== 'object' || options.node.home?.kind !== 'variable') return [];
  const { node, frame } = options;
  return frame.fn.module.writes
    .filter(({ fn, region, target }) => fn === frame.fn && region && assignedTo(rootOf(target)).some((one) => uncast(one) === node))
    .flatMap(({ region }) => regionsOf(region).filter((one) => one.kind === 'if' && !one.afterExit))
    .flatMap((region) => flow.attempt(CONDITION_STEPS, () => decideRegion(flow, region, frame))?.env ?? [])
    .map((name) => ({ name, bare: false }));
}
