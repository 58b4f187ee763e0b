// A step's failure may become a value, with which the job goes on: `catch (error) { if (error.status === 404) return []; throw error; }`.
import type { Effect } from '../../model/worker';
import type { Span } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { chainEnd } from './call-steps';
import { passedOnBy, stepsInCatch } from './catch-paths';
import { catchesOver, isSynchronous, type Catch } from './control';
import { calleeName, stepsOf, type Reach } from './reach';
import type { ReachedCall } from './work';

const verdicts = new WeakMap<Reach, Map<Span, boolean>>();

/** Many steps stand under one catch. */
function keepsSome(found: Catch, reach: Reach): boolean {
  const known = remember(verdicts, reach, () => new Map<Span, boolean>());
  return remember(known, found.span, () => passedOnBy(found, stepsInCatch(found, reach)) === 'some');
}

/** The call into an unknown package that is given a step's promise, and so decides what becomes of its error. */
function takerOf(reached: ReachedCall, reach: Reach): string | undefined {
  const { use, argumentOf } = chainEnd(reached.step.op);
  if (use !== 'value' || !argumentOf || isSynchronous(reached.step)) return undefined;
  const taker = stepsOf(reach, 'call').find(({ step, via }) => via === reached.via && step.op === argumentOf);
  return taker?.step.unfollowed?.package === undefined ? undefined : calleeName(argumentOf);
}

/** What may keep the failure of a step that is not `contained` from failing the job. */
export const softeningOf = (reached: ReachedCall, reach: Reach): Pick<Effect, 'partlyContained' | 'handedTo'> => ({
  partlyContained: catchesOver(reached).some((found) => keepsSome(found, reach)) || undefined,
  handedTo: takerOf(reached, reach),
});
