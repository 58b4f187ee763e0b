import nodePath, { type PlatformPath } from 'node:path';

/** How workspace paths stand to paths on the disk. */
export interface Layout {
  /** The absolute folder that workspace paths start from; empty for folders on different drives. */
  readonly base: string;
  /** The scanned folders, as workspace paths, in the order given. */
  readonly roots: readonly string[];
  toAbsolute(file: string): string;
  /** Undefined for a path outside every scanned folder. */
  toRelative(absolute: string): string | undefined;
}

/** Paths are relative to the folders' common ancestor, so that a relative import from one into another resolves. */
export function layoutOf(dirs: readonly string[], path: PlatformPath = nodePath): Layout {
  const resolve = (dir: string): string => path.resolve(dir).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  const slashed = (text: string): string => text.split(path.sep).join('/');
  const inside = (folder: string, other: string): string | undefined => {
    const relative = slashed(path.relative(folder, other));
    return relative === '..' || relative.startsWith('../') || path.isAbsolute(relative) ? undefined : relative;
  };

  const folders = dirs.map(resolve);
  let base = folders[0] ?? resolve('.');
  while (base !== '' && !folders.every((folder) => inside(base, folder) !== undefined)) {
    base = path.dirname(base) === base ? '' : path.dirname(base);
  }
  const relative = (absolute: string): string => (base === '' ? slashed(absolute).replace(/\/$/, '') : (inside(base, absolute) ?? ''));

  return {
    base,
    roots: [...new Set(folders.map(relative))],
    toAbsolute: (file) => (base === '' ? path.resolve(`${file}/`) : path.join(base, file)),
    toRelative(absolute) {
      for (const folder of folders) {
        const rest = inside(folder, resolve(absolute));
        if (rest !== undefined) return [relative(folder), rest].filter(Boolean).join('/');
      }
      return undefined;
    },
  };
}
