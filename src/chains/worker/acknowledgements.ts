import { codeOf } from '../../syntax/place';
import { remember } from '../../workspace/remember';
import { type Reach, type TraceStep, stepsOf } from './reach';
import type { CallStep } from './step';

/** The call tells the library that the message is dealt with. */
function isAck({ op, frame, external }: CallStep, library: string): boolean {
  switch (library) {
    case 'amqp':
      return op.name === 'ack';
    case 'kafka':
      return op.name === 'commitOffsets' || op.name === 'resolveOffset';
    case 'sqs':
      if (!/^deleteMessage(Batch)?$/.test(op.name)) return /^DeleteMessage(Batch)?Command$/.test(op.name);
      return (
        /aws-sdk/.test(external?.package ?? '') || op.args.some((arg) => /ReceiptHandle|Entries/.test(codeOf(frame.fn.module, arg, 400)))
      );
    case 'pg-boss':
      return op.name === 'complete' || op.name === 'deleteJob';
    case 'bull':
    case 'bee-queue':
    case 'agenda':
      return op.name === 'done' && op.callee.kind === 'ref' && (op.args[0]?.kind ?? 'literal') === 'literal';
    default:
      return false;
  }
}

const acks = new WeakMap<Reach, readonly TraceStep<CallStep>[]>();

export const acksIn = (reach: Reach, library: string): readonly TraceStep<CallStep>[] =>
  remember(acks, reach, () => stepsOf(reach, 'call').filter(({ step }) => isAck(step, library)));
