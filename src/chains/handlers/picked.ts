import { enter, evaluate, tag, targetsOf, type Flow, type Frame } from '../../flow';
import type { JobShape } from '../../libraries/library';
import type { Guess } from '../../model/guess';
import { uniqueBy } from '../../model/lists';
import { identityOf } from '../../query/fingerprint';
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

export type Run = Pick<Handler, 'callee' | 'frame'>;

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

/** A loop may offer the job to each of several objects, as in `for (const clerk of clerks) offer(clerk, job)`. Their fields must not mix. */
export function roundsOf(flow: Flow, call: Call, frame: Frame): Frame[] {
  const element = [rootOf(call.callee), ...call.args].find((part) => assignedTo(part)[0]?.kind === 'element');
  const binding = element?.kind === 'ref' && element.binding?.fn === call.fn ? element.binding : undefined;
  const objects = element && binding ? evaluate(flow, element, frame) : [];
  return binding && objects.length > 1 && objects.every(({ kind }) => kind === 'object' || kind === 'instance')
    ? objects.map((object) => frame.knowing(new Map([...(frame.told ?? []), [binding, [object]]])))
    : [frame];
}

/** The run that one job picks, or one for each who listens to it. Where knowing the job rules none out, something else picks there. */
export function pickedRuns(flow: Flow, handler: Frame, { calls, choices, guess }: PickedCall): Run[] {
  const runsOf = (call: Call, frame: Frame): Run[] =>
    targetsOf(flow, call, frame).flatMap(({ callee, args }) =>
      callee.kind === 'function' ? [{ callee, frame: enter(tag(callee, { guess }), args, { call, frame }) }] : [],
    );
  const runsFrom = (outer: Frame, [call, ...further]: readonly Call[]): Run[] =>
    (call ? roundsOf(flow, call, outer.descend(call.fn)) : []).flatMap((frame) => {
      const found = call ? runsOf(call, frame) : [];
      return further.length > 0 ? found.slice(0, 1).flatMap((run) => runsFrom(run.frame, further)) : found;
    });
  const runs = uniqueBy(runsFrom(handler, calls), ({ callee }) => `${identityOf(callee.fn)} ${identityOf(callee.closure)}`);
  if (runs.length > 1 && runs.length >= choices) return [];
  return calls.slice(-1).some(isForEach) ? uniqueBy(runs, ({ callee }) => callee.fn) : runs.slice(0, 1);
}
