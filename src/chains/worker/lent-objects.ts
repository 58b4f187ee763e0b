// The evaluator does not see what a callee writes to an object that it is lent, so such an object decides no test:
//   const counts = { failed: 0 };
//   await sendAll(counts);
//   if (counts.failed) await alert();
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Binding, Expr, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';

/** Some call that has ended by `test` was given the variable. */
export const isLentBefore = (binding: Binding, test: Expr): boolean =>
  binding.fn.calls.some(({ args, end }) => end <= test.start && args.some((arg) => arg.kind === 'ref' && arg.binding === binding));

function readsLentObject(test: Expr): boolean {
  return subexpressionsOf(test).some((part) => {
    const root = part.kind === 'member' ? rootOf(part) : undefined;
    const binding = root?.kind === 'ref' && assignedTo(root).some((value) => uncast(value).kind === 'object') ? root.binding : undefined;
    return binding !== undefined && !binding.topLevel && isLentBefore(binding, test);
  });
}

const answers = new WeakMap<Region, boolean>();

/** Its test reads a field of a local object that was given to some call before. */
export const testsLentObject = (region: Region): boolean =>
  region.kind === 'if' && remember(answers, region, () => readsLentObject(region.test));
