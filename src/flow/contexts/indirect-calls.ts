import { nameOf, uncast } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';

// Some calls only have the platform or a package call a function that they name. Each is read as if that call were written out.

/** The function and its arguments. `by` must evaluate to what `is` matches, as `package path`. */
interface Indirection {
  callee: Expr | undefined;
  args: Expr[];
  through?: { by: Expr; is: RegExp };
}

/** `next(null, job)` in one step of `async.waterfall([…, handler])` is `handler(job)`. */
function toNextStep({ callee, args }: Call): Indirection | undefined {
  const step = callee.kind === 'ref' ? callee.binding?.fn : undefined;
  const waterfall = step?.passedTo?.call;
  const steps = waterfall?.name === 'waterfall' && waterfall.args[0]?.kind === 'array' ? waterfall.args[0].elements : [];
  if (!waterfall || !step || !steps.includes(step) || step.parameters.at(-1)?.name !== nameOf(callee) || args.length < 2) return undefined;
  return { callee: steps[steps.indexOf(step) + 1], args: args.slice(1), through: { by: waterfall.callee, is: /^(neo-)?async\b/ } };
}

function indirectionOf(call: Call): Indirection | undefined {
  const { callee, name, args } = call;
  if (callee.kind !== 'member') return toNextStep(call);
  if (name === 'then') return { callee: args[0], args: [callee.object] };
  if (name === 'run')
    return { callee: args[1], args: args.slice(2), through: { by: callee, is: /^async_hooks AsyncLocalStorage\(\)\.run$/ } };
  return undefined;
}

const writtenOut = new WeakMap<Call, Call>();

/** `handler(job)` for `promise.then(handler)` or `storage.run(store, handler, job)`. Undefined for a call that is no such thing. */
export function directCall(flow: Flow, call: Call, frame: Frame): Call | undefined {
  const { callee, args = [], through } = indirectionOf(call) ?? {};
  const name = callee && nameOf(callee);
  if (!callee || name === undefined) return undefined;
  const isKnown = ({ by, is }: NonNullable<Indirection['through']>): boolean =>
    flow
      .withoutCallerSearch(() => evaluate(flow, by, frame))
      .some((value) => value.kind === 'external' && is.test(`${value.package} ${value.path}`));
  if (through && !isKnown(through)) return undefined;
  return remember(writtenOut, call, () => ({ ...call, callee: uncast(callee), name, args }));
}
