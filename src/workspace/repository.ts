import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { LOCK_FILES } from './file-kinds';

function andAbove(folder: string): string[] {
  const above = [folder];
  for (let at = folder; dirname(at) !== at;) above.push((at = dirname(at)));
  return above;
}

/** The top of the git checkout that holds a folder, if one does. */
export function gitTop(folder: string): string | undefined {
  return andAbove(folder).find((at) => existsSync(join(at, '.git')));
}

/** The top of the repository that holds a folder. A download has no `.git`, so there a lock file close above marks it. */
export function repositoryTop(folder: string): string {
  const hasLockFile = (at: string): boolean => LOCK_FILES.some((name) => existsSync(join(at, name)));
  return gitTop(folder) ?? andAbove(folder).slice(0, 4).find(hasLockFile) ?? folder;
}

/** The way from the top of a git checkout to a folder, ending in `/`. Empty at the top, and outside git. */
export function prefixInCheckout(folder: string): string {
  const real = realpathSync.native(folder);
  const way = relative(gitTop(real) ?? real, real);
  return way && `${way.split(sep).join('/')}/`;
}
