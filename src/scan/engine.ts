// Tuning of V8, for a process or thread that is Jobtrail's alone. The extension host is shared, and is left as it is.
import { setFlagsFromString } from 'node:v8';

/** A scan is over before the engine's usual patience has paid off. So it grows its heap and compiles early, and optimises cheaply. */
const COMMON = [
  '--semi-space-growth-factor=16',
  '--heap-growing-percent=1000',
  '--always-sparkplug',
  '--no-baseline-batch-compilation',
  '--no-regexp-tier-up',
  '--max-inlined-bytecode-size=27',
  '--max-inlined-bytecode-size-cumulative=0',
  '--no-turbo-inline-array-builtins',
  '--no-polymorphic-inlining',
  '--no-turbo-loop-peeling',
  '--no-turbo-escape',
  '--no-turbo-move-optimization',
];
const LATER = [...COMMON, '--invocation-count-for-feedback-allocation=1'];

/** By major version of Node. V8 complains aloud of a flag that it has dropped, so a version that is not listed gets none. */
const FLAGS: Partial<Record<string, readonly string[]>> = {
  20: [...COMMON, '--interrupt-budget-for-feedback-allocation=100', '--interrupt-budget=60000', '--turbo-force-mid-tier-regalloc'],
  22: LATER,
  24: LATER,
};

/** Flags hold for a whole process, so a thread in the editor must not set them. */
export function compileEarly(): void {
  for (const flag of FLAGS[process.versions.node.split('.')[0] ?? ''] ?? []) setFlagsFromString(flag);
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
