import { message, type Message } from '../../model/message';
import type { TimeLimit } from '../../model/worker';
import { duration } from './duration';

/** How long a job may take, and what happens then. */
export const timeLimitFacts = ({ ms, error }: TimeLimit): Message[] => [
  ...(ms === undefined ? [] : [duration(ms)]),
  ...(error === undefined ? [] : [message('worker.timeLimit.fails', { error })]),
  message('worker.timeLimit.goesOn'),
];
