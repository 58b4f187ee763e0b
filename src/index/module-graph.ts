import { groupBy } from '../model/lists';
import { defineQuery } from '../query/define';
import { filesOffered } from './auto-imports';
import { hiddenImport } from './hidden-imports';
import { loadsOf, type Import } from './imports';
import { rootedLoads } from './rooted-loads';
import { filesWithHeirs, heritageOf } from './searches';
import { isAmong } from './sorted-files';
import type { Sources } from './sources';

// Which files import which, and so who can use an export. Nothing is parsed for it.

interface Edge {
  from: string;
  to: string;
  takes: Import['takes'];
  byDefault?: true;
}

const edgesFrom = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, from: string): readonly Edge[] => {
  sources.track(from);
  const written = loadsOf(sources.workspace, from).imports.flatMap(({ specifier, takes, byDefault }) => {
    const resolved = sources.workspace.resolve(from, specifier);
    return resolved && 'file' in resolved ? [{ from, to: resolved.file, takes, byDefault }] : [];
  });
  return [...written, ...rootedLoads(sources, from).map(({ target }): Edge => ({ from, to: target, takes: 'all' }))];
});

const reverseGraph = defineQuery({ onCycle: new Map() }, (sources: Sources): ReadonlyMap<string, readonly Edge[]> =>
  groupBy(
    sources.workspace.sourceFiles().flatMap((file) => edgesFrom(sources, file)),
    ({ to }) => to,
  ),
);

const edgesTo = defineQuery(
  { onCycle: [], earlyCutoff: true },
  (sources: Sources, file: string): readonly Edge[] => reverseGraph(sources).get(file) ?? [],
);

export const filesImportedBy = (sources: Sources, file: string): string[] => [...new Set(edgesFrom(sources, file).map(({ to }) => to))];

export const filesImporting = (sources: Sources, file: string): string[] => [...new Set(edgesTo(sources, file).map(({ from }) => from))];

/** The files that pass on all of a file's exports with `export *`. */
export const starsOf = (sources: Sources, file: string): string[] =>
  edgesFrom(sources, file).flatMap(({ to, takes }) => (takes === 'star' ? [to] : []));

/**
 * The files that may use an export: all that do, and some more, for evaluation to rule out. It is followed through `export *`, and through
 * files that take its module as a whole. A file that exports it again by name is a user, whose own users are a question of their own.
 */
export const filesUsing = defineQuery(
  { onCycle: [], earlyCutoff: true },
  (sources: Sources, home: string, name: string): readonly string[] => {
    if (name === 'default') return [...new Set(edgesTo(sources, home).flatMap(({ from, takes }) => (takes === 'all' ? [from] : [])))];
    const naming = sources.search(name);
    const users = new Set(filesOffered(sources, home, name));
    const barrels = new Set([home]);
    // A file that holds the module as an object may export that under any name.
    const holders = new Set<string>();
    for (const barrel of barrels)
      for (const { from, takes } of edgesTo(sources, barrel)) {
        if (takes === 'star') barrels.add(from);
        else if (takes === 'all') holders.add(from);
        else if (takes.includes(name)) users.add(from);
      }
    for (const holder of holders) {
      if (isAmong(naming, holder)) users.add(holder);
      for (const { from, takes } of edgesTo(sources, holder)) {
        if (typeof takes === 'string') holders.add(from);
        else if (isAmong(naming, from)) users.add(from);
      }
    }
    return [...users].filter((file) => file !== home).sort();
  },
);

/** The first import of a package, or of a path inside it, in each file that has one. */
export function importsOfPackage(sources: Sources, name: string): (Import & { file: string })[] {
  const isIt = ({ specifier }: Import): boolean => {
    const bare = specifier.replace(/^npm:/, '');
    return bare === name || bare.startsWith(`${name}/`) || bare.startsWith(`${name}@`);
  };
  return sources.search(name).flatMap((file) => {
    sources.track(file);
    const found =
      loadsOf(sources.workspace, file).imports.find(isIt) ?? hiddenImport(sources, file, name, () => filesImportedBy(sources, file));
    return found ? [{ ...found, file }] : [];
  });
}

export const filesImportingPackage = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, name: string): readonly string[] =>
  importsOfPackage(sources, name).map(({ file }) => file),
);

const WHOLE_IMPORT = /\b(?:import\s+([\w$]+)[^'"`;]*?from\s*|([\w$]+)\s*=\s*require\(\s*)['"]([^'"\n]+)/g;

/** The files that take another as a whole, under a name of their own, and write that name after `extends`. */
const defaultHeirs = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, from: string): readonly string[] => {
  const heritage = heritageOf(sources, from);
  return [...(heritage.length > 0 ? sources.code(from).matchAll(WHOLE_IMPORT) : [])].flatMap(([, imported, required, specifier = '']) => {
    const resolved = heritage.includes(imported ?? required ?? '') ? sources.workspace.resolve(from, specifier) : undefined;
    return resolved && 'file' in resolved ? [resolved.file] : [];
  });
});

/** The files with a class that may extend this file's default export. */
export function filesExtendingDefault(sources: Sources, file: string): string[] {
  const withHeirs = filesWithHeirs(sources, 'extends');
  return filesUsing(sources, file, 'default').filter((other) => withHeirs.has(other) && defaultHeirs(sources, other).includes(file));
}

/** Whether some file imports this one as a whole, also by way of `export *`. A barrel that nothing imports may be a package's entry. */
export function isTakenWhole(sources: Sources, file: string): boolean {
  const barrels = new Set([file]);
  for (const barrel of barrels) {
    const edges = edgesTo(sources, barrel);
    if (edges.some(({ takes }) => takes === 'all') || (barrel !== file && edges.length === 0)) return true;
    for (const { from, takes } of edges) if (takes === 'star') barrels.add(from);
  }
  return false;
}

/** Whether a file's code has a name only where it declares it, and no other file can take it. Server actions are called from the browser. */
export function isNeverUsed(sources: Sources, file: string, name: string): boolean {
  const code = sources.code(file);
  const isOnlyDeclared =
    code.split(new RegExp(`\\b${name}\\b`)).length === 2 &&
    !new RegExp(`export default (async )?function ${name}\\b|use server`).test(code);
  const hasDefault = /\bexport default\b/.test(code);
  const isInReach = edgesTo(sources, file).some(({ takes, byDefault }) => typeof takes === 'string' && !(byDefault && hasDefault));
  return isOnlyDeclared && !isInReach && filesUsing(sources, file, name).every((other) => other === file);
}
