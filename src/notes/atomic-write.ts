import { randomUUID } from 'node:crypto';
import { accessSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** On Windows a virus scanner or an indexer holds a new file for a moment, and until then a rename fails with one of these. */
const HELD = ['EPERM', 'EBUSY', 'EACCES'];
const PAUSES_MS = [10, 20, 40, 80, 160];

/** A reader, or a crash, finds the old text or the new and never a part. `lastCheck` may throw to call the write off. */
export function writeAtomically(path: string, text: string, lastCheck?: () => void): void {
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  // A rename would replace a read-only file too.
  if (mode !== undefined) accessSync(path, constants.W_OK);
  try {
    writeFileSync(temporary, text, { flag: 'wx', flush: true, mode });
    whileHeld(() => {
      lastCheck?.();
      renameSync(temporary, path);
    });
  } finally {
    rmSync(temporary, { force: true });
  }
}

function whileHeld(action: () => void): void {
  for (const pause of PAUSES_MS) {
    try {
      return action();
    } catch (error) {
      if (!HELD.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      // Writes are synchronous, so that two of them never interleave.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  action();
}

/** "EACCES: permission denied", without the call and the temporary path. */
export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message.replace(/, \w+ '.*/s, '') : String(error);
}
