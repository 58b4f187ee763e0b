import { regionsOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { evaluateCall } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { type CallEdge, lift } from '../contexts/lifting';
import type { Instance, Value } from '../values/value';

// One `new` makes many objects where it stands in a factory or a loop. This tells them apart.

/** The names in `{ topics: [topic] }` are what a caller must supply, not the object around them. */
export function leavesOf(expr: Expr): Expr[] {
  const parts = expr.kind === 'object' ? expr.properties.map(({ value }) => value) : expr.kind === 'array' ? expr.elements : [];
  return parts.length > 0 ? parts.flatMap(leavesOf) : [expr];
}

export function allocationSiteOf(value: Value | undefined): Call | undefined {
  const span = value?.kind === 'instance' && value.args ? value.at?.span : undefined;
  return span && 'isNew' in span ? (span as Call) : undefined;
}

/** The `new`, and the calls of the factories around it, as far as they are known. */
function makingOf(instance: Instance): unknown[] {
  const calls: unknown[] = instance.at ? [instance.at.span] : [];
  const first = instance.args?.[0];
  const inside = first && 'frame' in first ? first.frame : undefined;
  for (let frame = inside; frame?.call; frame = frame.caller) calls.push(frame.call);
  return calls;
}

export function areMadeApart(one: Instance, other: Instance): boolean {
  const calls = makingOf(other);
  return makingOf(one).some((call, index) => index < calls.length && call !== calls[index]);
}

/** Whether two instances may be one: they are of one class, and nothing shows that they are made apart. */
export const isSameObject = (one: Value, other: Value): boolean =>
  one.kind === 'instance' && other.kind === 'instance' && one.of.node === other.of.node && !areMadeApart(one, other);

export const isRepeated = ({ region, fn }: Pick<Call, 'region' | 'fn'>): boolean =>
  regionsOf(region).some(({ kind }) => kind === 'loop') || /^(forEach|map|flatMap|reduce)$/.test(fn.passedTo?.call.name ?? '');

/** What a `new` makes when it is reached through these callers: one instance for each loop element. */
export function instancesMadeBy(flow: Flow, call: Call, edges: readonly CallEdge[]): Instance[] {
  const leaves = call.args.flatMap(leavesOf);
  const outcomes = lift(flow, call, {
    from: { edges, assumptions: new Map() },
    maxEdges: edges.length,
    read: (frame) => [{ fields: [call.callee, ...leaves].map((leaf) => evaluate(flow, leaf, frame)) }],
  });
  return outcomes.flatMap(({ frame }) => evaluateCall(flow, call, frame)).filter((value) => value.kind === 'instance');
}
