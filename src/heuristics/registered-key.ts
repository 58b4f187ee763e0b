import type { Guess } from '../model/guess';
import { message } from '../model/message';

// A container of the application's own fills its fields in ways that cannot be followed. So `mailer = inject('mailer')` is taken
// for an object of the one class that some `register('mailer', Mailer)` names, and `box.instantiate(Mailer)` for an object of `Mailer`.

export const REGISTERED_KEY = 'registered-key';

export const asksForInjection = (callee: string): boolean => /^inject(Service)?$/.test(callee);

export const asksForInstance = (method: string): boolean => method === 'instantiate';

export const isRegistration = (method: string): boolean => method.startsWith('register');

export const guessRegistered = (key: string, maker: string): Guess => ({
  id: REGISTERED_KEY,
  reason: message('links.guess.receiver', { receiver: key, maker }),
});
