import { createVSIX } from '@vscode/vsce';
import { root } from '../install.mjs';

/** Packs what is in dist/ now. There are no dependencies to pack, as all are bundled. */
export function writeVsix(packagePath) {
  return createVSIX({ cwd: root, packagePath, dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false });
}
