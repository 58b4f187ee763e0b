import { message, type Message } from '../model/message';
import { entriesIn, runGit } from './git-process';

/** A failure that the user should read. */
export class GitError extends Error {
  constructor(readonly reason: Message) {
    super(`${reason.key}: ${JSON.stringify(reason.values ?? {})}`);
  }
}

/** Written after a ref, it means the branch point, as in `git diff main...HEAD`. */
const BRANCH_POINT = '...HEAD';

function git(folder: string, args: readonly string[], input?: string): Buffer {
  const result = runGit(folder, args, input);
  if ('output' in result) return result.output;
  if (result.status === null) throw new GitError(message('git.unavailable', { cause: result.failure }));
  const outside = result.failure.includes('not a git repository');
  throw outside ? new GitError(message('git.noRepository', { folder })) : unreadable(folder, result.failure);
}

/** The output of a command that may well have no answer. */
function ask(folder: string, args: readonly string[]): string | undefined {
  const result = runGit(folder, args);
  return 'output' in result ? result.output.toString().trim() : undefined;
}

const isPartial = (folder: string): boolean =>
  ask(folder, ['config', '--get-regexp', '^(remote\\..*\\.promisor|extensions\\.partialclone)$']) !== undefined;

function unreadable(folder: string, cause: string): GitError {
  if (!isPartial(folder)) return new GitError(message('git.failed', { cause }));
  return new GitError(message('git.partial', { command: `git fetch --refetch --no-filter ${remoteOf(folder)}` }));
}

/** The name goes into a command that the user will copy, so it must mean nothing to a shell. */
function remoteOf(folder: string): string {
  const names = (ask(folder, ['remote']) ?? '').split('\n').filter((name) => /^\w[\w.-]*$/.test(name));
  return names.includes('origin') ? 'origin' : (names[0] ?? 'origin');
}

function refuseIfShallow(folder: string, key: 'git.shallow' | 'git.shallowUnknownRef', ref: string): void {
  if (ask(folder, ['rev-parse', '--is-shallow-repository']) !== 'true') return;
  const remote = remoteOf(folder);
  // A shallow clone usually follows one branch only, so the others are named too.
  const command = `git fetch --unshallow ${remote} "+refs/heads/*:refs/remotes/${remote}/*"`;
  throw new GitError(message(key, { ref, remote, command }));
}

export function resolveCommit(folder: string, ref: string): string {
  if (ref.endsWith(BRANCH_POINT)) return mergeBase(folder, ref.slice(0, -BRANCH_POINT.length));
  if (ref === '' || ref.startsWith('-') || /\p{Cc}/u.test(ref)) throw new GitError(message('git.badRef', { ref }));
  placeInCheckout(folder);
  const commit = ask(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if (commit !== undefined) return commit;
  refuseIfShallow(folder, 'git.shallowUnknownRef', ref);
  throw new GitError(message('git.unknownRef', { ref }));
}

/** The top of the checkout that holds a folder, and the folder's path from there. */
export function placeInCheckout(absolute: string): { top: string; folder: string } {
  const show = (what: string): string => git(absolute, ['rev-parse', what]).toString().replace(/\n$/, '');
  return { top: show('--show-toplevel'), folder: show('--show-prefix').replace(/\/$/, '') };
}

function mergeBase(folder: string, ref: string): string {
  const commit = resolveCommit(folder, ref);
  const base = ask(folder, ['merge-base', commit, 'HEAD']);
  if (base !== undefined) return base;
  refuseIfShallow(folder, 'git.shallow', ref);
  // The whole history is there and the two share none of it, so the commit itself is all there is to compare with.
  return commit;
}

/**
 * Where the current branch left `ref`: like a pull request, a comparison leaves out what `ref` has gained since.
 * Folders of different repositories share no commit, so they get a name that `resolveCommit` works out for each.
 */
export function branchPoint(folders: readonly string[], ref: string): string {
  const points = new Set(folders.map((folder) => mergeBase(folder, ref)));
  return points.size === 1 ? [...points].join('') : ref + BRANCH_POINT;
}

export function requireSubmoduleCommit(folder: string, commit: string): void {
  if (ask(folder, ['cat-file', '-e', commit]) !== undefined) return;
  throw new GitError(message('git.submoduleCommit', { folder, command: `git fetch ${remoteOf(folder)} ${commit}` }));
}

/** The tracked files that a sparse checkout leaves off the disk. */
export function outsideSparseCheckout(top: string): Set<string> {
  const entries = entriesIn(git(top, ['ls-files', '-z', '-t']));
  return new Set(entries.filter((entry) => entry.startsWith('S ')).map((entry) => entry.slice(2)));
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

export interface TreeEntry {
  kind: 'file' | 'link' | 'submodule';
  id: string;
  /** Undefined where git's store lacks the object. */
  size: number | undefined;
  path: string;
}

/** All that a commit holds, with paths from the checkout's top. A partial clone that lacks some of it is refused, since a fetch mends that. */
export function listTree(top: string, commit: string): TreeEntry[] {
  const entries = entriesIn(git(top, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit])).map((entry): TreeEntry => {
    const [, mode, id = '', size = '', path = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(entry) ?? [];
    // In place of the size of an object that it lacks, git prints a word.
    const isThere = /^(\d+|-)$/.test(size);
    return {
      kind: mode === '160000' ? 'submodule' : mode === '120000' ? 'link' : 'file',
      id,
      size: isThere ? Number(size) : undefined,
      path,
    };
  });
  const missing = entries.find(({ size }) => size === undefined);
  if (missing && isPartial(top)) throw unreadable(top, `${missing.id} missing`);
  return entries;
}

/** The contents of many blobs, by id, from one process. */
export function readBlobs(folder: string, blobs: readonly { id: string }[]): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  if (blobs.length === 0) return contents;
  const output = git(folder, ['cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join(''));
  for (let offset = 0; offset < output.length;) {
    const headerEnd = output.indexOf('\n', offset);
    const header = output.toString('latin1', offset, headerEnd);
    const [id = '', type, size] = header.split(' ');
    if (type !== 'blob') throw unreadable(folder, header);
    offset = headerEnd + 1 + Number(size) + 1;
    contents.set(id, output.subarray(headerEnd + 1, offset - 1));
  }
  return contents;
}
