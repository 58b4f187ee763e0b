import { looksSecret } from '../deployment/secrets';
import { codeOf } from '../syntax/place';
import type { Module, Span } from '../syntax/tree';
import { isCredential } from './worker/credentials';

/** A string, with the name that it is compared with or assigned to. */
const STRING = /((?:(?<![\w$])([\w$]+)\s*(?:[=!]==?|[:=])\s*)?(['"`]))((?:\\.|(?!\3)[^\\])*)(\3?)/g;
/** A string that the cut goes through is judged by this much more of it. */
const MARGIN = 200;

function masked(whole: string, head: string, name: string | undefined, _quote: string, value: string, tail: string): string {
  const isNamedSo = name !== undefined && isCredential(name) && !/^(|string|undefined|object)$/.test(value);
  return isNamedSo || looksSecret('', value) ? `${head}***${tail}` : whole;
}

/** Code to be shown in a result: on one line, cut to `limit`, and without the credentials that are written out in it. */
export function quoteOf(module: Module, span: Span, limit: number): string {
  const code = codeOf(module, span, limit + MARGIN).replace(STRING, masked);
  return code.length > limit ? `${code.slice(0, limit - 1)}…` : code;
}
