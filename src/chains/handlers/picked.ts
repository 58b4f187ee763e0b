import { enter, tag, targetsOf, type Flow, type Frame } from '../../flow';
import type { JobShape } from '../../libraries/library';
import type { Guess } from '../../model/guess';
import { uniqueBy } from '../../model/lists';
import { assignedTo } from '../../syntax/expressions';
import { rootOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { chooseHandler } from './choose';
import { handOffsFrom } from './hand-offs';
import { trackerOf, type Handler } from './handlers';

/** The call of whatever a dispatch picked. */
export interface PickedCall {
  /** The calls that lead to it from the handler, and itself. */
  calls: readonly Call[];
  /** How many functions it can run while the job is not known. */
  choices: number;
  guess?: Guess;
}

type Run = Pick<Handler, 'callee' | 'frame'>;

export function pickedCall(flow: Flow, frame: Frame, shape: JobShape): PickedCall | undefined {
  const search = { forPicked: true };
  const found = handOffsFrom(flow, { frame, job: trackerOf(flow, frame, shape), given: new Set(), through: [] }, search);
  // A look-up further down is the business of the code there.
  const least = Math.min(...found.handOffs.filter(({ args }) => args.some(Boolean)).map(({ run }) => run.through.length));
  const nearest = found.handOffs.filter(({ run }) => run.through.length <= least);
  const {
    handOffs: [chosen],
    guess,
  } = chooseHandler(flow, { ...found, handOffs: nearest }, search);
  return chosen && { calls: [...chosen.run.through.map(({ call }) => call), chosen.call], choices: chosen.targets.length, guess };
}

/** Whether a call is made on each element of a list in turn. */
function isForEach({ callee }: Call): boolean {
  const sourceOf = (expr: Expr): Expr => {
    const root = rootOf(expr);
    const [value] = assignedTo(root);
    return value && value.start < root.start ? sourceOf(value) : root;
  };
  const source = sourceOf(callee);
  return source.kind === 'element' || (source.kind === 'parameter' && /^(map|forEach)$/.test(source.fn.passedTo?.call.name ?? ''));
}

/** The run that one job picks, or one for each who listens to it. Where knowing the job rules none out, something else picks there. */
export function pickedRuns(flow: Flow, handler: Frame, { calls, choices, guess }: PickedCall): Run[] {
  let runs: Run[] = [];
  for (const call of calls) {
    const frame = (runs[0]?.frame ?? handler).descend(call.fn);
    runs = targetsOf(flow, call, frame).flatMap(({ callee, args }) =>
      callee.kind === 'function' ? [{ callee, frame: enter(tag(callee, { guess }), args, { call, frame }) }] : [],
    );
    if (runs.length === 0) break;
  }
  if (runs.length > 1 && runs.length >= choices) return [];
  return calls.slice(-1).some(isForEach) ? uniqueBy(runs, ({ callee }) => callee.fn) : runs.slice(0, 1);
}
