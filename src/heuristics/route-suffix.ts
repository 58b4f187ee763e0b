import type { Guess } from '../model/guess';
import { message } from '../model/message';

/** A URL's base is not known, and may hold the start of the path, so the one route that ends alike is taken. */
export const guessRouteBySuffix = (path: string, route: string): Guess => ({
  id: 'route-suffix',
  reason: message('links.guess.route', { path, route }),
});
