// A helper that keeps a token makes its request only now and then, and only so that a later request can be made:
//   const client = await clientFor(shop); // returns early while the token is fresh
//   await client.fetchOrders();
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Call, Definition } from '../../syntax/tree';
import { is, lineTo, type TraceStep } from './reach';
import type { ReachedCall } from './work';

const isRequest = ({ step: { effect } }: ReachedCall): boolean => effect?.kind === 'http' && !effect.once;

/** It gives something that was kept, or an object made of it. A literal only tells the caller why nothing was done. */
function givesKept({ value, region }: Definition): boolean {
  const given = uncast(value);
  const isLiteral = given.kind === 'literal' || given.kind === 'object' || given.kind === 'array';
  return region !== undefined && !isLiteral && given.kind !== 'opaque';
}

/** The call is made on the result of `source`, or is given it. */
const uses = (call: Call, source: Call): boolean =>
  subexpressionsOf(call).some((part) => part !== call && [part, ...assignedTo(part)].some((one) => uncast(one) === source));

/** The calls of such helpers. Nothing under one is what the job is there for. */
export function signInsAmong(calls: readonly ReachedCall[]): Set<TraceStep> {
  const lines = calls.filter(isRequest).map(lineTo);
  const helpers = new Set(
    lines.flat().flatMap(({ via, run, step: { op } }) => {
      const mayReturnFirst = op.fn.returns.some((result) => result.end <= op.start && givesKept(result));
      return via && !run?.isCallback && mayReturnFirst ? [via] : [];
    }),
  );
  const feedsRequest = (helper: ReachedCall): boolean =>
    lines.some((line) =>
      line.some((at) => at.via === helper.via && at.order > helper.last && is(at, 'call') && uses(at.step.op, helper.step.op)),
    );
  return new Set([...helpers].filter(feedsRequest));
}
