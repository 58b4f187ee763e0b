import { calleeName, is, lineTo, placeOfStep, stepsOf, type TraceStep } from '../chains/worker/reach';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import { nameOf, rootOf } from '../syntax/names';
import type { Call } from '../syntax/tree';
import { jobName, relatedAt, type Fault, type Rule } from './rule';

/** The step in whose callback another step is opened. */
const stepAround = (reached: TraceStep): TraceStep | undefined =>
  lineTo(reached).find(
    (at, index, line) => at !== reached && is(at, 'call') && at.step.isDurable === true && line[index + 1]?.run?.isCallback,
  );

const GATHERS = ['all', 'allSettled', 'race', 'any'];

/** The `Promise.all` that has a call run beside others. */
function gatheringOver(reached: TraceStep): Call | undefined {
  const gathered = lineTo(reached).flatMap((at) => (is(at, 'call') ? (at.step.op.argumentOf ?? []) : []));
  const isSeveral = ({ args: [list] }: Call): boolean => list?.kind !== 'array' || list.elements.length > 1;
  return gathered.find((call) => GATHERS.includes(call.name) && nameOf(rootOf(call.callee)) === 'Promise' && isSeveral(call));
}

export const stepMisused: Rule = {
  id: 'step-misused',
  side: 'consumer',
  check({ chain, linked: { behaviour }, handlers }) {
    if (!behaviour.steps && !behaviour.exclusiveWaits) return [];
    const calls = handlers.flatMap(({ reach }) => stepsOf(reach, 'call')).filter(({ possible }) => !possible);
    const job = jobName(chain);
    const nested = calls.flatMap((reached): Fault[] => {
      const outer = behaviour.steps && reached.step.isDurable ? stepAround(reached) : undefined;
      const related = relatedAt(outer && placeOfStep(outer), message('misuse.related.outerStep'));
      return outer
        ? [
            {
              at: placeOfStep(reached),
              severity: 'warning',
              subject: reached.step.op.name,
              message: message('misuse.nestedStep', { job }),
              related,
            },
          ]
        : [];
    });
    const waits = calls.filter(({ step }) => behaviour.exclusiveWaits?.test(step.external?.path ?? ''));
    const parallel = uniqueBy(waits.filter(gatheringOver), gatheringOver).map((reached): Fault => ({
      at: placeOfStep(reached),
      severity: 'warning',
      subject: reached.step.op.name,
      message: message('misuse.parallelWaits', { job, call: calleeName(reached.step.op) }),
    }));
    return [...nested, ...parallel];
  },
};
