import { createHash } from 'node:crypto';
import { remember } from '../workspace/remember';

/** Longer prints are hashed, or a frame's would double with each frame around it. */
const MAX_LENGTH = 160;
/** What an object has worked out so far, which is no part of what it is. */
const SCRATCH = new Set(['memos', 'remembered', 'nested', 'choices']);

/** A class with this static key is compared by its fields, as a plain object is. */
export const BY_CONTENT = Symbol();

const prints = new WeakMap<object, string>();
const identities = new WeakMap<object, string>();
let count = 0;

/** A print that only this very object has. */
export function identityOf(object: object): string {
  return remember(identities, object, () => `#${(count += 1)}`);
}

/** Syntax is made anew when its file is edited, so it goes by identity. So does what cannot be looked into, such as a deferred value. */
function isOpaque(object: object): boolean {
  if (object.constructor !== Object)
    return !(BY_CONTENT in object.constructor) && ![Array, Map, Set, RegExp].some((type) => object instanceof type);
  return 'start' in object || 'main' in object || Object.getOwnPropertyDescriptor(object, 'values')?.get !== undefined;
}

function spelled(object: object): string {
  if (Array.isArray(object)) return `[${object.map(fingerprintOf).join()}]`;
  if (object instanceof Map || object instanceof Set) return spelled([...object]);
  if (object instanceof RegExp) return String(object);
  // A string that is built with `+` keeps each of its pieces, which takes many times the room.
  const parts = ['{'];
  for (const [key, value] of Object.entries(object))
    if (value !== undefined && !SCRATCH.has(key)) parts.push(key, ':', fingerprintOf(value), ',');
  parts.push('}');
  return parts.join('');
}

/**
 * Equal for values, frames and plain data that were made from the same syntax in the same way, by whichever scan.
 * It tells what an edit has really changed among the things that it caused to be worked out again. They must not change afterwards.
 */
export function fingerprintOf(thing: unknown): string {
  if (typeof thing === 'function') return '()';
  if (typeof thing !== 'object' || thing === null) return typeof thing === 'string' ? `${thing.length}"${thing}` : String(thing);
  const known = prints.get(thing);
  if (known !== undefined) return known;
  if (isOpaque(thing)) return identityOf(thing);
  // Whatever leads back to the object sees a print that nothing else has.
  prints.set(thing, `#${(count += 1)}`);
  const text = spelled(thing);
  const print = text.length > MAX_LENGTH ? createHash('sha1').update(text).digest('base64') : text;
  prints.set(thing, print);
  return print;
}
