import type { Guess } from '../model/guess';
import { message } from '../model/message';

// Something that cannot be followed is taken for a library's queue, channel or client by what it, or its method, is called.

/** `mailQueue.add(name, data)` */
export const guessHandleByName = (name: string, library: string): Guess => ({
  id: 'handle-name',
  reason: message('links.guess.handle', { name, library }),
});

/** `helpers.addJob(name)`, where no other code has such a method. */
export const guessHandleByMethod = (method: string, library: string): Guess => ({
  id: 'method-name',
  reason: message('links.guess.method', { method, library }),
});

/** `app.locals.mail.add()`, where one place stores a queue in a field `mail`, on an object that may be another. */
export const guessHandleByField = (name: string): Guess => ({ id: 'field-name', reason: message('links.guess.field', { name }) });
