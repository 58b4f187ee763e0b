import { posix } from 'node:path';
import { message, type Message } from '../model/message';
import { CommitTree, contentsOf, type Blob } from './commit-tree';
import { decode, tooLarge } from './decode';
import { isEnvFile, TOOL_FOLDERS } from './file-kinds';
import { placeInCheckout, resolveCommit } from './git';
import { layoutOf } from './layout';
import { below, isWithin, joinPath, rootOf } from './paths';
import type { FileSource } from './source';

/** What a scan reads by the thousand. Any other file is fetched when it is asked for. */
const BATCHED = /(\.([cm]?[jt]sx?|ya?ml|sql)|(^|\/)(package\.json|[tj]sconfig[^/]*\.json|\.env[^/]*|[^/]*Dockerfile[^/]*))$/;

/** A scanned folder: `root` is its path in the workspace, and `folder` its path in the tree. */
interface Part {
  root: string;
  folder: string;
  tree: CommitTree;
}

/**
 * The folders as they were at a commit, read from git's objects. Nothing is checked out. Throws a `GitError`.
 * It lists what a walk of a clean checkout would, so that a comparison finds only real changes.
 */
export function commitSource(dirs: readonly string[], ref: string): FileSource {
  const layout = layoutOf(dirs);
  const parts = layout.roots.map((root): Part => {
    const { top, folder } = placeInCheckout(layout.toAbsolute(root));
    return { root, folder, tree: new CommitTree(top, resolveCommit(top, ref), folder) };
  });
  const files = new Map(parts.flatMap(({ root, folder, tree }) => filesAt(tree, folder, root)));
  const links = followLinks(parts, files);
  let contents: Map<string, Buffer> | undefined;

  /** Lock files and compiler options may stand above the scanned folder. */
  function unlisted(file: string): Blob | undefined {
    const part = parts.find(({ root }) => root === rootOf(layout.roots, file)) ?? parts[0];
    return part?.tree.blobs.get(posix.join(part.folder, part.root === '' ? file : posix.relative(part.root, file)));
  }

  return {
    roots: layout.roots,
    list: () => [...files.keys()],
    links: () => links,
    read(file) {
      const blob = files.get(file) ?? unlisted(file);
      if (!blob) return undefined;
      const refusal = refusalOf(file, blob);
      if (refusal) return refusal;
      contents ??= contentsOf([...files].flatMap(([path, other]) => (BATCHED.test(path) && !refusalOf(path, other) ? other : [])));
      const bytes = contents.get(blob.id) ?? contentsOf([blob]).get(blob.id);
      return bytes && decode(bytes);
    },
  };
}

const refusalOf = (file: string, { id, size }: Blob): Message | undefined =>
  size === undefined ? message('git.missingObject', { id }) : tooLarge(file, size);

const isInToolFolder = (path: string): boolean => path.split('/').some((part) => TOOL_FOLDERS.has(part));

/** The file at a path of the tree, or the files under it, as they are called in the workspace. */
function filesAt(tree: CommitTree, path: string, listedAs: string): [string, Blob][] {
  return [...tree.blobs]
    .filter(([file]) => isWithin(path, file) && !isInToolFolder(below(path, file)))
    .map(([file, blob]) => [joinPath(listedAs, below(path, file)), blob]);
}

/** Gives the links that lead to something listed. What the others lead to is added to `files`, under the link's name. */
function followLinks(parts: readonly Part[], files: Map<string, Blob>): Map<string, string> {
  const links = new Map<string, string>();
  const roots = parts.map(({ root }) => root);
  for (const { root, folder, tree } of parts) {
    const followed: { path: string; target: string }[] = [];
    for (const [link, target] of tree.linksUnder(folder)) {
      if (isInToolFolder(below(folder, link)) || isWithin('..', target)) continue;
      const path = joinPath(root, below(folder, link));
      const earlier = followed.find((other) => isWithin(other.target, target));
      const listedAs = earlier
        ? joinPath(earlier.path, below(earlier.target, target))
        : joinPath(root, posix.relative(`/${folder}`, `/${target}`));
      const isListed = !listedAs.startsWith('..') && rootOf(roots, listedAs) !== undefined;
      if (isListed && !isEnvFile(path)) links.set(path, listedAs);
      else if (!isWithin(target, link)) {
        for (const [file, blob] of filesAt(tree, target, path)) files.set(file, blob);
        if (!tree.blobs.has(target)) followed.push({ path, target });
      }
    }
  }
  return links;
}
