import type { Failure, JobRecord } from '../model/job-record';
import type { Message } from '../model/message';

/** An error with its causes, as one text to search: `fetch failed` says less than the `ECONNREFUSED` in it. */
export function wholeError({ error, causes = [] }: Pick<Failure, 'error' | 'causes'>): string {
  return [error, ...causes.map((cause) => cause.error)].join('\n');
}

/** How many tries failed before the first whose error is kept. The last try of a completed job did not fail. */
export function unkeptFailures({ failures, state, triesMade = 0 }: JobRecord): number {
  return Math.max(0, triesMade - failures.length - Number(state === 'completed'));
}

/** An entry of the input that is no record. `at` counts lines in JSON Lines, and else entries. */
export interface Unreadable {
  at: number;
  reason: Message;
}

/** Input in which there is no record at all. */
export class RecordError extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}
