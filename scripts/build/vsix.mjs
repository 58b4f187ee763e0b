import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { root } from '../install.mjs';

const PAGE = 'dist/readme.md';

/** The README without what an extension's page cannot show or has no use for: its own pictures and links, and how to build. */
export function extensionPage() {
  const [introduction, ...sections] = readFileSync(join(root, 'README.md'), 'utf8').split(/^(?=## )/m);
  const opening = introduction.slice(0, introduction.indexOf(' [简体中文]'));
  return [opening, ...sections.filter((section) => !section.startsWith('## Manual'))]
    .flatMap((section) => section.trim().split('\n\n'))
    .filter((paragraph) => !paragraph.includes('!['))
    .join('\n\n')
    .replace(/\[([^\]]+)\]\((?!https:)([^)]+)\)/g, "The repository's `$2`")
    .concat('\n');
}

/** Packs what is in dist/ now. There are no dependencies to pack, as all are bundled. */
export function writeVsix(packagePath) {
  const [path, page] = [join(root, PAGE), extensionPage()];
  // Tests pack side by side, and one must not empty the page while another reads it.
  if (!existsSync(path) || readFileSync(path, 'utf8') !== page) writeFileSync(path, page);
  return createVSIX({ cwd: root, packagePath, readmePath: PAGE, dependencies: false, allowMissingRepository: true });
}
