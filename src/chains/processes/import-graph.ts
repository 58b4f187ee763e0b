import type { Entry } from '../../deployment/projects';
import type { Place } from '../../model/place';
import { isSource } from '../../workspace/file-kinds';
import { importsOf } from '../../workspace/imports';
import { positionsIn } from '../../workspace/lines';
import { folderOf, joinPath } from '../../workspace/paths';
import { perText } from '../../workspace/per-text';
import { remember } from '../../workspace/remember';
import type { Workspace } from '../../workspace/workspace';

/** Each loaded file with the import that first leads to it; null for a file that the process starts with. */
export type Loaded = ReadonlyMap<string, Place | null>;

// Files that are loaded by path: sandboxed processors, threads, forks and workflow bundles.
const BY_PATH = /(?:require\.resolve\(|new URL\(|__dirname,|import\.meta\.dirname,)\s*['"`]([^'"`\n$]+)['"`]/g;
const COMPUTED =
  /\b(?:import|require)\(\s*(?:[\w$]|`[^`]*\$\{|['"][^'"\n]*['"]\s*\+)|import\.meta\.glob|require\.context|['"](?:require-all|require-dir|@fastify\/autoload)['"]/;

const otherLoads = perText((text) => {
  const positionOf = positionsIn(text);
  const paths = [...text.matchAll(BY_PATH)].map((match) => ({ path: match[1] ?? '', line: positionOf(match.index).line }));
  return { paths, isComputed: COMPUTED.test(text) };
});

/** Which files load which, from their text alone. */
export class ImportGraph {
  private readonly edges = new Map<string, { target: string; at: Place }[]>();
  private readonly walks = new Map<string, Loaded>();

  constructor(private readonly workspace: Workspace) {}

  /** Breadth first, so each trail is a shortest one. */
  loadedBy({ file, beside }: Entry): Loaded {
    return remember(this.walks, `${file}\0${beside.length}\0${beside[0] ?? ''}`, () => {
      const loaded = new Map<string, Place | null>([file, ...beside].map((start) => [start, null]));
      for (const from of loaded.keys()) for (const { target, at } of this.edgesOf(from)) if (!loaded.has(target)) loaded.set(target, at);
      return loaded;
    });
  }

  /** Whether a file loads others by names that are worked out at run time. */
  loadsByName(file: string): boolean {
    return otherLoads(this.workspace, file).isComputed;
  }

  private edgesOf(file: string): { target: string; at: Place }[] {
    return remember(this.edges, file, () => {
      const imported = importsOf(this.workspace, file)
        .filter(({ typeOnly }) => !typeOnly)
        .map(({ specifier, line }) => {
          const resolved = this.workspace.resolve(file, specifier);
          return { target: resolved && 'file' in resolved ? resolved.file : undefined, line };
        });
      const byPath = otherLoads(this.workspace, file)
        .paths.filter(({ path }) => /\w/.test(path))
        .map(({ path, line }) => ({ target: this.workspace.sourceOf(joinPath(folderOf(file), path)), line }));
      return [...imported, ...byPath].flatMap(({ target, line }) => (target && isSource(target) ? [{ target, at: { file, line } }] : []));
    });
  }
}

/** The imports from the start of the process to a file. */
export function trailTo(loaded: Loaded, file: string): Place[] {
  const trail: Place[] = [];
  for (let step = loaded.get(file); step; step = loaded.get(step.file)) trail.unshift(step);
  return trail;
}
