import { posix } from 'node:path';
import picomatch from 'picomatch';
import { defineQuery } from '../../query/define';
import { LIMITS } from '../../query/limits';
import type { CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import { exportValues, requireFile } from '../eval/modules';
import type { Flow } from '../flow';
import {
  constant,
  known,
  listOfValues,
  onlyString,
  patternOf,
  stringOf,
  tag,
  unknown,
  type ApiNode,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';
import { tableOf } from './objects';
import { absolutePath, workspacePath } from './paths';

// The calls that list files: how a folder of jobs is loaded. Only source files, and the folders that hold some, are listed.

const FILE_SYSTEMS = /^(fs|fs\/promises|fs-extra)$/;
const FOLDER_LOADERS = /^(require-dir|require-all|require-directory)$/;
const SOURCE_ENDING = /\.[cm]?[jt]sx?$/;
const GLOBBERS = /^(glob|fast-glob|globby|tinyglobby)$/;

/** The paths of the source files under a folder, from there. */
const filesUnder = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, folder: string): readonly string[] => {
  const prefix = folder ? `${folder}/` : '';
  return flow.workspace.sourceFiles().flatMap((file) => (file.startsWith(prefix) ? [file.slice(prefix.length)] : []));
});

/** The source files that a path with one hole can name, such as `./jobs/${name}.js`, each with what the hole then is. */
export function filesByHole(flow: Flow, path: Value, from: string): { name: string; file: string }[] {
  const [before = '', after, ...others] = path.kind === 'text' ? patternOf(path).split('*') : [];
  if (after === undefined || others.length > 0 || !/^\.{0,2}\//.test(before)) return [];
  const folder = workspacePath(posix.dirname(from), before.slice(0, before.lastIndexOf('/') + 1));
  const start = before.slice(before.lastIndexOf('/') + 1);
  const end = after.replace(SOURCE_ENDING, '');
  const found = filesUnder(flow, folder).flatMap((file) => {
    const stem = file.replace(SOURCE_ENDING, '').replace(end.endsWith('/index') ? /$/ : /\/index$/, '');
    const name = stem.startsWith(start) && stem.endsWith(end) ? stem.slice(start.length, stem.length - end.length) : '';
    return name && name !== 'index' && !name.includes('/') ? [{ name, file: posix.join(folder, file) }] : [];
  });
  return found.length > LIMITS.entries ? [] : found.filter(({ file }) => file !== from);
}

/** `require-dir` and its like: each module of a folder, under its file's name. */
function requiredFolder(flow: Flow, given: Values, from: string): Value | undefined {
  const folder = onlyString([...given.filter(({ kind }) => kind === 'constant'), ...fieldOf(flow, given, 'dirname')]);
  const files = folder === undefined ? [] : filesByHole(flow, { kind: 'text', parts: [`${folder}/`, unknown()] }, from);
  return files.length > 0
    ? tableOf(files.map(({ name, file }) => ({ key: constant(name), value: known(requireFile(flow, file)) })))
    : undefined;
}

const isSet = (flow: Flow, options: Values, name: string): boolean =>
  fieldOf(flow, options, name).some((value) => value.kind === 'constant' && value.value === true);

/** What `withFileTypes` gives for a path. What else it has is not known. */
function directoryEntry(path: string): Value {
  const fields = { name: posix.basename(path), parentPath: posix.dirname(path), path: posix.dirname(path) };
  const slots = Object.entries(fields).map(([name, value]) => ({ key: constant(name), value: known([constant(value)]) }));
  return tableOf([...slots, { key: unknown(), value: known([unknown()]) }]);
}

function folderEntries(flow: Flow, folder: Value, options: Values, from: string): Value {
  const path = stringOf(folder);
  if (path === undefined) return tag(unknown(), folder);
  const relative = workspacePath(flow.workspace.packageOf(from), path);
  const under = filesUnder(flow, relative);
  const files = isSet(flow, options, 'recursive') ? under : under.filter((file) => !file.includes('/'));
  // A folder of jobs holds files, or else a folder for each job. Beside files, a folder is taken for their helpers.
  const isOfFolders = files.every((file) => /^index\./.test(file));
  const names = isOfFolders ? [...new Set(under.map((file) => file.split('/')[0] ?? ''))] : files;
  const hasTypes = isSet(flow, options, 'withFileTypes');
  return names.length > 0
    ? listOfValues(names.map((name) => (hasTypes ? directoryEntry(absolutePath(relative, name)) : constant(name))))
    : unknown();
}

/** A pattern may name the files as they are after a build, so `.js` fits their sources too. */
function filesFitting(flow: Flow, base: string, glob: string): string[] {
  const { base: folder, glob: pattern } = picomatch.scan(workspacePath(base, glob));
  if (!pattern) return [];
  const fits = picomatch(pattern, { nonegate: true });
  return filesUnder(flow, folder).flatMap((file) => (fits(file) || fits(file.replace(/ts$/, 'js')) ? [posix.join(folder, file)] : []));
}

function globbed(flow: Flow, glob: string, options: Values, from: string): Value | undefined {
  const base = workspacePath(flow.workspace.packageOf(from), onlyString(fieldOf(flow, options, 'cwd')) ?? '.');
  const isAbsolute = posix.isAbsolute(glob) || isSet(flow, options, 'absolute');
  const paths = filesFitting(flow, base, glob).map((file) =>
    isAbsolute ? absolutePath(file) : posix.relative(absolutePath(base), absolutePath(file)),
  );
  return paths.length > 0 ? listOfValues(paths.map((path) => constant(path))) : undefined;
}

/** Vite's `import.meta.glob` with `eager`: each module, or one export of it, under its path. */
function globbedModules(flow: Flow, glob: string, options: Values, from: string): Value | undefined {
  const name = onlyString(fieldOf(flow, options, 'import'));
  const slots = (isSet(flow, options, 'eager') ? filesFitting(flow, posix.dirname(from), glob) : []).map((file) => ({
    key: constant(posix.relative(absolutePath(from, '..'), absolutePath(file)).replace(/^(?!\.)/, './')),
    value: known(name === undefined ? [{ kind: 'module', file }] : exportValues(flow, file, name)),
  }));
  return slots.length > 0 ? tableOf(slots) : undefined;
}

export function listingCall(
  flow: Flow,
  { package: from, path, last }: ApiNode,
  args: readonly Lazy[],
  site?: CallSite,
): Values | undefined {
  if (!site || last) return undefined;
  const { file } = site.frame.fn.module;
  if (FILE_SYSTEMS.test(from) && /^(promises\.)?readdir(Sync)?$/.test(path))
    return force(flow, args[0]).map((folder) => folderEntries(flow, folder, force(flow, args[1]), file));
  const modules = FOLDER_LOADERS.test(from)
    ? requiredFolder(flow, force(flow, args[from === 'require-directory' ? 1 : 0]), file)
    : undefined;
  if (modules) return [modules];
  const isGlob = GLOBBERS.test(from) ? /^(glob(by)?\.?)?([sS]ync)?$/.test(path) : path === 'globSync' && FILE_SYSTEMS.test(from);
  const list = isGlob ? globbed : path === 'import.meta.glob' ? globbedModules : undefined;
  const glob = list && onlyString(force(flow, args[0]));
  const found = glob ? list(flow, glob, force(flow, args[1]), file) : undefined;
  return found && [found];
}
