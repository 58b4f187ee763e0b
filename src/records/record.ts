import type { Message } from '../model/message';
import type { Backoff } from '../model/retry';

export interface Failure {
  /** The error's class and text, as the first line of a stack trace has them. */
  error: string;
  stack?: string;
  /** The errors that it wraps, outermost first. */
  causes?: Omit<Failure, 'causes'>[];
}

/** An error with its causes, as one text to search: `fetch failed` says less than the `ECONNREFUSED` in it. */
export function wholeError({ error, causes = [] }: Pick<Failure, 'error' | 'causes'>): string {
  return [error, ...causes.map((cause) => cause.error)].join('\n');
}

/** A job as a broker stored it, in the same terms for every library. Times are milliseconds since 1970. */
export interface JobRecord {
  /** Bull Board's shape is the same for BullMQ and Bull, so there may be several. */
  libraries: string[];
  id?: string;
  /** The queue, task, topic or exchange. */
  queue?: string;
  /** The job's name or routing key. */
  job?: string;
  payload: unknown;
  state: 'failed' | 'retrying' | 'completed' | 'waiting' | 'unknown';
  triesMade?: number;
  triesAllowed?: number;
  backoff?: Backoff;
  enqueuedAt?: number;
  /** The start of the latest try. */
  startedAt?: number;
  finishedAt?: number;
  nextTryAt?: number;
  /** Oldest first. Most libraries keep only the last. */
  failures: Failure[];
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
