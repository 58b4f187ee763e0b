// All callers share one summary of a function, in which a parameter is known only by its type. Where a call on a parameter is lost
// there, the function is summarised again with what this caller gives it.
import { enter, type Flow, type Frame } from '../../flow';
import { assignedTo } from '../../syntax/expressions';
import { rootOf } from '../../syntax/names';
import type { Expr, Fn } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { CallStep, Run } from './step';
import { summaryOf } from './summary';

const MAX_ALIASES = 4;
/** How many functions may hand the argument on before one calls it. */
const MAX_HOPS = 2;
const MAX_DEPTH = 10;

/** It is one of the function's parameters, or a part or an element of one. */
function comesFromParameter(expr: Expr, fn: Fn, depth = 0): boolean {
  const root = rootOf(expr);
  const inner = (part: Expr): boolean => depth < MAX_ALIASES && comesFromParameter(part, fn, depth + 1);
  if (root.kind === 'parameter') return root.fn === fn;
  if (root.kind === 'element') return inner(root.value);
  return (
    root.kind === 'ref' && root.binding?.topLevel === false && assignedTo(root).some((source) => source.kind !== 'call' && inner(source))
  );
}

const lacksArguments = ({ frame, target }: Run): boolean => !frame.args && (target?.args.length ?? 0) > 0;

function losesParameter(flow: Flow, frame: Frame, hops: number): boolean {
  const { fn } = frame;
  const isLost = ({ op, unfollowed }: CallStep): boolean =>
    unfollowed?.reason.key === 'worker.unknownCallee' && comesFromParameter(op.callee, fn);
  const handsOn = ({ op, runs }: CallStep): boolean =>
    hops < MAX_HOPS &&
    op.use !== 'value' &&
    runs.some(
      (run) => lacksArguments(run) && op.args.some((arg) => comesFromParameter(arg, fn)) && losesParameter(flow, run.frame, hops + 1),
    );
  return flow.db.memo<unknown, boolean>(
    frame.memos,
    `loses parameter ${hops}`,
    () => summaryOf(flow, frame).some((step) => step.kind === 'call' && (isLost(step) || handsOn(step))),
    false,
  );
}

const informed = new WeakMap<Run, Run>();

/** The run with its caller's arguments, if the shared one loses a call for want of them. */
export function withArguments(flow: Flow, { op, frame }: CallStep, run: Run): Run {
  const { target } = run;
  if (!target || !lacksArguments(run) || frame.depth >= MAX_DEPTH || !losesParameter(flow, run.frame, 0)) return run;
  return remember(informed, run, () => ({ ...run, frame: enter(target.callee, target.args, { call: op, frame }) }));
}
