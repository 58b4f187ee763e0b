// A variable may decide whether a client gets an option at all, and be no part of that option's value:
//   if (process.env.USE_TLS === 'true') options.tls = {};
import { decideRegion, type Flow, type Frame, type Value } from '../../flow';
import { CONDITION_STEPS } from '../../query/limits';
import { assignedTo, isLogical } from '../../syntax/expressions';
import { regionsOf, rootOf, uncast } from '../../syntax/names';
import type { Expr, ObjectLiteral, Region } from '../../syntax/tree';
import type { Variable } from './config-steps';

/** The conditions under which the function that makes an object then writes to it. */
function conditionsOfWrites(node: ObjectLiteral, { fn: maker }: Frame): Region[] {
  if (node.home?.kind !== 'variable') return [];
  return maker.module.writes
    .filter(({ fn, region, target }) => fn === maker && region && assignedTo(rootOf(target)).some((one) => uncast(one) === node))
    .flatMap(({ region }) => regionsOf(region).filter((one) => one.kind === 'if' && !one.afterExit));
}

/** The tests of what is spread into it in some cases, each by itself: one that fails would hide those after it. */
function testsOfSpreads({ properties }: ObjectLiteral): Expr[] {
  const partsOf = (test: Expr): Expr[] => (isLogical(test) ? [test.left, test.right].map(uncast).flatMap(partsOf) : [test]);
  return properties
    .flatMap(({ key, value }) => (key ? [] : [uncast(value)]))
    .flatMap((spread) =>
      spread.kind === 'conditional' ? [spread.test] : isLogical(spread) && spread.operator === '&&' ? [spread.left] : [],
    )
    .flatMap((test) => partsOf(uncast(test)));
}

/** The variables that decide what is added to an object. */
export function variablesAddingTo(flow: Flow, options: Value): Variable[] {
  if (options.kind !== 'object') return [];
  const { node, frame } = options;
  const spreads = testsOfSpreads(node).map((test): Region => ({
    start: test.start,
    end: test.end,
    parent: undefined,
    kind: 'if',
    test,
    holds: true,
  }));
  return [...conditionsOfWrites(node, frame), ...spreads]
    .flatMap((region) => flow.attempt(CONDITION_STEPS, () => decideRegion(flow, region, frame))?.env ?? [])
    .map((name) => ({ name, bare: false }));
}
