import { realpathSync } from 'node:fs';
import { layoutOf } from './layout';
import type { FileSource } from './source';

/**
 * A source that reads no file outside its folders: no lock file or tsconfig above them, and nothing that a link leads out to.
 * It has no `disk`, so a scan of it writes no cache.
 */
export function confined(source: FileSource, dirs: readonly string[]): FileSource {
  const layout = layoutOf(dirs);
  const real = layoutOf(dirs.map((dir) => realpathSync.native(dir)));
  function isInside(file: string): boolean {
    const path = layout.toAbsolute(file);
    if (layout.toRelative(path) === undefined) return false;
    try {
      // In a commit, a link has been resolved among the commit's own files.
      return !source.disk || real.toRelative(realpathSync.native(path)) !== undefined;
    } catch {
      return false;
    }
  }
  return {
    ...source,
    disk: undefined,
    list: () => source.list().filter(isInside),
    read: (file) => (isInside(file) ? source.read(file) : undefined),
  };
}
