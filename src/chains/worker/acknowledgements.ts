import type { Behaviour } from '../../libraries/behaviour';
import { parameterAt } from '../../syntax/expressions';
import type { Fn } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { stepsOf, type Reach, type TraceStep } from './reach';
import type { CallStep } from './step';

/** The call tells the library that the message is dealt with. `handler` is the function that the library calls. */
function isAck({ op, external }: CallStep, { acknowledgement, done }: Behaviour, handler: Fn | undefined): boolean {
  const parameter = op.callee.kind === 'ref' ? parameterAt(op.callee) : undefined;
  if (done) return parameter?.fn === handler && parameter?.index === 1 && (op.args[0]?.kind ?? 'literal') === 'literal';
  return acknowledgement?.by.includes(op.name) === true && (acknowledgement.confirm?.(op, external?.package) ?? true);
}

const acks = new WeakMap<Reach, readonly TraceStep<CallStep>[]>();

export const acksIn = (reach: Reach, behaviour: Behaviour): readonly TraceStep<CallStep>[] =>
  remember(acks, reach, () => stepsOf(reach, 'call').filter(({ step }) => isAck(step, behaviour, reach.steps[0]?.step.op.fn)));
