import { posix } from 'node:path';
import type { Message } from '../model/message';
import { decode, tooLarge } from './decode';
import { CONFIG_FILE, isEnvFile, TOOL_FOLDERS } from './file-kinds';
import { listBlobs, readBlobs, repositoryPrefix, resolveCommit, type Blob } from './git';
import { GitIgnore } from './git-ignore';
import { layoutOf } from './layout';
import { folderOf, joinPath, rootOf } from './paths';
import { remember } from './remember';
import type { FileSource } from './source';

/** What a scan reads by the thousand. Any other file is fetched when it is asked for. */
const BATCHED = /(\.([cm]?[jt]sx?|ya?ml|sql)|(^|\/)(package\.json|[tj]sconfig[^/]*\.json|\.gitignore|\.env[^/]*|[^/]*Dockerfile[^/]*))$/;

/** The folders as they were at a commit, read from git's objects. Nothing is checked out. Throws a `GitError`. */
export function commitSource(dirs: readonly string[], ref: string): FileSource {
  const layout = layoutOf(dirs);
  const trees = new Map(layout.roots.map((root) => [root, new CommitTree(layout.toAbsolute(root), ref)]));
  return {
    roots: layout.roots,
    list: () => [...new Set([...trees].flatMap(([root, tree]) => tree.list().map((file) => joinPath(root, file))))],
    read(file) {
      // Lock files and compiler options may stand above the scanned folder.
      const root = rootOf(layout.roots, file) ?? layout.roots[0] ?? '';
      return trees.get(root)?.read(root === '' ? file : posix.relative(root, file));
    },
  };
}

/** One folder at one commit. Paths are relative to the folder. */
class CommitTree {
  private readonly prefix: string;
  private readonly blobs: Map<string, Blob>;
  private readonly ignoreRules = new Map<string, GitIgnore>();
  private contents: Map<string, Buffer> | undefined;

  constructor(
    private readonly folder: string,
    ref: string,
  ) {
    this.blobs = listBlobs(folder, resolveCommit(folder, ref));
    this.prefix = repositoryPrefix(folder);
  }

  /** The same files that a walk of the disk would list, so that a comparison finds only real changes. */
  list(): string[] {
    const isIgnored = (file: string): boolean =>
      !isEnvFile(file) && !file.endsWith(CONFIG_FILE) && this.rulesIn(folderOf(this.prefix + file)).ignores(this.prefix + file);
    return this.files().filter((file) => !isIgnored(file));
  }

  read(file: string): string | Message | undefined {
    return this.readPath(posix.join(this.prefix, file));
  }

  private files(): string[] {
    return [...this.blobs.keys()]
      .filter((path) => path.startsWith(this.prefix))
      .map((path) => path.slice(this.prefix.length))
      .filter((file) => !file.split('/').some((part) => TOOL_FOLDERS.has(part)));
  }

  private readPath(path: string): string | Message | undefined {
    const blob = this.blobs.get(path);
    if (!blob) return undefined;
    const refusal = tooLarge(path, blob.size);
    if (refusal) return refusal;
    this.contents ??= readBlobs(
      this.folder,
      this.files()
        .filter((file) => BATCHED.test(file))
        .flatMap((file) => {
          const other = this.blobs.get(this.prefix + file);
          return other && !tooLarge(file, other.size) ? [other.id] : [];
        }),
    );
    const bytes = this.contents.get(blob.id) ?? readBlobs(this.folder, [blob.id]).get(blob.id);
    return bytes && decode(bytes);
  }

  private rulesIn(folder: string): GitIgnore {
    return remember(this.ignoreRules, folder, () => {
      const prefix = folder && `${folder}/`;
      const outer = folder === '' ? new GitIgnore() : this.rulesIn(folderOf(folder));
      const entered = folder !== '' && this.prefix.startsWith(prefix) ? outer.entering(prefix) : outer;
      const text = this.readPath(`${prefix}.gitignore`);
      return typeof text === 'string' ? entered.with(prefix, text) : entered;
    });
  }
}
