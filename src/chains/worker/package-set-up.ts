import type { Flow } from '../../flow';
import { uniqueBy } from '../../model/lists';
import { nameOf, rootOf } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { within } from './control';
import { stepsOf, type Reach, type TraceStep } from './reach';
import type { ConfigStep } from './step';
import { summaryOf } from './summary';

const SETS_UP = /^(setApiKey|setVapidDetails|setConfig|setCredentials|config|configure|initializeApp)$/;

const receiverOf = ({ callee }: Call): string | undefined => {
  const root = rootOf(callee);
  return callee.kind === 'member' && root.kind === 'ref' ? nameOf(root) : undefined;
};

/** The variables that a package with no client is set up with, in the file that uses it: `mail.setApiKey(process.env.MAIL_KEY)`. */
export function setUpReads(flow: Flow, reach: Reach): TraceStep<ConfigStep>[] {
  const effects = uniqueBy(
    stepsOf(reach, 'call').filter(({ step }) => step.effect && step.effect.kind !== 'database'),
    ({ step }) => step.op,
  );
  return effects.flatMap((effect) => {
    const { op, frame } = effect.step;
    const { module } = op.fn;
    const receiver = receiverOf(op);
    const setUps = receiver === undefined ? [] : module.calls.filter((call) => SETS_UP.test(call.name) && receiverOf(call) === receiver);
    return setUps.flatMap((setUp) =>
      summaryOf(flow, flow.open(setUp.fn)).flatMap((step) =>
        step.kind === 'config' && within(step.op, setUp)
          ? [
              {
                ...effect,
                step: { ...step, op, frame, at: step.at ?? { module, span: step.op }, tested: step.tested || setUp.region !== undefined },
              },
            ]
          : [],
      ),
    );
  });
}
