import { closeSync, constants, fstatSync, openSync, readSync, statSync, type Stats } from 'node:fs';
import type { Message } from '../model/message';
import { decode, tooLarge, whyUnreadable } from './decode';
import { DiskWalk } from './disk-walk';
import { isLockFile } from './file-kinds';
import { layoutOf } from './layout';
import { rootOf } from './paths';
import { repositoryTop } from './repository';
import type { Disk, FileSource } from './source';

export function diskSource(dirs: readonly string[]): FileSource {
  const layout = layoutOf(dirs);
  const repositories = layoutOf(layout.roots.map((root) => repositoryTop(layout.toAbsolute(root))));
  let walk: DiskWalk | undefined;

  /** Outside the scanned folders, only what gives versions and compiler options is read, and only in their repository. */
  function mayRead(file: string): boolean {
    if (!/(^|\/)\.\.(\/|$)/.test(file) && rootOf(layout.roots, file) !== undefined) return true;
    const isSettings = isLockFile(file) || /(\.json|(^|\/)pnpm-workspace\.yaml)$/.test(file);
    return isSettings && repositories.toRelative(layout.toAbsolute(file)) !== undefined;
  }

  const read = (file: string, onOpen?: (stats: Stats) => void): string | Message | undefined =>
    mayRead(file) ? readText(layout.toAbsolute(file), file, onOpen) : undefined;

  const disk: Disk = {
    id: layout.roots.map((root) => layout.toAbsolute(root)).join('\0'),
    stamp: (file) => stampAt(layout.toAbsolute(file)),
    read(file) {
      let stamp: string | undefined;
      const content = read(file, (stats) => (stamp = stampOf(stats)));
      return { content, stamp: stamp ?? disk.stamp(file) };
    },
  };

  return {
    roots: layout.roots,
    list: () => [...(walk = new DiskWalk(layout)).files],
    read: (file) => read(file),
    disk,
    isPrivate: (file) => walk?.privateFiles.has(file) ?? false,
    ignores: (path) => walk?.ignores(path) ?? false,
    links: () => walk?.links ?? new Map(),
    unreadable: () => walk?.unreadable ?? [],
  };
}

const stampOf = ({ size, mtimeMs, ctimeMs }: Stats): string => `${size} ${mtimeMs} ${ctimeMs}`;

function stampAt(absolute: string): string {
  try {
    const stats = statSync(absolute, { throwIfNoEntry: false });
    return stats ? stampOf(stats) : '';
  } catch {
    return '';
  }
}

// Thousands of small files share one buffer.
const scratch = Buffer.allocUnsafe(256 * 1024);

function readText(absolute: string, file: string, onOpen?: (stats: Stats) => void): string | Message | undefined {
  let handle: number | undefined;
  try {
    // Opening a named pipe would otherwise wait for a writer.
    handle = openSync(absolute, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(handle);
    onOpen?.(stats);
    if (!stats.isFile()) return undefined;
    const refusal = tooLarge(file, stats.size);
    if (refusal) return refusal;
    const bytes = stats.size <= scratch.length ? scratch : Buffer.allocUnsafe(stats.size);
    let length = 0;
    for (let count = 1; count > 0 && length < stats.size; length += count)
      count = readSync(handle, bytes, length, stats.size - length, length);
    return decode(bytes.subarray(0, length));
  } catch (error) {
    return whyUnreadable(error);
  } finally {
    if (handle !== undefined) closeSync(handle);
  }
}
