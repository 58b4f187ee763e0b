import type { Entry } from '../../deployment/projects';
import type { Flow } from '../../flow';
import { loadsOf } from '../../index/imports';
import type { Place } from '../../model/place';
import { isSource } from '../../workspace/file-kinds';
import { positionsIn } from '../../workspace/lines';
import { folderOf, joinPath } from '../../workspace/paths';

/** Each loaded file with the one that first imports it; null for a file that the process starts with. */
export type Loaded = ReadonlyMap<string, string | null>;

// Files that are loaded by path: sandboxed processors, threads, forks and workflow bundles.
const BY_PATH = /(?:require\.resolve\(|new URL\(|__dirname,|import\.meta\.dirname,)\s*['"`]([^'"`\n$]+)['"`]/g;
// Looking for these first is many times faster than the pattern.
const PATH_WORDS = ['require.resolve(', 'new URL(', 'dirname,'];

interface Edge {
  target: string;
  line: number;
}

/** Which files load which, from their text alone. */
export class ImportGraph {
  constructor(private readonly flow: Flow) {}

  /** Breadth first, so each trail is a shortest one. */
  loadedBy(entry: Entry): Loaded {
    const walk = (): Loaded => {
      const loaded = new Map<string, string | null>([entry.file, ...entry.beside].map((start) => [start, null]));
      for (const from of loaded.keys()) for (const target of this.targetsOf(from)) if (!loaded.has(target)) loaded.set(target, from);
      return loaded;
    };
    return this.flow.remember<Loaded>('loaded', `${entry.file}\0${entry.beside.length}\0${entry.beside[0] ?? ''}`, walk, new Map());
  }

  /** Whether a file loads others by names that are worked out at run time. */
  loadsByName(file: string): boolean {
    // Asking the flow for the text is what makes the answer follow edits.
    return this.flow.settle('loads by name', file, () => this.flow.text(file) !== '' && loadsOf(this.flow.workspace, file).byName, false);
  }

  /** The imports from the start of the process to a file. */
  trailTo(loaded: Loaded, file: string): Place[] {
    const from = loaded.get(file);
    if (!from) return [];
    return [...this.trailTo(loaded, from), { file: from, line: this.edgesOf(from).find(({ target }) => target === file)?.line ?? 1 }];
  }

  /** Without their lines, which most edits move. */
  private targetsOf(file: string): readonly string[] {
    return this.flow.settle('loads', file, () => this.edgesOf(file).map(({ target }) => target), []);
  }

  private edgesOf(file: string): readonly Edge[] {
    const { workspace } = this.flow;
    const edges = (): Edge[] => {
      const text = this.flow.text(file);
      const positionOf = positionsIn(text);
      const imported = loadsOf(workspace, file)
        .imports.filter(({ typeOnly }) => !typeOnly)
        .map(({ specifier, line }) => {
          const resolved = workspace.resolve(file, specifier);
          return { target: resolved && 'file' in resolved ? resolved.file : undefined, line };
        });
      const byPath = [...(PATH_WORDS.some((word) => text.includes(word)) ? text.matchAll(BY_PATH) : [])]
        .filter(([, path = '']) => /\w/.test(path))
        .map(({ 1: path = '', index }) => ({ target: workspace.sourceOf(joinPath(folderOf(file), path)), line: positionOf(index).line }));
      return [...imported, ...byPath].filter((edge): edge is Edge => edge.target !== undefined && isSource(edge.target));
    };
    return this.flow.settle('edges', file, edges, []);
  }
}
