import { wordsOf } from './words';

// In untyped code, `user.sendInvitationEmail()` is taken for a call of the only method that has so particular a name. This finds
// triggers, and never a link.

export const isParticularName = (method: string): boolean => wordsOf(method).length >= 3;
