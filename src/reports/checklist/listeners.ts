// The functions that listen to a chain's worker or queue. No handler calls them, and they run for each of its jobs.
import { LISTENS } from '../../libraries/emitters';
import type { Chain } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Place } from '../../model/place';
import { uncast, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn } from '../../syntax/tree';
import type { CodeTree } from './code-tree';
import { constructionsOf, setUpCalls } from './set-up-edits';

/** How many calls deep the helpers of a listener are followed. */
const DEEPEST = 2;

function functionsAmong(exprs: readonly Expr[], fn: Fn, tree: CodeTree): Fn[] {
  return exprs.map(uncast).flatMap((expr) => {
    const value = tree.definitionOf({ expr, fn })?.expr ?? expr;
    return value.kind === 'function' ? value : [];
  });
}

/** What a call such as `worker.on('failed', listener)` registers. The listener may also be made by a call: `logFailure('mail')`. */
const givenTo = ({ args, fn }: Call, tree: CodeTree): Fn[] =>
  functionsAmong(
    args.map((arg) => (arg.kind === 'call' ? arg.callee : arg)),
    fn,
    tree,
  );

/** A report places a failure listener at its head, or at the call that adds it. */
function listenersAt(place: Place, tree: CodeTree): Fn[] {
  const module = tree.moduleOf(place.file);
  const hasHeadThere = (fn: Fn): boolean => {
    const { line, column } = placeOf(fn.module, fn.head);
    return line === place.line && column === place.column;
  };
  const own = module ? withNested(module.main).filter((fn) => fn.parent && hasHeadThere(fn)) : [];
  const call = tree.callAt(place);
  return own.length > 0 || !call ? own : givenTo(call, tree);
}

function withHelpers(fns: readonly Fn[], tree: CodeTree, depth = DEEPEST): Fn[] {
  if (depth === 0) return [...fns];
  const called = fns.flatMap(withNested).flatMap((fn) =>
    functionsAmong(
      fn.calls.map(({ callee }) => callee),
      fn,
      tree,
    ),
  );
  return distinct([...fns, ...withHelpers(distinct(called), tree, depth - 1)]);
}

/** Its failure listeners, and those for any event that stand in the file that makes the worker or queue, with their helpers. */
export function listenerCode(chain: Chain, tree: CodeTree): Place[] {
  const made = setUpCalls(chain, tree);
  const listensToChain = ({ name, callee, fn }: Call): boolean =>
    LISTENS.test(name) &&
    callee.kind === 'member' &&
    constructionsOf({ expr: callee.object, fn }, tree).some((call) => made.includes(call));
  const added = distinct(made.map(({ fn }) => fn.module)).flatMap(({ calls }) => calls.filter(listensToChain));
  const listeners = [
    ...chain.consumers.flatMap(({ onFailure = [] }) => onFailure.flatMap((place) => listenersAt(place, tree))),
    ...added.flatMap((call) => givenTo(call, tree)),
  ];
  return withHelpers(listeners, tree).map((fn) => placeOf(fn.module, fn));
}
