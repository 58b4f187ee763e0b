import { codeOf } from '../../syntax/place';
import type { CallStep } from './step';

/** The call tells the library that the message is dealt with. */
export function isAck({ op, frame, external }: CallStep, library: string): boolean {
  const [first] = op.args;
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
      return op.callee.kind === 'ref' && op.name === 'done' && (!first || first.kind === 'literal');
    default:
      return false;
  }
}
