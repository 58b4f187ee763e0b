// Tuning of V8, for a process or thread that is Jobtrail's alone. The extension host is shared, and is left as it is.
import { setFlagsFromString } from 'node:v8';

/** A scan is over before the engine's usual patience has paid off. So it compiles and grows its heap early, and inlines little. */
const FLAGS = [
  '--semi-space-growth-factor=16',
  '--heap-growing-percent=1000',
  '--always-sparkplug',
  '--no-lazy-feedback-allocation',
  '--max-inlined-bytecode-size=27',
  '--max-inlined-bytecode-size-cumulative=0',
  '--no-turbo-inline-array-builtins',
  '--no-polymorphic-inlining',
];

/** Flags hold for a whole process, so a thread in the editor must not set them. */
export function compileEarly(): void {
  FLAGS.forEach(setFlagsFromString);
}

export function flatMap<T, U>(
  this: readonly T[],
  map: (item: T, index: number, all: readonly T[]) => U | readonly U[],
  self?: unknown,
): U[] {
  const flat: U[] = [];
  for (let index = 0, count = this.length; index < count; index++) {
    const item = this[index];
    if (item === undefined && !(index in this)) continue;
    const part = map.call(self, item as T, index, this);
    if (!Array.isArray(part)) flat.push(part as U);
    else for (let at = 0; at < part.length; at++) if (part[at] !== undefined || at in part) flat.push(part[at] as U);
  }
  return flat;
}

/** The engine's own `flatMap` has no fast path for arrays, and would be a twentieth of a scan. */
export function speedUpFlatMap(): void {
  Object.defineProperty(Array.prototype, 'flatMap', { value: flatMap });
}
