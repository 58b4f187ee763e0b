import type { Behaviour } from '../../libraries/behaviour';
import { remember } from '../../workspace/remember';
import { stepsOf, type Reach, type TraceStep } from './reach';
import type { CallStep } from './step';

/** The call tells the library that the message is dealt with. */
function isAck({ op, external }: CallStep, { acknowledgement, done }: Behaviour): boolean {
  if (done) return op.name === 'done' && op.callee.kind === 'ref' && (op.args[0]?.kind ?? 'literal') === 'literal';
  return acknowledgement?.by.includes(op.name) === true && (acknowledgement.confirm?.(op, external?.package) ?? true);
}

const acks = new WeakMap<Reach, readonly TraceStep<CallStep>[]>();

export const acksIn = (reach: Reach, behaviour: Behaviour): readonly TraceStep<CallStep>[] =>
  remember(acks, reach, () => stepsOf(reach, 'call').filter(({ step }) => isAck(step, behaviour)));
