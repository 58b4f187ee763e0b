import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { wordsOf } from './words';

// `this.mailQueue.send()`, on something that cannot be followed, is taken for a call of `MailQueue`'s method.

/** Too many things are called so. */
const VAGUE = [
  'service',
  'client',
  'manager',
  'repo',
  'repository',
  'provider',
  'adapter',
  'store',
  'handler',
  'context',
  'instance',
  'api',
  'db',
  'model',
  'server',
  'app',
];

/** `createMailPublisher` and `MailPublisherImpl` both make a `mailpublisher` or a `publisher`. */
export function namesAfter(maker: string): string[] {
  const words = wordsOf(maker.replace(/(Impl|Factory)$/, ''));
  return words.map((_, index) => words.slice(index).join('')).filter((name, index) => index === 0 || !VAGUE.includes(name));
}

export function guessReceiver(receiver: string, maker: string): Guess | undefined {
  const isNamedAfter = namesAfter(maker).includes(wordsOf(receiver).join(''));
  return isNamedAfter ? { id: 'receiver-name', reason: message('links.guess.receiver', { receiver, maker }) } : undefined;
}
