import type * as ChildProcess from 'node:child_process';
import { message, type Message } from '../model/message';

/** A failure that the user should read. */
export class GitError extends Error {
  constructor(readonly reason: Message) {
    super(`${reason.key}: ${JSON.stringify(reason.values ?? {})}`);
  }
}

// A repository's own configuration can name programs. Only commands that read objects are run, never one that looks at
// the working tree (filters, text conversion), and these settings stop the rest: the file monitor, hooks and lazy fetches.
const SAFE_OPTIONS = ['--no-pager', '--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];
const SAFE_ENVIRONMENT = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };

function run(folder: string, args: readonly string[], input?: string): { output: Buffer } | { failure: string } {
  // Inside a git hook these name the hook's repository, whatever the folder.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX)$/.test(name));
  const env = { ...Object.fromEntries(inherited), ...SAFE_ENVIRONMENT };
  // `-C` rather than a working directory, where Windows would look for `git.exe` first.
  const { spawnSync } = require('node:child_process') as typeof ChildProcess;
  const result = spawnSync('git', ['-C', folder, ...SAFE_OPTIONS, ...args], { input, env, maxBuffer: 2 ** 31 - 1, windowsHide: true });
  if (result.error && result.status === null) throw new GitError(message('git.unavailable', { cause: result.error.message }));
  return result.status === 0 ? { output: result.stdout } : { failure: result.stderr.toString().trim().split('\n')[0] ?? '' };
}

function git(folder: string, args: readonly string[], input?: string): Buffer {
  const result = run(folder, args, input);
  if ('output' in result) return result.output;
  const outside = result.failure.includes('not a git repository');
  throw new GitError(outside ? message('git.noRepository', { folder }) : message('git.failed', { cause: result.failure }));
}

export function resolveCommit(folder: string, ref: string): string {
  if (ref === '' || ref.startsWith('-') || /\p{Cc}/u.test(ref)) throw new GitError(message('git.badRef', { ref }));
  repositoryPrefix(folder);
  const result = run(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if ('failure' in result) throw new GitError(message('git.unknownRef', { ref }));
  return result.output.toString().trim();
}

/** The folder's path from the top of its repository: empty, or ending in `/`. */
export function repositoryPrefix(folder: string): string {
  return git(folder, ['rev-parse', '--show-prefix']).toString().replace(/\n$/, '');
}

/**
 * Where the current branch left `ref`: like a pull request, a comparison leaves out what `ref` has gained since.
 * Folders of different repositories share no commit, so for them it is `ref` itself.
 */
export function branchPoint(folders: readonly string[], ref: string): string {
  const points = new Set(
    folders.map((folder) => {
      const commit = resolveCommit(folder, ref);
      const result = run(folder, ['merge-base', commit, 'HEAD']);
      return 'output' in result ? result.output.toString().trim() : commit;
    }),
  );
  return points.size === 1 ? [...points].join('') : ref;
}

/** Branches and tags, the latest first. */
export function listRefs(folder: string): string[] {
  const args = [
    'for-each-ref',
    '--sort=-committerdate',
    '--count=200',
    '--format=%(refname:short)',
    'refs/heads',
    'refs/remotes',
    'refs/tags',
  ];
  return git(folder, args).toString().split('\n').filter(Boolean);
}

export interface Blob {
  id: string;
  size: number;
}

/** The regular files of a commit, by their path from the repository's top. Links and submodules are left out. */
export function listBlobs(folder: string, commit: string): Map<string, Blob> {
  const blobs = new Map<string, Blob>();
  for (const entry of git(folder, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit]).toString().split('\0')) {
    const [, id, size, path] = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s.exec(entry) ?? [];
    if (id && path) blobs.set(path, { id, size: Number(size) });
  }
  return blobs;
}

/** The contents of many blobs, by id, from one process. */
export function readBlobs(folder: string, ids: readonly string[]): Map<string, Buffer> {
  const output = git(folder, ['cat-file', '--batch'], ids.map((id) => `${id}\n`).join(''));
  const contents = new Map<string, Buffer>();
  for (let offset = 0; offset < output.length;) {
    const headerEnd = output.indexOf('\n', offset);
    const [id = '', type, size] = output.toString('latin1', offset, headerEnd).split(' ');
    offset = headerEnd + 1;
    if (type !== 'blob') continue;
    contents.set(id, output.subarray(offset, offset + Number(size)));
    offset += Number(size) + 1;
  }
  return contents;
}
