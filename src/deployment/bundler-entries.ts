import { folderOf, foldersUp, joinPath } from '../workspace/paths';
import { escapeWord } from '../workspace/patterns';
import type { Workspace } from '../workspace/workspace';

const CONFIGS = ['webpack', 'rspack', 'rollup', 'tsup', 'esbuild'].flatMap((tool) =>
  ['js', 'cjs', 'mjs'].map((ending) => `${tool}.config.${ending}`),
);

/** The source of the bundle of this name, where the nearest bundler's config lists it among its entries: `{ send: './src/mail.ts' }`. */
export function entryNamed(workspace: Workspace, folder: string, name: string): string | undefined {
  const entry = new RegExp(
    String.raw`(?:^|[{,])[ \t]*['"]?${escapeWord(name)}['"]?\s*:\s*(?:[\w.]+\(\s*__dirname,\s*)?['"]([^'"\n]+)['"]`,
    'm',
  );
  const configs = foldersUp(folder).flatMap((above) => CONFIGS.map((config) => joinPath(above, config)));
  for (const config of configs.filter((file) => workspace.has(file))) {
    const path = entry.exec(workspace.read(config) ?? '')?.[1];
    if (path !== undefined) return workspace.sourceOf(joinPath(folderOf(config), path));
  }
  return undefined;
}
