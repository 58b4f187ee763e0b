import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { wordsOf } from './words';

// In untyped code, `user.sendInvitationEmail()` is taken for a call of the only method that has so particular a name. This finds
// triggers and a handler's work, and never a link.

export const isParticularName = (method: string): boolean => wordsOf(method).length >= 3;

export const guessSoleMethod = (name: string): Guess => ({ id: 'unique-method', reason: message('worker.guess.method', { name }) });

/** What the class or the export may be called that an object with these public names comes from: `Billing` for `services.billing`. */
export function ownerNames(names: readonly string[]): string[] {
  const own = (names.at(-1) ?? '').replace(/^[_#]+/, '');
  const capital = own.charAt(0).toUpperCase() + own.slice(1);
  const isService = names.length > 1 && /^services?$/i.test(names.at(-2) ?? '');
  return own.length > 2 ? [...new Set([capital, own, ...(isService ? [`${capital}Service`] : [])])] : [];
}

export const guessOwner = (name: string): Guess => ({ id: 'unique-method', reason: message('worker.guess.owner', { name }) });
