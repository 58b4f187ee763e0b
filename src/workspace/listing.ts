import type picomatch from 'picomatch';
import type { Skipped } from '../model/report';
import type { Config } from './config';
import { CONFIG_FILE, isNodeScript, isSource, kindOf } from './file-kinds';
import type { ReadFile } from './packages';
import { below, joinPath, rootOf } from './paths';
import type * as configReader from './read-config';

export const DEFAULT_CONFIG: Config = {
  version: 1,
  include: [],
  exclude: [],
  rules: {},
  servedElsewhere: [],
  fedElsewhere: [],
  producers: [],
  consumers: [],
  libraries: [],
  bindings: [],
};

/** The listed files, sorted into kinds under each root's config. */
export interface Listing {
  all: ReadonlySet<string>;
  files: readonly string[];
  fileSet: ReadonlySet<string>;
  sourceFiles: readonly string[];
  testFiles: readonly string[];
  configs: ReadonlyMap<string, Config>;
  configFaults: readonly Skipped[];
  /** Whether the config's `exclude` names this file or folder. */
  excludes(path: string): boolean;
}

export function listingOf(all: ReadonlySet<string>, roots: readonly string[], read: ReadFile): Listing {
  const configs = new Map<string, Config>();
  const configFaults: Skipped[] = [];
  for (const root of roots) {
    const file = joinPath(root, CONFIG_FILE);
    const text = all.has(file) ? read(file) : undefined;
    if (text === undefined) continue;
    // zod is slow to load, and most workspaces have no config.
    const { config, faults } = (require('./read-config') as typeof configReader).readConfig(text);
    configs.set(root, config);
    configFaults.push(...faults.map((reason) => ({ file, reason })));
  }

  const globs = new Map(
    [...configs].map(([root, config]) => [root, { include: matcher(config.include), exclude: matcher(config.exclude) }]),
  );
  const excludes = (path: string): boolean => {
    const root = rootOf(roots, path) ?? '';
    return globs.get(root)?.exclude(below(root, path)) ?? false;
  };
  const files: string[] = [];
  const testFiles: string[] = [];
  for (const file of [...all].sort()) {
    const root = rootOf(roots, file) ?? '';
    const path = below(root, file);
    if (globs.get(root)?.exclude(path)) continue;
    const kind = globs.get(root)?.include(path) ? 'application' : kindOf(path, (other) => all.has(root ? `${root}/${other}` : other));
    if (kind === 'application') files.push(file);
    else if (kind === 'test' && isSource(file)) testFiles.push(file);
  }
  const sourceFiles = files.filter((file) => isSource(file) || isNodeScript(file, read));
  return { all, files, fileSet: new Set(files), sourceFiles, testFiles, configs, configFaults, excludes };
}

/** A glob that names a folder takes everything in it. */
function matcher(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const patterns = globs.map((glob) => glob.replace(/^\.?\/+|\/+$/g, '') || '**').flatMap((glob) => [glob, `${glob}/**`]);
  const matches = (require('picomatch') as typeof picomatch)(patterns, { dot: true, nonegate: true });
  return (path) => matches(path);
}
