import nativePaths from 'node:path';
import { isReplaceable } from '../../reports/reproduction/file';

/** A name for a reproduction in the folder, under which nobody's edits are lost. `unsaved` are the files with edits in the editor. */
export function freePath(folder: string, chain: string, unsaved: readonly string[], paths = nativePaths): string {
  const stem = chain
    .slice(chain.indexOf(':') + 1)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 60)
    .replace(/^-|-$/g, '');
  // The editor writes `c:\` where Node.js may write `C:\`, and `relative` knows that they are the same.
  const isEdited = (path: string): boolean => unsaved.some((edited) => paths.relative(edited, path) === '');
  for (let copy = 1; ; copy += 1) {
    const path = paths.join(folder, `repro-${stem || 'job'}${copy > 1 ? `-${copy}` : ''}.ts`);
    if (!isEdited(path) && isReplaceable(path)) return path;
  }
}
