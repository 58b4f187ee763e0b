import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { hasWord } from './words';

const DEV_SERVER_PORT = ':8288/';

/** A URL has the path of Inngest's event API, and no fact tells its host. Its parts are named after Inngest, or it has the dev server's port. */
export const guessEventUrl = (url: string, names: readonly string[]): Guess | undefined =>
  url.includes(DEV_SERVER_PORT) || [url, ...names].some((name) => hasWord(name, ['inngest']))
    ? { id: 'event-url', reason: message('links.guess.eventUrl') }
    : undefined;
