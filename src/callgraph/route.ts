import type { ApiValue, Source } from '../flow';

/** A function that serves a URL. */
export interface HttpRoute {
  /** In upper case, or `ALL`. */
  method: string;
  /** With `*` for a parameter, and `**` for all that follows. */
  path: string;
  handler: ApiValue;
  /** What runs before the handler. */
  middleware: readonly ApiValue[];
  /** The export, call or decorator that makes it a route. */
  at: Source;
  /** The framework gives the handler the body in place of the request. */
  takesBody?: boolean;
}

export const segmentsOf = (path: string): string[] => path.split('/').filter(Boolean);
export const joinedPath = (...parts: string[]): string => `/${parts.flatMap(segmentsOf).join('/')}`;

/**
 * How well a route's path fits a URL's, as a text that sorts a fixed segment before a parameter before a catch-all.
 * Undefined where it does not. A part of the URL that is known only at run time fits nothing but a parameter.
 */
export function fitOf(route: string, url: string): string | undefined {
  const [wanted, given] = [segmentsOf(route), segmentsOf(url)];
  const takesRest = wanted.at(-1) === '**';
  if (takesRest ? given.length < wanted.length - 1 : given.length !== wanted.length) return undefined;
  const ranks = wanted.map((segment, index) =>
    segment === '**' ? 'c' : segment === '*' ? 'b' : segment === given[index] ? 'a' : undefined,
  );
  return ranks.includes(undefined) ? undefined : ranks.join('');
}
