import { maskCode } from '../model/secrets';
import { codeOf } from '../syntax/place';
import type { Module, Span } from '../syntax/tree';

/** A string that the cut goes through is judged by this much more of it. */
const MARGIN = 200;

/** Code to be shown in a result: on one line, cut to `limit`, and without the credentials that are written out in it. */
export function quoteOf(module: Module, span: Span, limit: number): string {
  const code = maskCode(codeOf(module, span, limit + MARGIN));
  return code.length > limit ? `${code.slice(0, limit - 1)}…` : code;
}
