// Start-up often works a choice out before it tests it: `const wanted = process.env.QUEUES.split(',')`, then `wanted.includes(name)`.
// The value of such a test shows no variable, so the variables are looked for in what it is worked out from.
import type { Flow } from '../../flow';
import { distinct } from '../../model/lists';
import { assignedTo, childrenOf } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr, Fn } from '../../syntax/tree';
import { asked } from './budget';

/** Names and calls between a test and its variable. */
const MAX_HOPS = 8;

/** The entries of a list or a table that is written out do not decide which of them are there, so the search ends at one. */
export function decidingVariables(flow: Flow, written: Expr, fn: Fn, hops = 0): string[] {
  const expr = uncast(written);
  const inside = (parts: readonly Expr[], holder = fn): string[] =>
    hops < MAX_HOPS ? distinct(parts.flatMap((part) => decidingVariables(flow, part, holder, hops + 1))) : [];
  switch (expr.kind) {
    case 'function':
      return inside(
        expr.returns.map(({ value }) => value),
        expr,
      );
    case 'ref':
    case 'member': {
      const values = asked(flow, expr, flow.open(fn)).filter(({ kind }) => /^(env|constant|text|unknown)$/.test(kind));
      const own = distinct(values.flatMap(({ env }) => env ?? []));
      if (own.length > 0) return own;
      return expr.kind === 'member' ? inside([expr.object]) : inside(assignedTo(expr), expr.binding?.fn);
    }
    case 'call':
      // What is waited for comes from outside, whatever its client was set up with.
      return expr.use === 'awaited' || (expr.isNew && expr.name !== 'Set') ? [] : inside([expr.callee, ...expr.args]);
    case 'binary':
    case 'unary':
    case 'conditional':
    case 'default':
      return inside(childrenOf(expr));
    default:
      return [];
  }
}
