// A dispatcher often has a branch for a job that it has no handler for. A job whose handler was found does not take it:
//   const handler = handlers[job.name];
//   if (!handler) return forget(job);
import { assignedTo, presenceTest } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Fn, Region } from '../../syntax/tree';
import type { Step } from './step';

/** The branches of one function's `steps` that run only where the variable that holds `picked` is empty. */
export function branchesWithout(picked: Fn, steps: readonly Step[]): Region[] {
  return steps.flatMap((step) => {
    if (step.kind !== 'call' || !step.runs.some(({ frame, possible, isCallback }) => frame.fn === picked && !possible && !isCallback))
      return [];
    const { callee, fn } = step.op;
    if (callee.kind !== 'ref' || assignedTo(callee).length !== 1) return [];
    return fn.regions.filter((region) => {
      if (region.kind !== 'if') return false;
      const { subject, ifPresent } = presenceTest(region.test);
      const tested = uncast(subject);
      return tested.kind === 'ref' && tested.binding === callee.binding && region.holds !== ifPresent;
    });
  });
}
