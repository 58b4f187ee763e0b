// A step's failure may become a value, with which the job goes on: `catch (error) { if (error.status === 404) return []; throw error; }`.
import type { Effect } from '../../model/worker';
import { parameterAt } from '../../syntax/expressions';
import { rootOf } from '../../syntax/names';
import type { Call, Expr, Fn, Span } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { chainEnd } from './call-steps';
import { passedOnBy, stepsInCatch } from './catch-paths';
import { catchesOver, isSynchronous, within, type Catch } from './control';
import { calleeName, is, stepsOf, type Reach, type TraceStep } from './reach';
import type { ReachedCall } from './work';

const verdicts = new WeakMap<Reach, Map<Span, boolean>>();

/** Many steps stand under one catch. */
function keepsSome(found: Catch, reach: Reach): boolean {
  const known = remember(verdicts, reach, () => new Map<Span, boolean>());
  return remember(known, found.span, () => passedOnBy(found, stepsInCatch(found, reach)) === 'some');
}

/** A function of the application has a catch over the promise that it is given at `index`. */
function catchesPromise({ regions, reads, calls }: Fn, index: number): boolean {
  const isIt = (expr: Expr): boolean => parameterAt(rootOf(expr))?.index === index;
  const tries = regions.filter((region) => region.kind === 'try' && region.handler);
  return (
    reads.some((read) => isIt(read.expr) && tries.some((region) => within(read, region))) ||
    calls.some((call) => call.name === 'catch' && isIt(call.callee))
  );
}

/** `Promise.any` fails only where all of its promises do. */
const takesFirstSuccess = (call: Call): boolean => call.name === 'any' && calleeName(call) === 'Promise.any';

/** The call that is given a step's promise and decides what becomes of its error: one into an unknown package, a helper with a catch, or `Promise.any`. */
export function takerOf(reached: TraceStep, reach: Reach): string | undefined {
  for (let at = is(reached, 'call') ? reached : reached.via; at; at = at.via) {
    const promise = chainEnd(at.step.op);
    const { use, argumentOf } = promise;
    if (use !== 'value' || !argumentOf || (at === reached ? isSynchronous(at.step) : !at.step.runs.some(({ frame }) => frame.fn.isAsync)))
      continue;
    const { via } = at;
    const taker = stepsOf(reach, 'call').find((call) => call.via === via && call.step.op === argumentOf)?.step;
    const takes = taker?.runs.some(({ frame, isCallback }) => !isCallback && catchesPromise(frame.fn, argumentOf.args.indexOf(promise)));
    if (takes || takesFirstSuccess(argumentOf) || taker?.unfollowed?.package !== undefined) return calleeName(argumentOf);
  }
  return undefined;
}

/** What may keep the failure of a step that is not `contained` from failing the job. */
export const softeningOf = (reached: ReachedCall, reach: Reach): Pick<Effect, 'partlyContained' | 'handedTo'> => ({
  partlyContained: catchesOver(reached).some((found) => keepsSome(found, reach)) || undefined,
  handedTo: takerOf(reached, reach),
});
