import { randomUUID } from 'node:crypto';
import { accessSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A reader, or a crash, finds the old text or the new and never a part. `lastCheck` may throw to call the write off. */
export function writeAtomically(path: string, text: string, lastCheck?: () => void): void {
  const temporary = join(dirname(path), `.${randomUUID()}.tmp`);
  const mode = statSync(path, { throwIfNoEntry: false })?.mode;
  // A rename would replace a read-only file too.
  if (mode !== undefined) accessSync(path, constants.W_OK);
  try {
    writeFileSync(temporary, text, { flag: 'wx', flush: true, mode });
    lastCheck?.();
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** "EACCES: permission denied", without the call and the temporary path. */
export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message.replace(/, \w+ '.*/s, '') : String(error);
}
