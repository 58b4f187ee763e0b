import { posix } from 'node:path';

// Workspace paths are relative, with `/`, and the top folder is ''.

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** An empty, `.` or `..` segment. */
const NEEDS_NORMALISING = /(?:^|\/)\.{0,2}(?:\/|$)/;

export function joinPath(...parts: string[]): string {
  const plain = parts.join('/');
  if (!NEEDS_NORMALISING.test(plain)) return plain;
  const joined = posix.join('.', ...parts).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

/** `path` as seen from a folder that holds it. */
export function below(folder: string, path: string): string {
  return folder === '' ? path : path.slice(folder.length + 1);
}

/** The folder and those above it, nearest first, up to the top. */
export function foldersUp(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; at !== '';) folders.push((at = folderOf(at)));
  return folders;
}

/** The innermost of the roots that holds the path. */
export function rootOf(roots: readonly string[], path: string): string | undefined {
  let found: string | undefined;
  for (const root of roots) if (isWithin(root, path) && root.length >= (found?.length ?? 0)) found = root;
  return found;
}

/** How many leading folders two paths share. */
export function sharedDepth(a: string, b: string): number {
  const [left, right] = [a.split('/'), b.split('/')];
  const depth = left.findIndex((part, index) => part !== right[index]);
  return depth < 0 ? left.length : depth;
}
