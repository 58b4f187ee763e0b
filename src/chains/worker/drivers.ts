// A variable's default picks one value, so where config chooses a driver from a table, a walk meets only the default one.
import { evaluate, tagsOf, type Flow, type Source } from '../../flow';
import { filesSpelling } from '../../index/searches';
import { nameOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Read } from '../../syntax/tree';
import { callStep } from './call-steps';
import type { Gate } from './facts';
import { calleeName, is, reachOf, stepsOf, type Reach, type TraceStep } from './reach';
import type { ConfigStep } from './step';
import { hasEffect, workOf, type ReachedCall } from './work';

const MAX_DEPTH = 3;
const MAX_FILES = 3;
const MAX_CANDIDATES = 8;

/** A call of the driver that a variable picks by default, which does nothing outside the process. */
interface IdleDriver {
  call: ReachedCall;
  name: string;
  /** Where the variable is read. */
  choice: Read;
}

function isIdle(call: ReachedCall, reach: Reach): boolean {
  const { op, runs } = call.step;
  const [run, other] = runs;
  if (!run || other || run.isCallback || call.possible || (op.use !== 'awaited' && op.use !== 'returned')) return false;
  const under = reach.steps.slice(call.order + 1, call.last + 1);
  return (
    call.depth <= MAX_DEPTH &&
    under.every(
      (reached) =>
        !is(reached, 'throw') && !(is(reached, 'call') && !reached.step.logs && (hasEffect(reached) || reached.step.op.use === 'awaited')),
    )
  );
}

function driverAt(flow: Flow, call: ReachedCall): IdleDriver[] {
  const { op, frame } = call.step;
  const picked = op.callee.kind === 'member' && op.callee.name !== undefined ? op.callee.object : op.callee;
  const [name, other] = tagsOf(flow.withoutCallerSearch(() => evaluate(flow, picked, frame))).env ?? [];
  if (name === undefined || other !== undefined) return [];
  const modules = filesSpelling(flow, name)
    .slice(0, MAX_FILES)
    .flatMap((file) => flow.module(file) ?? []);
  const choice = modules.flatMap(({ main }) => withNested(main).flatMap(({ reads }) => reads)).find(({ expr }) => nameOf(expr) === name);
  return choice ? [{ call, name, choice }] : [];
}

export function idleDriverGates(flow: Flow, reach: Reach): Gate[] {
  const calls = stepsOf(reach, 'call');
  if (calls.some(({ step: { effect } }) => effect?.writes && effect.kind !== 'database' && effect.kind !== 'cache')) return [];
  return calls
    .filter((call) => isIdle(call, reach))
    .slice(0, MAX_CANDIDATES)
    .flatMap((call) => driverAt(flow, call))
    .map((driver) => driverGate(flow, driver));
}

/** The read, `at` some other place, of the variable that picks what a call runs. */
export function driverRead(call: ReachedCall, name: string, at: Source): TraceStep<ConfigStep> {
  const { op, frame } = call.step;
  return { ...call, step: { kind: 'config', op, frame, name, at, bare: false, tested: true, picksDriver: true } };
}

function driverGate(flow: Flow, { call, name, choice }: IdleDriver): Gate {
  const { op } = call.step;
  const known = new Map<string, boolean | undefined>();
  const isIdleWith = (values: ReadonlyMap<string, string>): boolean | undefined => {
    const other = flow.assuming(values);
    const { runs } = other.query(() => callStep(other, op, other.open(op.fn)));
    const works = runs.map(({ frame }) => workOf(reachOf(other, frame, { maxDepth: 4 })));
    return works.length > 0 ? works.every(({ calls }) => calls.length === 0) : undefined;
  };
  const closes: Gate['closes'] = (values) => {
    const value = values.get(name);
    if (value === undefined) return true;
    if (!known.has(value)) known.set(value, isIdleWith(values));
    return known.get(value);
  };
  return {
    place: placeOf(choice.fn.module, choice),
    condition: name,
    env: [name],
    throws: false,
    isDriver: true,
    reads: [driverRead(call, name, { module: choice.fn.module, span: choice })],
    effect: calleeName(op),
    closes,
  };
}
