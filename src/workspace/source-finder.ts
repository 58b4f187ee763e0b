import { isSource } from './file-kinds';
import type { Packages } from './packages';
import { below, folderOf, foldersUp, isWithin, joinPath } from './paths';
import { remember } from './remember';
import { scriptedBuilds } from './scripted-builds';
import type { Tsconfigs } from './tsconfigs';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs'];
const OUTPUT_FOLDER = /^(\.?(dist|buil[dt])(-\w+)?|out|lib|esm|cjs|compiled)$/;
const FORMAT_FOLDER = /^(esm?|cjs|mjs|commonjs|types|node)$/;

/** Finds the file that a path means: without its extension, as a folder, through a link, or as build output. */
export class SourceFinder {
  private readonly answers = new Map<string, string | undefined>();

  constructor(
    private readonly has: (file: string) => boolean,
    private readonly links: ReadonlyMap<string, string>,
    private readonly tsconfigs: Tsconfigs,
    private readonly packages: Packages,
  ) {}

  sourceOf(path: string): string | undefined {
    return remember(this.answers, path, () => {
      const real = this.throughLinks(path);
      const direct = this.fileAt(real);
      if (direct !== undefined) return direct;
      for (const candidate of this.beforeBuild(real)) {
        const file = this.fileAt(candidate);
        if (file !== undefined) return file;
      }
      return undefined;
    });
  }

  private throughLinks(path: string): string {
    for (const [link, target] of this.links) if (isWithin(link, path)) return joinPath(target, below(link, path));
    return path;
  }

  private fileAt(path: string): string | undefined {
    if (this.has(path) && (isSource(path) || path.endsWith('.json'))) return path;
    const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
    const flavour = /\.([cm])[jt]s$/.exec(path)?.[1];
    if (flavour && this.has(`${stem}.${flavour}ts`)) return `${stem}.${flavour}ts`;
    const withExtension = (start: string): string | undefined => {
      const extension = EXTENSIONS.find((ending) => this.has(start + ending));
      return extension && start + extension;
    };
    return withExtension(stem) ?? (this.has(`${path}.json`) ? `${path}.json` : withExtension(joinPath(stem, 'index')));
  }

  /** Where the source of a built file may be, likeliest first. */
  private *beforeBuild(path: string): Generator<string> {
    for (const folder of foldersUp(folderOf(path))) {
      for (const { outDir, rootDir } of this.tsconfigs.in(folder)) {
        if (!outDir || !isWithin(outDir, path)) continue;
        for (const root of rootDir === undefined ? [joinPath(folder, 'src'), folder] : [rootDir]) yield joinPath(root, below(outDir, path));
      }
      for (const { outDir, rootDir } of this.has(joinPath(folder, 'package.json')) ? scriptedBuilds(this.packages, folder) : [])
        if (isWithin(outDir, path)) yield joinPath(rootDir, below(outDir, path));
    }
    const parts = path.split('/');
    for (const [index, part] of parts.entries()) {
      const home = parts.slice(0, index).join('/');
      if (!OUTPUT_FOLDER.test(part)) continue;
      const after = parts.slice(index + 1);
      if (home !== '' && !this.has(`${home}/package.json`)) {
        // One package may build several programs, each beside its own `src`.
        yield joinPath(home, 'src', ...after);
        continue;
      }
      for (const rest of FORMAT_FOLDER.test(after[0] ?? '') ? [after, after.slice(1)] : [after]) {
        for (const root of ['src', '', 'source', 'lib']) yield joinPath(home, root, ...rest);
        // Monorepo tools leave `src` out (`dist/apps/api/main.js`), or repeat the path from the repository's top.
        for (let at = 1; at <= rest.length; at++) yield joinPath(home, ...rest.slice(0, at), 'src', ...rest.slice(at));
        if (rest.includes('src') && rest[0] !== 'src') for (const above of foldersUp(home)) yield joinPath(above, ...rest);
      }
    }
  }
}
