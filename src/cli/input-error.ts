import { message, type Message } from '../model/message';
import { isMessage } from '../model/translate';

/** A wrong call or unusable input. It ends the command with status 2, and its reason on one line. */
export class InputError extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}

/** What to tell the user of an error; undefined for a fault of Jobtrail's own. */
export function reasonFor(error: unknown): Message | undefined {
  if (error instanceof RangeError && error.message === 'Invalid string length') return message('cli.outputTooLarge');
  return error instanceof Error && 'reason' in error && isMessage(error.reason) ? error.reason : undefined;
}
