import { IgnoreFiles } from './git-ignore';
import { entriesIn, runGit } from './git-process';
import { folderOf } from './paths';
import { gitTop } from './repository';

/** What is ignored under one folder. Paths are relative to it, and a folder's ends in `/`. */
export interface IgnoreRules {
  /** Takes many paths at once, because an answer may cost a process. */
  ignoredAmong(paths: readonly string[]): ReadonlySet<string>;
}

/**
 * Git's own answer for a folder, which takes in the index, `info/exclude` and the user's global rules.
 * Undefined where git has none: outside a repository, without git, or where it refuses the repository.
 */
export function gitRules(folder: string): IgnoreRules | undefined {
  const index = gitTop(folder) === undefined ? undefined : runGit(folder, ['ls-files', '-z', '--cached']);
  if (!index || 'failure' in index) return undefined;
  const tracked = new Set<string>();
  for (const file of entriesIn(index.output)) {
    for (let path = file; path !== '' && !tracked.has(path); path = folderOf(path)) tracked.add(path);
  }

  const rules: IgnoreRules = {
    ignoredAmong(paths) {
      // Git sees for itself what is a folder, and `./` keeps a name that starts with a colon from being read as an option.
      const bare = (path: string): string => path.replace(/\/$/, '');
      const untracked = paths.filter((path) => !tracked.has(bare(path)));
      if (untracked.length === 0) return new Set();
      const input = untracked.map((path) => `./${bare(path)}\0`).join('');
      const answer = runGit(folder, ['check-ignore', '--no-index', '-z', '--stdin'], input);
      // Status 1 is git's way to say "none of them".
      if ('failure' in answer) return answer.status === 1 ? new Set() : new IgnoreFiles(folder).ignoredAmong(untracked);
      const ignored = new Set(entriesIn(answer.output));
      return new Set(untracked.filter((path) => ignored.has(`./${bare(path)}`)));
    },
  };
  // A folder that git ignores as a whole is no part of the repository. It was asked for by name, so it is read as a download is.
  return tracked.size === 0 && rules.ignoredAmong(['package.json']).size > 0 ? undefined : rules;
}
