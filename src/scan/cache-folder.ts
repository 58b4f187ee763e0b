import { readdirSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';

const HOUR_MS = 3_600_000;
const LONGEST_UNUSED_MS = 30 * 24 * HOUR_MS;
const MOST_BYTES = 256 * 2 ** 20;
/** An entry, or with a process id the draft of one. The folder may be one that the user keeps other things in. */
const OWN_FILE = /^[\da-f]{40}\.json(\.\d+)?$/;

/** Undefined where the system names none. An empty or relative variable would put it in whatever folder the command runs in. */
export function cacheFolder(): string | undefined {
  const { JOBTRAIL_CACHE, LOCALAPPDATA, XDG_CACHE_HOME } = process.env;
  if (JOBTRAIL_CACHE) return JOBTRAIL_CACHE;
  const system =
    process.platform === 'win32' ? LOCALAPPDATA : process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : XDG_CACHE_HOME;
  const folder = [system ?? '', join(homedir(), '.cache')].find((path) => isAbsolute(path));
  return folder && join(folder, 'jobtrail');
}

/** Removes the drafts of processes that were killed, the entries that have not been used for long, and the oldest past the size limit. */
export function pruneCache(folder: string): void {
  const files = readdirSync(folder).flatMap((name) => {
    const stats = OWN_FILE.test(name) ? statSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
    return stats?.isFile() ? [{ name, size: stats.size, age: Date.now() - stats.mtimeMs }] : [];
  });
  let newerBytes = 0;
  for (const { name, size, age } of files.sort((a, b) => a.age - b.age)) {
    // The newest entry stays whatever its size, and a young draft may still be being written.
    const isOverLimit = newerBytes > 0 && newerBytes + size > MOST_BYTES;
    const isSpent = name.endsWith('.json') ? isOverLimit || age > LONGEST_UNUSED_MS : age > HOUR_MS;
    if (isSpent) rmSync(join(folder, name), { force: true });
    else newerBytes += size;
  }
}
