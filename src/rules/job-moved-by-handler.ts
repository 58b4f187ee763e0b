import { callsOnJob, runsOfEnd } from '../chains/misuse/job-uses';
import { placeOfCall } from '../chains/sites/placing';
import { evaluate } from '../flow';
import { message } from '../model/message';
import { jobName, type Fault, type Rule } from './rule';

export const jobMovedByHandler: Rule = {
  id: 'job-moved-by-handler',
  side: 'consumer',
  check: ({ chain, linked, handlers }) =>
    linked.consumers.flatMap((end, index): Fault[] => {
      const { movesJob } = end.behaviour;
      const { flow } = end.around;
      const reach = handlers[index]?.reach;
      if (!movesJob || !reach || end.site.spec.fetches !== undefined) return [];
      const functions = [...reach.functions, ...runsOfEnd(end).map(({ fn }) => fn)];
      const isThrown = (error: string | null | undefined): boolean =>
        functions.some(({ throws }) =>
          throws.some(({ value, fn }) =>
            evaluate(flow, value, flow.open(fn)).some((thrown) => thrown.kind === 'external' && thrown.path === `${error ?? ''}()`),
          ),
        );
      return flow.query(() =>
        callsOnJob(flow, end.work.handler.frame, reach, Object.keys(movesJob))
          .filter(({ name }) => !movesJob[name] || !isThrown(movesJob[name]))
          .map((call) => ({
            at: placeOfCall(call),
            severity: 'warning',
            subject: call.name,
            message: message(movesJob[call.name] ? 'misuse.moved.unthrown' : 'misuse.moved', {
              job: jobName(chain),
              call: call.name,
              error: movesJob[call.name] ?? '',
            }),
          })),
      );
    }),
};
