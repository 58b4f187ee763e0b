import { defineQuery } from '../query/define';
import { isWithin, joinPath } from '../workspace/paths';
import type { Sources } from './sources';

// Nitro, which is also Nuxt's server, lets all server code use the exports of its `utils` folder without an import, and those
// of the folders that its config lists under `imports.dirs`.

const NUXT_CONFIG = /nuxt\.config\.\w+$/;

/** The source file that configures Nitro or Nuxt for a package. */
export const nitroConfigOf = defineQuery({ onCycle: undefined, earlyCutoff: true }, (sources: Sources, home: string): string | undefined =>
  ['nitro.config', 'nuxt.config'].map((name) => sources.workspace.sourceOf(joinPath(home, name))).find((file) => file !== undefined),
);

const serverFolderOf = defineQuery({ onCycle: undefined, earlyCutoff: true }, (sources: Sources, home: string): string | undefined => {
  const config = nitroConfigOf(sources, home);
  if (config === undefined) return undefined;
  const isNuxt = NUXT_CONFIG.test(config);
  const setting = isNuxt ? /\bserverDir\s*:\s*['"]([^'"]*)/ : /\b(?:srcDir|serverDir)\s*:\s*['"]([^'"]*)/;
  return joinPath(home, setting.exec(sources.code(config))?.[1] ?? (isNuxt ? 'server' : ''));
});

/** The text of the object that is first written under a key. */
function objectUnder(code: string, key: string): string {
  const rest = code.slice(new RegExp(`\\b${key}\\s*:\\s*\\{`).exec(code)?.index ?? code.length);
  let depth = 0;
  for (const { 0: brace, index } of rest.matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth === 0) return rest.slice(0, index);
  }
  return '';
}

/** The folders under `imports.dirs`, as they are written. Outside `nitro`, Nuxt's `imports` are for the browser's code. */
const listedFoldersOf = defineQuery({ onCycle: [] }, (sources: Sources, home: string): readonly string[] => {
  const config = nitroConfigOf(sources, home);
  if (config === undefined) return [];
  const options = NUXT_CONFIG.test(config) ? objectUnder(sources.code(config), 'nitro') : sources.code(config);
  const list = /\bdirs\s*:\s*\[([^\]]*)/.exec(objectUnder(options, 'imports'))?.[1] ?? '';
  return [...list.matchAll(/['"]([^'"]+)['"]/g)].map(([, glob = '']) => glob.replace(/\/?\*.*/, '')).filter((dir) => /^[\w.]/.test(dir));
});

/** The folder of the server that a file belongs to, and whether a file is one whose exports that server's code is given. */
function serverAround(sources: Sources, file: string): { folder: string; offers(home: string): boolean } | undefined {
  const root = sources.workspace.packageOf(file);
  const folder = serverFolderOf(sources, root);
  if (folder === undefined || !isWithin(folder, file)) return undefined;
  const offering = [joinPath(folder, 'utils'), ...listedFoldersOf(sources, root).map((dir) => joinPath(root, dir))];
  return { folder, offers: (home) => offering.some((dir) => isWithin(dir, home)) };
}

/** The files that may export a name which `user` neither declares nor imports. */
export function filesOffering(sources: Sources, user: string, name: string): string[] {
  const server = serverAround(sources, user);
  return server ? sources.search(name).filter((file) => server.offers(file)) : [];
}

/** The files that may use an export of `home` without importing it. */
export function filesOffered(sources: Sources, home: string, name: string): string[] {
  const server = serverAround(sources, home);
  return server?.offers(home) ? sources.search(name).filter((file) => isWithin(server.folder, file)) : [];
}
