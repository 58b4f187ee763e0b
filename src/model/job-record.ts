import type { Backoff } from './retry';

export interface Failure {
  /** The error's class and text, as the first line of a stack trace has them. */
  error: string;
  stack?: string;
  /** The errors that it wraps, outermost first. */
  causes?: Omit<Failure, 'causes'>[];
}

/** A job as a broker stored it, in the same terms for every library. Times are milliseconds since 1970. */
export interface JobRecord {
  /** Bull Board's shape is the same for BullMQ and Bull, so there may be several. */
  libraries: string[];
  /** It was read from a log, which gives an error and nothing else. */
  isLogged?: boolean;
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
