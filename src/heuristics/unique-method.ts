import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { wordsOf } from './words';

// In untyped code, `user.sendInvitationEmail()` is taken for a call of the only method that has so particular a name. This finds
// triggers and a handler's work, and never a link.

export const isParticularName = (method: string): boolean => wordsOf(method).length >= 3;

export const guessSoleMethod = (name: string): Guess => ({ id: 'unique-method', reason: message('worker.guess.method', { name }) });
