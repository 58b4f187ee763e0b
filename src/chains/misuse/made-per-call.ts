import { enter, leavesOf, targetsOf, type Flow, type Frame } from '../../flow';
import { distinct } from '../../model/lists';
import { encloses, uncast, withNested } from '../../syntax/names';
import type { Binding, Call, Expr, Fn } from '../../syntax/tree';
import { bindingAtRoot, contains } from '../../syntax/uses';
import type { ProducerEndpoint } from '../join/join';
import { optionSite } from '../request/options';

// A handle that is made anew for each enqueue, and then neither kept nor closed.

/** Variables and factories between an enqueue and the `new` of its queue. */
const MAX_STEPS = 6;

const CLOSES = ['close', 'disconnect'];

/** Whether a value is put where it outlives its function: into a field, a collection or an outer variable. */
function isKept(value: Expr, fn: Fn, binding: Binding | undefined): boolean {
  const isIt = (expr: Expr): boolean =>
    leavesOf(expr).some((leaf) =>
      contains(leaf, value) && leaf.kind !== 'function' ? true : leaf.kind === 'ref' && binding !== undefined && leaf.binding === binding,
    );
  const outer = withNested(fn.module.main)
    .flatMap(({ reads }) => reads.flatMap(({ expr }) => bindingAtRoot(expr) ?? []))
    .filter((other) => other.fn !== fn && encloses(other.fn, fn));
  const isHandedOver = (call: Call): boolean => binding !== undefined && call.args.some(isIt);
  return (
    [...fn.module.writes, ...distinct(outer).flatMap(({ definitions }) => definitions)].some(
      (write) => encloses(fn, write.fn) && isIt(write.value),
    ) || withNested(fn).some(({ calls }) => calls.some((call) => CLOSES.includes(call.name) || isHandedOver(call)))
  );
}

/** Whether each evaluation of an expression runs `made`, and lets go of what it makes. */
function makesAfresh(flow: Flow, written: Expr, frame: Frame, made: Call, steps = 0, binding?: Binding): boolean {
  const expr = uncast(written);
  if (steps > MAX_STEPS || !frame.fn.parent) return false;
  if (expr.kind === 'ref') {
    const [definition, ...others] = expr.binding?.definitions ?? [];
    const own = definition && frame.of(definition.fn);
    // A function that is made with the queue, and called later, shares it.
    const isSameRun = (fn: Fn | undefined): boolean =>
      fn === definition?.fn || (fn?.passedTo !== undefined && RUNS_AT_ONCE.includes(fn.passedTo.call.name) && isSameRun(fn.parent));
    return (
      own !== undefined &&
      definition !== undefined &&
      others.length === 0 &&
      isSameRun(frame.fn) &&
      makesAfresh(flow, definition.value, own, made, steps + 1, expr.binding)
    );
  }
  if (expr.kind !== 'call' || isKept(expr, frame.fn, binding)) return false;
  if (expr === made) return true;
  const [target, ...others] = targetsOf(flow, expr, frame);
  if (target?.callee.kind !== 'function' || others.length > 0) return false;
  const run = enter(target.callee, target.args, { call: expr, frame });
  return run.fn.returns.length > 0 && run.fn.returns.every(({ value }) => makesAfresh(flow, value, run, made, steps + 1));
}

const RUNS_AT_ONCE = ['map', 'forEach', 'flatMap', 'then'];

/** The `new` of a producer's queue, where each run of the producer's function opens a connection that stays open. */
export function madePerCall(end: ProducerEndpoint): Call | undefined {
  const {
    site: { run },
    around: { flow },
    behaviour,
  } = end;
  if (!behaviour.connects || run?.call.callee.kind !== 'member' || !run.call.fn.parent) return undefined;
  const receiver = run.call.callee.object;
  return flow.query(() => {
    const { handle } = optionSite(flow, end);
    const made = handle.madeBy(/\(\)$/);
    const isClosed = withNested(run.call.fn).some(({ calls }) => calls.some(({ name }) => CLOSES.includes(name)));
    return made?.isNew && made.fn.parent && !isClosed && behaviour.connects?.(handle) && makesAfresh(flow, receiver, run.frame, made)
      ? made
      : undefined;
  });
}
