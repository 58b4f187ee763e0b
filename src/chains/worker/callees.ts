import {
  construct,
  invocationsOf,
  lineageOf,
  tagAll,
  wrappedFunctions,
  type ApiNode,
  type Flow,
  type Frame,
  type FunctionValue,
  type Target,
  type Value,
} from '../../flow';
import { uniqueBy } from '../../model/lists';
import type { Call } from '../../syntax/tree';

/** Among more targets than this, an object that was made elsewhere stands for its class, whose runs all handlers then share. */
const FEW_TARGETS = 4;

type Callee = Target & { callee: FunctionValue };

/** The call that made a package's client. */
export const makingOf = (client: ApiNode): Call | undefined => invocationsOf(client).at(-1)?.call;

function functionsBehind(flow: Flow, { callee, args }: Target): readonly Value[] {
  if (callee.kind === 'external') return wrappedFunctions(flow, callee);
  if (callee.kind !== 'class') return [callee];
  const base = lineageOf(flow, callee).classes.find(({ node }) => node.construct);
  return base?.node.construct ? [{ kind: 'function', fn: base.node.construct, closure: base.frame, self: [construct(callee, args)] }] : [];
}

function onItsClass({ callee, args }: Callee, caller: Frame): Callee {
  const isMadeElsewhere = (self: Value): boolean =>
    self.kind === 'instance' && self.args?.every((arg) => !('expr' in arg) || arg.frame !== caller) === true;
  const self = callee.self?.map((one) => (one.kind === 'instance' && isMadeElsewhere(one) ? construct(one.of, undefined) : one));
  return { callee: { ...callee, self }, args };
}

/** The functions that a call may run, each once. A method that objects of several classes inherit runs on any of them, and not on the first. */
export function functionsAmong(flow: Flow, targets: readonly Target[], caller: Frame): Callee[] {
  const found = targets.flatMap((target) =>
    functionsBehind(flow, target).flatMap((callee) => (callee.kind === 'function' ? [{ callee, args: target.args }] : [])),
  );
  if (found.length < 2) return found;
  const all = found.length > FEW_TARGETS ? found.map((one) => onItsClass(one, caller)) : found;
  return uniqueBy(all, ({ callee }) => callee.fn).map(({ callee, args }) => {
    const objects = all
      .flatMap((other) => (other.callee.fn === callee.fn ? (other.callee.self ?? []) : []))
      .filter((self) => self.kind === 'instance');
    const kinds = uniqueBy(objects, ({ of }) => of.node);
    return { callee: kinds.length > 1 ? { ...callee, self: tagAll(kinds, { ambiguous: true }) } : callee, args };
  });
}
