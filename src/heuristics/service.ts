import type { Guess } from '../model/guess';
import { message } from '../model/message';

// A job that several services serve under one name is linked to all of them, where nothing tells which one its producer reaches.

export const guessService = (job: string, count: number): Guess => ({
  id: 'service',
  reason: message('links.guess.service', { job, count }),
});
