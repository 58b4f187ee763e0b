import type { Message } from '../model/message';

/** A wrong call or unusable input. It ends the command with status 2, and its reason on one line. */
export class InputError extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}
