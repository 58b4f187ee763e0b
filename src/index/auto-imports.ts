import { defineQuery } from '../query/define';
import { isWithin, joinPath } from '../workspace/paths';
import type { Sources } from './sources';

// Nitro, which is also Nuxt's server, lets all server code use the exports of its `utils` folder without an import.

/** The source file that configures Nitro or Nuxt for a package. */
export const nitroConfigOf = defineQuery({ onCycle: undefined, earlyCutoff: true }, (sources: Sources, home: string): string | undefined =>
  ['nitro.config', 'nuxt.config'].map((name) => sources.workspace.sourceOf(joinPath(home, name))).find((file) => file !== undefined),
);

const serverFolderOf = defineQuery({ onCycle: undefined, earlyCutoff: true }, (sources: Sources, home: string): string | undefined => {
  const config = nitroConfigOf(sources, home);
  if (config === undefined) return undefined;
  const isNuxt = /nuxt\.config\.\w+$/.test(config);
  const setting = isNuxt ? /\bserverDir\s*:\s*['"]([^'"]*)/ : /\b(?:srcDir|serverDir)\s*:\s*['"]([^'"]*)/;
  return joinPath(home, setting.exec(sources.code(config))?.[1] ?? (isNuxt ? 'server' : ''));
});

/** The folder of the server that a file belongs to, and the folder whose exports that server's code is given. */
function serverAround(sources: Sources, file: string): { folder: string; utils: string } | undefined {
  const folder = serverFolderOf(sources, sources.workspace.packageOf(file));
  return folder !== undefined && isWithin(folder, file) ? { folder, utils: joinPath(folder, 'utils') } : undefined;
}

/** The files that may export a name which `user` neither declares nor imports. */
export function filesOffering(sources: Sources, user: string, name: string): string[] {
  const server = serverAround(sources, user);
  return server ? sources.search(name).filter((file) => isWithin(server.utils, file)) : [];
}

/** The files that may use an export of `home` without importing it. */
export function filesOffered(sources: Sources, home: string, name: string): string[] {
  const server = serverAround(sources, home);
  return server && isWithin(server.utils, home) ? sources.search(name).filter((file) => isWithin(server.folder, file)) : [];
}
