import { defineQuery } from '../query/define';
import { isSource } from '../workspace/file-kinds';
import { positionsIn } from '../workspace/lines';
import { folderOf, joinPath, nameOf } from '../workspace/paths';
import { computedLoads } from './computed-loads';
import { loadsOf } from './imports';
import { rootedLoads } from './rooted-loads';
import type { Sources } from './sources';

// What a file loads when it runs. Unlike the module graph, this leaves out types and takes in files that are named by path.

export interface Load {
  target: string;
  line: number;
}

// Sandboxed processors, threads, forks and workflow bundles.
const BY_PATH = /(?:require\.resolve\(|new URL\(|__dirname,|import\.meta\.dirname,)\s*['"`]([^'"`\n$]+)['"`]/g;
// Looking for these first is many times faster than the pattern.
const PATH_WORDS = ['require.resolve(', 'new URL(', 'dirname,'];

export const loadsFrom = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, file: string): readonly Load[] => {
  const { workspace } = sources;
  const text = sources.text(file);
  const positionOf = positionsIn(text);
  const { imports, byName } = loadsOf(workspace, file);
  const imported = imports
    .filter(({ typeOnly }) => !typeOnly)
    .map(({ specifier, line }) => {
      const resolved = workspace.resolve(file, specifier);
      return { target: resolved && 'file' in resolved ? resolved.file : undefined, line };
    });
  const byPath = [...(PATH_WORDS.some((word) => text.includes(word)) ? sources.code(file).matchAll(BY_PATH) : [])]
    .filter(([, path = '']) => /\w/.test(path))
    .map(({ 1: path = '', index }) => ({ target: workspace.sourceOf(joinPath(folderOf(file), path)), line: positionOf(index).line }));
  const computed = [...(byName ? computedLoads(sources, file) : []), ...rootedLoads(sources, file)].map(({ target, index }) => ({
    target,
    line: positionOf(index).line,
  }));
  return [...imported, ...byPath, ...computed].filter((load): load is Load => load.target !== undefined && isSource(load.target));
});

/** Without their lines, which most edits move. */
export const filesLoadedBy = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, file: string): readonly string[] =>
  loadsFrom(sources, file).map(({ target }) => target),
);

/** Whether a file loads others by names that are worked out at run time. */
export const loadsByName = defineQuery({ onCycle: false, earlyCutoff: true }, (sources: Sources, file: string): boolean => {
  sources.track(file);
  return loadsOf(sources.workspace, file).byName;
});

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** A relative import that can only mean code. */
const isOfCode = (specifier: string): boolean => /^\.\.?\//.test(specifier) && (SCRIPT.test(specifier) || !nameOf(specifier).includes('.'));
/** A thread or a fork whose file is a variable, or is put together from one. */
const STARTS_BY_NAME = /\b(?:new Worker|fork)\(\s*(?:[\w$.]+\s*[,)]|(?:path\.)?(?:join|resolve)\([^()]*,\s*[\w$.]+\s*\))/;

/** Whether a file may load code that cannot be told: by a computed name, or by a path that leads to no source, as one into build output does. */
export const loadsUnseen = defineQuery({ onCycle: false, earlyCutoff: true }, (sources: Sources, file: string): boolean => {
  if (loadsByName(sources, file)) return true;
  const { workspace } = sources;
  const { imports } = loadsOf(workspace, file);
  if (imports.some(({ specifier, typeOnly }) => !typeOnly && isOfCode(specifier) && !workspace.resolve(file, specifier))) return true;
  if (!imports.some(({ specifier }) => /^(node:)?(worker_threads|child_process)$/.test(specifier))) return false;
  const code = sources.code(file);
  const isLost = (path: string): boolean => SCRIPT.test(path) && workspace.sourceOf(joinPath(folderOf(file), path)) === undefined;
  return STARTS_BY_NAME.test(code) || [...code.matchAll(BY_PATH)].some(([, path = '']) => isLost(path));
});
