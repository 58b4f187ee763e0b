import type * as ChildProcess from 'node:child_process';
import { dirname, resolve } from 'node:path';

// A repository's own configuration can name programs. Only commands that read objects, the index or ignore rules are run,
// never one that reads a working file's content (filters, text conversion). These settings stop the rest: the file monitor,
// hooks, and the fetch of a missing object, which could start a remote helper or ssh.
const SAFE_OPTIONS = ['--no-pager', '--no-optional-locks', '-c', 'core.fsmonitor=', '-c', 'core.hooksPath=/dev/null'];
const SAFE_ENVIRONMENT = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
/** Inside a git hook these name the hook's repository, whatever the folder, or change how paths are read. */
const NOT_INHERITED = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|\w+_PATHSPECS)$/;

/** `status` is null where git could not be started. */
export type GitResult = { output: Buffer } | { failure: string; status: number | null };

/** The one place that starts git. */
export function runGit(folder: string, args: readonly string[], input?: string): GitResult {
  const inherited = Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name));
  const { spawnSync } = require('node:child_process') as typeof ChildProcess;
  const { status, stdout, stderr, error } = spawnSync('git', ['-C', resolve(folder), ...SAFE_OPTIONS, ...args], {
    input,
    env: { ...Object.fromEntries(inherited), ...SAFE_ENVIRONMENT },
    // Windows looks for `git.exe` in the working directory first, so that must not be the scanned folder.
    cwd: dirname(process.execPath),
    maxBuffer: 2 ** 31 - 1,
    windowsHide: true,
  });
  if (status === 0) return { output: stdout };
  return { failure: error && status === null ? error.message : (stderr.toString().trim().split('\n')[0] ?? ''), status };
}

/** The entries of an output that was asked for with `-z`. */
export function entriesIn(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}
