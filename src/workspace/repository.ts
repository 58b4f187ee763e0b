import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LOCK_FILES } from './file-kinds';

/** The top of the repository that holds a folder. A download has no `.git`, so there a lock file close above marks it. */
export function repositoryTop(folder: string): string {
  const above = [folder];
  for (let at = folder; dirname(at) !== at;) above.push((at = dirname(at)));
  return (
    above.find((at) => existsSync(join(at, '.git'))) ??
    above.slice(0, 4).find((at) => LOCK_FILES.some((name) => existsSync(join(at, name)))) ??
    folder
  );
}

/** Tells whether git tracks a file although it is ignored. Says no where the index is missing or compresses its paths. */
export function trackedIn(top: string): (path: string) => boolean {
  let index: Buffer | undefined;
  return (path) => {
    try {
      index ??= readFileSync(join(top, '.git', 'index'));
    } catch {
      index = Buffer.alloc(0);
    }
    // An entry's path follows its length, as two bytes, and ends with a zero.
    const name = Buffer.from(path);
    return index.includes(Buffer.concat([Buffer.from([name.length >> 8, name.length & 0xff]), name, Buffer.from([0])]));
  };
}
